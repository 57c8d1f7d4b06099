#include "views/final/rejected.h"

#include "views/access/attempt.h"

extern "C" {
#include "funcapi.h"
#include "utils/timestamp.h"
}

namespace rowmatch::views {
namespace {

// They follow the event's.
enum Column : uint8_t { number_column, at_column, reason_column, message_column, data_column };

constexpr const char* late = "late";

}  // namespace

// Makes a jsonb object of some columns of a row.
struct Rejections::Naming {
    // Leaves out a name that it has already.
    void add(TupleTableSlot* row, int column, const char* name) {
        for (const ColumnDef* field : each<ColumnDef>(fields)) {
            if (strcmp(field->colname, name) == 0)
                return;
        }
        fields =
            add_column(fields, name, TupleDescAttr(row->tts_tupleDescriptor, column)->atttypid);
        columns = lappend_int(columns, column);
    }

    void finish() {
        record = MakeSingleTupleTableSlot(BlessTupleDesc(descriptor_of(fields)), &TTSOpsVirtual);
        fmgr_info(F_TO_JSONB, &to_jsonb);
        List* argument = list_make1(makeNullConst(RECORDOID, -1, InvalidOid));
        fmgr_info_set_expr(as_node(makeFuncExpr(F_TO_JSONB, JSONBOID, argument, InvalidOid,
                                                InvalidOid, COERCE_EXPLICIT_CALL)),
                           &to_jsonb);
    }

    // NULL if jsonb cannot hold a value.
    Value apply(TupleTableSlot* row) {
        blank(record);
        for (int i = 0; i < list_length(columns); i++)
            set_column(record, i, column_of(row, list_nth_int(columns, i)));
        Value result;
        attempt([&] {
            result = value_of(FunctionCall1(&to_jsonb, ExecFetchSlotHeapTupleDatum(record)));
        });
        return result;
    }

    List* fields = NIL;
    List* columns = NIL;
    TupleTableSlot* record = nullptr;
    FmgrInfo to_jsonb{};
};

SideTable rejected_table(const EventLayout& layout) {
    List* columns = add_column(layout.event_columns(true), "number", INT8OID);
    columns = add_column(columns, "at", TIMESTAMPTZOID);
    columns = add_column(add_column(columns, "reason", TEXTOID), "message", TEXTOID);
    const SideIndex order{"order", list_make1(pstrdup("number"))};
    return {"rejected", add_column(columns, "data", JSONBOID), list_make1(make<SideIndex>(order))};
}

Rejections::Rejections(const Matview& view, const EventLayout& layout, const EventOrigins& origins,
                       WatermarkState& state)
    : view_(view),
      layout_(layout),
      origins_(origins),
      state_(state),
      context_(CurrentMemoryContext),
      scratch_(new_context()),
      rows_(descriptor_of(rejected_table(layout).columns)),
      namings_(make_array<Naming*>(list_length(layout.view_query.branches))) {}

TupleTableSlot* Rejections::new_row(const char* reason, const char* message) {
    TupleTableSlot* row = rows_.new_row();
    int column = layout_.event_width();
    for (const Value value : {int8_value(++state_.rejected), int8_value(GetCurrentTimestamp()),
                              text_value(reason), text_value(message)})
        set_column(row, column++, value);
    return row;
}

// Its data is made later, and only if it is among the latest.
void Rejections::add(TupleTableSlot* event, const char* reason, const char* message) {
    in_scratch(scratch_, [&] {
        TupleTableSlot* row = new_row(reason, message);
        copy_columns(event, row, layout_.event_width());
        rows_.receive(row);
    });
}

void Rejections::add_late(TupleTableSlot* event, const char* message) {
    add(event, late, message);
}

void Rejections::add_error(TupleTableSlot* event, const char* message) {
    add(event, "error", message);
}

void Rejections::add_source_error(TupleTableSlot* row, int branch, const char* message) {
    in_scratch(scratch_, [&] {
        Naming naming;
        int column = layout_.first_log_column(branch);
        const Oid table = layout_.view_query.branch(branch).table;
        for (const Var* source : each<Var>(layout_.source_columns(branch)))
            naming.add(row, column++, get_attname(table, source->varattno, false));
        naming.finish();
        TupleTableSlot* listed = new_row("error", message);
        set_column(listed, layout_.event_width() + data_column, naming.apply(row));
        rows_.receive(listed);
    });
}

Value Rejections::data_of(TupleTableSlot* event) {
    const int branch = origins_.branch_of(event);
    Naming*& naming = namings_[branch];
    if (naming == nullptr) {
        in_context(context_, [&] {
            naming = make<Naming>();
            for (int i = 0; i < layout_.event_width(); i++) {
                if (const char* name = origins_.name_of(branch, i))
                    naming->add(event, i, name);
            }
            naming->finish();
        });
    }
    return naming->apply(event);
}

void Rejections::remove_oldest(SideRelation& table) const {
    ScanKeyData key;
    ScanKeyInit(&key, 1, BTLessEqualStrategyNumber, F_INT8LE,
                Int64GetDatum(state_.rejected - max_rejected_rows));
    IndexCursor cursor(table, table.index());
    cursor.seek(&key, 1);
    while (TupleTableSlot* row = cursor.next())
        table.remove(row);
    cursor.close();
}

void Rejections::close() {
    if (rows_.count() > 0) {
        const int width = layout_.event_width();
        SideRelation table(view_, rejected_table(layout_));
        remove_oldest(table);
        rows_.for_each([&](TupleTableSlot* pending) {
            if (int8_in(pending, width + number_column) <= state_.rejected - max_rejected_rows)
                return;
            in_scratch(scratch_, [&] {
                const bool is_late = strcmp(text_in(pending, width + reason_column), late) == 0;
                const int first = is_late ? 0 : width;
                TupleTableSlot* row = table.new_row();
                copy_columns(pending, row, width + data_column + 1 - first, first, first);
                if (column_of(row, width + data_column).null)
                    set_column(row, width + data_column, data_of(pending));
                table.insert(row);
            });
        });
        table.close();
    }
    rows_.close();
}

int64 take_late_rows(const Matview& view, const EventLayout& layout, Value position,
                     RowReceiver& events) {
    int64 count = 0;
    TupleTableSlot* event =
        MakeSingleTupleTableSlot(descriptor_of(layout.event_columns(false)), &TTSOpsVirtual);
    SideRelation table(view, rejected_table(layout));
    table.for_each([&](TupleTableSlot* row) {
        if (is_below(column_of(row, layout.position_column()), position,
                     *layout.view_query.position))
            return;
        copy_columns(row, blank(event), layout.event_width());
        events.receive(event);
        table.remove(row);
        count++;
    });
    table.close();
    return count;
}

}  // namespace rowmatch::views
