// The server's headers that nearly every file here needs. All of src/views is server code
// (pg/boundary.h): it may raise, has no destructors, and allocates in memory contexts.
#pragma once

#include <new>
#include <type_traits>
#include <utility>

#include "pg/server.h"

extern "C" {
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"
}

namespace rowmatch::views {

// A new object in CurrentMemoryContext.
template <class T, class... Arguments>
T* make(Arguments&&... arguments) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (palloc(sizeof(T))) T(std::forward<Arguments>(arguments)...);
}

template <class T>
T* make_array(int length) {
    return static_cast<T*>(palloc0(sizeof(T) * length));
}

template <class T>
Node* as_node(T* node) {
    return reinterpret_cast<Node*>(node);
}

// For a range-based loop over a List of pointers that does not change meanwhile.
template <class T>
class each {
  public:
    struct Iterator {
        const ListCell* cell;
        T* operator*() const { return static_cast<T*>(cell->ptr_value); }
        void operator++() { cell++; }
        bool operator!=(const Iterator& other) const { return cell != other.cell; }
    };

    explicit each(const List* list) : list_(list) {}
    Iterator begin() const { return {list_ ? list_->elements : nullptr}; }
    Iterator end() const { return {list_ ? list_->elements + list_->length : nullptr}; }

  private:
    const List* list_;
};

inline MemoryContext new_context() {
    return AllocSetContextCreate(CurrentMemoryContext, "rowmatch view", ALLOCSET_DEFAULT_SIZES);
}

template <class Function>
void in_context(MemoryContext context, Function function) {
    MemoryContext before = MemoryContextSwitchTo(context);
    function();
    MemoryContextSwitchTo(before);
}

// Runs `function` in `context`, and frees what it allocated.
template <class Function>
void in_scratch(MemoryContext context, Function function) {
    in_context(context, function);
    MemoryContextReset(context);
}

// Calls `step` until it returns false, and frees what each call allocated.
template <class Step>
void repeat_in_scratch(Step step) {
    MemoryContext scratch = new_context();
    for (bool more = true; more;)
        in_scratch(scratch, [&] { more = step(); });
    MemoryContextDelete(scratch);
}

}  // namespace rowmatch::views
