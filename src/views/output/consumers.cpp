#include "views/output/consumers.h"

extern "C" {
#include "catalog/indexing.h"
}

namespace rowmatch::views {
namespace {

enum ConsumerColumn { name_column, kind_column, position_column };

// The objsubid in pg_locks, after those of upkeep.
constexpr uint16 consumer_lock = 3;

template <class Change>
void change_consumers(const Matview& view, const Consumer& consumer, Change change) {
    Relation table = table_open(part_oid(view, Part::consumers), RowExclusiveLock);
    const Datum values[] = {CStringGetTextDatum(consumer.name),
                            CStringGetTextDatum(name_of(consumer.kind)),
                            Int64GetDatum(consumer.position)};
    const bool nulls[std::size(values)] = {};
    change(table, heap_form_tuple(RelationGetDescr(table), const_cast<Datum*>(values),
                                  const_cast<bool*>(nulls)));
    table_close(table, NoLock);
    CommandCounterIncrement();
}

}  // namespace

List* Consumer::columns() {
    List* columns = add_column(NIL, "consumer", TEXTOID, true);
    columns = add_column(columns, "kind", TEXTOID, true);
    return add_column(columns, "position", INT8OID, true);
}

List* read_consumers(const Matview& view) {
    const Oid oid = find_part(view.id, Part::consumers);
    if (!OidIsValid(oid))
        return NIL;
    List* consumers = NIL;
    Table table(oid, AccessShareLock);
    table.scan([&](TupleTableSlot* row) {
        const Consumer consumer{
            TextDatumGetCString(column_of(row, name_column).datum),
            stream_kind_named(TextDatumGetCString(column_of(row, kind_column).datum)),
            DatumGetInt64(column_of(row, position_column).datum), row->tts_tid};
        consumers = lappend(consumers, make<Consumer>(consumer));
        return true;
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

void insert_consumer(const Matview& view, const Consumer& consumer) {
    change_consumers(view, consumer,
                     [](Relation table, HeapTuple row) { CatalogTupleInsert(table, row); });
}

void save_consumer(const Matview& view, Consumer& consumer) {
    change_consumers(view, consumer, [&](Relation table, HeapTuple row) {
        CatalogTupleUpdate(table, &consumer.row, row);
    });
}

void delete_consumer(const Matview& view, Consumer& consumer) {
    change_consumers(view, consumer,
                     [&](Relation table, HeapTuple) { CatalogTupleDelete(table, &consumer.row); });
}

void lock_consumer(const Matview& view, const char* name) {
    Digest digest;
    digest.add(name);
    LockDatabaseObject(catalog_oid(), static_cast<Oid>(digest.hash(view.id)), consumer_lock,
                       ExclusiveLock);
}

}  // namespace rowmatch::views
