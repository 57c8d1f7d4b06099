// How the work and the memory grow with the input, by counting steps and pages.
#include <gtest/gtest.h>

#include "unit/engine/fakes.h"
#include "unit/engine/harness.h"

namespace rowmatch::test {
namespace {

constexpr int a_to_y = (1 << 25) - 1;  // a row that is anything but a Z

Outcome run_over(Case input, int rows, RunOptions options = {}) {
    input.partitions = {std::vector<int>(rows, a_to_y)};
    options.describes = false;
    return run(input, options);
}

void expect_linear(const Case& input, int rows = 3000) {
    const Outcome small = run_over(input, rows);
    const Outcome large = run_over(input, 10 * rows);
    EXPECT_TRUE(large.output.empty());
    EXPECT_LE(large.stats.steps, 15 * small.stats.steps) << input.describe();
}

TEST(Growth, PatternsThatNeverCompleteAreLinear) {
    for (const char* pattern :
         {"A+ Z", "A B+ Z", "((A | B)+)+ Z", "A{500} Z", "A{1,1440} B* Z", "A+? B+? Z", "(A*)* Z",
          "(A*? B*)+ Z", "A* B* C* D* Z", "(A B){2,} Z", "((A | B)+){3,} Z", "(A B?){1,6} Z",
          "PERMUTE(A+, B+, C+) Z", "(A+ | B+)+ $ Z"}) {
        Case input = Case::from_text(std::string("PATTERN (") + pattern + ")");
        expect_linear(input);
        for (auto& tests : input.definitions)
            tests[0].compiled = false;
        expect_linear(input);
    }
}

TEST(Growth, ConditionsThatReadOnlyTheLastRowsAreLinear) {
    // A AS v <= LAST(v, 1), Z AS v <= B.v, where there is never a B.
    for (const char* pattern : {"A+ B{0} Z", "((A | C)+)+ B{0} Z"}) {
        Case input = Case::from_text(std::string("PATTERN (") + pattern + ")");
        input.definitions.front().push_back({.kind = Condition::Kind::compare, .logical = 1});
        input.definitions.back() = {
            {.kind = Condition::Kind::compare, .set = "B", .otherwise = false}};
        expect_linear(input);
    }
}

void expect_linear_with_output(const Case& input) {
    EXPECT_LE(run_over(input, 30'000).stats.steps, 15 * run_over(input, 3000).stats.steps)
        << input.describe();
}

TEST(Growth, TheLongestMatchIsLinear) {
    for (const char* pattern : {"A+ Z", "A+ Z | A", "A+?", "((A | B)+)+", "A* B* C*",
                                "A | (A B){2,} Z", "PERMUTE(A+, B+, C+)", "A | ((A | B)+){3,} Z"}) {
        expect_linear_with_output(Case::from_text(std::string("PATTERN (") + pattern +
                                                  ") OPTIONS (USE_LONGEST_MATCH = 1)"));
    }
}

TEST(Growth, TheWindowFormIsLinear) {
    for (const char* rest : {"PATTERN (A+ Z)", "SEEK PATTERN (A+ Z)", "PATTERN (A* B+ Z | A)",
                             "SEEK PATTERN ((A B){2,} Z)"}) {
        Case input = Case::from_text(
            std::string("ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING ") + rest);
        input.definitions.front().push_back({.kind = Condition::Kind::compare, .physical = -1});
        expect_linear_with_output(input);
    }
}

TEST(Growth, AbsenceCrossesEachRowOnce) {
    Case input = Case::from_text("PATTERN (A NOT Z)");
    input.within = 1'000'000;
    expect_linear_with_output(input);
}

TEST(Growth, TwelveAmbiguousItemsAreNotEnumerated) {
    Case input =
        Case::from_text("PATTERN (PERMUTE(A+, B+, C+, D+, E+, F+, G+, H+, I+, J+, K+, L+))");
    input.partitions.emplace_back();
    for (int variable = 11; variable >= 0; variable--)
        input.partitions[0].push_back(1 << variable);
    const Outcome outcome = run(input);
    EXPECT_EQ(outcome.output, std::vector<std::string>{"0:0#1=LKJIHGFEDCBA"});
    EXPECT_LT(outcome.stats.steps, 20'000);
}

TEST(Growth, ALongAttemptSpills) {
    RunOptions options;
    options.scan.page_memory = size_t{256} * 1024;
    Case input = Case::from_text("ALL ROWS PER MATCH PATTERN ((A | B)+ Z | (A B)+)");
    const Outcome outcome = run_over(input, 200'000, options);
    EXPECT_EQ(outcome.output.size(), 200'000);
    EXPECT_GT(outcome.stats.disk, 10'000'000);
    EXPECT_LT(outcome.stats.match_memory, 2 * options.scan.page_memory);
}

TEST(Growth, CountersStayLinearWithLittleMemory) {
    RunOptions options;
    options.scan.memo.memory = 10'000;
    const Case input = Case::from_text("PATTERN (PERMUTE(A+, B+, (C | A){2,}) Z)");
    EXPECT_LE(run_over(input, 50'000, options).stats.steps,
              11 * run_over(input, 5000, options).stats.steps);
}

TEST(Growth, AHugePatternTakesFewPages) {
    std::string pattern = "A";
    for (int i = 0; i < 5000; i++)
        pattern += " | A";
    const Outcome outcome = run_over(Case::from_text("PATTERN ((" + pattern + ")+ Z)"), 20);
    EXPECT_TRUE(outcome.output.empty());
    EXPECT_LT(outcome.stats.match_memory, 8'000'000);
    EXPECT_LT(outcome.stats.steps, 1'000'000);
}

TEST(Growth, ShortMatchesKeepFewRows) {
    const Outcome outcome = run_over(Case::from_text("PATTERN (A B{1,3})"), 400'000);
    EXPECT_EQ(outcome.output.size(), 100'000);
    EXPECT_EQ(outcome.stats.disk, 0);
    EXPECT_LT(outcome.stats.match_memory, 200'000);
}

TEST(Growth, TheFirstMatchReadsFewRows) {
    EXPECT_LE(run_over(Case::from_text("PATTERN (A B)"), 100'000, {.max_outputs = 1}).rows_read,
              16);
}

TEST(Growth, ALoopThatConsumesNothingCanBeCancelled) {
    const Case input = Case::from_text("PATTERN (((Z?){1000000}){8})");
    EXPECT_THROW(run_over(input, 1, {.cancel_at = 100}), Cancelled);
}

}  // namespace
}  // namespace rowmatch::test
