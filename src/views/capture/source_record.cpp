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

enum Column {
    generation_column,
    branch_column,
    table_column,
    version_column,
    low_column,
    high_column
};

uint64 stored_version(const Leaf& leaf, TransactionId writer) {
    return hash_combine64(leaf.version, hash_uint32_extended(writer, 0));
}

bool has_version(SideRelation& record, TupleTableSlot* row, const Leaf& leaf) {
    return stored_version(leaf, record.writer_of(row)) ==
           static_cast<uint64>(int8_in(row, version_column));
}

// The place in the list of the leaf that a row of the record is about, or -1.
int find_leaf(const Sources& sources, TupleTableSlot* row) {
    const auto identity = [](const ListCell& cell) {
        const auto* leaf = static_cast<Leaf*>(cell.ptr_value);
        return std::pair{leaf->branch, leaf->table};
    };
    const ListCell* begin = sources.leaves->elements;
    const ListCell* end = begin + sources.leaves->length;
    const std::pair wanted{DatumGetInt32(column_of(row, branch_column).datum),
                           DatumGetObjectId(column_of(row, table_column).datum)};
    const ListCell* found = std::ranges::lower_bound(begin, end, wanted, {}, identity);
    return found != end && identity(*found) == wanted ? static_cast<int>(found - begin) : -1;
}

}  // namespace

SideTable sources_table(const ViewQuery& view_query) {
    List* columns = add_column(add_column(NIL, "generation", INT8OID), "branch", INT4OID);
    columns = add_column(add_column(columns, "relation", OIDOID), "version", INT8OID);
    for (const char* name : {"low", "high"})
        columns = add_column(columns, name, *view_query.position);
    return {"sources", columns};
}

bool compare_sources(const Matview& view, const Sources& sources, int64 generation,
                     Invalidations& invalidations) {
    const KeyType& position = *sources.view_query->position;
    bool is_old = false;
    Bitmapset* unchanged = nullptr;
    SideRelation record(view, sources_table(*sources.view_query), AccessShareLock);
    record.for_each([&](TupleTableSlot* row) {
        if (generation_of(row) != generation)
            return;
        const int found = find_leaf(sources, row);
        const auto* leaf =
            found < 0 ? nullptr : static_cast<Leaf*>(list_nth(sources.leaves, found));
        if (leaf != nullptr && leaf->version != 0 && has_version(record, row, *leaf)) {
            unchanged = bms_add_member(unchanged, found);
            return;
        }
        is_old = true;
        const Range bounds{position.copy(column_of(row, low_column)),
                           position.copy(column_of(row, high_column))};
        if (bounds.low.null || bounds.high.null)
            invalidations.add_everything();
        else
            invalidations.add_all_keys({bounds});
    });
    record.close();

    // A new table changes nothing while it is empty.
    for (int i = 0; i < list_length(sources.leaves); i++) {
        const auto* leaf = static_cast<Leaf*>(list_nth(sources.leaves, i));
        if (bms_is_member(i, unchanged))
            continue;
        is_old = true;
        if (leaf->is_empty())
            continue;
        if (const Span* bounds = leaf->bounds(*sources.view_query))
            invalidations.add_all_keys(*bounds);
        else
            invalidations.add_everything();
    }
    return is_old;
}

bool is_as_recorded(const Matview& view, const Sources& sources, int64 generation) {
    int recorded = 0;
    int unchanged = 0;
    SideRelation record(view, sources_table(*sources.view_query), AccessShareLock);
    record.for_each([&](TupleTableSlot* row) {
        if (generation_of(row) != generation)
            return;
        recorded++;
        const int found = find_leaf(sources, row);
        if (found >= 0 &&
            has_version(record, row, *static_cast<Leaf*>(list_nth(sources.leaves, found))))
            unchanged++;
    });
    record.close();
    return unchanged == recorded && unchanged == list_length(sources.leaves);
}

void record_sources(const Matview& view, const Sources& sources, int64 generation) {
    SideRelation record(view, sources_table(*sources.view_query));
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
        if (const Span* bounds = leaf->bounds(*sources.view_query)) {
            set_column(row, low_column, bounds->range.low);
            set_column(row, high_column, bounds->range.high);
        }
        record.insert(row);
    }
    record.close();
    see_own_writes();
}

}  // namespace rowmatch::views
