// Finds the preferred match that starts at a given row.
//
// This is a backtracking search in preference order with an explicit stack. Every choice consults
// the Memo before it is explored and tells it when it has failed, so with conditions that do not
// read the match so far, a whole partition costs at most (rows x states). Take "a+ z" where every
// row is an a and none is a z: the first attempt runs to the end and records that a+ fails from
// every row, and each later attempt stops at its first lookup.
//
// A quantified variable is a "run". It crosses the variable's bitmap 64 rows at a time, needs one
// stack frame whatever its length, and gives rows back only where the next variable could match.
#pragma once

#include <cstdint>

#include "core/eval/conditions.h"
#include "core/match/key_table.h"
#include "core/match/memo.h"
#include "core/match/program.h"

namespace rowmatch {

class Matcher {
  public:
    Matcher(const Conditions::Context& context, Conditions& conditions, MemoLimits limits);

    void begin_partition();
    void discard_before(int64_t row) { memo_.discard_before(row); }

    // The row must exist. If there is a match, the MatchState holds it.
    bool attempt(int64_t row) { return longest_ ? find_longest(row) : search(row, 0); }

    // The same for the window form, where `row` is the current row and begins the frame.
    bool attempt_in_frame(int64_t row);

    // The first row from `row` on at which an attempt might succeed, among those that are ready.
    int64_t skip_hopeless(int64_t row);

    // The attempts in this partition have depended on no row from here on, nor on its absence,
    // apart from what NEXT reads.
    int64_t reach() const { return reach_; }

    size_t peak_memory() const { return memo_.peak_memory() + counters_.memory(); }

  private:
    // A choice that is being explored.
    struct Frame {
        SearchState state;    // when it was reached; for a run, after the mandatory rows
        int64_t choice;       // the alternative, item or permutation taken, or where a run ends
        uint64_t dependence;  // the memo's, when it was reached
    };

    const Instruction& instruction(const SearchState& state) const { return program_[state.pc]; }

    bool has_row(int64_t row) {
        reach_ = std::max(reach_, row + 1);
        return conditions_.has(row);
    }

    // The preferred match among those that end at `min_end` or later.
    bool search(int64_t row, int64_t min_end);

    // All of these that return bool return whether `state` is one from which to go on.
    bool execute(SearchState& state);
    bool backtrack(SearchState& state);
    bool open_choice(SearchState& state, int64_t first);
    bool take_choice(Frame& frame, SearchState& state, bool first);
    bool take_branch(Frame& frame, SearchState& state, bool first);
    void end_iteration(SearchState& state) const;
    void push_counter(SearchState& state, uint64_t value);
    void pop_counter(SearchState& state) const;

    // matcher_absence.cpp
    bool is_absent(const SearchState& state);
    bool passes_as_next(Label label, int64_t row);

    // matcher_longest.cpp
    bool find_longest(int64_t row);

    // matcher_permute.cpp
    bool open_permute(SearchState& state);
    bool open_pick(SearchState& state);
    bool take_permutation(Frame& frame, SearchState& state, bool first);
    bool take_item(Frame& frame, SearchState& state, bool first);
    void narrow_permutation(SearchState& state);

    // matcher_run.cpp
    bool open_run(SearchState& state);
    bool take_greedy(Frame& frame, SearchState& state, bool first);
    bool take_reluctant(Frame& frame, SearchState& state, bool first);
    int64_t consume(const SearchState& state, int64_t row, int64_t limit, bool optional);
    int64_t cross(const Instruction& run, int64_t row, int64_t limit, uint64_t passing);
    int64_t skip_failing_exits(const SearchState& run, int64_t row);
    bool consume_one(const Instruction& run, int64_t row, Conditions::Bits bits);
    int64_t clip_to_within(int64_t row, int64_t end);
    uint64_t next_row_bits(const Instruction& next, int64_t row);
    uint64_t exits(const SearchState& run, int64_t row);
    int64_t last_exit(const SearchState& run, int64_t low, int64_t high);
    bool leave_run(Frame& frame, int64_t row, SearchState& state);

    MatchState& match_;
    Conditions& conditions_;
    Pager& pager_;
    const Clause& clause_;
    bool has_within_;  // or a frame with an end
    bool longest_;
    Program program_;
    Memo memo_;
    KeyTable counters_;  // gives each stack of outer counters a number
    PagedArray<Frame> stack_;
    int64_t depth_ = 0;
    int64_t tentative_ = -1;  // the lowest frame whose permutation is not final
    int64_t reach_ = 0;
    int64_t furthest_end_ = -1;  // of the matches that search passed over

    // None of the rows from the first of these up to the second is the variable after NOT.
    int64_t absent_from_ = 0;
    int64_t absent_until_ = 0;

    int64_t frame_edge_ = 0;  // PREV can leave the frame from the rows before this one
    int64_t sought_ = 0;      // no match starts from the frame's edge up to this row
};

}  // namespace rowmatch
