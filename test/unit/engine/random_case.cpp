#include "unit/engine/random_case.h"

#include <algorithm>
#include <cstdlib>

#include "core/error.h"

namespace rowmatch::test {

uint32_t scaled(uint32_t cases) {
    const char* scale = std::getenv("PROPERTY_SCALE");
    return static_cast<uint32_t>(cases * (scale != nullptr ? std::atof(scale) : 1));
}

std::string CaseGenerator::make_quantifier() {
    static const char* const quantifiers[] = {
        "*", "+", "?", "*", "+", "{2}", "{0}", "{2,}", "{,2}", "{1,2}", "{1,3}", "{2,4}", "{3,70}"};
    if (one_in(2))
        return "";
    const std::string quantifier = quantifiers[below(std::size(quantifiers))];
    return one_in(3) ? quantifier + "?" : quantifier;
}

std::string CaseGenerator::make_list(int items, const char* separator, int depth) {
    std::string text = make_pattern(depth);
    while (--items > 0)
        text += separator + make_pattern(depth);
    return text;
}

std::string CaseGenerator::make_pattern(int depth) {
    static const char* const leaves[] = {"^", "$", "()"};
    std::string text;
    const int choice = depth == 0 ? 9 + below(11) : below(20);
    if (choice < 3)
        text = "(" + make_list(2 + below(2), " ", depth - 1) + ")";
    else if (choice < 6)
        text = "(" + make_list(2 + below(2), " | ", depth - 1) + ")";
    else if (choice < 7)
        text = "(" + make_pattern(depth - 1) + ")";
    else if (choice < 8)
        text = "PERMUTE(" +
               (one_in(3) ? make_list(5 + below(2), ", ", 0)
                          : make_list(1 + below(3), ", ", depth - 1)) +
               ")";
    else if (choice < 9)
        text = "{- " + make_pattern(depth - 1) + " -}";
    else if (choice < 10)
        text = leaves[below(3)];
    else
        text = std::string(1, static_cast<char>('A' + below(3)));
    return text + make_quantifier();
}

std::string CaseGenerator::pick_set(const PatternSpec& spec) {
    return one_in(4) ? "U" : spec.variables[below(static_cast<int>(spec.variables.size()))];
}

Condition CaseGenerator::make_test(const PatternSpec& spec, bool reads_match) {
    Condition test{.number = below(3), .compiled = !one_in(3), .otherwise = !one_in(4)};
    if (!reads_match || one_in(3)) {
        test.kind = one_in(3) ? Condition::Kind::compare : Condition::Kind::bit;
        test.physical = below(5) - 2;
        return test;
    }
    test.kind = static_cast<Condition::Kind>(1 + below(5));
    test.set = one_in(3) ? "" : pick_set(spec);
    test.from_first = one_in(3);
    test.logical = one_in(2) ? 0 : one_in(8) ? 9 : below(3);
    test.physical = one_in(2) ? 0 : one_in(8) ? -9 : below(5) - 2;
    if (test.kind == Condition::Kind::count)
        test.number = 1 + below(6);
    return test;
}

// Stretches of one value make long runs, and rows that satisfy every variable make ambiguity.
std::vector<int> CaseGenerator::make_rows(int count) {
    const int stickiness = 1 << below(6);
    std::vector<int> rows;
    for (int value = below(8); std::ssize(rows) < count; rows.push_back(value)) {
        if (one_in(stickiness))
            value = one_in(3) ? 7 : below(8);
    }
    return rows;
}

// Makes some cases longest matches, and some absences or windows.
void CaseGenerator::choose_form(Case& input, int max_rows) {
    PatternSpec& spec = input.spec;
    spec.longest.value = one_in(4) ? 1 : 0;
    if (one_in(5)) {
        spec.absent = below(static_cast<int>(spec.variables.size()));
        input.within = below(max_rows / 2);
    } else if (one_in(3) && !spec.pattern.contains(Pattern::Kind::partition_start) &&
               !spec.pattern.contains(Pattern::Kind::partition_end)) {
        spec.frame = {{one_in(2) ? unbounded : below(max_rows / 2)}, one_in(2)};
        spec.rows_per_match = RowsPerMatch::all_with_unmatched;
        input.within.reset();
        for (std::vector<Condition>& tests : input.definitions)
            std::erase_if(tests, [](const Condition& test) {
                return test.kind == Condition::Kind::match_number;
            });
    }
}

// Now and then the nested bounds multiply to more states than a pattern may have.
Case CaseGenerator::make_valid_pattern() {
    static const char* const endings[] = {" C", " C", " C", " A?", " A?", " A?", " B+?", " (| C)"};
    for (;;) {
        const std::string last = endings[below(std::size(endings))];
        try {
            return Case::from_text("PATTERN (" + make_list(1 + below(3), " ", below(4)) + last +
                                   ")");
        } catch (const Error& error) {
            if (error.code != std::string_view(sqlstate::statement_too_complex))
                throw;
        }
    }
}

Case CaseGenerator::make_case(int max_rows, bool reads_match) {
    Case result = make_valid_pattern();
    PatternSpec& spec = result.spec;
    spec.subsets = {{"U", {0, static_cast<int>(spec.variables.size()) / 2}}};
    spec.rows_per_match =
        static_cast<RowsPerMatch>(below(spec.pattern.contains(Pattern::Kind::exclusion) ? 3 : 4));
    spec.skip = static_cast<SkipMode>(below(4));
    if (spec.skip == SkipMode::to_first || spec.skip == SkipMode::to_last)
        spec.skip_target = pick_set(spec);
    if (reads_match && one_in(4))
        result.within = below(max_rows / 2);
    for (std::vector<Condition>& tests : result.definitions) {
        if (one_in(3))
            tests.clear();
        while (one_in(2))
            tests.insert(one_in(2) ? tests.begin() : tests.end(), make_test(spec, reads_match));
    }
    for (int partitions = 1 + below(2); partitions > 0; partitions--)
        result.partitions.push_back(make_rows(1 + below(max_rows)));
    choose_form(result, max_rows);
    return result;
}

// An event, after a gap.
std::string CaseGenerator::make_step() {
    static const char* const gaps[] = {"", "X*? ", "X*? ", "X* ", "X+ ", "X{2,200}? ", "X{,150} "};
    static const char* const events[] = {"B", "C", "B", "C", "B+", "C?", "(B | C)", "A", "C{2}"};
    return gaps[below(std::size(gaps))] + std::string(events[below(std::size(events))]);
}

Condition CaseGenerator::make_search_test(const PatternSpec& spec, int max_rows) {
    if (one_in(8))
        return make_test(spec, true);
    static constexpr Condition::Kind kinds[] = {Condition::Kind::compare, Condition::Kind::apart,
                                                Condition::Kind::deadline,
                                                Condition::Kind::deadline};
    Condition test{.kind = kinds[below(std::size(kinds))], .compiled = !one_in(6)};
    test.number = below(test.kind == Condition::Kind::apart ? 4 * max_rows : max_rows);
    test.set = one_in(2) ? "A" : one_in(2) ? "" : pick_set(spec);
    test.from_first = one_in(3);
    test.logical = one_in(8) ? 1 : 0;
    test.physical = one_in(test.set.empty() ? 2 : 8) ? -1 : 0;
    return test;
}

// The low bits of a value say which events it is, and the rest wander.
void CaseGenerator::add_rows(Case& input, int count, int time) {
    const int rarity[] = {1 << below(6), 1 << below(8), 1 << below(9)};
    std::vector<int>& rows = input.partitions[0];
    for (int level = 128; count > 0; count--) {
        level = std::max(level + below(9) - 4, 0);
        rows.push_back(level << 3);
        for (int bit = 0; bit < 3; bit++)
            rows.back() |= one_in(rarity[bit]) ? 1 << bit : 0;
        input.times.push_back(time);
        time += below(3);
    }
}

void CaseGenerator::replace_rows_from(Case& input, int row, int time) {
    input.partitions[0].resize(row);
    input.times.resize(row);
    add_rows(input, below(2 * row), std::max(time, input.times.back()));
}

Case CaseGenerator::make_search(int max_rows) {
    static const char* const groups[] = {"", "", "", "", "{2}", "+", "{1,3}?"};
    const std::string steps = one_in(6)   ? "PERMUTE(" + make_step() + ", " + make_step() + ")"
                              : one_in(2) ? make_step()
                                          : make_step() + " " + make_step();
    Case result =
        Case::from_text(std::string("PATTERN (") + (one_in(4) ? "A+ (" : "A (") + steps + ")" +
                        groups[below(std::size(groups))] + (one_in(20) ? " $)" : ")"));
    PatternSpec& spec = result.spec;
    spec.subsets = {{"U", {0, static_cast<int>(spec.variables.size()) / 2}}};
    spec.skip = one_in(3) ? SkipMode::to_next_row : SkipMode::past_last_row;
    if (one_in(3))
        result.within = below(max_rows);
    for (size_t variable = 1; variable < spec.variables.size(); variable++) {
        std::vector<Condition>& tests = result.definitions[variable];
        tests[0].compiled = !one_in(6);
        if (spec.variables[variable] == "X" || one_in(3))
            tests.clear();
        while (one_in(2))
            tests.push_back(make_search_test(spec, max_rows));
    }
    result.partitions.resize(1);
    add_rows(result, max_rows / 2 + below(max_rows / 2), 0);
    choose_form(result, max_rows);
    return result;
}

}  // namespace rowmatch::test
