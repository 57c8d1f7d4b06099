// Which of a pattern's required sets (requirements.h) a match still needs a row of, from each state
// of the search. In "a x*? b y*? (c | d)", after x it needs a b, and a c or a d.
#pragma once

#include <cstdint>
#include <vector>

#include "core/match/memo.h"
#include "core/match/program.h"

namespace rowmatch {

class Needs {
  public:
    Needs(const Pattern& pattern, const Program& program);

    // A bit for each set. For a run, the state is the one after its mandatory rows.
    uint32_t from(const SearchState& state) const;

    int set_count() const { return static_cast<int>(members_.size()); }
    const std::vector<int>& members(int set) const { return members_[set]; }

    // The variables that can still be given a row.
    const VariableSet& ahead(int pc) const { return ahead_[pc]; }

  private:
    const Program& program_;
    std::vector<std::vector<int>> members_;
    std::vector<VariableSet> ahead_;
    std::vector<uint32_t> avoidable_;  // for each instruction: the sets that some way on can miss
    std::vector<int> counted_by_;      // for each: the push or permute of the innermost counter
};

}  // namespace rowmatch
