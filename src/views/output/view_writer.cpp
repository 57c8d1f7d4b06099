#include "views/output/view_writer.h"

#include "views/output/changelog.h"
#include "views/output/view_statement.h"

extern "C" {
#include "commands/async.h"
}

namespace rowmatch::views {

ViewWriter::ViewWriter(RefreshContext& refresh)
    : refresh_(refresh),
      inserts_(refresh.row_descriptor),
      replacements_(descriptor_of(add_column(refresh.row_columns(), "location", INT8OID))) {}

void ViewWriter::update_if_different(TupleTableSlot* old_row, TupleTableSlot* row) {
    if (same_values(old_row, row))
        return;
    const int width = refresh_.row_descriptor->natts;
    TupleTableSlot* replacement = replacements_.new_row();
    copy_columns(row, replacement, width);
    set_column(replacement, width, int8_value(location_of(old_row)));
    replacements_.receive(replacement);
}

void ViewWriter::remove(int64 location) {
    TupleTableSlot* replacement = replacements_.new_row();
    set_column(replacement, refresh_.row_descriptor->natts, int8_value(location));
    replacements_.receive(replacement);
}

void ViewWriter::roll_back_to(const Mark& mark) {
    inserts_.roll_back_to(mark.inserts);
    replacements_.roll_back_to(mark.replacements);
}

void ViewWriter::write_replacements(ContentsTable& table, RecordWriter* changelog) {
    const int width = refresh_.row_descriptor->natts;
    const auto is_update = [&](TupleTableSlot* change) {
        return !column_of(change, width - 1).null;
    };
    const auto old_row = [&](TupleTableSlot* change) {
        return table.fetch(pointer_to(int8_in(change, width)));
    };
    const auto new_row = [&](TupleTableSlot* change) {
        TupleTableSlot* row = table.new_row();
        copy_columns(change, row, width);
        return row;
    };

    int64 updates = 0;
    replacements_.for_each([&](TupleTableSlot* change) {
        if (changelog != nullptr && is_update(change)) {
            changelog->add(Operation::update_from, old_row(change));
            changelog->add(Operation::update_to, new_row(change));
        } else if (changelog != nullptr) {
            changelog->add(Operation::remove, old_row(change));
        }
        if (is_update(change))
            updates++;
        else
            refresh_.statement->remove(pointer_to(int8_in(change, width)));
    });
    if (updates > 0) {
        replacements_.for_each([&](TupleTableSlot* change) {
            if (is_update(change))
                refresh_.statement->update(table, old_row(change), new_row(change));
        });
    }
    refresh_.totals.updated += updates;
    refresh_.totals.deleted += replacements_.count() - updates;
}

void ViewWriter::write_step_input(RowStream& inserts) {
    const int width = refresh_.row_descriptor->natts;
    RowReceiver& changes = *refresh_.destination.changes;
    SideRelation table(refresh_.view, *refresh_.destination.step_input);
    replacements_.for_each([&](TupleTableSlot* change) {
        TupleTableSlot* old_row = table.fetch(pointer_to(int8_in(change, width)));
        changes.receive(old_row);
        if (column_of(change, width - 1).null) {
            table.remove(old_row);
            return;
        }
        TupleTableSlot* row = table.new_row();
        copy_columns(change, row, width);
        changes.receive(row);
        table.update(old_row, row);
    });
    BulkInserter inserter(table);
    while (TupleTableSlot* row = inserts.next()) {
        inserter.receive(row);
        changes.receive(row);
    }
    inserter.close();
    table.close();
    see_own_writes();
}

void ViewWriter::write_contents(RowStream& inserts) {
    TupleTableSlot* row = inserts.next();
    if (row == nullptr && replacements_.count() == 0)
        return;
    const Matview& view = refresh_.view;
    ContentsTable table(view);
    RecordWriter* changelog = RecordWriter::for_consumers(view);
    write_replacements(table, changelog);
    for (; row != nullptr; row = inserts.next()) {
        refresh_.statement->insert(table, row);
        refresh_.totals.inserted++;
        if (changelog != nullptr)
            changelog->add(Operation::insert, row);
    }
    refresh_.statement->end_inserts();
    if (changelog != nullptr)
        changelog->close();
    if (refresh_.purpose != Purpose::create)
        Async_Notify("rowmatch", OidOutputFunctionCall(F_REGCLASSOUT, view.table));
    table.close();
    see_own_writes();
}

void ViewWriter::write(RowStream& inserts) {
    if (refresh_.destination.step_input != nullptr) {
        write_step_input(inserts);
    } else {
        if (refresh_.purpose == Purpose::replace)
            add_missing_columns(refresh_.view, refresh_.view_query.stored);
        write_contents(inserts);
    }
    inserts_.close();
    replacements_.close();
}

}  // namespace rowmatch::views
