// The matcher's shortcuts against the backtracker, on inputs long enough to call for them.
#include <gtest/gtest.h>

#include "unit/engine/backtracker.h"
#include "unit/engine/fakes.h"
#include "unit/engine/harness.h"
#include "unit/engine/random_case.h"

namespace rowmatch::test {
namespace {

using Kind = Condition::Kind;

// Every shortcut is tried at the first chance.
RunOptions eager(uint32_t seed) {
    RunOptions options;
    options.scan.one_pass = false;
    options.scan.memo.patience = seed % 3 * 8;
    options.scan.memo.unrecorded = seed % 4 == 0 ? 0 : 256;
    options.scan.page_memory = seed % 5 == 0 ? 0 : options.scan.page_memory;
    options.highest_sure = seed % 7 == 0 ? 1200 : INT32_MAX;
    return options;
}

// In how many cases each shortcut was taken.
class Tally {
  public:
    void add(const Shortcuts& taken) {
        for (const auto count : counts)
            cases_.*count += static_cast<int>(taken.*count > 0);
    }

    void expect_each_taken(int64_t cases) const {
        for (const auto count : counts)
            EXPECT_GE(cases_.*count, cases)
                << "shortcut " << std::ranges::find(counts, count) - counts;
    }

  private:
    static constexpr int64_t Shortcuts::*counts[] = {
        &Shortcuts::blocks_skipped, &Shortcuts::deadlines_passed, &Shortcuts::stretches_reused,
        &Shortcuts::choices_given_up, &Shortcuts::attempts_ruled_out};

    Shortcuts cases_;
};

TEST(Shortcuts, AgreeWithTheBacktracker) {
    Tally tally;
    for (uint32_t seed = 0; seed < scaled(2500); seed++) {
        const Case input = CaseGenerator(seed).make_search(seed % 10 == 0 ? 600 : 40);
        if (const auto expected = backtrack(input)) {
            const Outcome outcome = run(input, eager(seed));
            ASSERT_EQ(outcome.output, *expected) << seed << ' ' << input.describe();
            tally.add(outcome.shortcuts);
        }
    }
    tally.expect_each_taken(scaled(20));
}

// The last step reads the step before it, and now and then something earlier too.
TEST(Shortcuts, DeadEndsAgreeWithTheBacktracker) {
    static const char* const patterns[] = {"A X*? B X*? C",        "A X* B X+ C",
                                           "A+ X{,9} B X{1,9}? C", "(A X*? B X*? C)+",
                                           "A (X*? B)? X*? C",     "A X*? B X*? (C | A)"};
    int struck = 0;
    for (uint32_t seed = 0; seed < scaled(1200); seed++) {
        CaseGenerator generator(seed);
        const Case rows = generator.make_search(40);
        Case input =
            Case::from_text(std::string("PATTERN (") + patterns[seed % std::size(patterns)] + ")");
        input.partitions = rows.partitions;
        input.times = rows.times;
        input.spec.skip = rows.spec.skip;
        input.tests_of("X").clear();
        for (const std::string variable : {"B", "C", "C", "X"}) {
            if (generator.below(variable == "X" ? 8 : 2) != 0)
                continue;
            static const char* const sets[] = {"B", "B", "B", "A", "", "X"};
            input.tests_of(variable).push_back(
                {.kind = generator.below(2) == 0 ? Kind::apart : Kind::deadline,
                 .number = generator.below(40),
                 .compiled = generator.below(4) > 0,
                 .set = variable == "B" ? "A" : sets[generator.below(6)],
                 .from_first = generator.below(6) == 0,
                 .logical = generator.below(6) == 0 ? 1 : 0});
        }
        if (const auto expected = backtrack(input)) {
            const Outcome outcome = run(input, eager(seed));
            ASSERT_EQ(outcome.output, *expected) << seed << ' ' << input.describe();
            struck += static_cast<int>(outcome.shortcuts.rows_struck > 0);
        }
    }
    EXPECT_GT(struck, scaled(50));
}

// When X gives rows back, the A that followed it is no longer the last A.
TEST(Shortcuts, IgnoreTheRowsOfAWayThatFailed) {
    static const char* const patterns[] = {"A X* B A C", "A (X+ B A){2}", "A+ X* B A+ X*? C",
                                           "(A X*? B){2} A C"};
    for (uint32_t seed = 0; seed < scaled(1000); seed++) {
        CaseGenerator generator(seed);
        Case input =
            Case::from_text(std::string("PATTERN (") + patterns[seed % std::size(patterns)] + ")");
        input.partitions = {{}};
        for (int row = 0; row < 30; row++)
            input.partitions[0].push_back(generator.below(100));
        input.tests_of("X").clear();
        input.tests_of("B") = {
            {.kind = Kind::apart, .number = 30 + generator.below(40), .set = "A"}};
        if (const auto expected = backtrack(input)) {
            ASSERT_EQ(run(input, eager(seed)).output, *expected) << seed << ' ' << input.describe();
        }
    }
}

// Too long for the backtracker, but long enough for rows to be dropped and pages to spill. Compiled
// conditions are searched, and the others are tested row by row.
TEST(Shortcuts, AgreeWithSteppingOverManyRows) {
    Tally tally;
    for (uint32_t seed = 0; seed < scaled(30); seed++) {
        CaseGenerator generator(seed);
        Case input = generator.make_search(400);
        while (input.times.size() < 25'000)
            generator.replace_rows_from(input, static_cast<int>(input.times.size()), 0);
        input.spec.skip = SkipMode::past_last_row;
        RunOptions options = eager(seed);
        options.scan.one_pass = seed % 2 == 0;
        options.cancel_at = 1000;
        try {
            const Outcome searched = run(input, options);
            for (std::vector<Condition>& tests : input.definitions) {
                for (Condition& test : tests)
                    test.compiled = false;
            }
            ASSERT_EQ(searched.output,
                      run(input, {.scan{.page_memory = size_t{64} << 20,
                                        .memo{.memory = size_t{64} << 20, .patience = INT64_MAX}},
                                  .cancel_at = 3000})
                          .output)
                << seed << ' ' << input.describe();
            tally.add(searched.shortcuts);
        } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): the case is not linear
        }
    }
    tally.expect_each_taken(scaled(1));
}

// Whatever a shortcut read to decide lies within the reach.
TEST(Shortcuts, StayWithinTheReach) {
    Tally tally;
    for (uint32_t seed = 0; seed < scaled(1000); seed++) {
        CaseGenerator generator(seed);
        Case input = generator.make_search(seed % 8 == 0 ? 450 : 40);
        RunOptions options = eager(seed);
        options.scan.resumable = options.scan.judged = true;
        options.describes = false;
        const Outcome whole = run(input, options);
        const Progress progress =
            whole.resume_points[generator.below(static_cast<int>(whole.resume_points.size()))]
                .progress;
        if (progress.met_end || progress.reach == 0)
            continue;
        tally.add(whole.shortcuts);

        const Outcome::Attempts decided(
            whole.attempts.begin(), std::ranges::find_if(whole.attempts, [&](const auto& attempt) {
                return attempt.row >= progress.at.row;
            }));
        generator.replace_rows_from(input, static_cast<int>(progress.reach), 0);
        Outcome::Attempts changed = run(input, options).attempts;
        changed.resize(decided.size());
        ASSERT_EQ(changed, decided) << seed << ' ' << input.describe();
    }
    tally.expect_each_taken(scaled(5));
}

// What a final view relies on: rows that come after an attempt's deadline do not change it.
TEST(Deadlines, LaterRowsChangeNothing) {
    int closed_by_define = 0;
    for (uint32_t seed = 0; seed < scaled(6000); seed++) {
        CaseGenerator generator(seed);
        Case input = generator.make_search(12);
        RunOptions options = eager(seed);
        options.scan.resumable = options.scan.judged = options.finds_outlooks = true;
        const Outcome before = run(input, options);
        const int rows = static_cast<int>(input.partitions[0].size());
        const int watermark = input.time(rows - 1) + generator.below(8);

        Outcome::Attempts closed;
        for (size_t i = 0; i < before.attempts.size(); i++) {
            const auto [deadline, awaits_any_row] = before.outlooks[i];
            const int first = input.time(static_cast<int>(before.attempts[i].row));
            ASSERT_FALSE(before.always_has_deadline &&
                         (awaits_any_row || (deadline == no_deadline && !input.within)))
                << seed << ' ' << input.describe();
            if (awaits_any_row ||
                (deadline >= watermark && (!input.within || first + *input.within >= watermark)))
                break;
            closed.push_back(before.attempts[i]);
            closed_by_define += static_cast<int>(deadline != always_late && deadline < watermark);
        }

        options.finds_outlooks = false;
        ASSERT_EQ(run(input, options).output, before.output) << seed << ' ' << input.describe();
        generator.replace_rows_from(input, rows, watermark);
        Outcome::Attempts after = run(input, options).attempts;
        after.resize(closed.size());
        ASSERT_EQ(after, closed) << seed << ' ' << input.describe();
    }
    EXPECT_GT(closed_by_define, scaled(200));
}

struct Timed {
    const char* variable;
    const char* from;  // a variable, "" for the first row, or "PREV"
    int distance;
};

// Over an A at time 100 and then Bs at 110 and 120. X is any row.
Outcome run_timed(const std::string& pattern, const std::vector<Timed>& deadlines) {
    Case input = Case::from_text("PATTERN (" + pattern + ")");
    input.partitions = {{1 | 1 << 23, 2 | 1 << 23, 2 | 1 << 23}};
    input.times = {100, 110, 120};
    for (const auto& [variable, from, distance] : deadlines) {
        const bool is_prev = from == std::string("PREV");
        input.tests_of(variable).push_back({.kind = Kind::deadline,
                                            .number = distance,
                                            .set = is_prev ? "" : from,
                                            .from_first = *from == '\0',
                                            .physical = is_prev ? -1 : 0});
    }
    RunOptions options;
    options.scan.resumable = options.scan.judged = options.finds_outlooks = true;
    return run(input, options);
}

TEST(Deadlines, AreTheLatestOfTheWaysForward) {
    auto expect = [](const char* pattern, const std::vector<Timed>& deadlines, int64_t deadline,
                     bool always) {
        const Outcome outcome = run_timed(pattern, deadlines);
        EXPECT_EQ(outcome.outlooks.at(0).deadline, deadline) << pattern;
        EXPECT_EQ(outcome.always_has_deadline, always) << pattern;
    };
    expect("A B*", {{"B", "PREV", 30}}, 150, true);
    expect("A B*", {{"B", "", 30}}, 130, true);
    expect("A B*", {{"B", "PREV", 30}, {"B", "A", 45}}, 145, true);
    expect("A B* C?", {{"B", "PREV", 30}, {"C", "A", 60}}, 160, true);
    expect("A B* C?", {{"B", "PREV", 30}}, no_deadline, false);
    expect("A X*? C", {{"C", "A", 25}}, 125, true);
    expect("A X* C", {{"C", "A", 15}}, always_late, true);
    expect("A X*? (C | D)", {{"C", "A", 25}, {"D", "A", 40}}, 140, true);
    expect("A X*? B X*? C", {{"C", "B", 25}}, no_deadline, false);
    expect("A X*? C", {{"C", "PREV", 25}}, no_deadline, false);
    expect("A B", {{"B", "PREV", 30}}, always_late, true);
    EXPECT_TRUE(run_timed("A B* $", {{"B", "PREV", 30}}).outlooks.at(0).awaits_any_row);
}

// Values that wander over a narrow range, in rows of which a tenth are each of A, B and C. No row
// is a Z, and X is any row.
int64_t steps_over(Case input, int rows) {
    CaseGenerator generator(1);
    input.partitions = {{}};
    for (int row = 0; row < rows; row++)
        input.partitions[0].push_back((1 << 23) + (generator.below(8) << 10) +
                                      (1 << generator.below(10)));
    RunOptions options;
    options.describes = options.scan.one_pass = false;
    return run(input, options).stats.steps;
}

void expect_cheap(const Case& input) {
    constexpr int rows = 40'000;
    EXPECT_LT(steps_over(input, rows), 30 * rows) << input.describe();
}

TEST(Growth, AValueThatNeverComesIsNotSoughtRowByRow) {
    for (const char* pattern :
         {"X Y*? W", "X Y* W", "X Y*? B Y*? W", "X Y{0,5000}? W", "A Y* B Y* W"}) {
        Case input = Case::from_text(std::string("PATTERN (") + pattern + ")");
        input.tests_of("Y").clear();
        input.tests_of("W") = {{.kind = Kind::apart, .number = 1 << 20, .from_first = true}};
        expect_cheap(input);
    }
}

TEST(Growth, AStepThatLeadsNowhereIsFollowedUpOnce) {
    Case input = Case::from_text("PATTERN (A X*? B X*? C)");
    input.tests_of("C").push_back({.kind = Kind::apart, .number = 1 << 20, .set = "B"});
    input.tests_of("B").push_back({.kind = Kind::apart, .number = 2048, .set = "A"});
    expect_cheap(input);
}

TEST(Growth, ARunThatReadsTheMatchIsNotRepeatedForAnEndThatNeverComes) {
    Case input = Case::from_text("PATTERN (X Y+ Z)");
    input.tests_of("Y") = {{.kind = Kind::count, .number = 1'000'000, .compiled = false}};
    expect_cheap(input);
}

TEST(Growth, WithinAndDeadlinesDoNotCostTheirWindow) {
    for (const char* pattern : {"A X*? B X*? Z", "A X* B X* Z", "A X*? B C B C B C B Z?  C"}) {
        Case input = Case::from_text(std::string("PATTERN (") + pattern + ")");
        input.within = 3600;
        expect_cheap(input);
    }
    Case input = Case::from_text("PATTERN (A X*? B X*? C)");
    input.tests_of("C").push_back({.kind = Kind::deadline, .number = 3, .set = "A"});
    expect_cheap(input);
}

TEST(Growth, LargeBoundsDoNotCostTheirSize) {
    for (const char* pattern : {"X{30000} Z", "(X | A){1,1000} Z"})
        expect_cheap(Case::from_text(std::string("PATTERN (") + pattern + ")"));
}

}  // namespace
}  // namespace rowmatch::test
