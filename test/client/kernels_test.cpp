// Compiled evaluation against the server's, on random expressions over edge values.
//
// Plain SQL gives each row's value, or the SQLSTATE that it raises. A clause must give the same
// values when a guard keeps it off the rows that raise, and the same error when it is led to one.
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "client/random_sql.h"
#include "support/database.h"

namespace rowmatch::test {
namespace {

using Lines = std::vector<std::string>;

constexpr const char* kKernels[] = {"auto", "portable", "off"};

enum class Place { row_condition, match_condition, measure };

// --gtest_random_seed=N tries other expressions.
unsigned seed(unsigned test) {
    return 10 * testing::GTEST_FLAG(random_seed) + test;
}

struct Outcomes {
    Lines values;                    // "id|value", of the rows that do not raise
    Lines errors;                    // "id|sqlstate"
    std::string raising_ids = "-1";  // separated by commas
};

class Kernels : public DatabaseTest {
  protected:
    Kernels() {
        db.run("SET timezone = 'America/New_York'; SET plan_cache_mode = force_generic_plan");
        create_edge_tables(db);
    }

    // `rows` is the condition that picks what the expression sees for row $1.
    Outcomes ask_server(const std::string& expression, const std::string& rows) {
        db.run("CREATE OR REPLACE FUNCTION oracle(int, OUT value text, OUT error text) AS " +
               literal("BEGIN SELECT (" + expression + ")::text INTO value FROM neighbours WHERE " +
                       rows + "; EXCEPTION WHEN data_exception THEN error := SQLSTATE; END") +
               " LANGUAGE plpgsql");
        Outcomes outcomes;
        for (const Row& row : db.rows("SELECT id, o.* FROM edges, oracle(id) o ORDER BY id")) {
            if (row[2]) {
                outcomes.errors.push_back(*row[0] + "|" + *row[2]);
                outcomes.raising_ids += "," + *row[0];
            } else {
                outcomes.values.push_back(*row[0] + "|" + row[1].value_or("null"));
            }
        }
        return outcomes;
    }

    // Gives "id|value" for each row that passes `guard`. Each row is a match, or else each group.
    static std::string query(const std::string& expression, Place place, bool grouped,
                             const std::string& guard) {
        const bool measure = place == Place::measure;
        const std::string row = measure ? "a" : "(\"true\" | \"false\" | a)";
        const std::string tests = ", \"true\" AS wanted AND (" + expression +
                                  ") IS TRUE, \"false\" AS wanted AND (" + expression +
                                  ") IS FALSE";
        return matching(
            "SELECT id, coalesce(nullif(result::text, 'A'), 'null') FROM (SELECT *, " + guard +
            " AS wanted FROM edges) MATCH_RECOGNIZE (" + (grouped ? "PARTITION BY grp" : "") +
            " ORDER BY id MEASURES " + (measure ? expression : "CLASSIFIER()") +
            " AS result ALL ROWS PER MATCH PATTERN (" + (grouped ? "^ " + row + "+" : row) +
            ") DEFINE a AS wanted" + (measure ? "" : tests) + ") ORDER BY id");
    }

    void check(const std::string& expression, Place place, bool grouped, const Outcomes& expected) {
        const std::string safe =
            query(expression, place, grouped, "id NOT IN (" + expected.raising_ids + ")");
        for (const std::string kernels : kKernels) {
            SCOPED_TRACE("SET rowmatch.kernels = " + kernels + "; " + safe);
            db.run("SET rowmatch.kernels = " + kernels);
            ASSERT_EQ(db.lines(safe), expected.values);
            if (expected.errors.empty())
                continue;
            // In a group, the first row to raise is the only one that can be reached.
            const std::string& error =
                expected.errors[grouped ? 0 : turn_++ % expected.errors.size()];
            const std::string id = error.substr(0, error.find('|'));
            const std::string guard = (grouped ? "id <= " : "id = ") + id;
            ASSERT_EQ(id + "|" + db.error_of(query(expression, place, grouped, guard)).sqlstate,
                      error);
        }
    }

    void check_everywhere(const std::string& text, bool is_condition) {
        const Outcomes expected = ask_server(spell(text, Spelling::plain), "id = $1");
        check(spell(text, Spelling::row), Place::measure, false, expected);
        if (is_condition) {
            check(spell(text, Spelling::row), Place::row_condition, false, expected);
            check(spell(text, Spelling::match), Place::match_condition, false, expected);
        }
    }

    long long uncompiled_tests(const std::string& statement) {
        const std::string label = "Uncompiled Tests: ";
        for (const std::string& line : db.lines("EXPLAIN (ANALYZE, VERBOSE) " + statement)) {
            if (const size_t at = line.find(label); at != std::string::npos)
                return std::stoll(line.substr(at + label.size()));
        }
        throw std::runtime_error("EXPLAIN does not count uncompiled tests");
    }

    // Over rows on which no operator overflows, so that only a failure to compile counts.
    long long uncompiled_tests_of(const std::string& expression) {
        return uncompiled_tests(
            matching("SELECT * FROM ordinary MATCH_RECOGNIZE (ORDER BY id "
                     "MEASURES count(*) AS n PATTERN (a) DEFINE a AS (" +
                     expression + ") IS NULL)"));
    }

  private:
    size_t turn_ = 0;
};

TEST_F(Kernels, EveryOperatorIsCompiledUnlessKernelsAreOff) {
    for (const Rule& rule : rules()) {
        if (!rule.compiles)
            continue;
        const std::string text = plainest(rule);
        for (const Spelling spelling : {Spelling::row, Spelling::match})
            EXPECT_EQ(uncompiled_tests_of(spell(text, spelling)), 0) << spell(text, spelling);
    }
    for (const char* aggregate :
         {"count(*)", "count(s)", "sum(i8)", "sum(n)", "sum(f8)", "min(d)", "avg(i4) > 2",
          "avg(n) = 3", "avg(f4)", "count(DISTINCT s)", "max(f4)", "max(tz) FILTER (WHERE b)"})
        EXPECT_EQ(uncompiled_tests_of(aggregate), 0) << aggregate;
    db.run("SET rowmatch.kernels = off");
    EXPECT_EQ(uncompiled_tests_of("i4 + 1"), db.number("SELECT count(*) FROM ordinary"));
}

TEST_F(Kernels, EachOperatorAgreesWithTheServer) {
    RandomSql random(seed(2));
    for (const Rule& rule : rules()) {
        for (int i = 0; i < 3 && !HasFailure(); i++)
            check_everywhere(random.apply(rule, 0), rule.type == "b");
    }
}

TEST_F(Kernels, NestedConditionsAgreeWithTheServer) {
    RandomSql random(seed(3));
    for (int i = 0; i < 400 && !HasFailure(); i++)
        check_everywhere(random.expression("b", 2 + i % 2), true);
}

TEST_F(Kernels, RunningAggregatesAgreeWithTheServer) {
    RandomSql random(seed(4));
    const std::string so_far = "id BETWEEN $1 - $1 % " + std::to_string(kGroupRows) + " AND $1";
    for (const std::string type : {"i2", "i4", "i8", "f4", "f8", "n", "d", "t", "ts", "tz"}) {
        for (const std::string name : {"count", "sum", "avg", "min", "max"}) {
            if ((name == "sum" || name == "avg") && !is_number(type))
                continue;
            const std::string call = spell(random.aggregate(name, type), Spelling::unmoved);
            const std::string test = call + " < " + random.constant(name == "count" ? "i4" : type);
            check(call, Place::measure, true, ask_server(call, so_far));
            check(test, Place::match_condition, true, ask_server(test, so_far));
            if (HasFailure())
                return;
        }
    }
}

// The second pattern gives rows back, so values must be forgotten again.
TEST_F(Kernels, DistinctCountsAgreeWithTheServer) {
    const std::string so_far = "id BETWEEN $1 - $1 % " + std::to_string(kGroupRows) + " AND $1";
    for (const std::string argument : {"i2", "n", "n_cents", "s", "e", "tz", "f8"}) {
        const std::string call = "count(DISTINCT " + argument + ") FILTER (WHERE i4 <> 0)";
        check(call, Place::measure, true, ask_server(call, so_far));
        const std::string query = matching(
            "SELECT * FROM edges MATCH_RECOGNIZE (ORDER BY id MEASURES count(*) AS n, count(a.*) "
            "AS a "
            "PATTERN ((a | b){1,7} z) DEFINE z AS count(DISTINCT a." +
            argument + ") = 2 AND id % 2 = 0)");
        const Lines by_server = db.lines(query);
        db.run("RESET rowmatch.kernels");
        EXPECT_EQ(db.lines(query), by_server) << query;
    }
}

// Thirds have no exact form, and these often tie or nearly tie.
TEST_F(Kernels, AveragesNearATieAgreeWithTheServer) {
    const std::string so_far = "id BETWEEN $1 - $1 % " + std::to_string(kGroupRows) + " AND $1";
    for (const char* test : {"avg(id % 3) * 3 >= 3", "avg(id % 2) = 0.5", "avg(id % 4) <= 1.333333",
                             "avg(id % 2) * count(*) = sum(id % 2)", "avg(id % 2) * 3 < 1",
                             "avg(id % 2) + avg(1 - id % 2) = 1"})
        check(test, Place::match_condition, true, ask_server(test, so_far));
}

TEST_F(Kernels, NondeterministicCollationIsLeftToTheServer) {
    if (!db.error_of("CREATE COLLATION folded (provider = icu, locale = '@colStrength=secondary', "
                     "deterministic = false)")
             .sqlstate.empty())
        GTEST_SKIP() << "the server has no ICU";
    for (const char* text : {"@0s@ COLLATE folded = 'ABC'", "@0s@ COLLATE folded <> @ps@",
                             "@0s@ COLLATE folded IN ('Abc', 'ABCDEFGH')"})
        check_everywhere(text, true);
    EXPECT_GT(uncompiled_tests_of("s COLLATE folded = 'ABC'"), 0);
}

// 1.0 and 1.00 are one number to compiled code, but a condition can tell them apart. So a failure
// after the first is no reason to give up after the second. The first alternative fails often
// enough to switch the failure memo on.
TEST_F(Kernels, EqualSumsOfDifferentScalesAreDifferentStates) {
    db.run(
        "CREATE TABLE scales AS SELECT id, (ARRAY[1.0, 1.00])[id] AS n FROM generate_series(1, "
        "999) id");
    for (const std::string kernels : kKernels) {
        db.run("SET rowmatch.kernels = " + kernels);
        EXPECT_EQ(db.lines(matching(R"(
            SELECT * FROM scales
            MATCH_RECOGNIZE (ORDER BY id MEASURES a.id AS chosen
                             PATTERN (^ ((c d | d)+ z | (a b | b a) (c d | d)+ z))
                             DEFINE z AS scale(sum(a.n)) = 2))")),
                  Lines{"2"});
    }
}

class Within : public Kernels {
  protected:
    // The rows that a match from each row takes in, or the SQLSTATE.
    Lines answer(const std::string& statement) {
        try {
            return db.lines(statement);
        } catch (const pqxx::sql_error& error) {
            return {error.sqlstate()};
        }
    }

    void check_keys(const std::string& keys, const std::string& bound,
                    const Lines& orders = {"k", "k DESC"}) {
        for (const std::string& order : orders) {
            const Lines expected = answer("SELECT k, count(*) OVER (ORDER BY " + order +
                                          " RANGE BETWEEN CURRENT ROW AND " + bound +
                                          " FOLLOWING) FROM (" + keys + ") keys ORDER BY 1");
            ASSERT_FALSE(expected.at(0).starts_with("42")) << keys << ", " << bound;
            const std::string query =
                matching("SELECT * FROM (" + keys + ") MATCH_RECOGNIZE (ORDER BY " + order +
                         " MEASURES FIRST(k) AS k, count(*) AS n AFTER MATCH SKIP TO NEXT ROW "
                         "PATTERN (a+) WITHIN " +
                         bound + ") ORDER BY 1");
            for (const std::string kernels : {"auto", "off"}) {
                db.run("SET rowmatch.kernels = " + kernels);
                EXPECT_EQ(answer(query), expected) << kernels << ": " << query;
            }
        }
    }

    // Once with every edge value, and again without those at which a date's frame overflows.
    void check_column(const std::string& column, const std::vector<std::string>& bounds,
                      const std::string& moderate = "") {
        const std::string keys =
            "SELECT DISTINCT " + column + " AS k FROM edges WHERE " + column + " IS NOT NULL";
        for (const std::string& bound : bounds) {
            check_keys(keys, bound);
            if (!moderate.empty())
                check_keys(keys + " AND (" + moderate + ")", bound);
        }
    }
};

TEST_F(Within, NumbersAgreeWithRangeFrames) {
    for (const char* column : {"i2", "i4", "i8", "i4_domain"})
        check_column(column, {"0", "2::int2", "2147483647", "9223372036854775807"});
    for (const char* column : {"f4", "f8", "n", "n_cents"})
        check_column(column, {"0", "0.5", "1e30", "'Infinity'"});
}

TEST_F(Within, TimesAgreeWithRangeFrames) {
    const std::vector<std::string> bounds = {
        "interval '0'",       "interval '1 hour'",        "interval '24 hours'",
        "interval '1 day'",   "interval '1 day -1 hour'", "interval '10 days'",
        "interval '1 month'", "interval '105000000 days'"};
    for (const std::string column : {"d", "ts", "tz"}) {
        check_column(
            column, bounds,
            "NOT isfinite(" + column + ") OR " + column + " BETWEEN '1900-01-01' AND '2100-01-01'");
    }
    check_keys("SELECT unnest('{-infinity,0001-01-01}'::timestamp[]) AS k",
               "interval '106100000 days'", {"k"});
    for (const char* column : {"t", "t::timetz", "iv"})
        check_column(column, {bounds.begin(), bounds.begin() + 4});
}

}  // namespace
}  // namespace rowmatch::test
