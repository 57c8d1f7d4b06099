#include "views/updates/freezing.h"

#include "views/access/attempt.h"
#include "views/access/trees.h"
#include "views/query/distance.h"
#include "views/query/indexes.h"
#include "views/query/steps.h"
#include "views/updates/affected_keys.h"
#include "views/updates/later_steps.h"
#include "views/updates/segment_builder.h"

extern "C" {
#include "utils/date.h"
#include "utils/timestamp.h"
}

namespace rowmatch::views {
namespace {

enum Column { horizon_column, highest_column };

// A row that is ahead of the clock hides the last one before it from the scan's segments.
void look_for_highest(RefreshContext& refresh) {
    struct Noter final : RowReceiver {
        explicit Noter(Horizon& noted) : horizon(noted) {}
        void receive(TupleTableSlot* row) override { horizon.note(column_of(row, 0)); }
        Horizon& horizon;
    } noter(refresh.horizon);

    const KeyType& type = *refresh.view_query.position;
    for (const Branch* branch : each<Branch>(refresh.view_query.branches)) {
        Query* query = select_from_table(branch->table, branch->with_children);
        append_output(query, copyObject(branch->clause_position()));
        if (const Value highest = refresh.horizon.highest;
            !highest.null && exprType(branch->position) == type.operand_type) {
            Const* value = makeConst(type.type, -1, type.collation, type.length,
                                     type.copy(highest).datum, false, type.by_value);
            query->jointree->quals =
                as_node(make_opclause(type.operator_for(BTGreaterStrategyNumber), BOOLOID, false,
                                      reinterpret_cast<Expr*>(copyObject(branch->position)),
                                      reinterpret_cast<Expr*>(value), InvalidOid, type.collation));
        }
        attempt([&] { execute(plan_query(query), noter); });
    }
}

struct Floor {
    Segment segment;         // that starts at it
    List* frozen = NIL;      // the locations of the segments that it replaces
    bool has_risen = false;  // or else only `segment.point` is set
};

Floor find_floor(const RefreshContext& refresh, SegmentStore& segments, const Value* partition) {
    const Horizon& horizon = refresh.horizon;
    const KeyType& type = *refresh.view_query.position;
    Floor floor;
    floor.segment.point = segments.first_point(partition);
    List* passed = NIL;
    bool follows_frozen = false;
    segments.seek(partition, {});
    Segment segment;
    for (int64 location = 0; segments.next(&segment, &location);) {
        // The next attempt starts inside the frozen match, or at a peer of its last row.
        const bool is_floor =
            std::exchange(follows_frozen, false) &&
            type.compare(segment.point.position, floor.segment.point.position) <= 0;
        if (is_floor)
            floor.segment = segment;
        List*& locations = is_floor ? floor.frozen : passed;
        locations = lappend(locations, make<int64>(location));
        if (segment.last_matched.null) {
            if (segment.point.is_start() || horizon.is_past(segment.point.position))
                continue;
            break;
        }
        if (!horizon.is_past(segment.last_matched))
            break;

        // A point whose row is not found stands for the first row at a later position.
        const Value last = segment.last_matched;
        floor.segment = {partition,
                         {last, segment.point.look_behind, last, 0, segment.matches_at_end},
                         segment.partition_hash};
        floor.segment.set_keys(nullptr, 0);
        floor.segment.extent = {last, segment.extent.high};
        floor.frozen = list_concat(floor.frozen, std::exchange(passed, NIL));
        floor.has_risen = follows_frozen = true;
    }
    floor.segment.is_floor = true;
    floor.segment.point.reach = floor.segment.point.position;
    return floor;
}

class Rematch final : SegmentBuilder {
  public:
    Rematch(RefreshContext& refresh, RowBuffer& rows)
        : SegmentBuilder(refresh, false),
          rows_(rows),
          reader_(refresh.view, refresh.destination),
          segments_(refresh.view, refresh.view_query, refresh.state.generation, AccessShareLock) {}

    void match(const Value* partition) {
        Segment segment;
        segments_.seek(partition, {});
        for (int64 location = 0; segments_.next(&segment, &location);) {
            if (!refresh_.horizon.is_past(segment.last_matched))
                open_.add_keys_of(segment);
        }
        track({partition, view_query_.partition.count},
              find_floor(refresh_, segments_, partition).segment.point, true);
    }

    void add_frozen_and_close() {
        reader_.close();
        segments_.close();
        ViewReader stored(refresh_.view, refresh_.destination);
        IndexCursor& cursor = stored.in_key_order();
        while (TupleTableSlot* row = cursor.next()) {
            if (!open_.contains(RowKey::of(row)))
                rows_.receive(row);
        }
        stored.close();
    }

  private:
    bool admits(const RowKey& key, Value, Value last_matched) override {
        return is_admitted(refresh_.horizon, open_, reader_, key, last_matched);
    }
    void put_row(TupleTableSlot* row, Value) override { rows_.receive(row); }
    void put_segment(const Segment&) override {}
    bool stops_at(const ResumePoint&, int64) override { return false; }
    bool survives_lost_start() override { return true; }

    RowBuffer& rows_;
    ViewReader reader_;
    SegmentStore segments_;
    KeySet open_;
};

bool have_same_types(const KeyTypes& a, const KeyTypes& b) {
    bool same = a.count == b.count;
    for (int i = 0; same && i < a.count; i++)
        same = a[i].type == b[i].type && a[i].collation == b[i].collation;
    return same;
}

// Gives the table of matches the columns and indexes that the query needs. False if a column that
// it has is of another type.
bool widen_matches(const Matview& view, const ViewQuery& view_query) {
    const auto& wanted = *static_cast<SideTable*>(linitial(step_tables(view_query)));
    const Oid table = find_side_relation(view, wanted.name);
    List* missing = NIL;
    for (ColumnDef* column : each<ColumnDef>(wanted.columns)) {
        if (get_attnum(table, column->colname) == InvalidAttrNumber)
            missing = lappend(missing, column);
    }
    if (!OidIsValid(table))
        return false;
    add_table_columns(table, missing);
    create_missing_indexes(view, wanted);
    return side_table_problem(view, wanted) == nullptr;
}

}  // namespace

void check_keeps_frozen(const Matview& view, const ViewQuery& new_query) {
    const ViewQuery* old = nullptr;
    with_latest_snapshot(
        [&] { attempt([&] { old = has_horizon(view) ? &query_of(view) : nullptr; }); });
    if (old == nullptr)
        return;
    if (!have_same_types(old->partition.followed_by(old->position),
                         new_query.partition.followed_by(new_query.position)) ||
        new_query.position->descending || (old->steps == NIL) != (new_query.steps == NIL) ||
        (new_query.steps != NIL && !widen_matches(view, new_query)))
        ereport(
            ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("cannot keep the frozen matches of materialized view \"%s\" under that query",
                   view.name()),
            errdetail("Its keys and measures must keep their types, and it must join or group its "
                      "matches if and only if the old query did."),
            errhint("Create another view for it."));
}

void clear_horizon(const RefreshContext& refresh) {
    SideRelation table(refresh.view, horizon_table(refresh.view_query));
    table.remove_all();
    table.close();
    see_own_writes();
}

SideTable horizon_table(const ViewQuery& view_query) {
    List* columns = add_column(NIL, "horizon", *view_query.position);
    return {.name = "horizon",
            .columns = add_column(columns, "highest", *view_query.position),
            .has_one_row = true};
}

void check_freeze_after(const ViewQuery& view_query, const char* freeze_after) {
    if (!view_query.ordered || view_query.position->descending)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("\"freeze_after\" needs an ascending first ORDER BY key"));
    Distance::parse("freeze_after", freeze_after, *view_query.position);
}

void read_horizon(RefreshContext& refresh) {
    const KeyType& type = *refresh.view_query.position;
    Horizon& horizon = refresh.horizon = {&type, CurrentMemoryContext};
    if (!refresh.sources.can_freeze)
        return;
    horizon.present = position_at(GetCurrentTimestamp(), type);
    SideRelation table(refresh.view, horizon_table(refresh.view_query), AccessShareLock);
    table.scan([&](TupleTableSlot* row) {
        horizon.position = type.copy(column_of(row, horizon_column));
        horizon.highest = type.copy(column_of(row, highest_column));
        return false;
    });
    table.close();
}

void advance_horizon(RefreshContext& refresh) {
    Horizon& horizon = refresh.horizon;
    const KeyType& type = *refresh.view_query.position;
    const char* freeze_after = refresh.view.options().freeze_after;
    if (freeze_after == nullptr)
        return;
    if (horizon.may_have_missed_highest)
        look_for_highest(refresh);
    if (horizon.highest.null)
        return;
    const Value reached =
        Distance::parse("freeze_after", freeze_after, type)->before(horizon.highest);
    if (!reached.null && !horizon.is_past(reached))
        horizon.position = reached;

    SideRelation table(refresh.view, horizon_table(refresh.view_query));
    TupleTableSlot* row = table.new_row();
    set_column(row, horizon_column, horizon.position);
    set_column(row, highest_column, horizon.highest);
    table.replace_only_row(row);
    table.close();
    see_own_writes();
}

void raise_floor(const RefreshContext& refresh, SegmentStore& segments, const Value* partition) {
    const Floor floor = find_floor(refresh, segments, partition);
    if (!floor.has_risen)
        return;
    for (const int64* location : each<int64>(floor.frozen))
        segments.remove(*location);
    segments.insert(floor.segment);
}

bool is_admitted(const Horizon& horizon, KeySet& open, ViewReader& stored, const RowKey& key,
                 Value last_matched) {
    if (horizon.is_past(last_matched)) {
        open.remove(key);
        return false;
    }
    return horizon.position.null || open.contains(key) || stored.find(key) == nullptr;
}

void match_after_frozen(RefreshContext& refresh, RowBuffer& rows) {
    refresh.sources.indexed = true;
    for (const Branch* branch : each<Branch>(refresh.view_query.branches))
        refresh.sources.indexed &= has_index(*branch);

    Invalidations all(refresh.view_query);
    add_every_key(refresh, all);
    Rematch rematch(refresh, rows);
    repeat_in_scratch([&] {
        const InvalidPartition* partition = all.next();
        if (partition != nullptr)
            rematch.match(partition->key);
        return partition != nullptr;
    });
    rematch.add_frozen_and_close();
    all.close();
}

}  // namespace rowmatch::views
