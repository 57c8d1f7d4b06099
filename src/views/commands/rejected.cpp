// rowmatch.rejected
#include "views/final/rejected.h"

#include "views/commands/arguments.h"

using namespace rowmatch::views;

// Only for the owner, since the rows are the sources' and not the view's.
ROWMATCH_FUNCTION(rowmatch_rejected) {
    const Matview& view = owned_matview(PG_GETARG_OID(0), AccessShareLock);
    if (view.options().kind != Kind::final)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("materialized view \"%s\" rejects no rows", view.name()),
                errdetail("Only a view that emits final matches does."),
                errhint("See rowmatch.matview_errors."));
    InitMaterializedSRF(fcinfo, 0);
    if (view.is_format_1)
        return 0;

    SideRelation table(view, rejected_table(EventLayout(query_of(view))), AccessShareLock);
    const int first = table.column("at");
    IndexCursor cursor(table, table.index());
    cursor.seek(nullptr, 0);
    MemoryContext scratch = new_context();
    while (TupleTableSlot* row = cursor.next()) {
        in_scratch(scratch, [&] {
            return_row(fcinfo,
                       {column_of(row, first), column_of(row, first + 1), column_of(row, first + 2),
                        copy_value(column_of(row, first + 3), false, -1)});
        });
    }
    cursor.close();
    table.close();
    return 0;
}
