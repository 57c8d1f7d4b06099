#include "views/capture/slots.h"

#include "views/access/attempt.h"

extern "C" {
#include "access/transam.h"
#include "utils/varlena.h"
}

namespace rowmatch::views {
namespace {

// Each costs a bit in every row.
constexpr int most_spare_slots = 200;

// A slot of any other type would keep that type from being dropped, so someone must read it.
bool may_be_spare(Oid type) {
    return type < FirstNormalObjectId;
}

// -1 if it is not among the Vars.
int position_of(const List* sources, AttrNumber column) {
    for (int i = 0; i < list_length(sources); i++) {
        if (list_nth_node(Var, sources, i)->varattno == column)
            return i;
    }
    return -1;
}

bool is_served(const LogReader& reader, const BranchLayout& layout) {
    return reader.slots != nullptr &&
           list_difference_int(parse_slots(reader.slots), layout.slots) == NIL;
}

// Does nothing if the reader's trigger does not fit its view.
void add_columns_of(const LogReader& reader, CopiedColumns& copied) {
    const Matview* view = find_matview_by_id(reader.view);
    const Membership* membership = view ? membership_of(*view, query_of(*view), reader) : nullptr;
    if (membership == nullptr)
        return;
    const BranchLayout& own = membership->layout;
    BranchLayout& all = copied.layout;
    for (int i = 0; i < list_length(own.slots); i++) {
        if (list_member_int(all.slots, list_nth_int(own.slots, i)))
            continue;
        all.slots = lappend_int(all.slots, list_nth_int(own.slots, i));
        all.sources = lappend(all.sources, list_nth(own.sources, i));
    }
    all.branch = reader.branch;
    copied.view = view;
}

// -1 if there is none.
int find_free_slot(const List* types, const List* taken, Oid type) {
    for (int slot = 0; slot < list_length(types); slot++) {
        if (list_nth_oid(types, slot) == type && !list_member_int(taken, slot))
            return slot;
    }
    return -1;
}

}  // namespace

// Only those readers are looked into whose slots are not all known yet.
CopiedColumns columns_copied_for(const List* readers) {
    CopiedColumns copied{
        .layout = {.first_column = SharedLog::first_value_column, .copies_rows = true}};
    for (const LogReader* reader : each<LogReader>(readers)) {
        if (reader->slots != nullptr &&
            (copied.view == nullptr || !is_served(*reader, copied.layout)))
            attempt([&] { add_columns_of(*reader, copied); });
    }
    for (LogReader* reader : each<LogReader>(readers)) {
        if (!is_served(*reader, copied.layout))
            copied.unserved = lappend(copied.unserved, reader);
    }
    return copied;
}

BranchLayout with_spare_slots(BranchLayout layout, Oid table) {
    layout.sources = list_copy(layout.sources);
    layout.slots = NIL;
    Relation relation = table_open(table, AccessShareLock);
    TupleDesc columns = RelationGetDescr(relation);
    for (int i = 0, spare = 0; i < columns->natts && spare < most_spare_slots; i++) {
        const FormData_pg_attribute* column = TupleDescAttr(columns, i);
        if (column->attisdropped || position_of(layout.sources, column->attnum) >= 0 ||
            !may_be_spare(getBaseType(column->atttypid)) ||
            SharedLog::first_value_column + layout.width() >= MaxHeapAttributeNumber)
            continue;
        layout.sources = lappend(layout.sources,
                                 makeVar(1, column->attnum, column->atttypid, -1, InvalidOid, 0));
        spare++;
    }
    table_close(relation, NoLock);
    return layout;
}

// The triggers of the view's other branches may still be those of its previous query.
bool choose_slots(const Matview& view, const char* key, const List* readers, BranchLayout* layout) {
    List* taken = NIL;
    List* others = NIL;
    for (LogReader* reader : each<LogReader>(readers)) {
        if (reader->view != view.id)
            others = lappend(others, reader);
        if (reader->slots != nullptr &&
            (reader->view != view.id || reader->branch != layout->branch))
            taken = list_concat_unique_int(taken, parse_slots(reader->slots));
    }
    const BranchLayout copied = columns_copied_for(others).layout;
    const List* types = SharedLog(view, key).value_types();

    layout->slots = NIL;
    for (const Var* source : each<Var>(layout->sources)) {
        const int known = position_of(copied.sources, source->varattno);
        const int slot = known >= 0 ? list_nth_int(copied.slots, known)
                                    : find_free_slot(types, taken, getBaseType(source->vartype));
        if (slot < 0)
            return false;
        layout->slots = lappend_int(layout->slots, slot);
        taken = lappend_int(taken, slot);
    }
    for (int slot = 0; slot < list_length(types); slot++) {
        if (!may_be_spare(list_nth_oid(types, slot)) && !list_member_int(layout->slots, slot))
            return false;
    }
    return true;
}

char* slots_text(const List* slots) {
    StringInfo text = makeStringInfo();
    for (int i = 0; i < list_length(slots); i++)
        appendStringInfo(text, "%s%d", i > 0 ? "," : "", list_nth_int(slots, i));
    return text->data;
}

List* parse_slots(const char* text) {
    List* numbers = NIL;
    SplitIdentifierString(pstrdup(text), ',', &numbers);
    List* slots = NIL;
    for (const char* number : each<char>(numbers))
        slots = lappend_int(slots, atoi(number));
    return slots;
}

}  // namespace rowmatch::views
