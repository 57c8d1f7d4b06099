#include "pg/lower/describe.h"

#include "pg/lower/arguments.h"
#include "pg/lower/nodes.h"

extern "C" {
#include "catalog/pg_type.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"
}

namespace rowmatch {
namespace {

// A query may repeat a name; a column definition list may not.
char* unused_name(const char* wanted, List* used) {
    char* name = pstrdup(wanted);
    for (int suffix = 2; list_member(used, makeString(name)); suffix++) {
        CHECK_FOR_INTERRUPTS();
        const int room = NAMEDATALEN - sizeof("_1234");
        name = psprintf("%.*s_%d", pg_mbcliplen(wanted, static_cast<int>(strlen(wanted)), room),
                        wanted, suffix);
    }
    return name;
}

char* dollar_quoted(const char* text) {
    const char* tag = "$$";
    const char* probe = psprintf("%s$", text);  // the text may end in the start of the tag
    for (int suffix = 1; strstr(probe, tag) != nullptr; suffix++)
        tag = psprintf("$q%d$", suffix);
    return psprintf("%s%s%s", tag, text, tag);
}

const char* argument_text(Node* argument) {
    return needs_range_table(argument) ? "..." : deparse_expression(argument, NIL, false, false);
}

}  // namespace

char* describe_columns(QueryCall call) {
    call.describing = true;
    StringInfoData list;
    initStringInfo(&list);
    List* names = NIL;
    ListCell* cell;
    foreach (cell, select_all(analyze_query(call), 1)) {
        const TargetEntry* column = lfirst_node(TargetEntry, cell);
        Node* value = as_node(column->expr);
        char* name = unused_name(column->resname, names);
        appendStringInfo(&list, "%s%s %s", names == NIL ? "" : ", ", quote_identifier(name),
                         format_type_with_typemod(exprType(value), exprTypmod(value)));
        const Oid collation = exprCollation(value);
        if (OidIsValid(collation) && collation != get_typcollation(exprType(value)))
            appendStringInfo(&list, " COLLATE %s", generate_collation_name(collation));
        names = lappend(names, makeString(name));
    }
    return list.data;
}

void raise_needs_column_list(const QueryCall& call, const char* detail) {
    StringInfoData form;
    initStringInfo(&form);
    appendStringInfo(&form, "rowmatch.match_recognize(%s", dollar_quoted(call.sql));
    ListCell* cell;
    foreach (cell, call.arguments)
        appendStringInfo(&form, ", %s", argument_text(static_cast<Node*>(lfirst(cell))));
    appendStringInfo(&form, ") AS m(%s)", describe_columns(call));
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("cannot use rowmatch.query here"),
            errdetail("%s", detail), errhint("Use this instead: %s", form.data));
}

}  // namespace rowmatch
