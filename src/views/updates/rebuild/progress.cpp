#include "views/updates/rebuild/progress.h"

#include <numeric>

#include "views/access/role.h"

namespace rowmatch::views {
namespace {

// The columns are vnode, the place, is_completed and processed_rows. A place's point has NULL
// counters before the first partition.
int completed_column(const ViewQuery& view_query) {
    return 1 + view_query.partition.count + ResumePoint::columns;
}

TupleTableSlot* encode(TupleTableSlot* row, const LoadProgress& progress, int vnode,
                       const ViewQuery& view_query) {
    set_column(row, 0, value_of(Int32GetDatum(vnode)));
    if (progress.place.partition != nullptr) {
        view_query.partition.write(row, 1, progress.place.partition);
        progress.place.point.write(row, 1 + view_query.partition.count);
    }
    set_column(row, completed_column(view_query), value_of(BoolGetDatum(progress.completed)));
    set_column(row, completed_column(view_query) + 1,
               value_of(Int64GetDatum(progress.rows[vnode])));
    return row;
}

int vnode_of(TupleTableSlot* row) {
    return DatumGetUInt32(column_of(row, 0).datum) % vnodes;
}

}  // namespace

SideTable progress_table(const ViewQuery& view_query) {
    List* columns = add_column(NIL, "vnode", INT4OID, true);
    columns = add_columns(columns, "partition", view_query.partition);
    columns = ResumePoint::add_columns(columns, view_query);
    columns = add_column(columns, "is_completed", BOOLOID, true);
    const SideIndex key{"pkey", list_make1(pstrdup("vnode")), true};
    return {"progress", add_column(columns, "processed_rows", INT8OID, true),
            list_make1(make<SideIndex>(key)), true};
}

LoadProgress* LoadProgress::read(const Matview& view, const ViewQuery& view_query) {
    auto* progress = make<LoadProgress>();
    const int completed = completed_column(view_query);
    SideRelation table(view, progress_table(view_query), AccessShareLock);
    table.scan([&](TupleTableSlot* row) {
        progress->rows[vnode_of(row)] = DatumGetInt64(column_of(row, completed + 1).datum);
        progress->completed = DatumGetBool(column_of(row, completed).datum);
        if (progress->place.partition == nullptr && !column_of(row, completed - 1).null)
            progress->place = {view_query.partition.read(row, 1),
                               ResumePoint::read(row, 1 + view_query.partition.count, view_query)};
        return true;
    });
    table.close();
    return progress;
}

void LoadProgress::save(const Matview& view, const ViewQuery& view_query) const {
    bool present[vnodes] = {};
    SideRelation table(view, progress_table(view_query));
    table.scan([&](TupleTableSlot* row) {
        present[vnode_of(row)] = true;
        table.update(row, encode(table.new_row(), *this, vnode_of(row), view_query));
        return true;
    });
    for (int vnode = 0; vnode < vnodes; vnode++) {
        if (!present[vnode])
            table.insert(encode(table.new_row(), *this, vnode, view_query));
    }
    table.close();
    see_own_writes();
}

int64 LoadProgress::total_rows() const {
    return std::accumulate(rows, rows + vnodes, int64{0});
}

}  // namespace rowmatch::views
