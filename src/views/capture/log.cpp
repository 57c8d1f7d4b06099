#include "views/capture/log.h"

#include <algorithm>

#include "views/access/role.h"
#include "views/access/trees.h"

namespace rowmatch::views {
namespace {

// Further ranges of a partition are joined to the last.
constexpr int max_ranges = 8192;

List* add_sources(List* sources, Node* expression) {
    find_node(expression, [&](Node* node, int) {
        if (IsA(node, Var))
            sources = list_append_unique(sources, node);
        return false;
    });
    return sources;
}

Node* read_from_log(Node* node, void* context) {
    if (node == nullptr || !IsA(node, Var))
        return expression_tree_mutator(node, read_from_log, context);
    const auto* layout = static_cast<BranchLayout*>(context);
    const auto* source = castNode(Var, node);
    int column = 0;
    while (!equal(list_nth(layout->sources, column), source))
        column++;
    Var* logged = makeVar(1, static_cast<AttrNumber>(layout->first_column + column + 1),
                          getBaseType(source->vartype), -1, source->varcollid, 0);
    return as_node(makeRelabelType(reinterpret_cast<Expr*>(logged), source->vartype,
                                   source->vartypmod, source->varcollid, COERCE_IMPLICIT_CAST));
}

// The partition's keys and the Range, from a row of the log.
List* prepare_decoder(const ViewQuery& view_query, int number, EState* state) {
    const auto* branch = static_cast<Branch*>(list_nth(view_query.branches, number));
    BranchLayout layout = branch_layout(view_query, number);
    List* keys = lappend(list_copy(branch->partition_keys), branch->position);
    keys = castNode(List, read_from_log(as_node(keys), &layout));
    layout.first_column += layout.range != nullptr;
    return ExecPrepareExprList(lappend(keys, read_from_log(branch->position, &layout)), state);
}

constexpr int found_branch = -1;

List* add_change_columns(List* columns, const ViewQuery& view_query) {
    columns = add_columns(columns, "partition", view_query.partition);
    return add_column(add_column(columns, "low", *view_query.position), "high",
                      *view_query.position);
}

}  // namespace

BranchLayout branch_layout(const ViewQuery& view_query, int branch) {
    BranchLayout layout{0, 1};
    for (int i = 0; i <= branch; i++) {
        const auto* keys = static_cast<Branch*>(list_nth(view_query.branches, i));
        layout = {i, layout.first_column + layout.width()};
        layout.sources = add_sources(NIL, as_node(keys->partition_keys));
        if (IsA(keys->position, Var) && !list_member(layout.sources, keys->position))
            layout.range = view_query.position;
        layout.sources = add_sources(layout.sources, keys->position);
    }
    return layout;
}

List* log_columns(const ViewQuery& view_query) {
    List* columns = add_column(NIL, "branch", INT4OID);
    for (int branch = 0; branch < list_length(view_query.branches); branch++) {
        const BranchLayout layout = branch_layout(view_query, branch);
        for (int i = 0; i < layout.width(); i++) {
            const auto* source =
                list_nth_node(Var, layout.sources, std::min(i, list_length(layout.sources) - 1));
            columns = add_column(columns, psprintf("value_%d_%d", branch, i),
                                 getBaseType(source->vartype));
        }
    }
    return add_change_columns(columns, view_query);
}

FoundChanges::FoundChanges(const ViewQuery& view_query)
    : view_query_(view_query),
      change_(MakeSingleTupleTableSlot(descriptor_of(add_change_columns(NIL, view_query)),
                                       &TTSOpsVirtual)),
      changes_(tuplestore_begin_heap(false, false, work_mem)) {}

void FoundChanges::add(const Value* partition, const Range& range) {
    view_query_.partition.write(blank(change_), 0, partition);
    set_column(change_, view_query_.partition.count, range.low);
    set_column(change_, view_query_.partition.count + 1, range.high);
    tuplestore_puttupleslot(changes_, change_);
}

void FoundChanges::write(const Matview& view) {
    const int width = change_->tts_tupleDescriptor->natts;
    Table log(part_oid(view, Part::log));
    for_each_stored(changes_, change_->tts_tupleDescriptor, [&](TupleTableSlot* change) {
        TupleTableSlot* row = log.new_row();
        set_column(row, 0, value_of(Int32GetDatum(found_branch)));
        copy_columns(change, row, width, 0, log.descriptor()->natts - width);
        log.insert(row);
    });
    log.close();
}

bool discard_log(const Matview& view) {
    bool any = false;
    Table log(part_oid(view, Part::log));
    log.scan([&](TupleTableSlot* row) {
        log.remove(row);
        return any = true;
    });
    log.close();
    if (any)
        see_own_writes();
    return any;
}

Changes::Changes(const Matview& view, const ViewQuery& view_query)
    : view_query_(view_query),
      descriptor_(descriptor_of(add_change_columns(NIL, view_query))),
      sorter_(descriptor_, 0, view_query.partition.followed_by(view_query.position)) {
    // A key can fail on a row that the query's filter would have dropped.
    unknown_ |= attempt([&] { read(view); }) != nullptr;
    empty_ = !discard_log(view);
    if (!unknown_)
        upcoming_ = sorter_.next();
}

void Changes::read(const Matview& view) {
    EState* state = CreateExecutorState();
    ExprContext* context = GetPerTupleExprContext(state);
    TupleTableSlot* change = MakeSingleTupleTableSlot(descriptor_, &TTSOpsVirtual);
    auto** decoders = make_array<List*>(list_length(view_query_.branches));

    Table log(part_oid(view, Part::log));
    log.scan([&](TupleTableSlot* row) {
        const Value number = column_of(row, 0);
        const int branch = DatumGetInt32(number.datum);
        unknown_ =
            number.null || branch < found_branch || branch >= list_length(view_query_.branches);
        if (unknown_)
            return false;
        if (branch == found_branch) {
            const int width = descriptor_->natts;
            copy_columns(row, blank(change), width, log.descriptor()->natts - width);
            sorter_.add(change);
            return true;
        }
        if (decoders[branch] == NIL)
            decoders[branch] = prepare_decoder(view_query_, branch, state);

        context->ecxt_scantuple = row;
        blank(change);
        int column = 0;
        for (ExprState* key : each<ExprState>(decoders[branch])) {
            Value value;
            value.datum = ExecEvalExprSwitchContext(key, context, &value.null);
            set_column(change, column++, value);
        }
        sorter_.add(change);
        ResetExprContext(context);
        return true;
    });
    log.close();
    FreeExecutorState(state);
}

ChangedPartition* Changes::next() {
    if (upcoming_ == nullptr)
        return nullptr;
    const KeyTypes& keys = view_query_.partition;
    const KeyType& position = *view_query_.position;
    auto* changed = make<ChangedPartition>(ChangedPartition{keys.read(upcoming_, 0), NIL});

    Range* last = nullptr;
    for (; upcoming_ != nullptr; upcoming_ = sorter_.next()) {
        if (keys.compare(upcoming_, changed->key) != 0)
            return changed;
        const Value low = column_of(upcoming_, keys.count);
        const Value high = column_of(upcoming_, keys.count + 1);
        if (last == nullptr ||
            (list_length(changed->ranges) < max_ranges && position.compare(low, last->high) > 0)) {
            last = make<Range>(Range{position.copy(low), position.copy(high)});
            changed->ranges = lappend(changed->ranges, last);
        } else if (position.compare(high, last->high) > 0) {
            position.replace(&last->high, high);
        }
    }
    return changed;
}

}  // namespace rowmatch::views
