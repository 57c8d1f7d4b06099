// Tells of invalidations in the relation cache.
#pragma once

#include "views/access/server.h"

namespace rowmatch::views {

// Calls `changed` from now on with each relation that is invalidated, or with InvalidOid for all.
//
// The server has room for ten such callbacks, and ends the session at the eleventh. It uses several
// itself, and so do other extensions, so all of rowmatch's share one.
void watch_relations(void (*changed)(Oid relation));

}  // namespace rowmatch::views
