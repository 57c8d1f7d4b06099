// Seeded random clauses over the whole grammar.
#pragma once

#include <random>

#include "unit/engine/case.h"

namespace rowmatch::test {

// PROPERTY_SCALE=100 makes a soak test of a property test, and 0.1 a quick one.
uint32_t scaled(uint32_t cases);

class CaseGenerator {
  public:
    explicit CaseGenerator(uint32_t seed) : random_(seed) {}

    int below(int limit) { return static_cast<int>(random_() % limit); }

    Case make_case(int max_rows, bool reads_match);
    std::vector<int> make_rows(int count);

    // One partition, with gaps between rare events, and conditions that look for a value or a time.
    Case make_search(int max_rows);

    // Gives such a case other rows from `row` on, none of them earlier than `time`.
    void replace_rows_from(Case& input, int row, int time);

  private:
    Case make_valid_pattern();
    std::string make_step();
    Condition make_search_test(const PatternSpec& spec, int max_rows);
    void add_rows(Case& input, int count, int time);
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
