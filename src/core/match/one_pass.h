// Finds matches without backtracking, when every condition is a bitmap.
//
// First it goes backwards over a chunk of rows, 64 at a time, and finds where each position of the
// pattern's automaton is viable: the row passes its condition, and a position that may follow it is
// viable at the next row. For A+ B:
//
//   row            0 1 2 3 4 5 6
//   is an A        1 1 0 1 1 1 0
//   is a B         0 0 0 0 0 1 0
//   A is viable    0 0 0 1 1 0 0
//
// A match starts wherever a first position is viable. From there, the first viable choice at each
// row is the one that a backtracking search would end up with, so a walk forwards never has to go
// back, and crosses a run of one variable a word at a time. The cost is the automaton's size for
// each word, or for each row if a group repeats, and then a constant for each run in a match.
//
// Nothing is known past the chunk's end, which is the first row that has not been loaded or that a
// kernel was unsure of. There every position counts as viable. That rules out no real match, so a
// walk that stays short of the end is still right. One that gets there leaves the attempt
// undecided.
//
// If conditions also read the match's first row, the bitmaps hold only their other conjuncts. They
// still rule out most attempts and choices, and AnchoredSearch takes the place of the walk.
//
// A resumable scan must know which rows each decision read, and viability reads on without a trace.
// So there a position counts as viable wherever the row passes its condition. The walk is then the
// search's first descent, and leaves the attempt undecided where the search would go back.
#pragma once

#include <optional>
#include <vector>

#include "core/eval/conditions.h"
#include "core/match/anchored_search.h"
#include "core/match/automaton.h"

namespace rowmatch {

class OnePassMatcher {
  public:
    // Whether the kernels run all of the clause's conditions, which read only the row, its
    // neighbours and the match's first row, and nothing else limits or chooses its matches.
    // If the scan is resumable, they must not read the first row either.
    static bool suits(const Clause& clause, bool resumable);

    OnePassMatcher(Automaton automaton, const Conditions::Context& context, Conditions& conditions,
                   bool resumable);

    OnePassMatcher(const OnePassMatcher&) = delete;

    void begin_partition() { end_ = undecided_until_ = reach_ = 0; }

    // These two are as Matcher's. Within a partition, `row` must not decrease.
    int64_t skip_hopeless(int64_t row);
    Decision attempt(int64_t row);

    // As Matcher's, for the attempts that it has decided. Only if the scan is resumable.
    int64_t reach() const { return reach_; }

  private:
    // For one position and 64 rows.
    struct Bits {
        uint64_t viable;
        uint64_t stays;  // having taken the row before, it is the first viable choice for this one
    };

    Bits* word_of(int64_t row) { return &bits_[((row - base_) >> 6) * width_]; }
    uint64_t starts(int64_t row) { return word_of(row)[width_ - 1].viable; }

    Decision search(int64_t row);
    Decision walk(int64_t row);
    void begin_chunk(int64_t row);
    int64_t first_unsure(int64_t row, int64_t end);
    void analyze_word(int64_t first, bool is_open);

    MatchState& match_;
    Window& window_;
    Pager& pager_;
    Conditions& conditions_;
    Automaton automaton_;
    std::optional<AnchoredSearch> search_;
    bool looks_ahead_;
    int variables_;
    size_t width_;            // the positions, and then the start
    std::vector<Bits> bits_;  // for each word of the chunk
    int64_t base_ = 0;        // the first row of the first word
    int64_t end_ = 0;
    int64_t undecided_until_ = 0;
    int64_t reach_ = 0;
    int pause_ = 0;  // attempts to leave undecided without a search
};

}  // namespace rowmatch
