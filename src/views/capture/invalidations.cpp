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

TupleDesc key_descriptor(const Branch& lookup) {
    List* columns = NIL;
    for (const Node* key : each<Node>(lookup.partition_keys))
        columns = lappend(columns, makeColumnDef(psprintf("key_%d", list_length(columns) + 1),
                                                 exprType(key), -1, exprCollation(key)));
    return descriptor_of(columns);
}

}  // namespace

Invalidations::Invalidations(const ViewQuery& view_query)
    : view_query_(view_query),
      are_whole_(view_query.whole_partitions),
      row_(MakeSingleTupleTableSlot(row_descriptor(view_query), &TTSOpsVirtual)),
      sorter_(row_->tts_tupleDescriptor, view_query.partition.followed_by(view_query.position)) {
    for (int i = list_length(view_query.branches); i < list_length(view_query.sources); i++)
        lookup_keys_ = lappend(lookup_keys_, make<RowBuffer>(key_descriptor(view_query.branch(i))));
}

void Invalidations::close() {
    for (RowBuffer* keys : each<RowBuffer>(lookup_keys_))
        keys->close();
    sorter_.close();
}

bool Invalidations::is_ignored(const Range& range) const {
    return !horizon_.null && !range.high.null &&
           view_query_.position->compare(range.high, horizon_) < 0;
}

void Invalidations::add_all_keys(const Span& span) {
    is_untouched_ = false;
    if (!is_ignored(span.range))
        spans_ = lappend(spans_, make<Span>(span));
}

void Invalidations::add_change(int source, const Value* keys, const Range& range) {
    const int lookup = source - list_length(view_query_.branches);
    if (lookup < 0) {
        add(keys, range);
        return;
    }
    is_untouched_ = false;
    has_lookup_keys_ = true;
    auto* buffer = static_cast<RowBuffer*>(list_nth(lookup_keys_, lookup));
    TupleTableSlot* row = buffer->new_row();
    for (int i = 0; i < buffer->descriptor()->natts; i++)
        set_column(row, i, keys[i]);
    buffer->receive(row);
}

RowBuffer* Invalidations::changed_keys(int lookup_source) const {
    auto* buffer = static_cast<RowBuffer*>(
        list_nth(lookup_keys_, lookup_source - list_length(view_query_.branches)));
    return buffer->count() > 0 ? buffer : nullptr;
}

void Invalidations::add(const Value* partition, const Range& range) {
    is_untouched_ = false;
    covers_everything_ |= count_ >= limit_;
    if (covers_everything_ || is_ignored(range))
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
    if (are_whole_)
        partition->ranges = NIL;
    return partition;
}

}  // namespace rowmatch::views
