// A log may name more than changed, but never less. So an entry stays when the savepoint that made
// it is rolled back, and a buffer that is written inside a savepoint younger than some of its
// entries is kept, to be written again if that savepoint is rolled back.
//
// The first changes of a transaction are kept apart, so that correcting two distant rows does not
// name everything between them. Later ones are joined into one range for each partition. All the
// buffers together hold about work_mem, however many logs there are.
#include "views/capture/buffer.h"

#include <algorithm>

extern "C" {
#include "common/hashfn.h"
#include "utils/hsearch.h"
}

namespace rowmatch::views {
namespace {

constexpr int changes_kept_apart = 256;

struct Buffer {
    const LogTarget* target;
    MemoryContext context;
    int level;              // of the outermost subtransaction that has entries here
    int written_level = 0;  // of the subtransaction that wrote it; 0 if none has
    List* entries = NIL;    // each has the layout's width
    HTAB* joined = nullptr;
};

struct Group {
    const LogTarget* target;
    Value* values;
};

// In TopTransactionContext.
List* buffers = NIL;

int last_used = 0;  // its place in that list
Size bytes_since_flush = 0;

int group_width(const LogTarget& target) {
    return list_length(target.layout.sources) - (target.layout.range != nullptr);
}

uint32 hash_group(const void* key, Size) {
    const auto* group = static_cast<const Group*>(key);
    const LogTarget& target = *group->target;
    uint32 hash = 0;
    for (int i = 0; i < group_width(target); i++) {
        if (!group->values[i].null)
            hash = hash_combine(hash, datum_image_hash(group->values[i].datum, target.by_value[i],
                                                       target.lengths[i]));
    }
    return hash;
}

int groups_differ(const void* left, const void* right, Size) {
    const LogTarget& target = *static_cast<const Group*>(left)->target;
    const Value* a = static_cast<const Group*>(left)->values;
    const Value* b = static_cast<const Group*>(right)->values;
    for (int i = 0; i < group_width(target); i++) {
        if (!same_image(a[i], b[i], target.by_value[i], target.lengths[i]))
            return 1;
    }
    return 0;
}

Value* add_entry(Buffer& buffer, const Value* values) {
    const LogTarget& target = *buffer.target;
    const int sources = list_length(target.layout.sources);
    Value* entry = nullptr;
    in_context(buffer.context, [&] {
        entry = make_array<Value>(target.layout.width());
        for (int i = 0; i < target.layout.width(); i++) {
            const int source = std::min(i, sources - 1);
            entry[i] = copy_value(values[source], target.by_value[source], target.lengths[source]);
        }
        buffer.entries = lappend(buffer.entries, entry);
    });
    return entry;
}

void widen(Buffer& buffer, Value* entry, const Value* values) {
    const KeyType& type = *buffer.target->layout.range;
    const int low = group_width(*buffer.target);
    Value* bound = nullptr;
    if (type.compare(values[low], entry[low + 1]) > 0)
        bound = &entry[low + 1];
    else if (type.compare(values[low], entry[low]) < 0)
        bound = &entry[low];
    if (bound != nullptr)
        in_context(buffer.context, [&] { type.replace(bound, values[low]); });
}

// Returns whether the buffer grew.
bool join_entry(Buffer& buffer, const Value* values) {
    if (buffer.joined == nullptr) {
        HASHCTL options{};
        options.keysize = options.entrysize = sizeof(Group);
        options.hash = hash_group;
        options.match = groups_differ;
        options.hcxt = buffer.context;
        buffer.joined = hash_create("rowmatch changes", 256, &options,
                                    HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT);
    }
    Group group{buffer.target, const_cast<Value*>(values)};
    if (auto* found = static_cast<Group*>(hash_search(buffer.joined, &group, HASH_FIND, nullptr))) {
        if (buffer.target->layout.range != nullptr)
            widen(buffer, found->values, values);
        return false;
    }
    group.values = add_entry(buffer, values);
    hash_search(buffer.joined, &group, HASH_ENTER, nullptr);
    return true;
}

bool is_same_log(const LogTarget& a, const LogTarget& b) {
    return OidIsValid(a.log) ? a.log == b.log && a.layout.branch == b.layout.branch &&
                                   (a.columns == nullptr) == (b.columns == nullptr)
                             : &a == &b;
}

// The triggers fire in the same order for each row, so the search seldom takes more than a step.
Buffer& buffer_for(const LogTarget& target) {
    for (int i = 0; i < list_length(buffers); i++) {
        const int place = (last_used + i) % list_length(buffers);
        auto* buffer = static_cast<Buffer*>(list_nth(buffers, place));
        if (buffer->written_level == 0 && is_same_log(*buffer->target, target)) {
            last_used = place;
            return *buffer;
        }
    }
    MemoryContext context = AllocSetContextCreate(TopTransactionContext, "rowmatch changes",
                                                  ALLOCSET_START_SMALL_SIZES);
    Buffer* buffer = nullptr;
    in_context(context, [&] {
        buffer = make<Buffer>(Buffer{&target, context, GetCurrentTransactionNestLevel()});
    });
    in_context(TopTransactionContext, [&] { buffers = lappend(buffers, buffer); });
    return *buffer;
}

void write(Buffer& buffer) {
    append_to_log(*buffer.target, buffer.entries);
    buffer.written_level = GetCurrentTransactionNestLevel();
}

template <class Predicate>
void free_buffers_if(Predicate predicate) {
    for (int i = list_length(buffers) - 1; i >= 0; i--) {
        auto* buffer = static_cast<Buffer*>(list_nth(buffers, i));
        if (predicate(*buffer)) {
            buffers = list_delete_nth_cell(buffers, i);
            MemoryContextDelete(buffer->context);
        }
    }
}

void free_written_buffers() {
    free_buffers_if([](const Buffer& buffer) {
        return buffer.written_level > 0 && buffer.written_level <= buffer.level;
    });
}

void at_transaction_event(XactEvent event, void*) {
    if (event != XACT_EVENT_PRE_COMMIT && event != XACT_EVENT_PRE_PREPARE) {
        buffers = NIL;
        bytes_since_flush = 0;
    } else if (buffers != NIL) {
        PushActiveSnapshot(GetTransactionSnapshot());
        flush_changes();
        PopActiveSnapshot();
    }
}

void at_subtransaction_event(SubXactEvent event, SubTransactionId, SubTransactionId, void*) {
    const int level = GetCurrentTransactionNestLevel();
    if (event == SUBXACT_EVENT_COMMIT_SUB) {
        for (Buffer* buffer : each<Buffer>(buffers)) {
            buffer->level = std::min(buffer->level, level - 1);
            buffer->written_level = std::min(buffer->written_level, level - 1);
        }
        free_written_buffers();
    } else if (event == SUBXACT_EVENT_ABORT_SUB) {
        free_buffers_if([&](const Buffer& buffer) { return buffer.level >= level; });
        for (Buffer* buffer : each<Buffer>(buffers)) {
            if (buffer->written_level >= level)
                buffer->written_level = 0;
        }
    }
}

}  // namespace

void note_change(const LogTarget& target, const Value* values) {
    Buffer& buffer = buffer_for(target);
    const Size before = MemoryContextMemAllocated(buffer.context, true);
    if (list_length(buffer.entries) < changes_kept_apart)
        add_entry(buffer, values);
    else if (!join_entry(buffer, values))
        return;

    bytes_since_flush += std::max(MemoryContextMemAllocated(buffer.context, true), before) - before;
    if (bytes_since_flush > work_mem * Size{1024})
        flush_changes();
}

void copy_to_log(const LogTarget& target, const Value* values) {
    List* entries = list_make1(const_cast<Value*>(values));
    append_to_log(target, entries);
    list_free(entries);
}

void flush_changes() {
    bytes_since_flush = 0;
    for (Buffer* buffer : each<Buffer>(buffers)) {
        if (buffer->written_level == 0)
            write(*buffer);
    }
    free_written_buffers();
}

bool has_unflushed_changes(Oid log) {
    for (const Buffer* buffer : each<Buffer>(buffers)) {
        if (buffer->written_level == 0 && buffer->target->log == log)
            return true;
    }
    return false;
}

void install_buffer_callbacks() {
    RegisterXactCallback(at_transaction_event, nullptr);
    RegisterSubXactCallback(at_subtransaction_event, nullptr);
}

}  // namespace rowmatch::views
