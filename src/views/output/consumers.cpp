#include "views/output/consumers.h"

#include "views/access/role.h"

extern "C" {
#include "access/xlog.h"
}

namespace rowmatch::views {
namespace {

// A reader is known by its object id in the cluster that wrote the row, and so may be renamed. In
// any other it is known by name. A regrole would fail a restore into a cluster that lacks the role.
enum Column {
    name_column,
    kind_column,
    position_column,
    reader_column,
    role_column,
    cluster_column
};

void read_reader(TupleTableSlot* row, Consumer* consumer) {
    if (row->tts_tupleDescriptor->natts <= reader_column || column_of(row, reader_column).null)
        return;
    consumer->reader_name = text_in(row, reader_column);
    const Oid role = static_cast<uint64>(int8_in(row, cluster_column)) == GetSystemIdentifier()
                         ? DatumGetObjectId(column_of(row, role_column).datum)
                         : get_role_oid(consumer->reader_name, true);
    if (const char* name = GetUserNameFromId(role, true)) {
        consumer->reader_name = name;
        consumer->reader = role;
    }
}

template <class Change>
void change_consumers(const Matview& view, Change change) {
    with_latest_snapshot([&] {
        SideRelation table(view, consumers_table(view));
        change(table);
        table.close();
    });
    CommandCounterIncrement();
}

}  // namespace

SideTable consumers_table(const Matview& view) {
    List* columns = add_column(NIL, "consumer", TEXTOID, true);
    columns = add_column(add_column(columns, "kind", TEXTOID, true), "position", INT8OID, true);
    if (!view.is_format_1) {
        columns = add_column(add_column(columns, "reader", TEXTOID), "reader_oid", OIDOID);
        columns = add_column(columns, "reader_cluster", INT8OID);
    }
    return {"consumers", columns,
            list_make1(make<SideIndex>(SideIndex{"pkey", list_make1(pstrdup("consumer")), true}))};
}

List* read_consumers(const Matview& view) {
    if (!OidIsValid(find_side_relation(view, "consumers")))
        return NIL;
    List* consumers = NIL;
    SideRelation table(view, consumers_table(view), AccessShareLock);
    table.for_each([&](TupleTableSlot* row) {
        Consumer consumer{text_in(row, name_column), stream_kind_named(text_in(row, kind_column)),
                          int8_in(row, position_column), location_of(row)};
        read_reader(row, &consumer);
        consumers = lappend(consumers, make<Consumer>(consumer));
    });
    table.close();
    return consumers;
}

Consumer* find_consumer(List* consumers, const char* name) {
    for (Consumer* consumer : each<Consumer>(consumers)) {
        if (strcmp(consumer->name, name) == 0)
            return consumer;
    }
    return nullptr;
}

void save_consumer(const Matview& view, const Consumer& consumer) {
    change_consumers(view, [&](Table& table) {
        TupleTableSlot* row = table.new_row();
        set_column(row, name_column, text_value(consumer.name));
        set_column(row, kind_column, text_value(name_of(consumer.kind)));
        set_column(row, position_column, int8_value(consumer.position));
        set_column(row, reader_column, text_value(consumer.reader_name));
        set_column(row, role_column, value_of(ObjectIdGetDatum(consumer.reader)));
        if (OidIsValid(consumer.reader))
            set_column(row, cluster_column, int8_value(static_cast<int64>(GetSystemIdentifier())));
        if (consumer.location == 0)
            table.insert(row);
        else
            table.update(table.fetch(pointer_to(consumer.location)), row);
    });
}

void delete_consumer(const Matview& view, const Consumer& consumer) {
    change_consumers(
        view, [&](Table& table) { table.remove(table.fetch(pointer_to(consumer.location))); });
}

}  // namespace rowmatch::views
