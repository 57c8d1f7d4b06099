// Records the tests that the matcher makes, by wrapping each DEFINE in calls of rowmatch._trace.
// Server code.
#pragma once

#include "core/trace/excerpts.h"
#include "pg/trace/traced_clause.h"

namespace rowmatch {

inline constexpr int max_traced_tests = 10'000;

struct RecordedTest {
    char* order_key;  // these two may be null
    char* detail;
    int variable;
    bool passed;
};

class Recorder {
  public:
    // What one call of rowmatch._trace stands for.
    struct Site {
        Recorder* recorder;
        int variable;
        const char* conjunct;  // that has failed; null if the row has passed
        List* operands;        // their names
        List* types;           // of the order key, then of the operands
    };

    // Allocates in CurrentMemoryContext, which must last.
    explicit Recorder(const Excerpts& excerpts)
        : excerpts_(excerpts), memory_(CurrentMemoryContext) {}

    // A condition for each variable that decides as its own does, and records that.
    List* instrument(const TracedClause& clause);

    // `place` counts the rows of the match from 1. `values` are as the site's `types`.
    void record(const Site& site, int place, const NullableDatum* values);

    PointerList<RecordedTest> tests;  // the first max_traced_tests
    int64 count = 0;
    int highest_place = 0;  // at which a row was tested

    // Lists of variables, one for each row: the latest to pass at each place, and the first of the
    // longest such lists.
    List* path = NIL;
    List* furthest = NIL;
    char* furthest_key = nullptr;  // of its last row

  private:
    Node* make_call(const TracedClause& clause, int variable, Node* conjunct);
    char* excerpt(std::string (Excerpts::*find)(int) const, Node* node) const;
    void extend_path(int variable, int place, const char* key);

    const Excerpts& excerpts_;
    MemoryContext memory_;
    int shared_ = 0;  // `path` and `furthest` begin with so many of the same
};

}  // namespace rowmatch
