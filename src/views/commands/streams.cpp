// rowmatch.declare_stream, rowmatch.stream_kind, and the trigger that holds a declaration
#include "views/lifecycle/streams.h"

#include "pg/lower/lower.h"
#include "views/commands/arguments.h"

extern "C" {
#include "commands/trigger.h"
#include "tcop/utility.h"
}

namespace rowmatch::views {
namespace {

// Null if there is none. A generated column has no new value yet.
const char* changed_immutable_column(const TriggerData& data, const Declaration& declaration) {
    TupleDesc columns = RelationGetDescr(data.tg_relation);
    for (int i = 0; i < columns->natts; i++) {
        const FormData_pg_attribute* column = TupleDescAttr(columns, i);
        if (column->attisdropped || column->attgenerated != '\0' ||
            declaration.is_mutable(NameStr(column->attname)))
            continue;
        const Value before = column_of(data.tg_trigslot, i);
        const Value after = column_of(data.tg_newslot, i);
        if (!same_image(before, after, column->attbyval, column->attlen))
            return NameStr(column->attname);
    }
    return nullptr;
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_declare_stream) {
    PreventCommandIfReadOnly("rowmatch.declare_stream");
    require_argument(fcinfo, 0, "source");
    declare_stream(PG_GETARG_OID(0),
                   stream_kind_named(as_keyword(text_argument(fcinfo, 1, "kind"))),
                   is_given(fcinfo, 2) ? names_in(PG_GETARG_DATUM(2), "mutable") : NIL);
    PG_RETURN_VOID();
}

ROWMATCH_FUNCTION(rowmatch_stream_kind) {
    const Query* query = rowmatch::analyze_query(text_to_cstring(PG_GETARG_TEXT_PP(0)));
    PG_RETURN_TEXT_P(cstring_to_text(name_of(input_kind(query))));
}

ROWMATCH_FUNCTION(rowmatch_stream) {
    const auto* data = reinterpret_cast<TriggerData*>(fcinfo->context);
    if (!CALLED_AS_TRIGGER(fcinfo) || data->tg_trigger->tgnargs == 0 ||
        !TRIGGER_FIRED_BY_UPDATE(data->tg_event) || !TRIGGER_FIRED_FOR_ROW(data->tg_event))
        ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
                errmsg("stream trigger must be fired for UPDATE of each row, with an argument"));
    const Declaration declaration = Declaration::of(*data->tg_trigger);
    const char* table = RelationGetRelationName(data->tg_relation);
    if (declaration.kind == StreamKind::append_only && declaration.mutable_columns == NIL)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("cannot update append-only table \"%s\"", table),
                errhint("Insert a new row, or declare the table \"retract\" with "
                        "rowmatch.declare_stream."));
    if (const char* column =
            declaration.mutable_columns ? changed_immutable_column(*data, declaration) : nullptr)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("cannot update column \"%s\" of append-only table \"%s\"", column, table),
                errhint("Insert a new row, or call rowmatch.declare_stream with the columns that "
                        "are mutable."));
    return PointerGetDatum(data->tg_newtuple);
}
