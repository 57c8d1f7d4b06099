// A SELECT with pattern windows becomes a stack of queries, each of which reads the one below:
//
//   SELECT _1, _2, rank() OVER (ORDER BY _1) FROM (            ordinary windows, DISTINCT, ORDER BY
//     SELECT _1, _measure(...) OVER w AS _2, _matched(...) OVER w FROM (    one for each pattern
//       SELECT x AS _1 FROM t WHERE ... GROUP BY ...) _input                the input
//     WINDOW w AS (ORDER BY _1)) _matches
//   WHERE _matched IS NOT NULL
//
// Only columns, grouping keys and aggregates move to the input. All other expressions stay where
// they were, so a CASE still guards what it did. The planner flattens the input again, unless it
// groups. From then on nothing tells this from a clause with ALL ROWS PER MATCH but the spec.
#include "pg/lower/window_split.h"

#include "pg/lower/anchors.h"
#include "pg/lower/marker_calls.h"
#include "pg/lower/window.h"
#include "pg/lower/window_functions.h"
#include "pg/pointer_list.h"

extern "C" {
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/tlist.h"
#include "parser/parse_clause.h"
#include "parser/parse_collate.h"
#include "rewrite/rewriteManip.h"
}

namespace rowmatch {
namespace {

struct Level {
    Query* query;
    Index winref;  // of the pattern's window in the original; 0 for the input
};

struct Descent {
    int depth;  // in subqueries
    int distance;
};

bool shift_with_references(Node* node, Descent* descent) {
    if (node == nullptr)
        return false;
    if (IsA(node, RangeTblEntry)) {
        RangeTblEntry* entry = castNode(RangeTblEntry, node);
        if (entry->rtekind == RTE_CTE && static_cast<int>(entry->ctelevelsup) == descent->depth)
            entry->ctelevelsup += descent->distance;
        return false;
    }
    if (!IsA(node, Query))
        return expression_tree_walker(node, shift_with_references, descent);
    Descent inner{descent->depth + 1, descent->distance};
    return query_tree_walker(castNode(Query, node), shift_with_references, &inner,
                             QTW_EXAMINE_RTES_BEFORE);
}

// For a part of the original that is now so many queries down, without its WITH.
void move_down(Query* query, int distance) {
    IncrementVarSublevelsUp(as_node(query), distance, 1);
    Descent descent{-1, distance};
    shift_with_references(as_node(query), &descent);
}

bool is_of_level(Node* node, Index level) {
    return (IsA(node, Var) && castNode(Var, node)->varlevelsup == level) ||
           (IsA(unwrap_call(node), Aggref) &&
            castNode(Aggref, unwrap_call(node))->agglevelsup == level) ||
           (IsA(node, GroupingFunc) && castNode(GroupingFunc, node)->agglevelsup == level);
}

bool uses_window(Node* node, const Index* winref) {
    if (node != nullptr && IsA(node, WindowFunc))
        return castNode(WindowFunc, node)->winref == *winref &&
               reads_frame(castNode(WindowFunc, node));
    return expression_tree_walker(node, uses_window, const_cast<Index*>(winref));
}

bool has_key(List* clauses, const TargetEntry* entry) {
    return entry->ressortgroupref != 0 &&
           get_sortgroupref_clause_noerr(entry->ressortgroupref, clauses) != nullptr;
}

// Makes `query` read `input`.
void stack(Query* query, Query* input, bool is_pattern) {
    ParseState* pstate = make_parsestate(nullptr);
    add_subquery(pstate, input, is_pattern ? "_matches" : "_input");
    take_range_table(query, pstate);
    Node* filter =
        is_pattern ? make_matched_filter(linitial_node(TargetEntry, input->targetList)) : nullptr;
    query->jointree = makeFromExpr(pstate->p_joinlist, filter);
    query->hasSubLinks |= checkExprHasSubLink(as_node(query->targetList));
}

class Splitter {
  public:
    explicit Splitter(Query* query) : query_(query) {}

    void run(PointerList<CarriedPattern> patterns) {
        add_input();
        for (const CarriedPattern* pattern : patterns)
            add_pattern(*pattern);
        Query* top = make_top();
        for (int i = 0; i < levels_.size(); i++)
            move_down(levels_[i]->query, levels_.size() - i);
        for (int i = 0; i < levels_.size(); i++)
            stack(i + 1 < levels_.size() ? levels_[i + 1]->query : top, levels_[i]->query, i > 0);
        *query_ = *top;
    }

  private:
    struct Reader {
        Splitter* splitter;
        int level;
        int depth;  // in subqueries
    };

    void add_input() {
        Query* input = palloc_copy(*query_);
        input->targetList = input->cteList = input->windowClause = NIL;
        input->distinctClause = input->sortClause = NIL;
        input->limitCount = input->limitOffset = nullptr;
        input->limitOption = LIMIT_OPTION_COUNT;
        input->hasWindowFuncs = input->hasTargetSRFs = input->hasDistinctOn = false;
        input->hasRecursive = false;
        input = copyObject(input);
        levels_.append(palloc_copy(Level{input, 0}));
        for (const TargetEntry* entry : PointerList<TargetEntry>(query_->targetList)) {
            if (!has_key(query_->groupClause, entry))
                continue;
            append_column(0, as_node(copyObject(entry->expr)))->ressortgroupref =
                entry->ressortgroupref;
            group_keys_.append(flatten_join_alias_vars(nullptr, query_, as_node(entry->expr)));
        }
    }

    void add_pattern(const CarriedPattern& pattern) {
        const int level = levels_.append(
            palloc_copy(Level{make_select(make_parsestate(nullptr), NIL), pattern.window->winref}));
        Node* arguments =
            translate(as_node(castNode(FuncExpr, pattern.matched->expr)->args), level);
        append_column(level,
                      make_window_marker(Marker::matched, BOOLOID, castNode(List, arguments)))
            ->resname = pstrdup("_matched");

        WindowClause* window = makeNode(WindowClause);
        window->name = pstrdup("w");
        window->partitionClause = translate_keys(pattern.window->partitionClause, level);
        window->orderClause = translate_keys(pattern.window->orderClause, level);
        window->frameOptions = FRAMEOPTION_DEFAULTS;
        window->winref = lowered_window;
        levels_[level]->query->windowClause = list_make1(window);
        levels_[level]->query->hasWindowFuncs = true;
    }

    List* translate_keys(List* clauses, int level) {
        List* keys = copyObject(clauses);
        for (SortGroupClause* key : PointerList<SortGroupClause>(keys)) {
            Node* value = translate(get_sortgroupclause_expr(key, query_->targetList), level);
            TargetEntry* column = find_column(level, value);
            key->tleSortGroupRef = assignSortGroupRef(column, levels_[level]->query->targetList);
        }
        return keys;
    }

    bool is_key_of_top(const Query* top, const TargetEntry* entry) const {
        for (const WindowClause* window : PointerList<WindowClause>(top->windowClause)) {
            if (has_key(window->partitionClause, entry) || has_key(window->orderClause, entry))
                return true;
        }
        return has_key(top->sortClause, entry) || has_key(top->distinctClause, entry);
    }

    Query* make_top() {
        Query* top = make_select(make_parsestate(nullptr), NIL);
        top->cteList = query_->cteList;
        top->hasRecursive = query_->hasRecursive;
        top->distinctClause = query_->distinctClause;
        top->hasDistinctOn = query_->hasDistinctOn;
        top->sortClause = query_->sortClause;
        top->limitCount = query_->limitCount;
        top->limitOffset = query_->limitOffset;
        top->limitOption = query_->limitOption;
        top->hasTargetSRFs = query_->hasTargetSRFs;
        top->hasSubLinks = query_->hasSubLinks;
        top->hasWindowFuncs = has_ordinary_function(as_node(query_->targetList), this);
        top->windowClause = top->hasWindowFuncs ? query_->windowClause : NIL;

        for (TargetEntry* entry : PointerList<TargetEntry>(query_->targetList)) {
            const bool is_key = is_key_of_top(top, entry);
            if (entry->resjunk && !is_key)
                continue;
            entry = flatCopyTargetEntry(entry);
            entry->expr = as_expr(translate(as_node(entry->expr), levels_.size()));
            entry->resno = static_cast<AttrNumber>(list_length(top->targetList) + 1);
            entry->ressortgroupref = is_key ? entry->ressortgroupref : 0;
            top->targetList = lappend(top->targetList, entry);
        }
        for (int level = 1; level < levels_.size(); level++)
            anchor(levels_[level]->query);
        return top;
    }

    static void anchor(const Query* query) {
        List* keys = NIL;
        for (TargetEntry* entry : PointerList<TargetEntry>(query->targetList)) {
            if (entry->ressortgroupref != 0)
                keys = lappend(keys, entry);
        }
        anchor_markers(query->targetList, keys);
    }

    // The level that computes a window function, or 0 if that is the top.
    int level_of(Node* node) const {
        if (!IsA(node, WindowFunc) || !reads_frame(castNode(WindowFunc, node)))
            return 0;
        int level = levels_.size() - 1;
        while (level > 0 && levels_[level]->winref != castNode(WindowFunc, node)->winref)
            level--;
        return level;
    }

    static bool has_ordinary_function(Node* node, Splitter* self) {
        if (node != nullptr && IsA(node, WindowFunc))
            return self->level_of(node) == 0;
        return expression_tree_walker(node, has_ordinary_function, self);
    }

    TargetEntry* append_column(int level, Node* value) {
        List*& columns = levels_[level]->query->targetList;
        const int number = list_length(columns) + 1;
        if (number > MaxTupleAttributeNumber)
            ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
                    errmsg("a window with a row pattern can read and compute at most %d values",
                           MaxTupleAttributeNumber));
        columns = lappend(columns, makeTargetEntry(as_expr(value), static_cast<AttrNumber>(number),
                                                   psprintf("_%d", number), false));
        return llast_node(TargetEntry, columns);
    }

    TargetEntry* find_column(int level, Node* value) {
        TargetEntry* column = tlist_member(as_expr(value), levels_[level]->query->targetList);
        return column != nullptr ? column : append_column(level, value);
    }

    // Passes a column of one level up through those between, to an expression of the reader's.
    Node* read(TargetEntry* column, int level, const Reader& reader) {
        Node* original = as_node(column->expr);
        while (++level < reader.level)
            column = find_column(level, as_node(makeVarFromTargetEntry(1, column)));
        Var* var = makeVarFromTargetEntry(1, column);
        var->varlevelsup = reader.depth;
        return keep_explicit_collation(as_node(var), original);
    }

    TargetEntry* find_group_key(Node* node) const {
        if (group_keys_.size() == 0 || IsA(node, Const) || IsA(node, List))
            return nullptr;
        Node* flat = flatten_join_alias_vars(nullptr, query_, node);
        for (int i = 0; i < group_keys_.size(); i++) {
            if (equal(flat, group_keys_[i]))
                return list_nth_node(TargetEntry, levels_[0]->query->targetList, i);
        }
        return nullptr;
    }

    Node* read_function(Node* call, int level, const Reader& reader) {
        Reader arguments{this, level, 0};
        Node* copy = copyObject(call);
        WindowFunc* function = castNode(WindowFunc, unwrap_call(copy));
        function->args = castNode(List, mutate(as_node(function->args), &arguments));
        function->aggfilter = as_expr(mutate(as_node(function->aggfilter), &arguments));
        Node* value = frame_function_as_measure(copy);
        Node* measure = make_window_marker(Marker::measure, exprType(value), list_make1(value));
        assign_expr_collations(nullptr, measure);
        return read(find_column(level, measure), level, reader);
    }

    static Node* mutate(Node* node, Reader* reader) {
        if (node == nullptr)
            return nullptr;
        Splitter& self = *reader->splitter;
        if (IsA(node, Query)) {
            Reader inner{&self, reader->level, reader->depth + 1};
            return as_node(query_tree_mutator(castNode(Query, node), mutate, &inner, 0));
        }
        if (TargetEntry* key = reader->depth == 0 ? self.find_group_key(node) : nullptr)
            return self.read(key, 0, *reader);
        if (is_of_level(node, reader->depth)) {
            Node* value = copyObject(node);
            IncrementVarSublevelsUp(value, -reader->depth, 0);
            return self.read(self.find_column(0, value), 0, *reader);
        }
        if (const int level = reader->depth == 0 ? self.level_of(unwrap_call(node)) : 0) {
            if (Node* other = nth_value_as_subscript(castNode(WindowFunc, unwrap_call(node))))
                return mutate(other, reader);
            return self.read_function(node, level, *reader);
        }
        return expression_tree_mutator(node, mutate, reader);
    }

    // From the terms of the original to those of a level.
    Node* translate(Node* expression, int level) {
        Reader reader{this, level, 0};
        return mutate(expression, &reader);
    }

    Query* query_;
    PointerList<Level> levels_;  // from the input up, without the top
    PointerList<Node> group_keys_;
};

// Takes the carriers out, and leaves the patterns' windows as ordinary ones. Returns the patterns
// that some function needs.
PointerList<CarriedPattern> take_patterns(Query* query) {
    PointerList<CarriedPattern> patterns;
    List* windows = NIL;
    List* calls = NIL;
    for (WindowClause* window : PointerList<WindowClause>(query->windowClause)) {
        const CarriedPattern pattern = carried_pattern(query, window);
        if (pattern.window == nullptr) {
            windows = lappend(windows, window);
            continue;
        }
        calls = lappend(calls, pattern.matched);
        pattern.window->frameOptions = FRAMEOPTION_DEFAULTS;
        pattern.window->startOffset = nullptr;
        if (uses_window(as_node(query->targetList), &pattern.window->winref))
            patterns.append(palloc_copy(pattern));
    }
    query->windowClause = windows;
    query->targetList = list_difference_ptr(query->targetList, calls);
    AttrNumber number = 0;
    for (TargetEntry* entry : PointerList<TargetEntry>(calls != NIL ? query->targetList : NIL))
        entry->resno = ++number;
    return patterns;
}

bool split_walker(Node* node, void* context) {
    if (node != nullptr && IsA(node, Query))
        split_pattern_windows(castNode(Query, node));
    return expression_tree_walker(node, split_walker, context);
}

}  // namespace

void split_pattern_windows(Query* query) {
    query_tree_walker(query, split_walker, nullptr, QTW_IGNORE_JOINALIASES);
    if (const PointerList<CarriedPattern> patterns = take_patterns(query); patterns.size() > 0)
        Splitter(query).run(patterns);
}

}  // namespace rowmatch
