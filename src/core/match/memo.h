// Remembers the states from which the search has failed, so that none is explored twice.
//
// A failure is one of two kinds. If it met no false condition that reads the match so far, and no
// WITHIN bound, then it holds however the search got there, in this attempt or a later one: other
// histories could only make more conditions false. Otherwise it is "conditional", and holds only
// for histories with the same state key.
//
// Unconditional failures outside any counter take one bit for each instruction and row, and are
// always kept. The rest need hashing, which costs more than it saves on most patterns. So it is
// switched on only once an attempt has let a few hundred such failures go unrecorded, which adds a
// constant to the cost of each attempt and leaves the worst case as it would be. Then the first
// few hundred values of the counters get bitmaps too, which can spill, and all else goes in a
// table.
//
// A run is "inert" if the rows that it takes leave the state key as it is. Its conditional failures
// are then kept as a stretch of rows under one key, so that a run which is searched in logarithmic
// time is not recorded in linear time. Only a run's latest stretch is kept.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/clause.h"
#include "core/eval/match_state.h"
#include "core/eval/scalar.h"
#include "core/match/key_table.h"
#include "core/match/program.h"
#include "core/memory/bitmap.h"

namespace rowmatch {

// Everything that decides how the search goes on, apart from the match so far.
struct SearchState {
    int64_t row = 0;
    uint64_t counter = 0;  // of the innermost counted loop or PERMUTE
    uint64_t outer = 0;    // names the counters around that one
    int32_t pc = 0;
    int32_t empty_iterations = 0;  // open iterations, innermost first, that have consumed no row
};

inline SearchState at_row(SearchState state, int64_t row) {
    if (row != state.row) {
        state.row = row;
        state.empty_iterations = 0;
    }
    return state;
}

struct MemoLimits {
    size_t memory = 0;         // the table is emptied when it outgrows this
    int64_t unrecorded = 256;  // failures in one attempt before it is switched on
    int64_t patience = 1024;   // wasted steps before EarliestEnds starts work
};

class Memo {
  public:
    Memo(const Clause& clause, const Program& program, MatchState& match, ScalarEvaluator& scalar,
         Pager& pager, MemoLimits limits);

    void begin_partition();
    void discard_before(int64_t row);

    // The numbers that name outer counters are about to be given out again.
    void forget_counters();

    void begin_attempt() {
        hashing_ = failures_ > limits_.unrecorded || hits_ > 0 || limits_.unrecorded == 0;
        failures_ = hits_ = 0;
    }

    // For failures that hold only for a while. Those at rows up to the horizon are kept apart from
    // the others, and forget_rows(first, horizon) drops the ones from `first` on.
    void set_horizon(int64_t row) { horizon_ = row; }
    void forget_rows(int64_t first, int64_t last);

    // The rows from which this instruction, with these counters, fails unconditionally. May be
    // null.
    Bitmap* failed_rows(const SearchState& state) {
        Bitmap* rows = by_instruction_[state.pc];
        return rows != nullptr || by_counters_.empty() ? rows : find_bitmap(state);
    }

    // A failure is conditional if this has changed since its state was entered.
    uint64_t dependence() const { return dependence_; }

    // `failures` are any that it caused and that will not be recorded one by one.
    void note_dependence(int64_t failures = 0) {
        dependence_++;
        failures_ += failures;
    }

    // Whether has_failed may know more than failed_rows.
    bool uses_table() const { return hashing_ && !table_.empty(); }

    // For these two, the match must end at the state's row.
    bool has_failed(const SearchState& state) {
        Bitmap* rows = failed_rows(state);
        return (rows != nullptr && rows->contains(state.row)) ||
               (uses_table() && is_in_table(state));
    }

    // Records failures at the rows from state.row to `last`, and may truncate the match to the
    // first of those.
    void record(const SearchState& state, int64_t last, uint64_t dependence_at_entry) {
        const bool conditional = dependence_ != dependence_at_entry;
        Bitmap* rows = failed_rows(state);
        if (!conditional && rows != nullptr && state.empty_iterations == 0)
            rows->add(state.row, last);
        else if (hashing_ || ++failures_ > limits_.unrecorded || (!conditional && rows != nullptr))
            record_slowly(state, last, conditional);
    }

    // The rest are for a run with no upper bound, in a state after its mandatory rows.
    bool is_inert(const SearchState& run) {
        const KeyUse& use = key_uses_[program_[run.pc].label.variable];
        return !use.moves && (use.firsts.empty() || has_firsts(use, run.row));
    }

    // Whether it must ask has_failed at every row.
    bool is_recorded_by_row(const SearchState& run) {
        return uses_table() &&
               (!is_inert(run) || (!has_free_bitmap() && failed_rows(run) == nullptr));
    }

    // The first row from the state's on that a stretch says it fails from, or else INT64_MAX. To
    // act on that is a dependence. The match must end at the state's row.
    int64_t first_failure(const SearchState& run) {
        return has_stretches_ ? find_stretch(run) : INT64_MAX;
    }

    void record_run(const SearchState& run, int64_t last, uint64_t dependence_at_entry) {
        if (dependence_ != dependence_at_entry && is_inert(run))
            record_stretch(run, last);
        else
            record(run, last, dependence_at_entry);
    }

    size_t memory_limit() const { return limits_.memory; }
    size_t peak_memory() const { return peak_memory_; }

  private:
    // What giving a row to a variable does to the state key.
    struct KeyUse {
        bool moves = false;
        std::vector<Navigation> firsts;  // it moves until these have found their rows
    };

    struct Stretch {
        int64_t first = 0;
        int64_t last = -1;
        uint64_t epoch = 0;
        std::vector<uint64_t> key;
    };

    bool has_firsts(const KeyUse& use, int64_t row);
    bool has_free_bitmap() const;
    Stretch& stretch_of(const SearchState& run);
    void make_stretch_key(const SearchState& run);
    int64_t find_stretch(const SearchState& run);
    void record_stretch(const SearchState& run, int64_t last);
    Bitmap* find_bitmap(const SearchState& state);
    Bitmap* add_bitmap(const SearchState& state);
    void record_slowly(SearchState state, int64_t last, bool conditional);
    void insert(const SearchState& state, bool conditional);
    bool is_in_table(const SearchState& state);
    void make_key(const SearchState& state);
    void add_history_to_key();
    void forget();

    const Clause& clause_;
    const Program& program_;
    MatchState& match_;
    ScalarEvaluator& scalar_;
    Pager& pager_;
    MemoLimits limits_;
    std::vector<std::unique_ptr<Bitmap>> bitmaps_;
    size_t fixed_bitmaps_ = 0;  // the first ones, which belong to by_instruction_
    size_t used_bitmaps_ = 0;
    std::vector<Bitmap*> by_instruction_;
    KeyTable by_counters_;  // to an index in bitmaps_
    uint64_t dependence_ = 0;
    int64_t horizon_ = -1;
    uint64_t epoch_ = 1;  // in the table's keys for rows up to the horizon

    bool hashing_ = false;
    int64_t failures_ = 0;  // in this attempt, of those that need the table
    int64_t hits_ = 0;
    KeyTable table_;  // from a state and a word of rows to the rows that failed
    bool has_conditional_ = false;
    std::vector<KeyUse> key_uses_;  // for each variable
    std::vector<Stretch> stretches_;
    bool has_stretches_ = false;
    std::vector<uint64_t> key_;
    size_t peak_memory_ = 0;
};

}  // namespace rowmatch
