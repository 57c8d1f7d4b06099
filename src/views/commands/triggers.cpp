// The functions of the triggers on sources, views and side tables.
#include "views/capture/append.h"
#include "views/capture/capture.h"
#include "views/capture/sharing.h"
#include "views/catalog/extension.h"
#include "views/catalog/state.h"
#include "views/catalog/stream_kind.h"

namespace rowmatch::views {
namespace {

const TriggerData& trigger_data(FunctionCallInfo fcinfo) {
    if (!CALLED_AS_TRIGGER(fcinfo))
        ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
                errmsg("trigger function was not called by a trigger"));
    return *reinterpret_cast<TriggerData*>(fcinfo->context);
}

// Null if it is no view's.
const Matview* view_with_side_table(Relation table) {
    for (const char* name : side_relation_names) {
        const int32 id = id_in_name(RelationGetRelationName(table), name);
        const Matview* view = id != 0 ? find_matview_by_id(id) : nullptr;
        if (view != nullptr && find_side_relation(*view, name) == RelationGetRelid(table))
            return view;
    }
    return nullptr;
}

}  // namespace
}  // namespace rowmatch::views

using namespace rowmatch::views;

ROWMATCH_FUNCTION(rowmatch_capture) {
    const TriggerData& data = trigger_data(fcinfo);
    if (!TRIGGER_FIRED_BY_TRUNCATE(data.tg_event) &&
        !(TRIGGER_FIRED_FOR_ROW(data.tg_event) && TRIGGER_FIRED_AFTER(data.tg_event)))
        ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
                errmsg("capture trigger must be fired AFTER each row"));
    capture_change(data);
    return PointerGetDatum(nullptr);
}

// Deleting a final view's matches is retention, as it is for any append-only table.
ROWMATCH_FUNCTION(rowmatch_guard) {
    const TriggerData& data = trigger_data(fcinfo);
    const char* name = RelationGetRelationName(data.tg_relation);
    const Oid table = RelationGetRelid(data.tg_relation);
    const bool is_final =
        find_matview(table) != nullptr && table_kind(table) == StreamKind::append_only;
    if (!is_final ||
        !(TRIGGER_FIRED_BY_DELETE(data.tg_event) || TRIGGER_FIRED_BY_TRUNCATE(data.tg_event)))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("cannot change materialized view \"%s\"", name),
                is_final ? errhint("Its matches can only be deleted.")
                         : errhint("Change its source, and call rowmatch.refresh."));
    if (!has_privs_of_role(GetUserId(), data.tg_relation->rd_rel->relowner))
        aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_MATVIEW, name);
    return PointerGetDatum(nullptr);
}

// A superuser is let through, as everywhere, but the view then stops until it is reset.
ROWMATCH_FUNCTION(rowmatch_guard_side_table) {
    Relation table = trigger_data(fcinfo).tg_relation;
    if (is_clearing(RelationGetRelid(table)))
        return PointerGetDatum(nullptr);
    if (!superuser())
        ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                errmsg("cannot change side table \"%s\"", RelationGetRelationName(table)),
                errhint("To restore data into an existing schema, use --disable-triggers."));
    if (const Matview* view = view_with_side_table(table))
        mark_overwritten(*view);
    if (const char* key = key_of_shared_log(RelationGetRelid(table)))
        note_unknown_changes(own_logs_of_readers(key));
    return PointerGetDatum(nullptr);
}

ROWMATCH_FUNCTION(rowmatch_guard_catalog) {
    Relation table = trigger_data(fcinfo).tg_relation;
    if (!has_privs_of_role(GetUserId(), extension_owner()))
        aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, RelationGetRelationName(table));
    return PointerGetDatum(nullptr);
}
