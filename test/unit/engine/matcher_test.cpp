// The engine against the backtracker.
#include <gtest/gtest.h>

#include "unit/engine/backtracker.h"
#include "unit/engine/harness.h"
#include "unit/engine/random_case.h"

namespace rowmatch::test {
namespace {

// With the memo's table off at first, switched on almost at once, and always on.
void expect_agreement(const Case& input, const std::vector<std::string>& expected) {
    for (const int64_t unrecorded : {256, 2, 0}) {
        RunOptions options;
        options.scan.one_pass = false;
        options.scan.memo.unrecorded = options.scan.memo.patience = unrecorded;
        options.scan.kernels = unrecorded == 2 ? &portable_kernels() : &native_kernels();
        ASSERT_EQ(run(input, options).output, expected) << input.describe() << "\n  " << unrecorded;
    }
}

void check_random_cases(uint32_t cases, int max_rows, bool reads_match) {
    uint32_t checked = 0;
    for (uint32_t seed = 0; seed < scaled(cases) && !testing::Test::HasFailure(); seed++) {
        const Case input = CaseGenerator(seed).make_case(max_rows, reads_match);
        if (const auto expected = backtrack(input)) {
            SCOPED_TRACE(seed);
            expect_agreement(input, *expected);
            checked++;
        }
    }
    EXPECT_GT(checked, scaled(cases / 2));
}

std::vector<std::string> quantified(const std::vector<std::string>& patterns) {
    std::vector<std::string> result;
    for (const std::string& pattern : patterns) {
        for (const char* quantifier : {"", "*", "+", "?", "*?", "+?", "??", "{1,2}"})
            result.push_back(pattern + quantifier);
    }
    return result;
}

// Every row is an A, a B, both or neither.
std::vector<std::vector<int>> all_inputs(int max_length) {
    std::vector<std::vector<int>> inputs;
    for (int length = 1; length <= max_length; length++) {
        for (int code = 0; code < 1 << 2 * length; code++) {
            std::vector<int>& rows = inputs.emplace_back();
            for (int i = 0; i < length; i++)
                rows.push_back(code >> 2 * i & 3);
        }
    }
    return inputs;
}

TEST(Matcher, AgreesOnAllSmallPatternsOverAllShortInputs) {
    std::vector<std::string> pairs;
    for (const std::string& left : quantified({"A"})) {
        for (const std::string& right : quantified({"A", "B"})) {
            pairs.push_back("(" + left + " " + right + ")");
            pairs.push_back("(" + left + " | " + right + ")");
        }
    }
    int count = 0;
    for (const std::string& pattern : quantified(pairs)) {
        for (const char* ending : {"", " B"}) {
            Case input = Case::from_text("PATTERN (" + pattern + ending + ")");
            input.spec.skip = static_cast<SkipMode>(count++ / 2 % 4);
            if (count % 101U >= scaled(101))
                continue;
            input.spec.skip_target = input.spec.variables.back();
            input.partitions = all_inputs(4);
            const auto expected = backtrack(input);
            ASSERT_TRUE(expected) << pattern;
            for (const bool one_pass : {false, true}) {
                RunOptions options;
                options.scan.one_pass = one_pass;
                ASSERT_EQ(run(input, options).output, *expected) << pattern << ending << one_pass;
            }
        }
    }
}

TEST(Matcher, AgreesOnRandomClauses) {
    check_random_cases(6000, 12, false);
}

TEST(Matcher, AgreesWhenConditionsReadTheMatch) {
    check_random_cases(12000, 14, true);
}

TEST(Matcher, AgreesAcrossBitmapWords) {
    check_random_cases(500, 200, false);
    check_random_cases(500, 200, true);
}

// With nothing in it that rules out matching in one pass, unless its pattern does.
Case make_plain_case(uint32_t seed, int max_rows) {
    Case input = CaseGenerator(seed).make_case(max_rows, false);
    input.spec.longest = {};
    input.spec.absent.reset();
    input.spec.frame.reset();
    input.within.reset();
    for (std::vector<Condition>& tests : input.definitions) {
        for (Condition& test : tests)
            test.compiled = true;
    }
    return input;
}

// Long inputs have many chunks, and are checked against the search, which the backtracker has
// vouched for.
TEST(OnePass, AgreesOnRandomClauses) {
    uint32_t taken = 0;
    for (uint32_t seed = 0; seed < scaled(4000); seed++) {
        const bool is_long = seed % 16 == 0;
        Case input = make_plain_case(seed, is_long ? 2500 : 14);
        RunOptions options;
        options.scan.one_pass = false;
        if (is_long) {
            input.spec.rows_per_match = RowsPerMatch::one;
            input.spec.skip = SkipMode::past_last_row;
        }
        const auto expected = is_long ? run(input, options).output : backtrack(input);
        if (!expected)
            continue;
        options.scan.one_pass = true;
        options.highest_sure = seed % 3 == 0 ? 6 : INT32_MAX;
        const Outcome outcome = run(input, options);
        ASSERT_EQ(outcome.output, *expected) << seed << ' ' << input.describe();
        taken += static_cast<int>(outcome.stats.one_pass_matches > 0);
    }
    EXPECT_GT(taken, scaled(1000));
}

// Adds conditions that read the first row, or the last row of the first variable, which may not be
// it.
TEST(OnePass, AgreesWhenConditionsReadTheFirstRow) {
    uint32_t taken = 0;
    for (uint32_t seed = 0; seed < scaled(4000); seed++) {
        const bool is_long = seed % 16 == 0;
        Case input = make_plain_case(seed, is_long ? 700 : 14);
        CaseGenerator random(~seed);
        for (int added = 1 + random.below(2); added > 0; added--) {
            const bool from_first = random.below(2) == 0;
            input.definitions[random.below(static_cast<int>(input.definitions.size()))].push_back(
                {.kind = random.below(2) == 0 ? Condition::Kind::compare : Condition::Kind::apart,
                 .number = random.below(3),
                 .set = from_first && random.below(2) == 0 ? "" : input.spec.variables[0],
                 .from_first = from_first,
                 .physical = random.below(4) == 0 ? random.below(3) - 1 : 0});
        }
        RunOptions options;
        options.scan.one_pass = false;
        if (is_long) {
            input.spec.rows_per_match = RowsPerMatch::one;
            input.spec.skip = SkipMode::past_last_row;
            // The search can take long over the others.
            if (!make_automaton(input.spec) || !input.definitions[0].empty())
                continue;
        }
        const auto expected = is_long ? run(input, options).output : backtrack(input);
        if (!expected)
            continue;
        options.scan.one_pass = true;
        options.highest_sure = seed % 3 == 0 ? 6 : INT32_MAX;
        const Outcome outcome = run(input, options);
        ASSERT_EQ(outcome.output, *expected) << seed << ' ' << input.describe();
        taken += static_cast<int>(outcome.stats.one_pass_matches > 0);
    }
    EXPECT_GT(taken, scaled(400));
}

TEST(OnePass, StaysLinearWhenAttemptsOutrunTheChunk) {
    Case input = Case::from_text("PATTERN ((A B)+ C)");
    input.partitions = {std::vector<int>(50'000, 1 | 2)};
    const Outcome outcome = run(input);
    EXPECT_TRUE(outcome.output.empty());
    EXPECT_LT(outcome.stats.steps, 20 * 50'000);
}

TEST(Cuts, SharesOfAPartitionAddUpToIt) {
    uint32_t shared = 0;
    for (uint32_t seed = 0; seed < scaled(4000); seed++) {
        const int max_rows = seed % 8 == 0 ? 150 : 20;
        const Case input = seed % 2 == 0 ? make_plain_case(seed, max_rows)
                                         : CaseGenerator(seed).make_case(max_rows, true);
        RunOptions options;
        options.numbers_matches = false;
        options.highest_sure = seed % 3 == 0 ? 6 : INT32_MAX;
        const Outcome whole = run(input, options);
        options.share_rows = 1 + static_cast<int>(seed / 8 % (max_rows / 2));
        const Outcome shares = run(input, options);
        ASSERT_EQ(shares.output, whole.output) << seed << ' ' << input.describe();
        ASSERT_EQ(shares.stats.rows, whole.stats.rows);
        ASSERT_EQ(shares.stats.partitions, whole.stats.partitions);
        shared += static_cast<int>(shares.stats.shares > 0 && !whole.output.empty());
    }
    EXPECT_GT(shared, scaled(500));
}

TEST(Matcher, PermutePrefersAnEarlierPermutationToALongerItem) {
    // Taking A+ greedily first would give AACBDE; but ABCDE order is preferred, and can match.
    Case input = Case::from_text("PATTERN (PERMUTE(A+, B, C, D, E+))");
    input.partitions = {{1, 1 | 2, 4, 2 | 8, 8 | 16, 16}};
    EXPECT_EQ(run(input).output, std::vector<std::string>{"0:0#1=ABCDEE"});
}

// What views rely on: the output before a resume point depends on no row from its reach on, and the
// scan can be restarted there.
void expect_point_holds(Case input, const RunOptions& options, const Outcome& whole,
                        CaseGenerator& generator) {
    const auto [progress, outputs] =
        whole.resume_points[generator.below(static_cast<int>(whole.resume_points.size()))];
    const auto split = whole.output.begin() + static_cast<ptrdiff_t>(outputs);

    RunOptions resumed = options;
    resumed.resume = progress.at;
    ASSERT_EQ(run(input, resumed).output, std::vector(split, whole.output.end()))
        << input.describe();
    if (progress.met_end)
        return;

    std::vector<int>& rows = input.partitions[0];
    rows.resize(progress.reach);
    for (const int value : generator.make_rows(generator.below(5)))
        rows.push_back(value);
    resumed.resume = {};
    resumed.max_outputs = outputs;
    std::vector<std::string> changed = run(input, resumed).output;
    changed.resize(outputs);
    ASSERT_EQ(changed, std::vector(whole.output.begin(), split)) << input.describe();
}

TEST(Matcher, ResumePointsHold) {
    RunOptions options;
    options.scan.resumable = true;
    for (uint32_t seed = 0; seed < scaled(4000) && !HasFailure(); seed++) {
        CaseGenerator generator(seed);
        Case input = generator.make_case(seed % 8 == 0 ? 90 : 14, true);
        input.partitions.resize(1);
        if (backtrack(input))
            expect_point_holds(input, options, run(input, options), generator);
    }
}

// Nor do they reach further than the search's, which would make a repair read more.
TEST(OnePass, ResumePointsHold) {
    uint32_t taken = 0;
    for (uint32_t seed = 0; seed < scaled(4000) && !HasFailure(); seed++) {
        SCOPED_TRACE(seed);
        const bool is_long = seed % 16 == 0;
        Case input = make_plain_case(seed, is_long ? 2500 : 14);
        input.partitions.resize(1);
        if (is_long) {
            input.spec.rows_per_match = RowsPerMatch::one;
            input.spec.skip = SkipMode::past_last_row;
        }
        RunOptions options;
        options.scan.resumable = true;
        options.scan.one_pass = false;
        options.highest_sure = seed % 3 == 0 ? 6 : INT32_MAX;
        const Outcome searched = run(input, options);
        options.scan.one_pass = true;
        const Outcome walked = run(input, options);
        ASSERT_EQ(walked.output, searched.output) << input.describe();
        ASSERT_EQ(walked.resume_points.size(), searched.resume_points.size());
        for (size_t i = 0; i < walked.resume_points.size(); i++)
            ASSERT_LE(walked.resume_points[i].progress.reach,
                      searched.resume_points[i].progress.reach)
                << input.describe();

        CaseGenerator generator(~seed);
        for (int points = 0; points < 3; points++)
            expect_point_holds(input, options, walked, generator);
        taken += static_cast<int>(walked.stats.one_pass_matches > 0);
    }
    EXPECT_GT(taken, scaled(500));
}

// Every attempt is stuck at the end of the same long run.
TEST(OnePass, StaysLinearWhenResumable) {
    Case input = Case::from_text("PATTERN ((A B)+ C)");
    input.partitions = {std::vector<int>(50'000, 1 | 2)};
    for (size_t row = 0; row < input.partitions[0].size(); row += 500)
        input.partitions[0][row] = 0;
    RunOptions options;
    options.scan.resumable = true;
    const Outcome outcome = run(input, options);
    EXPECT_TRUE(outcome.output.empty());
    EXPECT_LT(outcome.stats.steps, 20 * 50'000);
}

}  // namespace
}  // namespace rowmatch::test
