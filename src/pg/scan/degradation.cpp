#include "pg/scan/degradation.h"

#include "core/syntax/spec_text.h"
#include "pg/boundary.h"

extern "C" {
#include "lib/ilist.h"
}

namespace rowmatch {
namespace {

// The standard's "attempt to skip to first row of match" and "to non-existent row".
constexpr int skip_to_first_row = MAKE_SQLSTATE('2', '2', '0', '2', 'L');
constexpr int skip_to_no_row = MAKE_SQLSTATE('2', '2', '0', '2', 'K');

// A running statement that has had a NOTICE. It goes with the statement's memory.
struct Notified {
    dlist_node link;
    MemoryContextCallback callback;
    const EState* estate;
    bool reported[2];
};

dlist_head statements = DLIST_STATIC_INIT(statements);

Notified* find_statement(EState* estate) {
    for (dlist_node* link = statements.head.next; link != &statements.head; link = link->next) {
        auto* statement = reinterpret_cast<Notified*>(link);
        if (statement->estate == estate)
            return statement;
    }
    auto* statement =
        static_cast<Notified*>(MemoryContextAllocZero(estate->es_query_cxt, sizeof(Notified)));
    statement->estate = estate;
    statement->callback.func = [](void* self) {
        dlist_delete(&static_cast<Notified*>(self)->link);
    };
    statement->callback.arg = statement;
    dlist_push_head(&statements, &statement->link);
    MemoryContextRegisterResetCallback(estate->es_query_cxt, &statement->callback);
    return statement;
}

// Returns the primary message, and the variable's name through `variable`.
char* describe(const char* spec, Degradation kind, char** variable) {
    const char* clause = call_engine([&] {
        const PatternSpec parsed = parse_spec(spec);
        *variable = server_string(parsed.skip_target);
        return server_string(describe_skip(parsed));
    });
    return psprintf(kind == Degradation::unbound
                        ? "AFTER MATCH SKIP %s has no row to resume at"
                        : "AFTER MATCH SKIP %s would resume at the first row of the match",
                    clause);
}

int add_cause(Degradation kind, const char* variable) {
    return errdetail(
        kind == Degradation::unbound
            ? "Pattern variable \"%s\" is bound to no row of the match."
            : "That row of pattern variable \"%s\" is the row at which the match starts.",
        variable);
}

}  // namespace

void report_degradation(const char* spec, Degradation kind) {
    char* variable = nullptr;
    const char* message = describe(spec, kind, &variable);
    const bool unbound = kind == Degradation::unbound;
    ereport(NOTICE,
            errmsg("%s; resuming %s instead", message,
                   unbound ? "past the last row" : "at the next row"),
            add_cause(kind, variable));
}

void report_degradation_once(EState* estate, const char* spec, Degradation kind) {
    if (!std::exchange(find_statement(estate)->reported[static_cast<int>(kind)], true))
        report_degradation(spec, kind);
}

void raise_invalid_skip(const char* spec, Degradation kind) {
    char* variable = nullptr;
    const char* message = describe(spec, kind, &variable);
    ereport(ERROR, errcode(kind == Degradation::unbound ? skip_to_no_row : skip_to_first_row),
            errmsg("%s", message), add_cause(kind, variable),
            errhint("Set rowmatch.invalid_skip to \"degrade\" to keep the match and go on."));
}

}  // namespace rowmatch
