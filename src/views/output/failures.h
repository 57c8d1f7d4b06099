// The partitions whose last matching raised an error. They keep their old rows and segments. A row
// with a NULL partition_key stands for the source rows that have no partition.
#pragma once

#include "views/catalog/side_table.h"
#include "views/query/view_query.h"

namespace rowmatch::views {

struct Failure {
    const Value* partition;
    const char* sqlstate;
    const char* message;

    static Failure of(const Value* partition, const ErrorData& error);
};

SideTable failures_table(const ViewQuery& view_query);

// One generation of failures, as they were when it was opened.
class FailureStore {
  public:
    FailureStore(const Matview& view, const ViewQuery& view_query, int64 generation);
    void close() { table_.close(); }

    int count() const { return list_length(entries_); }
    const Value* partition(int i) const;
    bool contains(const Value* partition) const { return find(partition) != nullptr; }
    bool has_keyless() const { return has_keyless_; }

    // Raises the WARNING.
    void add(const Failure& failure);

    // Likewise, unless it is there already.
    void add_keyless(const ErrorData& error);

    // At most once for a partition; it need not have failed.
    void remove(const Value* partition);

  private:
    struct Entry;
    Entry* find(const Value* partition) const;
    void insert(TupleTableSlot* row, const Failure& failure);

    const Matview& view_;
    const ViewQuery& view_query_;
    int64 generation_;
    SideRelation table_;
    List* entries_ = NIL;  // in partition order
    bool has_keyless_ = false;
};

}  // namespace rowmatch::views
