// How late a row can be and still be of use, by the deadlines in DEFINE.
//
// In "cart other*? buy" with buy AS ts <= cart.ts + 60, only buy has a deadline. But every way on
// from other must pass buy, and cart.ts stays as it is until then, so other need take no row past
// that deadline either. It is the run's "horizon". With several ways on, the horizon is the latest
// of their deadlines. There is none if some way has no deadline, or moves the row from which its
// deadline counts, as other does when buy's is PREV(ts) + 60.
//
// Times are positions: the first ORDER BY key, or its complement if that is descending. The
// analysis takes a few passes over the program for each row that deadlines count from.
#pragma once

#include <cstdint>
#include <vector>

#include "core/clause.h"
#include "core/eval/match_state.h"
#include "core/match/program.h"

namespace rowmatch {

inline constexpr int64_t no_deadline = INT64_MAX;
inline constexpr int64_t always_late = INT64_MIN;  // what it counts from is missing or null

class Deadlines {
  public:
    Deadlines(const Clause& clause, const Program& program, MatchState& match, Window& window);

    bool empty() const { return clause_.deadlines.empty(); }

    // These give the last position that is in time. The first `row` rows have their labels.
    int64_t horizon(int pc, int64_t row) {
        return empty() || horizons_[pc].empty() ? no_deadline : find_horizon(pc, row);
    }

    // For the variable of a run, if it takes `row`. The match must end there.
    int64_t of_next_row(int pc, int64_t row);

    // For a variable, however the search goes on from `pc`.
    int64_t of_variable(int variable, int pc, int64_t row);

    bool is_in_time(int64_t row, int64_t deadline) {
        return deadline == no_deadline || (!is_null(row) && position(row) <= deadline);
    }
    bool is_null(int64_t row) { return window_.is_null(clause_.deadlines[0].column, row); }

    // Whether there is a deadline for every row that an attempt can take after its first.
    bool cover_pattern() const;

  private:
    // Of indexes in Clause::deadlines.
    using DeadlineSet = uint64_t;

    const Navigation& anchor(const Deadline& deadline) const {
        return clause_.navigations[deadline.navigation];
    }
    int64_t position(int64_t row) {
        const Deadline& any = clause_.deadlines[0];
        const int64_t key = as_integer(window_.word(any.column, row));
        return any.descending ? ~key : key;
    }

    void add_horizons(const Navigation& from);
    int64_t find_horizon(int pc, int64_t row);
    int64_t counted_from(const Deadline& deadline, int64_t row);
    int64_t once_fixed(const Deadline& deadline, int pc, int64_t row);
    bool is_fixed_by_then(const Deadline& deadline, int pc, const VariableSet& first) const;

    const Clause& clause_;
    const Program& program_;
    MatchState& match_;
    Window& window_;
    std::vector<VariableSet> ahead_;
    std::vector<std::vector<DeadlineSet>> horizons_;  // for each run: the latest of each set holds
};

}  // namespace rowmatch
