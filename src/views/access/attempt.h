// Running code so that its error can be survived.
#pragma once

#include "pg/shim.h"
#include "views/access/server.h"

namespace rowmatch::views {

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

// Work on a batch of items, any of which may raise an error that must not stop the others.
//
// run() must write to no table. A subtransaction that writes takes a transaction id, and more than
// 64 of those in one transaction slow down the snapshots of every session.
template <class Batch>
class BatchJob {
  protected:
    ~BatchJob() = default;

    void try_together_then_singly(Batch batch) {
        while (try_batch(batch) != nullptr) {
            if (!remove_obstacle()) {
                split(batch);
                return;
            }
        }
    }

    // For a batch of one item.
    void try_alone(Batch item) {
        if (const ErrorData* error = try_batch(item))
            fail(item, *error);
    }

  private:
    // In a subtransaction. Then comes keep() or, after an error, discard().
    virtual void run(Batch batch) = 0;
    virtual void keep(Batch batch) = 0;
    virtual void discard(Batch batch) = 0;

    // After the whole batch has failed. Returns whether it is worth trying as a whole again.
    virtual bool remove_obstacle() { return false; }

    // Calls try_alone for each item.
    virtual void split(Batch batch) = 0;
    virtual void fail(Batch item, const ErrorData& error) = 0;

    ErrorData* try_batch(Batch batch) {
        ErrorData* error = attempt([&] { run(batch); });
        if (error == nullptr)
            keep(batch);
        else
            discard(batch);
        return error;
    }
};

}  // namespace rowmatch::views
