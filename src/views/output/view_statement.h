// All that one refresh writes to a view's table counts as one SQL statement, like a MERGE whose
// constraints are deferred to its end.
//
// Renumbering matches 1, 2, 3 as 2, 3, 4 passes through duplicates of (key, number), and so can the
// merge of a rebuild before its repair. So unique and exclusion constraints are checked as the
// server checks deferrable ones: an entry that may conflict is noted, and looked at again at the
// end. Then the AFTER triggers fire, deferred ones too, since at commit the view's owner would no
// longer be the current role.
#pragma once

#include "views/output/contents.h"

struct TransitionCaptureState;

namespace rowmatch::views {

// Begin and finish it in one subtransaction, and write in no other. Rows are as `table` presents
// them.
class ViewStatement {
  public:
    explicit ViewStatement(const Matview& view);
    void finish();

    // Rows may be held back until end_inserts, which must come before any other call.
    void insert(ContentsTable& table, TupleTableSlot* row);
    void end_inserts();

    void update(ContentsTable& table, TupleTableSlot* old_row, TupleTableSlot* row);
    void remove(ItemPointerData location);

  private:
    struct Operation {
        CmdType command;
        TransitionCaptureState* transition = nullptr;
        bool has_begun = false;
    };

    void open();
    void begin(Operation& operation);
    template <class Write>
    void write_row(Operation& operation, Write write);
    void insert_singly(const ContentsTable& table, TupleTableSlot* row);
    void load_row(const ContentsTable& table, TupleTableSlot* row);
    Bitmapset* differences_from(const ContentsTable& table, TupleTableSlot* row) const;
    void set_updated_columns(const Bitmapset* columns);
    void index_row(bool is_update, bool only_summarizing);
    void recheck(int index, ItemPointerData location);

    const Matview& view_;
    MemoryContext context_;
    Operation inserts_{CMD_INSERT};
    Operation updates_{CMD_UPDATE};
    Operation deletes_{CMD_DELETE};
    BulkInserter* bulk_ = nullptr;
    bool is_inserting_ = false;
    int64 overruled_ = 0;  // changes that a BEFORE trigger has skipped or altered

    // From the first write on.
    EState* state_ = nullptr;
    ResultRelInfo* target_ = nullptr;
    EPQState concurrent_update_{};
    TupleTableSlot* row_ = nullptr;  // as the table stores it
    RowBuffer* suspects_ = nullptr;  // an index's number in target_, and a row's location
    Bitmapset** updated_columns_ = nullptr;
    List* column_sets_ = NIL;  // queued triggers refer to them
};

}  // namespace rowmatch::views
