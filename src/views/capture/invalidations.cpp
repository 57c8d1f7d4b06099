#include "views/capture/invalidations.h"

#include "views/access/table.h"

namespace rowmatch::views {
namespace {

// Further ranges of a partition are joined to the last.
constexpr int max_ranges = 8192;

TupleDesc row_descriptor(const ViewQuery& view_query) {
    List* columns = add_columns(NIL, "partition", view_query.partition);
    for (const char* name : {"low", "high"})
        columns = add_column(columns, name, *view_query.position);
    return descriptor_of(columns);
}

}  // namespace

Invalidations::Invalidations(const ViewQuery& view_query)
    : view_query_(view_query),
      row_(MakeSingleTupleTableSlot(row_descriptor(view_query), &TTSOpsVirtual)),
      sorter_(row_->tts_tupleDescriptor, 0, view_query.partition.followed_by(view_query.position)) {
}

void Invalidations::close() {
    sorter_.close();
}

void Invalidations::add(const Value* partition, const Range& range) {
    covers_everything_ |= count_ >= limit_;
    if (covers_everything_)
        return;
    const KeyTypes& keys = view_query_.partition;
    keys.write(blank(row_), 0, partition);
    set_column(row_, keys.count, range.low);
    set_column(row_, keys.count + 1, range.high);
    sorter_.receive(row_);
    count_++;
}

InvalidPartition* Invalidations::next() {
    if (!std::exchange(is_read_, true))
        upcoming_ = sorter_.next();
    if (upcoming_ == nullptr)
        return nullptr;
    const KeyTypes& keys = view_query_.partition;
    const KeyType& position = *view_query_.position;
    auto* partition = make<InvalidPartition>(InvalidPartition{keys.read(upcoming_, 0), NIL});

    Range* last = nullptr;
    for (; upcoming_ != nullptr && keys.compare(upcoming_, partition->key) == 0;
         upcoming_ = sorter_.next()) {
        count_read_++;
        const Value low = column_of(upcoming_, keys.count);
        const Value high = column_of(upcoming_, keys.count + 1);
        if (last == nullptr || (list_length(partition->ranges) < max_ranges &&
                                position.compare(low, last->high) > 0)) {
            last = make<Range>(Range{position.copy(low), position.copy(high)});
            partition->ranges = lappend(partition->ranges, last);
        } else if (position.compare(high, last->high) > 0) {
            position.replace(&last->high, high);
        }
    }
    return partition;
}

}  // namespace rowmatch::views
