// Seeded random clauses over the whole grammar.
#pragma once

#include <random>

#include "unit/engine/case.h"

namespace rowmatch::test {

class CaseGenerator {
  public:
    explicit CaseGenerator(uint32_t seed) : random_(seed) {}

    int below(int limit) { return static_cast<int>(random_() % limit); }

    Case make_case(int max_rows, bool reads_match);
    std::vector<int> make_rows(int count);

  private:
    bool one_in(int odds) { return below(odds) == 0; }
    std::string make_pattern(int depth);
    std::string make_list(int items, const char* separator, int depth);
    std::string make_quantifier();
    void choose_form(Case& input, int max_rows);
    std::string pick_set(const PatternSpec& spec);
    Condition make_test(const PatternSpec& spec, bool reads_match);

    std::mt19937 random_;
};

}  // namespace rowmatch::test
