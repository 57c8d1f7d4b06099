// What a view was created with. It is kept as constants in the plain view options_N, and so is
// schema: a dump without data has it too.
#pragma once

#include "views/access/server.h"

namespace rowmatch::views {

struct Matview;

enum class Kind : uint8_t {
    recomputed,  // emits updates, and runs its whole query at each refresh
    updates,
    final,
};

struct ViewOptions {
    const char* query = nullptr;  // as it was given
    Kind kind = Kind::recomputed;
    List* settings = NIL;  // that its query runs under, as C strings "name=value"
    bool background = false;
    bool paused = false;

    // Null for the default. Distances are as they were given.
    const char* lateness = nullptr;
    const char* max_ahead = nullptr;
    const char* max_delay = nullptr;
    const char* watermark_per = nullptr;  // "source" or "partition"
    const char* on_error = nullptr;       // "skip"
    const char* freeze_after = nullptr;

    int64 names_digest = 0;  // of the objects that the query uses, when its text was given
    int64 views_digest = 0;  // of the query with its plain views written out; 0 if it has none

    // As rowmatch.matviews shows them.
    const char* emit() const { return kind == Kind::final ? "final" : "updates"; }
    const char* maintenance() const { return kind == Kind::recomputed ? "rebuild" : "incremental"; }
};

bool same_options(const ViewOptions& a, const ViewOptions& b);

// Raises if they are lost, or are in a later format than this library's.
ViewOptions* read_options(const Matview& view);

// Whether it is so and not paused. Cannot fail on account of the view, so a committing transaction
// may ask.
bool is_in_background(const Matview& view);

// As the view's owner.
void write_options(const Matview& view, const ViewOptions& options);

// Whenever a view or its options come, change or go, every session's relation cache is told that
// this relation has changed.
Oid options_beacon();
void announce_options_changed();

}  // namespace rowmatch::views
