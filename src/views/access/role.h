// Running code as another role, under other settings, or so that its error can be survived.
#pragma once

#include "pg/shim.h"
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

// Quoted, for such a statement.
char* qualified_name(Oid table);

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

// False, with the error still pending, if `function` raises.
template <class Function>
bool succeeds(Function function) {
    return rowmatch_try([](void* pointer) { (*static_cast<Function*>(pointer))(); }, &function);
}

// Returns the pending error if it is the data's fault. Raises it again if it is such as a cancel, a
// deadlock or a full disk.
ErrorData* confine_error();

// Runs `function` in a subtransaction. Returns null, or what confine_error makes of its error.
template <class Function>
ErrorData* attempt(Function function) {
    MemoryContext context = CurrentMemoryContext;
    ResourceOwner owner = CurrentResourceOwner;

    BeginInternalSubTransaction(nullptr);
    MemoryContextSwitchTo(context);
    const bool succeeded = succeeds([&] {
        function();
        ReleaseCurrentSubTransaction();
    });
    // Before anything is allocated: running out of memory must not leave the subtransaction open.
    if (!succeeded)
        RollbackAndReleaseCurrentSubTransaction();
    MemoryContextSwitchTo(context);
    CurrentResourceOwner = owner;
    return succeeded ? nullptr : confine_error();
}

}  // namespace rowmatch::views
