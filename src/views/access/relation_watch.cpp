#include "views/access/relation_watch.h"

extern "C" {
#include "utils/inval.h"
}

namespace rowmatch::views {
namespace {

struct Watcher {
    void (*changed)(Oid);
};

List* watchers = NIL;

void tell_watchers(Datum, Oid relation) {
    for (const Watcher* watcher : each<Watcher>(watchers))
        watcher->changed(relation);
}

}  // namespace

void watch_relations(void (*changed)(Oid)) {
    in_context(TopMemoryContext,
               [&] { watchers = lappend(watchers, make<Watcher>(Watcher{changed})); });
    if (list_length(watchers) == 1)
        CacheRegisterRelcacheCallback(tell_watchers, 0);
}

}  // namespace rowmatch::views
