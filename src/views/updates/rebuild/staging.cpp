#include "views/updates/rebuild/staging.h"

#include "views/access/run_sorter.h"
#include "views/output/difference.h"

namespace rowmatch::views {
namespace {

// Sorted only once it is asked, which it is not if the view is empty.
class StagedKeys {
  public:
    explicit StagedKeys(const Matview& view)
        : view_(view), sorter_(descriptor_of(staging_table().columns)) {}
    void close() { sorter_.close(); }

    // The keys asked for must ascend.
    bool contain(const RowKey& key) {
        if (!std::exchange(is_read_, true))
            read();
        while (next_ != nullptr && RowKey::of(next_).compare(key) < 0)
            next_ = sorter_.next();
        return next_ != nullptr && RowKey::of(next_).compare(key) == 0;
    }

  private:
    void read() {
        SideRelation staging(view_, staging_table());
        staging.for_each([&](TupleTableSlot* key) { sorter_.receive(key); });
        staging.close();
        next_ = sorter_.next();
    }

    const Matview& view_;
    RunSorter sorter_;
    bool is_read_ = false;
    TupleTableSlot* next_ = nullptr;
};

}  // namespace

SideTable staging_table() {
    return {.name = "staging", .columns = add_row_key_columns(NIL), .is_documented = true};
}

SideTable pending_table(const ViewQuery& view_query) {
    List* columns = content_columns(view_query.stored);
    for (ColumnDef* column : each<ColumnDef>(columns))
        drop_domain(column);
    return {.name = "pending", .columns = columns, .is_documented = true};
}

Stager::Stager(const RefreshContext& refresh)
    : reader_(refresh.view),
      staging_(refresh.view, staging_table()),
      pending_(refresh.view, pending_table(refresh.view_query)),
      keys_(staging_),
      rows_(pending_) {}

void Stager::receive(TupleTableSlot* row) {
    const RowKey key = RowKey::of(row);
    TupleTableSlot* staged = staging_.new_row();
    key.store(staged);
    keys_.receive(staged);
    TupleTableSlot* old_row = reader_.find_ascending(key);
    if (old_row == nullptr || !same_values(old_row, row))
        rows_.receive(row);
}

void Stager::close() {
    rows_.close();
    keys_.close();
    pending_.close();
    staging_.close();
    reader_.close();
}

void merge_staged(RefreshContext& refresh, const FailedPartitions& failed) {
    RunSorter rows(refresh.row_descriptor);
    SideRelation pending(refresh.view, pending_table(refresh.view_query));
    pending.for_each([&](TupleTableSlot* row) {
        if (!failed.contain(RowKey::of(row)))
            rows.receive(row);
    });
    pending.close();

    StagedKeys staged(refresh.view);
    replace_contents(refresh, rows,
                     [&](const RowKey& key) { return failed.contain(key) || staged.contain(key); });
    staged.close();
    rows.close();
}

void clear_staged(const RefreshContext& refresh) {
    clear_side_table(refresh.view, staging_table());
    clear_side_table(refresh.view, pending_table(refresh.view_query));
}

}  // namespace rowmatch::views
