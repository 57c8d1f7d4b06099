// The work that waits for the background workers. The list lives in shared memory, and its user
// locks it.
#pragma once

#include <algorithm>
#include <span>

#include "views/access/server.h"

extern "C" {
#include "utils/timestamp.h"
}

namespace rowmatch::views {

inline constexpr TimestampTz never = DT_NOEND;

inline TimestampTz after_ms(int milliseconds) {
    return TimestampTzPlusMilliseconds(GetCurrentTimestamp(), milliseconds);
}

// A second after the first failure, doubling up to a minute.
inline TimestampTz after_failures(int failures) {
    return after_ms(std::min(1000 << std::min(failures - 1, 6), 60000));
}

struct Task {
    enum class Kind : uint8_t {
        find_readers,  // of a table that has changed, and add a refresh for each
        find_all,      // add a refresh for every background view
        refresh,
    };

    Oid database;
    Kind kind;
    uint32 object;  // the table's oid, or the view's id

    bool operator==(const Task&) const = default;
};

struct TaskOutcome {
    enum class Kind : uint8_t { done, postponed, failed };

    Kind kind;
    TimestampTz due = never;  // when to run it again, unless it failed
};

// A task is in the list at most once, and one worker at a time runs it. If it is added while it
// runs, it runs again.
class TaskList {
  public:
    struct Entry {
        Task task;
        TimestampTz due;         // never, if it is running and has not been added since
        TimestampTz not_before;  // after a failure
        int failures;
        bool is_urgent;
        bool is_running;

        TimestampTz start_time() const { return is_running ? never : std::max(due, not_before); }

        // The lowest goes first.
        TimestampTz rank() const;
    };

    // False if the list is full. A task that is not urgent lets later ones pass for a while.
    bool add(const Task& task, bool is_urgent);

    // False if none of the database's is due. Then `*next` is when one will be.
    bool start(Oid database, Task* task, TimestampTz* next);
    void finish(const Task& task, const TaskOutcome& outcome);

    bool has_due(Oid database) const;
    void forget(Oid database);

    std::span<const Entry> entries() const { return {entries_, static_cast<size_t>(count_)}; }

  private:
    static constexpr int capacity = 16384;
    static constexpr int kept_for_commits = 1024;

    Entry* find(const Task& task);

    int count_;
    Entry entries_[capacity];
};

}  // namespace rowmatch::views
