#include "views/updates/affected_keys.h"

#include "views/access/attempt.h"
#include "views/access/trees.h"
#include "views/output/failures.h"
#include "views/updates/segments.h"

extern "C" {
#include "parser/parse_clause.h"
#include "parser/parse_oper.h"
#include "rewrite/rewriteManip.h"
}

namespace rowmatch::views {
namespace {

Query* select_values(const Branch& source, const List* values) {
    Query* query = select_from_table(source.table, source.with_children);
    for (const Node* value : each<Node>(values))
        append_output(query, copyObject(value));
    return query;
}

// Calls `visit` with the values of each row.
template <class Visit>
auto value_receiver(int width, Visit visit) {
    struct Receiver final : RowReceiver {
        Receiver(int count, Visit function)
            : width(count), values(make_array<Value>(count)), visit(function) {}
        void receive(TupleTableSlot* row) override {
            for (int i = 0; i < width; i++)
                values[i] = column_of(row, i);
            visit(values);
        }
        int width;
        Value* values;
        Visit visit;
    };
    return Receiver(width, visit);
}

void follow_link(const ViewQuery& view_query, const Lookup& lookup, const Link& link,
                 Invalidations& invalid) {
    const Branch& joined = view_query.branch(link.source);
    const int keys = list_length(joined.partition_keys);
    auto receiver = value_receiver(keys + 1, [&](const Value* values) {
        invalid.add_change(link.source, values, {values[keys], values[keys]});
    });
    List* outputs = lappend(list_copy(joined.partition_keys), joined.clause_position());
    run_for_joined_rows(select_values(joined, outputs), lookup, link.values,
                        *invalid.changed_keys(lookup.source), receiver);
}

// From the last, since a lookup passes its changes on only to earlier sources.
void follow_lookups(const ViewQuery& view_query, Invalidations& invalid) {
    for (int i = list_length(view_query.lookups) - 1; i >= 0; i--) {
        const auto* lookup = static_cast<Lookup*>(list_nth(view_query.lookups, i));
        if (invalid.changed_keys(lookup->source) == nullptr)
            continue;
        if (lookup->links == NIL && lookup->step == 0)
            invalid.add_everything();
        for (const Link* link : each<Link>(lookup->links)) {
            if (link->source != Link::step_input && !invalid.covers_everything())
                follow_link(view_query, *lookup, *link, invalid);
        }
    }
}

// The keys that have rows in the span now.
void add_present_keys(const ViewQuery& view_query, const Span& span, Invalidations& invalid) {
    const Branch& branch = view_query.branch(span.branch);
    Query* query = select_values(branch, branch.partition_keys);
    query->jointree->quals = as_node(make_ands_explicit(copyObject(span.conditions)));
    for (TargetEntry* output : each<TargetEntry>(query->targetList))
        query->distinctClause = lappend(query->distinctClause, default_key(query, output));
    auto receiver = value_receiver(view_query.partition.count,
                                   [&](const Value* key) { invalid.add(key, span.range); });
    if (query->distinctClause != NIL)
        execute(plan_query(query), receiver);
    else
        invalid.add(nullptr, span.range);
}

template <class Visit>
void for_each_segment(const RefreshContext& refresh, Visit visit) {
    MemoryContext scratch = new_context();
    SideRelation segments(refresh.view, segments_table(refresh.view_query), AccessShareLock);
    segments.for_each([&](TupleTableSlot* row) {
        if (generation_of(row) == refresh.state.generation)
            in_scratch(scratch, [&] { visit(Segment::read(row, refresh.view_query)); });
    });
    segments.close();
    MemoryContextDelete(scratch);
}

// Their segments are out of date, so nothing tells where their rows are.
void add_failed_keys(const RefreshContext& refresh, Invalidations& invalid) {
    FailureStore failures(refresh.view, refresh.view_query, refresh.state.generation);
    for (int i = 0; i < failures.count(); i++)
        invalid.add(failures.partition(i), {});
    failures.close();
}

// The keys that had rows in the spans when they were last matched.
void add_former_keys(const RefreshContext& refresh, const List* spans, Invalidations& invalid) {
    const KeyType& type = *refresh.view_query.position;
    for_each_segment(refresh, [&](const Segment& segment) {
        for (const Span* span : each<Span>(spans)) {
            if (type.compare(segment.extent.low, span->range.high) <= 0 &&
                type.compare(segment.extent.high, span->range.low) >= 0)
                invalid.add(segment.partition, span->range);
        }
    });
    add_failed_keys(refresh, invalid);
}

}  // namespace

void find_affected_keys(RefreshContext& refresh, Invalidations& invalid) {
    if (invalid.covers_everything() || !invalid.has_unnamed_keys())
        return;
    // The segments do not tell which frames reach into a span.
    if (invalid.spans() != NIL && refresh.view_query.widens_changes()) {
        invalid.add_everything();
        return;
    }
    List* vacated = NIL;
    for (Span* span : each<Span>(invalid.spans())) {
        if (span->conditions == NIL)
            vacated = lappend(vacated, span);
    }
    if (vacated != NIL)
        add_former_keys(refresh, vacated, invalid);

    // A key can fail on a row that the query's filter would have dropped.
    const ErrorData* error = attempt([&] {
        for (const Span* span : each<Span>(invalid.spans())) {
            if (span->conditions != NIL)
                add_present_keys(refresh.view_query, *span, invalid);
        }
        follow_lookups(refresh.view_query, invalid);
    });
    if (error != nullptr)
        invalid.add_everything();
}

void add_every_key(RefreshContext& refresh, Invalidations& invalid) {
    auto receiver = value_receiver(refresh.view_query.partition.count,
                                   [&](const Value* key) { invalid.add(key, {}); });
    if (refresh.view_query.partition.count == 0) {
        invalid.add(nullptr, {});
        return;
    }
    if (attempt([&] { refresh.plans().list_partitions({}, true, receiver); }) != nullptr) {
        refresh.plans().exclude_keyless_rows();
        refresh.plans().list_partitions({}, false, receiver);
    }
    for_each_segment(refresh, [&](const Segment& segment) { invalid.add(segment.partition, {}); });
    add_failed_keys(refresh, invalid);
}

// WHERE EXISTS (SELECT FROM keys WHERE key_1 = value_1 AND ...)
void run_for_joined_rows(Query* query, const Lookup& lookup, const List* values, RowBuffer& keys,
                         RowReceiver& receiver) {
    Query* search = select_from(buffer_entry(keys.descriptor()));
    input_of(search)->enrtuples = static_cast<double>(keys.count());
    List* conditions = copyObject(lookup.equalities);
    for (int i = 0; i < list_length(conditions); i++) {
        const FormData_pg_attribute* column = TupleDescAttr(keys.descriptor(), i);
        Node* value = copyObject(static_cast<Node*>(list_nth(values, i)));
        IncrementVarSublevelsUp(value, 1, 0);
        list_nth_node(OpExpr, conditions, i)->args = list_make2(
            makeVar(1, column->attnum, column->atttypid, -1, column->attcollation, 0), value);
    }
    search->jointree->quals = as_node(make_ands_explicit(conditions));

    SubLink* exists = makeNode(SubLink);
    exists->subLinkType = EXISTS_SUBLINK;
    exists->subselect = as_node(search);
    exists->location = -1;
    query->jointree->quals = as_node(exists);
    query->hasSubLinks = true;
    execute(plan_query(query), receiver, {.buffer = &keys});
}

}  // namespace rowmatch::views
