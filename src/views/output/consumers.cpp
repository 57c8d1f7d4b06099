#include "views/output/consumers.h"

#include "views/access/role.h"

namespace rowmatch::views {
namespace {

enum Column { name_column, kind_column, position_column };

template <class Change>
void change_consumers(const Matview& view, Change change) {
    with_latest_snapshot([&] {
        SideRelation table(view, consumers_table());
        change(table);
        table.close();
    });
    CommandCounterIncrement();
}

}  // namespace

SideTable consumers_table() {
    List* columns = add_column(NIL, "consumer", TEXTOID, true);
    columns = add_column(add_column(columns, "kind", TEXTOID, true), "position", INT8OID, true);
    return {"consumers", columns,
            list_make1(make<SideIndex>(SideIndex{"pkey", list_make1(pstrdup("consumer")), true}))};
}

List* read_consumers(const Matview& view) {
    if (!OidIsValid(find_side_relation(view, "consumers")))
        return NIL;
    List* consumers = NIL;
    SideRelation table(view, consumers_table(), AccessShareLock);
    table.for_each([&](TupleTableSlot* row) {
        const Consumer consumer{text_in(row, name_column),
                                stream_kind_named(text_in(row, kind_column)),
                                int8_in(row, position_column), location_of(row)};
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
