#include "views/wakeup/tasks.h"

namespace rowmatch::views {
namespace {

constexpr int courtesy_ms = 1000;

}  // namespace

TimestampTz TaskList::Entry::rank() const {
    return TimestampTzPlusMilliseconds(start_time(), is_urgent ? 0 : courtesy_ms);
}

TaskList::Entry* TaskList::find(const Task& task) {
    Entry* end = entries_ + count_;
    Entry* found = std::ranges::find(entries_, end, task, &Entry::task);
    return found != end ? found : nullptr;
}

bool TaskList::add(const Task& task, bool is_urgent) {
    Entry* entry = find(task);
    if (entry == nullptr) {
        if (count_ >= capacity - (task.kind == Task::Kind::refresh ? kept_for_commits : 0))
            return false;
        entry = &entries_[count_++];
        *entry = {task, never, 0, 0, false, false};
    }
    const TimestampTz now = GetCurrentTimestamp();
    entry->is_urgent = is_urgent || (entry->is_urgent && entry->due <= now);
    entry->due = std::min(entry->due, now);
    return true;
}

bool TaskList::start(Oid database, Task* task, TimestampTz* next) {
    const TimestampTz now = GetCurrentTimestamp();
    Entry* first = nullptr;
    *next = never;
    for (Entry& entry : std::span(entries_, count_)) {
        if (entry.task.database != database)
            continue;
        if (entry.start_time() > now)
            *next = std::min(*next, entry.start_time());
        else if (first == nullptr || entry.rank() < first->rank())
            first = &entry;
    }
    if (first == nullptr)
        return false;
    first->is_running = true;
    first->due = never;
    *task = first->task;
    return true;
}

void TaskList::finish(const Task& task, const TaskOutcome& outcome) {
    Entry* entry = find(task);
    if (entry == nullptr)
        return;
    entry->is_running = false;
    if (outcome.kind == TaskOutcome::Kind::done) {
        entry->failures = 0;
        entry->is_urgent |= outcome.due < entry->due;
        entry->due = std::min(entry->due, outcome.due);
    } else {
        entry->due = entry->not_before = outcome.kind == TaskOutcome::Kind::failed
                                             ? after_failures(++entry->failures)
                                             : outcome.due;
    }
    if (entry->due == never)
        *entry = entries_[--count_];
}

bool TaskList::has_due(Oid database) const {
    const TimestampTz now = GetCurrentTimestamp();
    return std::ranges::any_of(entries(), [&](const Entry& entry) {
        return entry.task.database == database && entry.start_time() <= now;
    });
}

void TaskList::forget(Oid database) {
    const auto is_its = [&](const Entry& entry) {
        return entry.task.database == database && !entry.is_running;
    };
    count_ = static_cast<int>(std::remove_if(entries_, entries_ + count_, is_its) - entries_);
}

}  // namespace rowmatch::views
