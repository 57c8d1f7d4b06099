// A view's changelog: one numbered sequence of records in retract form, which every consumer reads
// from its own position and in its own kind. A new consumer's copy of the view's contents goes into
// the same sequence, addressed to it alone.
//
// Records are written under the view's lock, which lasts until commit, so their numbers are
// in commit order and no reader can pass one that is still to appear. Readers take no lock that a
// writer needs.
#pragma once

#include "views/output/consumers.h"
#include "views/output/contents.h"

namespace rowmatch::views {

// The values are stored.
enum class Operation : char { insert = 'i', remove = 'd', update_from = 'o', update_to = 'n' };

SideTable changelog_table(const Matview& view);

// The changelog's tables, if the view has had a consumer.
List* changelog_tables(const Matview& view);

// After the view's table has gained columns.
void add_changelog_columns(const Matview& view);

// The caller holds the view's lock. Open and close it in one subtransaction, and one at a time.
class RecordWriter {
  public:
    // Null if the view has no consumer.
    static RecordWriter* for_consumers(const Matview& view);

    // `addressee` is null for records that every consumer gets.
    RecordWriter(const Matview& view, List* consumers, const char* addressee);
    void close();

    int64 last_number() const { return number_; }
    void add(Operation operation, TupleTableSlot* row);

  private:
    SideRelation table_;
    RowBuffer records_;
    MemoryContext scratch_;
    Value addressee_;
    int64 number_ = 0;
};

// The records that the active snapshot sees and a consumer has yet to get, in its kind.
class RecordReader {
  public:
    RecordReader(const Matview& view, const Consumer& consumer, LOCKMODE mode);
    void close();

    bool next();

    // Of the last record passed, whether or not it was for this consumer.
    int64 number() const { return number_; }

    const char* operation_name() const;
    bool opens_pair() const { return operation_ == Operation::update_from; }
    Datum data(const ContentsTable& contents) const;  // of the view's row type

    // Deletes the record if it is addressed to this consumer alone.
    void release();

  private:
    bool is_for_consumer() const;

    const Matview& view_;
    const Consumer& consumer_;
    SideRelation table_;
    IndexCursor cursor_;
    TupleTableSlot* record_ = nullptr;
    int64 number_;
    Operation operation_ = Operation::insert;
};

// Deletes the records that every consumer has passed, unless another transaction is doing so.
void trim_records(const Matview& view);

}  // namespace rowmatch::views
