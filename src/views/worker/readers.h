// Which background views a change to a table concerns.
#pragma once

#include "views/access/server.h"

namespace rowmatch::views {

class Readers {
  public:
    // In a transaction. Never fails on account of a view.
    void load();

    // These give ids. A view reads its own table, and all that the views beneath it read.
    const List* all() const { return all_; }
    List* of(Oid table) const;

    // Those that read the view, but belong to another role and so may not refresh it first.
    List* waiting_for(int32 view) const;

  private:
    struct Reader {
        int32 view;
        Oid owner;
        List* tables;  // its own first
    };

    MemoryContext context_ = new_context();
    List* all_ = NIL;
    List* readers_ = NIL;
};

}  // namespace rowmatch::views
