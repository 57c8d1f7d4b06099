// Running code as another role, under other settings, or under another snapshot.
#pragma once

#include "views/access/server.h"

extern "C" {
#include "utils/guc.h"
}

namespace rowmatch::views {

// Holds until the end of the innermost as_role or with_settings.
void set_setting(const char* name, const char* value);

template <class Function>
void with_settings(Function function) {
    const int level = NewGUCNestLevel();
    function();
    AtEOXact_GUC(false, level);
}

// Runs `function` in a security-restricted operation. After an error, the abort undoes the switch.
template <class Function>
void as_role(Oid role, Function function) {
    Oid caller = InvalidOid;
    int context = 0;
    GetUserIdAndSecContext(&caller, &context);
    SetUserIdAndSecContext(role, context | SECURITY_RESTRICTED_OPERATION);
    with_settings([&] {
        set_setting("search_path", "pg_catalog, pg_temp");
        function();
    });
    SetUserIdAndSecContext(caller, context);
}

// Runs a utility statement, as the current role.
void run_statement(const char* sql);

// Makes this transaction's writes so far visible to the active snapshot.
void see_own_writes();

// Runs `function` under a snapshot of all that is committed or is this transaction's own.
template <class Function>
void with_latest_snapshot(Function function) {
    CommandCounterIncrement();
    PushActiveSnapshot(GetLatestSnapshot());
    function();
    PopActiveSnapshot();
}

}  // namespace rowmatch::views
