// The output columns come in the standard's order: the partition keys, the order keys (for ALL ROWS
// PER MATCH), the measures, then the rest of the input (for ALL ROWS PER MATCH).
#include "pg/lower/clause.h"

#include <type_traits>

#include "pg/lower/anchors.h"
#include "pg/lower/marker_calls.h"
#include "pg/lower/matched.h"

extern "C" {
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "parser/parse_clause.h"
#include "parser/parse_collate.h"
#include "parser/parse_expr.h"
#include "parser/parse_relation.h"
#include "parser/parse_target.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
}

namespace rowmatch {
namespace {

bool is_column(Node* raw, const TargetEntry* key) {
    return IsA(raw, ColumnRef) && IsA(key->expr, Var);
}

class ClauseLowering {
  public:
    ClauseLowering(ParseState* parent, const ClauseSyntax& clause, SelectStmt* raw)
        : clause_(clause),
          raw_(raw),
          pstate_(make_parsestate(parent)),
          analysis_(analysis_of(parent)),
          scope_{.pstate = pstate_, .clause = &clause, .order_keys = copyObject(raw->sortClause)},
          window_(makeNode(WindowClause)) {}

    Query* run() {
        analysis_.scope = nullptr;
        pstate_->p_ref_hook_state = &analysis_;
        transformFromClause(pstate_, raw_->fromClause);
        for (int i = 0; i < clause_.partition_keys; i++)
            add_partition_key(next_item());
        ListCell* cell;
        foreach (cell, raw_->sortClause)
            add_order_key(lfirst_node(SortBy, cell));

        analysis_.scope = &scope_;
        for (int i = 0; i < clause_.measures; i++)
            add_measure(next_item());
        if (shows_all_rows())
            add_remaining_columns();
        add_output(make_matched(), pstrdup("_matched"));
        check_semantics_applied(scope_);
        return finish();
    }

  private:
    bool shows_all_rows() const { return clause_.spec.rows_per_match != RowsPerMatch::one; }

    ResTarget* next_item() { return list_nth_node(ResTarget, raw_->targetList, ++item_); }

    void add_output(Node* value, char* name) {
        outputs_ = lappend(outputs_, makeTargetEntry(as_expr(value), 0, name, false));
    }

    // Makes a key an output column. It may be one already, under this name or another.
    void show_key(TargetEntry* key, char* name) {
        if (key->resjunk) {
            key->resjunk = false;
            key->resname = name;
            outputs_ = lappend(outputs_, key);
        } else if (strcmp(key->resname, name) != 0) {
            add_output(as_node(copyObject(key->expr)), name);
        }
    }

    TargetEntry* add_key(SortBy* order, List*& sort_clause, const char* part) {
        Node* value = transformExpr(pstate_, order->node, EXPR_KIND_SELECT_TARGET);
        check_scalar(pstate_, value, part);
        if (pstate_->p_hasAggs)
            ereport(ERROR, errcode(ERRCODE_GROUPING_ERROR),
                    errmsg("aggregate functions are not allowed in %s", part),
                    parser_errposition(pstate_, locate_agg_of_level(value, 0)));
        TargetEntry* key = find_key(resolve_unknown(pstate_, value));
        sort_clause = addTargetToSortList(pstate_, key, sort_clause, keys_, order);
        return key;
    }

    TargetEntry* find_key(Node* value) {
        ListCell* cell;
        foreach (cell, keys_) {
            if (equal(lfirst_node(TargetEntry, cell)->expr, value))
                return lfirst_node(TargetEntry, cell);
        }
        keys_ = lappend(keys_, makeTargetEntry(as_expr(value), 0, nullptr, true));
        return llast_node(TargetEntry, keys_);
    }

    // An expression without an alias is shown only under ONE ROW PER MATCH, where nothing else
    // tells its partitions apart, and takes no name from a measure or a column.
    void add_partition_key(const ResTarget* item) {
        SortBy* order = makeNode(SortBy);
        order->node = item->val;
        order->location = -1;
        char* name = name_of_item(item);
        TargetEntry* key = add_key(order, window_->partitionClause, "PARTITION BY");
        if (item->name != nullptr || is_column(item->val, key))
            show_key(key, name);
        else if (!shows_all_rows())
            show_key(key, is_name_taken(name) ? pstrdup("?column?") : name);
    }

    bool is_name_taken(const char* name) const {
        for (int i = 1; i <= clause_.partition_keys + clause_.measures; i++) {
            const ResTarget* other = list_nth_node(ResTarget, raw_->targetList, i);
            const bool chosen = other->name != nullptr || IsA(other->val, ColumnRef);
            if (i != item_ && (chosen || i < item_) && strcmp(name_of_item(other), name) == 0)
                return true;
        }
        return false;
    }

    void add_order_key(SortBy* order) {
        if (IsA(order->node, A_Const) && IsA(&castNode(A_Const, order->node)->val, Integer))
            ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
                    errmsg("ORDER BY in MATCH_RECOGNIZE cannot refer to a column by position"),
                    errhint("Name the column."),
                    parser_errposition(pstate_, exprLocation(order->node)));
        TargetEntry* key = add_key(order, window_->orderClause, "ORDER BY");
        if (first_order_key_ == nullptr)
            first_order_key_ = key;
        if (shows_all_rows() && is_column(order->node, key))
            show_key(key, FigureColname(order->node));
    }

    void add_measure(const ResTarget* item) {
        char* name = name_of_item(item);
        add_output(make_measure(lower_measure(scope_, item->val)), name);
    }

    bool is_shown(const TargetEntry* column) const {
        ListCell* cell;
        foreach (cell, outputs_) {
            const TargetEntry* output = lfirst_node(TargetEntry, cell);
            if (equal(output->expr, column->expr) && strcmp(output->resname, column->resname) == 0)
                return true;
        }
        return false;
    }

    void add_remaining_columns() {
        auto* input = static_cast<ParseNamespaceItem*>(llast(pstate_->p_namespace));
        List* remaining = NIL;
        ListCell* cell;
        foreach (cell, expandNSItemAttrs(pstate_, input, 0, true, -1)) {
            if (!is_shown(lfirst_node(TargetEntry, cell)))
                remaining = lappend(remaining, lfirst(cell));
        }
        outputs_ = list_concat(outputs_, remaining);
    }

    Node* make_matched() {
        List* items = list_copy_tail(raw_->targetList, item_ + 1);
        if (!clause_.has_within)
            return make_window_marker(Marker::matched, BOOLOID,
                                      lower_matched_arguments(scope_, items, nullptr, InvalidOid));
        return make_window_marker(
            Marker::matched_within, BOOLOID,
            lower_matched_arguments(scope_, items,
                                    linitial_node(SortGroupClause, window_->orderClause),
                                    exprType(as_node(first_order_key_->expr))));
    }

    Query* finish() {
        List* targets = list_concat_unique_ptr(outputs_, keys_);
        pstate_->p_next_resno = 1;
        ListCell* cell;
        foreach (cell, targets)
            lfirst_node(TargetEntry, cell)->resno =
                static_cast<AttrNumber>(pstate_->p_next_resno++);
        markTargetListOrigins(pstate_, targets);

        window_->name = pstrdup("w");
        window_->frameOptions = FRAMEOPTION_DEFAULTS;
        window_->winref = lowered_window;
        Query* query = make_select(pstate_, targets);
        query->windowClause = list_make1(window_);
        query->hasWindowFuncs = true;
        assign_query_collations(pstate_, query);
        anchor_markers(targets, keys_);
        free_parsestate(pstate_);  // refuses too many columns
        return query;
    }

    const ClauseSyntax& clause_;
    SelectStmt* raw_;
    ParseState* pstate_;
    Analysis analysis_;
    ExpressionScope scope_;
    WindowClause* window_;
    int item_ = 0;      // in the raw select list, which begins with a dummy
    List* keys_ = NIL;  // a TargetEntry for each distinct key; junk unless it is also an output
    List* outputs_ = NIL;
    TargetEntry* first_order_key_ = nullptr;
};

static_assert(std::is_trivially_destructible_v<ClauseLowering>);

}  // namespace

Query* lower_clause(ParseState* parent, const ClauseSyntax& clause, const SelectStmt* raw) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    // Analysis scribbles on the tree, and the server analyses some twice, as in BETWEEN.
    return ClauseLowering(parent, clause, copyObject(raw)).run();
}

}  // namespace rowmatch
