#include "views/query/conversion.h"

#include "views/access/trees.h"
#include "views/catalog/extension.h"

namespace rowmatch::views {
namespace {

void check_columns(Oid log, List* names) {
    List* seen = NIL;
    for (const char* name : each<char>(names)) {
        const AttrNumber number = get_attnum(log, name);
        if (number <= 0)
            ereport(
                ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                errmsg("column \"%s\" of relation \"%s\" does not exist", name, get_rel_name(log)));
        if (list_member_int(seen, number))
            ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
                    errmsg("column \"%s\" specified more than once", name));
        seen = lappend_int(seen, number);
    }
}

// Always quoted, since the clause has keywords that the server does not know.
char* quoted(const char* name) {
    StringInfoData text;
    initStringInfo(&text);
    appendStringInfoChar(&text, '"');
    for (const char* c = name; *c != '\0'; c++) {
        if (*c == '"')
            appendStringInfoChar(&text, '"');
        appendStringInfoChar(&text, *c);
    }
    appendStringInfoChar(&text, '"');
    return text.data;
}

char* quoted_list(List* names) {
    StringInfoData text;
    initStringInfo(&text);
    for (const char* name : each<char>(names))
        appendStringInfo(&text, "%s%s", text.len > 0 ? ", " : "", quoted(name));
    return text.data;
}

List* columns_except(Relation table, const char* left_out) {
    List* names = NIL;
    for (int i = 0; i < table->rd_att->natts; i++) {
        const FormData_pg_attribute* column = TupleDescAttr(table->rd_att, i);
        if (!column->attisdropped && strcmp(NameStr(column->attname), left_out) != 0)
            names = lappend(names, pstrdup(NameStr(column->attname)));
    }
    return names;
}

}  // namespace

char* conversion_query(Oid log, List* key, const char* sequence, const char* op) {
    Relation table = table_open(log, AccessShareLock);
    check_columns(log, list_concat_copy(key, list_make2(pstrdup(sequence), pstrdup(op))));
    List* columns = columns_except(table, op);
    table_close(table, NoLock);
    return psprintf(
        "SELECT %s FROM %s.%s MATCH_RECOGNIZE (PARTITION BY %s ORDER BY %s DESC ALL ROWS PER MATCH "
        "PATTERN (^ latest) DEFINE latest AS rowmatch._is_upsert(%s, %s IS NULL))",
        quoted_list(columns), quoted(get_namespace_name(get_rel_namespace(log))),
        quoted(get_rel_name(log)), quoted_list(key), quoted(sequence), quoted(op),
        quoted(sequence));
}

bool converts_upserts(const Query* query) {
    return find_node(as_node(const_cast<Query*>(query)), [](Node* node, int) {
        if (!IsA(node, FuncExpr))
            return false;
        const Oid function = castNode(FuncExpr, node)->funcid;
        return function >= FirstNormalObjectId &&
               get_func_namespace(function) == extension_schema() &&
               strcmp(get_func_name(function), "_is_upsert") == 0;
    });
}

}  // namespace rowmatch::views
