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
//
// Failures that depend on the match so far or on WITHIN say nothing about later attempts. Five
// shortcuts keep those cheap: RowSearch leaps to the next row that matters, Deadlines end a run
// early, Needs give up on choices, dead ends strike rows for good, and EarliestEnds rules out whole
// attempts.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/eval/conditions.h"
#include "core/eval/row_search.h"
#include "core/match/deadlines.h"
#include "core/match/earliest_ends.h"
#include "core/match/key_table.h"
#include "core/match/memo.h"
#include "core/match/needs.h"
#include "core/match/program.h"

namespace rowmatch {

// Which rows still to come could change the outcome of an attempt.
struct Outlook {
    int64_t deadline = always_late;  // none past this position, nor past the WITHIN bound,
    bool awaits_any_row = false;     // unless $ or NEXT looks at it
};

// How often each was taken.
struct Shortcuts {
    int64_t blocks_skipped = 0;
    int64_t deadlines_passed = 0;
    int64_t stretches_reused = 0;
    int64_t choices_given_up = 0;
    int64_t rows_struck = 0;
    int64_t attempts_ruled_out = 0;
};

class Matcher {
  public:
    Matcher(const Conditions::Context& context, Conditions& conditions, MemoLimits limits,
            bool resumable);

    void begin_partition();
    void discard_before(int64_t row) {
        memo_.discard_before(row);
        earliest_ends_.discard_before(row);
    }

    // The row must exist. If there is a match, the MatchState holds it.
    bool attempt(int64_t row);

    // The same for the window form, where `row` is the current row and begins the frame.
    bool attempt_in_frame(int64_t row);

    // The first row from `row` on at which an attempt might succeed, among those that are ready.
    int64_t skip_hopeless(int64_t row);

    // The attempts in this partition have depended on no row from here on, nor on its absence,
    // apart from what NEXT reads.
    int64_t reach() const { return reach_; }

    // matcher_outlook.cpp. For the latest attempt, which began at `row` and may have met the end.
    Outlook find_outlook(int64_t row);

    // Whether no outlook can await any row, or lack both a deadline and WITHIN.
    bool always_has_deadline() const;

    Shortcuts shortcuts() const {
        Shortcuts counts = shortcuts_;
        counts.blocks_skipped = search_.blocks_skipped();
        return counts;
    }

    size_t peak_memory() const { return memo_.peak_memory() + counters_.memory(); }

  private:
    // A choice that is being explored.
    struct Frame {
        SearchState state;    // when it was reached; for a run, after the mandatory rows
        int64_t choice;       // the alternative, item or permutation taken, or where a run ends
        uint64_t dependence;  // the memo's, when it was reached
    };

    // A run while it takes rows.
    struct Crossing {
        Label label;
        int64_t limit;
        int64_t deadline;
        Bitmap* failed;  // the rows at which to stop, or null
    };

    const Instruction& instruction(const SearchState& state) const { return program_[state.pc]; }

    bool has_row(int64_t row) {
        reach_ = std::max(reach_, row + 1);
        return conditions_.has(row);
    }

    bool is_within(int64_t row) {
        if (row >= inside_until_ && row < outside_from_) {
            if (conditions_.is_within(row))
                inside_until_ = row + 1;
            else
                outside_from_ = row;
        }
        return row < inside_until_;
    }

    // The first row from `row` up to `end` that is past WITHIN, the frame or the deadline, or else
    // `end`. `purpose` is any number that tells this deadline from others.
    int64_t clip_to_bounds(int64_t row, int64_t end, int64_t deadline = no_deadline,
                           int purpose = 0) {
        if (end > inside_until_)
            end = clip_to_within(row, end);
        return deadline == no_deadline ? end : clip_to_deadline(row, end, deadline, purpose);
    }

    void start_at(int64_t row);
    void note_dead_end(const SearchState& run);

    bool find_match(int64_t row) { return longest_ ? find_longest(row) : search(row, 0); }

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
    int64_t next_candidate(int variable, int64_t row);
    bool passes_as_next(Label label, int64_t row);

    // matcher_bounds.cpp
    int64_t clip_to_within(int64_t row, int64_t end);
    int64_t clip_to_deadline(int64_t row, int64_t end, int64_t deadline, int purpose);
    bool give_up(const Frame& frame);
    const Needs& needs();
    int64_t last_useful_exit(const SearchState& run, int64_t high);
    bool lacks_required(const SearchState& state);
    bool is_missing(int variable, const SearchState& state, int64_t& found, bool& conditional);

    // matcher_outlook.cpp
    void note_open_way(int pc, int64_t row);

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
    int64_t cross(const Crossing& crossing, int64_t row, uint64_t passing);
    int64_t next_exit(const SearchState& run, int64_t first, int64_t limit);
    void record_run(const SearchState& run, int64_t last, const Frame& frame);
    int64_t last_candidate(const SearchState& run, int64_t low, int64_t high);
    int64_t skip_failing_exits(const SearchState& run, int64_t row);
    bool consume_one(const Crossing& crossing, int64_t row, Conditions::Bits bits);
    bool next_reads_match(const SearchState& run) const;
    uint64_t next_row_bits(const Instruction& next, int64_t row);
    uint64_t exits(const SearchState& run, int64_t row);
    int64_t last_exit(const SearchState& run, int64_t low, int64_t high);
    int64_t run_limit(const SearchState& entry, int64_t row);
    void note_if_cut_short(const Instruction& run, int64_t row, int64_t limit);
    bool leave_run(Frame& frame, int64_t row, SearchState& state);

    MatchState& match_;
    Conditions& conditions_;
    Pager& pager_;
    const Clause& clause_;
    bool has_within_;  // or a frame with an end
    bool longest_;
    Program program_;
    // The first choice, if it is a run that follows the attempt's first row or is bounded; else -1.
    int first_choice_;
    Memo memo_;
    RowSearch search_;
    Deadlines deadlines_;
    EarliestEnds earliest_ends_;
    std::optional<Needs> needs_;          // made when they are first wanted
    std::vector<int64_t> required_rows_;  // for each of their sets, a candidate in this attempt
    std::optional<Outlook> outlook_;      // while it is being found
    std::vector<bool> dead_ends_;
    std::vector<bool> goes_far_;  // for each reluctant run: it passed over many rows last time
    Shortcuts shortcuts_;
    KeyTable counters_;  // gives a number to each permutation that has a counter inside it
    PagedArray<Frame> stack_;
    int64_t depth_ = 0;
    int64_t tentative_ = -1;  // the lowest frame whose permutation is not final
    int64_t reach_ = 0;
    bool failed_last_ = false;  // the latest attempt

    // What this attempt knows of its WITHIN bound or frame, and where bounds were last found.
    int64_t inside_until_ = 0;
    int64_t outside_from_ = 0;
    int64_t within_hint_ = 0;
    std::array<int64_t, 16> deadline_hints_{};

    int64_t furthest_end_ = -1;  // of the matches that search passed over

    // None of the rows from the first of these up to the second is the variable after NOT.
    int64_t absent_from_ = 0;
    int64_t absent_until_ = 0;

    int64_t frame_edge_ = 0;  // PREV can leave the frame from the rows before this one
    int64_t sought_ = 0;      // no match starts from the frame's edge up to this row
};

}  // namespace rowmatch
