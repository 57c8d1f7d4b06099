// The change log: each row says "this partition changed from this position to that one".
//
// Writers run no user expression, so the log holds the raw columns that the keys read, and the
// refresh computes the keys. It has a set of columns for each branch, after the branch's number. A
// row with a NULL number says that anything may have changed. One numbered -1 is not a writer's,
// and has the keys themselves, in the last columns.
#pragma once

#include "views/access/sorter.h"
#include "views/access/table.h"
#include "views/catalog/matview.h"
#include "views/query/view_query.h"

namespace rowmatch::views {

struct BranchLayout {
    int branch = 0;
    int first_column = 0;
    List* sources = NIL;  // a Var for each column

    // Set if the position is a bare column that no partition key reads. That column is then the
    // last source, and the log has it twice: the least and the greatest position changed.
    const KeyType* range = nullptr;

    int width() const { return list_length(sources) + (range != nullptr); }
};

BranchLayout branch_layout(const ViewQuery& view_query, int branch);
List* log_columns(const ViewQuery& view_query);

// Deletes the rows that the active snapshot sees. Returns whether there were any.
bool discard_log(const Matview& view);

struct Range {
    Value low;
    Value high;
};

// Collects changes that no writer logged.
class FoundChanges {
  public:
    explicit FoundChanges(const ViewQuery& view_query);
    void close() { tuplestore_end(changes_); }

    void add(const Value* partition, const Range& range);

    // Appends them to the log.
    void write(const Matview& view);

  private:
    const ViewQuery& view_query_;
    TupleTableSlot* change_;
    Tuplestorestate* changes_;
};

struct ChangedPartition {
    const Value* key;
    List* ranges;  // in order, and disjoint
};

// Consumes the rows that the active snapshot sees.
class Changes {
  public:
    Changes(const Matview& view, const ViewQuery& view_query);
    void close() { sorter_.close(); }

    bool is_empty() const { return empty_; }

    // If so, next() must not be called.
    bool are_unknown() const { return unknown_; }

    // In CurrentMemoryContext; null at the end.
    ChangedPartition* next();

  private:
    void read(const Matview& view);

    const ViewQuery& view_query_;
    TupleDesc descriptor_;  // the partition's keys and a Range
    Sorter sorter_;
    TupleTableSlot* upcoming_ = nullptr;
    bool empty_ = true;
    bool unknown_ = false;
};

}  // namespace rowmatch::views
