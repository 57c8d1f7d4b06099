// A record is made of object ids and transaction ids, which mean nothing in another cluster, though
// a second restore can repeat them all. So a row's version is stored mixed with the id of the
// transaction that wrote the row, and a restored copy of it matches nothing.
#include <algorithm>

#include "views/access/role.h"
#include "views/capture/sources.h"
#include "views/catalog/state.h"

extern "C" {
#include "common/hashfn.h"
}

namespace rowmatch::views {
namespace {

enum Column { generation_column, branch_column, table_column, version_column };

uint64 stored_version(const Leaf& leaf, TransactionId writer) {
    return hash_combine64(leaf.version, hash_uint32_extended(writer, 0));
}

// Null if there is none.
const Leaf* find_leaf(const Sources& sources, int32 branch, Oid table) {
    const auto identity = [](const ListCell& cell) {
        const auto* leaf = static_cast<Leaf*>(cell.ptr_value);
        return std::pair{leaf->branch, leaf->table};
    };
    const ListCell* begin = sources.leaves->elements;
    const ListCell* end = begin + sources.leaves->length;
    const std::pair wanted{branch, table};
    const ListCell* found = std::ranges::lower_bound(begin, end, wanted, {}, identity);
    return found != end && identity(*found) == wanted ? static_cast<Leaf*>(found->ptr_value)
                                                      : nullptr;
}

}  // namespace

SideTable sources_table() {
    List* columns = add_column(add_column(NIL, "generation", INT8OID), "branch", INT4OID);
    return {"sources", add_column(add_column(columns, "relation", OIDOID), "version", INT8OID)};
}

bool compare_sources(const Matview& view, const Sources& sources, int64 generation,
                     Invalidations& invalidations) {
    int unchanged = 0;
    int unchanged_with_rows = 0;
    SideRelation record(view, sources_table(), AccessShareLock);
    record.for_each([&](TupleTableSlot* row) {
        if (generation_of(row) != generation)
            return;
        const Leaf* leaf = find_leaf(sources, DatumGetInt32(column_of(row, branch_column).datum),
                                     DatumGetObjectId(column_of(row, table_column).datum));
        if (leaf == nullptr || leaf->version == 0 ||
            stored_version(*leaf, record.writer_of(row)) !=
                static_cast<uint64>(int8_in(row, version_column))) {
            invalidations.add_everything();
            return;
        }
        unchanged++;
        unchanged_with_rows += !leaf->is_empty;
    });
    record.close();

    // A new table changes nothing while it is empty.
    int with_rows = 0;
    for (const Leaf* leaf : each<Leaf>(sources.leaves))
        with_rows += !leaf->is_empty;
    if (with_rows != unchanged_with_rows)
        invalidations.add_everything();
    return unchanged != list_length(sources.leaves) || invalidations.covers_everything();
}

void record_sources(const Matview& view, const Sources& sources, int64 generation) {
    SideRelation record(view, sources_table());
    record.for_each([&](TupleTableSlot* row) {
        if (generation_of(row) == generation)
            record.remove(row);
    });
    for (const Leaf* leaf : each<Leaf>(sources.leaves)) {
        TupleTableSlot* row = record.new_row();
        set_column(row, generation_column, int8_value(generation));
        set_column(row, branch_column, value_of(Int32GetDatum(leaf->branch)));
        set_column(row, table_column, value_of(ObjectIdGetDatum(leaf->table)));
        set_column(
            row, version_column,
            int8_value(static_cast<int64>(stored_version(*leaf, GetCurrentTransactionId()))));
        record.insert(row);
    }
    record.close();
    see_own_writes();
}

}  // namespace rowmatch::views
