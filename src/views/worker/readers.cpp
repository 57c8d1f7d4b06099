#include "views/worker/readers.h"

#include "views/access/stored_query.h"
#include "views/access/trees.h"
#include "views/wakeup/wakeup.h"

namespace rowmatch::views {
namespace {

List* tables_under(const Matview& view) {
    List* tables = list_make1_oid(view.table);
    for (int i = 0; i < list_length(tables); i++) {
        const Oid table = list_nth_oid(tables, i);
        const Matview* inner = i == 0 ? &view : find_matview(table);
        if (inner != nullptr)
            tables = list_append_unique_oid(tables, find_side_relation(*inner, "definition"));
        else if (const Query* query = stored_query(table))
            tables = list_concat_unique_oid(tables, relations_in(query));
    }
    return tables;
}

}  // namespace

void Readers::load() {
    all_ = readers_ = NIL;
    MemoryContextReset(context_);
    MemoryContext scratch = new_context();
    for (const Matview* view : each<Matview>(background_views())) {
        in_scratch(scratch, [&] {
            const List* tables = tables_under(*view);
            in_context(context_, [&] {
                all_ = lappend_int(all_, view->id);
                readers_ = lappend(readers_,
                                   make<Reader>(Reader{view->id, view->owner, list_copy(tables)}));
            });
        });
    }
}

List* Readers::of(Oid table) const {
    List* views = NIL;
    for (const Reader* reader : each<Reader>(readers_)) {
        if (list_member_oid(reader->tables, table))
            views = lappend_int(views, reader->view);
    }
    return views;
}

List* Readers::waiting_for(int32 view) const {
    List* views = NIL;
    for (const Reader* read : each<Reader>(readers_)) {
        for (const Reader* reader : each<Reader>(read->view == view ? readers_ : NIL)) {
            if (reader->owner != read->owner &&
                list_member_oid(reader->tables, linitial_oid(read->tables)))
                views = lappend_int(views, reader->view);
        }
    }
    return views;
}

}  // namespace rowmatch::views
