// The server refuses to drop what a view uses, but lets much of it be redefined. `s::text` changes
// with the labels of s's enum, `to_jsonb(t.*)` with t's columns, and `f(x)` with f's body and
// defaults. So this walks from each expression to its type and functions, and from those to what
// they are made of, and digests each definition once. While the digest stays the same, so does the
// query's meaning. Contents are digested, not row versions, so that a GRANT or a repeated CREATE OR
// REPLACE costs no recomputation.
//
// The same walk finds what no definition shows: a STABLE function inside an aggregate, a default or
// a type's output, and 'now' on its way to being read as a time.
//
// It costs a few cache lookups for each type and function that the query has.
#include "views/query/hidden_inputs.h"

#include <string_view>

#include "pg/markers.h"
#include "views/access/compat.h"
#include "views/access/objects.h"
#include "views/access/table.h"
#include "views/access/trees.h"
#include "views/query/stability.h"

extern "C" {
#include "catalog/pg_aggregate.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_database.h"
#include "catalog/pg_enum.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_ts_config_map.h"
#include "catalog/pg_ts_dict.h"
#include "parser/parse_coerce.h"
#include "rewrite/rewriteHandler.h"
#include "utils/typcache.h"
}

namespace rowmatch::views {
namespace {

bool is_built_in(Oid object) {
    return object < FirstGenbkiObjectId;
}

// Whether the node is one that exprType knows.
bool has_type(Node* node) {
    switch (nodeTag(node)) {
        case T_Var:
        case T_Const:
        case T_Aggref:
        case T_WindowFunc:
        case T_FuncExpr:
        case T_OpExpr:
        case T_FieldSelect:
        case T_RelabelType:
        case T_CoerceViaIO:
        case T_ArrayCoerceExpr:
        case T_ConvertRowtypeExpr:
        case T_CollateExpr:
        case T_RowExpr:
        case T_CoerceToDomain:
            return true;
        default:
            return is_sql_json_query(node);  // any other takes its type from one of those
    }
}

// Calls `visit` with the type and each one that it is made of.
template <class Visit>
void for_each_part(Oid type, Visit visit) {
    check_stack_depth();
    visit(type);
    const char kind = get_typtype(type);
    if (kind == TYPTYPE_DOMAIN) {
        for_each_part(getBaseType(type), visit);
    } else if (kind == TYPTYPE_RANGE) {
        for_each_part(get_range_subtype(type), visit);
    } else if (kind == TYPTYPE_MULTIRANGE) {
        for_each_part(get_multirange_range(type), visit);
    } else if (kind == TYPTYPE_COMPOSITE) {
        TupleDesc fields = lookup_rowtype_tupdesc_copy(type, -1);
        for (int i = 0; i < fields->natts; i++) {
            if (!TupleDescAttr(fields, i)->attisdropped)
                for_each_part(TupleDescAttr(fields, i)->atttypid, visit);
        }
    } else if (const Oid element = get_element_type(type)) {
        for_each_part(element, visit);
    }
}

bool holds_time(Oid type) {
    bool found = false;
    for_each_part(type, [&](Oid part) {
        found |= part == DATEOID || part == TIMESTAMPOID || part == TIMESTAMPTZOID ||
                 part == TIMEOID || part == TIMETZOID;
    });
    return found;
}

bool names_the_clock(const Const* constant) {
    if (constant->constisnull || constant->constlen >= 0)
        return false;
    const Oid element = get_base_element_type(constant->consttype);
    char category = 0;
    bool is_preferred = false;
    get_type_category_preferred(OidIsValid(element) ? element : constant->consttype, &category,
                                &is_preferred);
    if (category != TYPCATEGORY_STRING && constant->consttype != CSTRINGOID)
        return false;

    const char* text = value_text(value_of(constant->constvalue), constant->consttype);
    const auto is_letter = [](char c) { return isalpha(static_cast<unsigned char>(c)) != 0; };
    while (*text != '\0') {
        size_t length = 0;
        while (is_letter(text[length]))
            length++;
        for (const std::string_view word : {"now", "today", "tomorrow", "yesterday"}) {
            if (length == word.size() && pg_strncasecmp(text, word.data(), length) == 0)
                return true;
        }
        text += length > 0 ? length : 1;
    }
    return false;
}

// The operands of a test, and the key in `payload ->> 'now'`, do not become its value.
List* inert_operands(Node* node) {
    if (IsA(node, ScalarArrayOpExpr)) {
        auto* list = static_cast<Node*>(lsecond(castNode(ScalarArrayOpExpr, node)->args));
        return IsA(list, ArrayExpr) ? castNode(ArrayExpr, list)->elements : list_make1(list);
    }
    if (!IsA(node, OpExpr) && !IsA(node, DistinctExpr))
        return NIL;
    const auto* call = reinterpret_cast<OpExpr*>(node);
    const Oid left = exprType(static_cast<Node*>(linitial(call->args)));
    return call->opresulttype == BOOLOID || left == JSONOID || left == JSONBOID ? call->args : NIL;
}

class Walk {
  public:
    explicit Walk(Digest& digest) : digest_(digest) {}

    void add_tree(Node* tree);
    void add_type(Oid type);
    void add_collation(Oid collation);
    const char* finish();

  private:
    void add_node(Node* node);
    void add_call(Node* node, Oid function);
    void add_built_in(const FormData_pg_proc& function);
    void add_function(const FormData_pg_proc& function);
    void add_aggregate(Oid aggregate);
    void add_type_alone(Oid type);
    void add_columns(Oid relation);
    void add_virtual_columns(Oid relation);
    void add_domain_checks(Oid domain);
    void add_printing(Oid type);
    void add_text_search();

    // For what the query evaluates without naming it.
    void add_implied(Node* tree);
    void add_implied(Oid function);

    // Digests a column of text from a cache, and returns it. Null for a NULL.
    char* add_text(int cache, Oid object, AttrNumber column);

    static bool is_new(List** seen, Oid object) {
        const int before = list_length(*seen);
        *seen = list_append_unique_oid(*seen, object);
        return list_length(*seen) > before;
    }

    Digest& digest_;
    List* types_ = NIL;
    List* functions_ = NIL;
    List* collations_ = NIL;
    List* constants_ = NIL;
    List* inert_ = NIL;
    bool reads_times_ = false;      // from text
    bool prints_any_type_ = false;  // as format and to_json can
    bool searches_text_ = false;
    const char* reason_ = nullptr;
};

char* Walk::add_text(int cache, Oid object, AttrNumber column) {
    HeapTuple row = SearchSysCache1(cache, ObjectIdGetDatum(object));
    if (!HeapTupleIsValid(row))
        return nullptr;
    bool null = false;
    const Datum value = SysCacheGetAttr(cache, row, column, &null);
    char* result = null ? nullptr : TextDatumGetCString(value);
    ReleaseSysCache(row);
    digest_.add(result != nullptr ? result : "");
    return result;
}

void Walk::add_tree(Node* tree) {
    find_node(tree, [&](Node* node, int) {
        add_node(node);
        return false;
    });
}

void Walk::add_implied(Node* tree) {
    if (const char* why = instability(tree))
        reason_ = why;
    add_tree(tree);
}

void Walk::add_implied(Oid function) {
    if (OidIsValid(function))
        add_implied(as_node(
            makeFuncExpr(function, VOIDOID, NIL, InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL)));
}

void Walk::add_node(Node* node) {
    if (IsA(node, RangeTblEntry) && castNode(RangeTblEntry, node)->rtekind == RTE_RELATION)
        add_virtual_columns(castNode(RangeTblEntry, node)->relid);
    if (has_type(node)) {
        add_type(exprType(node));
        add_collation(exprCollation(node));
    }
    inert_ = list_concat(inert_, inert_operands(node));
    if (IsA(node, Const))
        constants_ = lappend(constants_, node);
    else if (IsA(node, CoerceToDomain))
        add_domain_checks(exprType(node));
    else if (IsA(node, CoerceViaIO) || is_sql_json_query(node))
        reads_times_ |= holds_time(exprType(node));
    prints_any_type_ |= IsA(node, XmlExpr) || is_sql_json_constructor(node);

    if (const Marker marker = marker_of(node); marker != Marker::none) {
        const List* arguments =
            IsA(node, FuncExpr) ? castNode(FuncExpr, node)->args : castNode(WindowFunc, node)->args;
        // The others are the pattern and the names of variables.
        const int values = marker == Marker::navigate || marker == Marker::measure ? 1 : 0;
        inert_ = list_concat(inert_, list_copy_head(arguments, list_length(arguments) - values));
        return;
    }
    std::pair<Walk*, Node*> caller{this, node};
    check_functions_in_node(
        node,
        [](Oid function, void* context) {
            const auto [walk, call] = *static_cast<std::pair<Walk*, Node*>*>(context);
            walk->add_call(call, function);
            return false;
        },
        &caller);
}

void Walk::add_call(Node* node, Oid function) {
    HeapTuple row = SearchSysCacheCopy1(PROCOID, ObjectIdGetDatum(function));
    if (!HeapTupleIsValid(row))
        elog(ERROR, "cache lookup failed for function %u", function);
    const auto& form = *reinterpret_cast<Form_pg_proc>(GETSTRUCT(row));
    if (is_new(&functions_, function)) {
        if (form.prokind == PROKIND_AGGREGATE)
            add_aggregate(function);
        else if (is_built_in(function))
            add_built_in(form);
        else
            add_function(form);
    }

    // The planner fills in the defaults.
    const List* given = IsA(node, FuncExpr) ? castNode(FuncExpr, node)->args : NIL;
    if (IsA(node, FuncExpr) && form.pronargdefaults > 0 && list_length(given) < form.pronargs) {
        auto* defaults = static_cast<List*>(
            stringToNode(add_text(PROCOID, function, Anum_pg_proc_proargdefaults)));
        if (given != NIL && !IsA(llast(given), NamedArgExpr))
            defaults = list_copy_tail(defaults,
                                      form.pronargdefaults - (form.pronargs - list_length(given)));
        add_implied(as_node(defaults));
    }
}

void Walk::add_built_in(const FormData_pg_proc& function) {
    searches_text_ |= is_text_search_function(function.oid);
    if (function.provolatile == PROVOLATILE_IMMUTABLE)
        return;
    for (int i = 0; i < function.pronargs; i++) {
        const Oid type = function.proargtypes.values[i];
        if (type == CSTRINGOID)
            reads_times_ |= holds_time(function.prorettype);
        else
            prints_any_type_ |= get_typtype(type) == TYPTYPE_PSEUDO;
    }
}

// Its label is trusted. What a body in quotes calls in turn is not known.
void Walk::add_function(const FormData_pg_proc& function) {
    digest_.add(function.proisstrict);
    add_text(PROCOID, function.oid, Anum_pg_proc_prosrc);
    if (const char* body = add_text(PROCOID, function.oid, Anum_pg_proc_prosqlbody))
        add_tree(static_cast<Node*>(stringToNode(body)));
}

// The server labels every aggregate IMMUTABLE.
void Walk::add_aggregate(Oid aggregate) {
    HeapTuple row = SearchSysCacheCopy1(AGGFNOID, ObjectIdGetDatum(aggregate));
    if (!HeapTupleIsValid(row))
        elog(ERROR, "cache lookup failed for aggregate %u", aggregate);
    const auto& form = *reinterpret_cast<Form_pg_aggregate>(GETSTRUCT(row));
    add_text(AGGFNOID, aggregate, Anum_pg_aggregate_agginitval);
    add_type(form.aggtranstype);
    const char* reason = reason_;
    for (const Oid function : {form.aggtransfn, form.aggfinalfn, form.aggcombinefn,
                               form.aggmtransfn, form.aggminvtransfn, form.aggmfinalfn}) {
        digest_.add(function);
        add_implied(function);
    }
    if (is_built_in(aggregate))
        reason_ = reason;
}

void Walk::add_type(Oid type) {
    if (!list_member_oid(types_, type))
        for_each_part(type, [&](Oid part) { add_type_alone(part); });
}

void Walk::add_type_alone(Oid type) {
    if (!is_new(&types_, type) || is_built_in(type))
        return;
    if (const Oid relation = get_typ_typrelid(type)) {
        add_columns(relation);
    } else if (type_is_enum(type)) {
        scan_catalog(
            EnumRelationId, EnumTypIdSortOrderIndexId, {{Anum_pg_enum_enumtypid, type}},
            [&](HeapTuple row, Relation) {
                digest_.add(NameStr(reinterpret_cast<Form_pg_enum>(GETSTRUCT(row))->enumlabel));
            });
    }
}

void Walk::add_columns(Oid relation) {
    TupleDesc columns = lookup_rowtype_tupdesc_copy(get_rel_type_id(relation), -1);
    for (int i = 0; i < columns->natts; i++) {
        const FormData_pg_attribute* column = TupleDescAttr(columns, i);
        if (column->attisdropped)
            continue;
        digest_.add(column->attnum);
        digest_.add(NameStr(column->attname));
        digest_.add(column->atttypid);
        add_collation(column->attcollation);
        digest_.add(column->attcollation);
    }
}

void Walk::add_virtual_columns(Oid relation) {
    Relation table = table_open(relation, AccessShareLock);
    TupleDesc columns = RelationGetDescr(table);
    for (int i = 0; columns->constr != nullptr && i < columns->natts; i++) {
        if (is_virtual_column(relation, static_cast<AttrNumber>(i + 1))) {
            Node* value = build_column_default(table, i + 1);
            digest_.add(nodeToString(value));
            add_tree(value);
        }
    }
    table_close(table, NoLock);
}

// They decide whether a cast to the domain raises an error.
void Walk::add_domain_checks(Oid domain) {
    auto* checks = make<DomainConstraintRef>();
    InitDomainConstraintRef(domain, checks, CurrentMemoryContext, false);
    for (const DomainConstraintState* check : each<DomainConstraintState>(checks->constraints))
        digest_.add(nodeToString(check->check_expr));
}

// A new library can order text differently, and REFRESH VERSION is how one says so.
void Walk::add_collation(Oid collation) {
    if (!OidIsValid(collation) || !is_new(&collations_, collation))
        return;
    if (collation == DEFAULT_COLLATION_OID)
        add_text(DATABASEOID, MyDatabaseId, Anum_pg_database_datcollversion);
    else
        add_text(COLLOID, collation, Anum_pg_collation_collversion);
}

// The JSON functions prefer a cast to json, if the type has one, to its text.
void Walk::add_printing(Oid type) {
    const char kind = get_typtype(type);
    if (kind != TYPTYPE_BASE && kind != TYPTYPE_ENUM)
        return;
    Oid function = InvalidOid;
    bool is_varlena = false;
    getTypeOutputInfo(type, &function, &is_varlena);
    add_implied(function);
    for (const Oid json : {JSONOID, JSONBOID}) {
        if (!is_built_in(type) &&
            find_coercion_pathway(json, type, COERCION_EXPLICIT, &function) == COERCION_PATH_FUNC) {
            digest_.add(function);
            add_implied(function);
        }
    }
}

// A configuration can be chosen row by row, so all of them count.
void Walk::add_text_search() {
    for (const Oid catalog : {TSConfigMapRelationId, TSDictionaryRelationId}) {
        scan_catalog(catalog, InvalidOid, {}, [&](HeapTuple row, Relation) {
            digest_.add(HeapTupleHeaderGetRawXmin(row->t_data));
        });
    }
}

const char* Walk::finish() {
    for (int i = 0; prints_any_type_ && i < list_length(types_); i++)
        add_printing(list_nth_oid(types_, i));
    if (searches_text_)
        add_text_search();
    for (const Const* constant : each<Const>(reads_times_ ? constants_ : NIL)) {
        if (!list_member_ptr(inert_, constant) && names_the_clock(constant))
            return "It reads the current time from text.";
    }
    return reason_;
}

}  // namespace

const char* digest_hidden_inputs(Node* tree, Digest& digest) {
    Walk walk(digest);
    walk.add_tree(tree);
    return walk.finish();
}

void digest_primary_key(Oid table, Digest& digest) {
    Walk walk(digest);
    const List* columns = primary_key_columns(table);
    digest.add(list_length(columns));
    for (int i = 0; i < list_length(columns); i++) {
        const auto column = static_cast<AttrNumber>(list_nth_int(columns, i));
        Oid type = InvalidOid;
        int32 modifier = -1;
        Oid collation = InvalidOid;
        get_atttypetypmodcoll(table, column, &type, &modifier, &collation);
        for (const Oid part : {static_cast<Oid>(column), getBaseType(type), collation})
            digest.add(part);
        walk.add_type(type);
        walk.add_collation(collation);
    }
}

}  // namespace rowmatch::views
