#include "core/syntax/statement.h"

#include <regex>

#include "unit/syntax_support.h"

namespace rowmatch {
namespace {

// The rewritten text, with @ for each placeholder. In `sql`, MR is a minimal clause.
std::string rewrite(const std::string& sql) {
    const std::string full =
        std::regex_replace(sql, std::regex("MR"), "MATCH_RECOGNIZE (PATTERN (a))");
    return std::regex_replace(parse_statement(full, {}).text.substr(1),
                              std::regex(R"(\(SELECT _clause\.\* WHERE _clause\))"), "@");
}

std::string with_clause(const std::string& body) {
    return "SELECT * FROM t MATCH_RECOGNIZE (" + body + ") m";
}

// The statement of a clause, after its dummy column.
std::string parts_of(const std::string& body) {
    const std::string text = rewrite(with_clause(body));
    return text.substr(12, text.find(" ;") - 12);
}

// The text from the position of the error on.
std::string blamed(const std::string& sql) {
    return sql.substr(error_of([&] { parse_statement(sql, {}); }).position);
}

TEST(Statement, FindsTheInputWhereverATableCanStand) {
    for (const char* input :
         {"t", "s.t AS x (a, b)", "ONLY t x", "t TABLESAMPLE system (1)", "(SELECT 1 FROM u) x",
          "f(1, 2) WITH ORDINALITY", "ROWS FROM (f(), g())", "(a JOIN b ON c)", "s.join"}) {
        for (const char* before :
             {"", "u, ", "u LEFT JOIN ", "u JOIN v ON a[1] IS DISTINCT FROM b, ",
              "u JOIN v USING (k) CROSS JOIN LATERAL "}) {
            const std::string head = std::string("SELECT a, b FROM ") + before;
            EXPECT_EQ(rewrite(head + input + " MR m"),
                      std::string("SELECT NULL FROM ") + input + " ; " + head + "@ m ;");
        }
    }
}

TEST(Statement, WritesInnerClausesFirst) {
    EXPECT_EQ(rewrite("SELECT 1 FROM t MR x MR y"),
              "SELECT NULL FROM t ; SELECT NULL FROM @ x ; SELECT 1 FROM @ y ;");
    EXPECT_EQ(rewrite("SELECT 1 FROM (SELECT 2 FROM t MR x) s MR y;;"),
              "SELECT NULL FROM t ; SELECT NULL FROM (SELECT 2 FROM @ x) s ; SELECT 1 FROM @ y ;");
}

TEST(Statement, NamesWhatHasNoAlias) {
    EXPECT_EQ(rewrite("SELECT 1 FROM (VALUES (1)) MR WHERE x"),
              "SELECT NULL FROM (VALUES (1)) AS _input1 ; SELECT 1 FROM @ AS _input2 WHERE x ;");
    EXPECT_EQ(rewrite("SELECT 1 FROM ((SELECT 1) UNION (SELECT 2)), ((TABLE t) JOIN u ON v)"),
              "SELECT 1 FROM ((SELECT 1) UNION (SELECT 2)) AS _input1 , "
              "((TABLE t) AS _input2 JOIN u ON v) ;");
    EXPECT_EQ(rewrite("SELECT 1 FROM (t MR x) y"),
              "SELECT NULL FROM t ; SELECT 1 FROM ( SELECT * FROM @ x) y ;");
}

TEST(Statement, LeavesLookAlikesAlone) {
    for (const char* sql :
         {"SELECT match_recognize(1), 'MATCH_RECOGNIZE (' FROM rowmatch.match_recognize('') m",
          "SELECT 1 FROM match_recognize('') m, t AS match_recognize (a), u match_recognize",
          "SELECT a IS DISTINCT FROM (SELECT 1), substring(a FROM (SELECT 1)) FROM t",
          "SELECT 1 FROM t ORDER BY a, (SELECT 1)", "SELECT 1 FROM t /* MATCH_RECOGNIZE ( */ x"})
        EXPECT_EQ(rewrite(sql), std::string(sql) + " ;");
}

TEST(Statement, SplitsAClauseIntoItsExpressions) {
    EXPECT_EQ(
        parts_of("PARTITION BY p, q % 2 AS r ORDER BY x DESC, y USING ~<~ MEASURES f(a, b) m, "
                 "ARRAY[1, 2] AS n, max(d) day PATTERN (a{$7} b{$3,$7}) WITHIN 5 "
                 "SUBSET u = (a) DEFINE a AS x IS DISTINCT FROM y, b AS z OPTIONS ()"),
        ", ( p ) , ( q % 2 ) AS r , f( a , b ) m , ARRAY[1, 2] AS n , max(d) AS day , ( $7 ) , "
        "( $3 ) , ( 5 ) , ( x IS DISTINCT FROM y ) , ( z ) FROM t ORDER BY x DESC , "
        "y USING ~<~");
    EXPECT_EQ(parse_statement(with_clause("PATTERN (a{$7} b{$3,$7})"), {}).clauses.at(0).spec_text,
              R"(v1 PATTERN ("A"{$1} "B"{$2,$1}))");
}

TEST(Statement, TellsColumnsFromKeywords) {
    EXPECT_EQ(parts_of("PARTITION BY pattern ORDER BY measures, 1 + measures MEASURES define AS "
                       "one, after subset, pattern(x) pattern PATTERN (a) DEFINE a AS final AND "
                       "(running) OR options(within)"),
              ", ( pattern ) , define AS one , after subset , pattern(x) pattern , "
              "( final AND (running) OR options(within) ) FROM t ORDER BY measures , 1 + measures");
}

TEST(Statement, MovesWhatTheServerCannotParseToAnnotations) {
    const Statement statement = parse_statement(
        with_clause("MEASURES FINAL count(end.*), RUNNING s.f(\"b\".x), CLASSIFIER(u), End.y, "
                    "b.z, end.f(1) PATTERN (end \"b\") SUBSET u = (end)"),
        {});
    std::vector<std::string> found;
    for (const Annotation& annotation : statement.clauses.at(0).annotations) {
        const char* const prefixes[] = {"", "running ", "final "};
        found.push_back(prefixes[static_cast<int>(annotation.semantics)] + annotation.variable +
                        ":" + statement.text.substr(annotation.offset, 8));
    }
    EXPECT_EQ(found, (std::vector<std::string>{"final END:count(*)", "running :s .f( \"b",
                                               "b:\"b\" .x) ", "U:classifi", "END:\"end\" .y"}));
}

TEST(Statement, MapsOffsetsBackToTheUsersText) {
    const std::string sql = with_clause("ORDER BY k1 MEASURES FINAL sum(a.k2) PATTERN (a)") + " k3";
    const Statement statement = parse_statement(sql, {});
    for (const char* word : {"k1", "k2", "k3", "sum"})
        EXPECT_EQ(statement.origin_of(statement.text.find(word)).offset, sql.find(word)) << word;
}

TEST(Statement, PointsAtMistakes) {
    EXPECT_EQ(blamed("SELECT 1; SELECT 2"), "SELECT 2");
    EXPECT_EQ(blamed(" DELETE FROM t"), "DELETE FROM t");
    EXPECT_EQ(blamed("SELECT (1]"), "]");
    EXPECT_EQ(blamed("SELECT 1 FROM a JOIN b ON c MATCH_RECOGNIZE (PATTERN (a))"),
              "MATCH_RECOGNIZE (PATTERN (a))");
    EXPECT_EQ(blamed(with_clause("MEASURES x, PATTERN (a)")), "PATTERN (a)) m");
    EXPECT_EQ(blamed(with_clause("MEASURES x FROM u PATTERN (a)")), "FROM u PATTERN (a)) m");
    EXPECT_EQ(blamed(with_clause("ORDER BY x PARTITION BY y")), "PARTITION BY y) m");
    EXPECT_EQ(blamed(with_clause("PATTERN (a) WITHIN 1")), "WITHIN 1) m");
    EXPECT_EQ(blamed(with_clause("PATTERN (a) DEFINE a AS x, a AS y")), "a AS y) m");
    EXPECT_EQ(blamed(with_clause("PATTERN (a) DEFINE a AS x SUBSET u = (a)")), "SUBSET u = (a)) m");
    EXPECT_EQ(blamed(with_clause("PATTERN (a) DEFINE a AS CLASSIFIER(b)")), "b)) m");
    EXPECT_EQ(blamed(with_clause("PATTERN (a) OPTIONS (use_longest_match = )")), ")) m");
}

TEST(Statement, NestsWithoutRecursionOrBlowUp) {
    constexpr size_t depth = 20'000;
    std::string sql;
    for (size_t i = 0; i < depth; i++)
        sql += "SELECT * FROM (";
    sql += "SELECT 1";
    for (size_t i = 0; i < depth; i++)
        sql += ") MATCH_RECOGNIZE (PATTERN (a))";
    const Statement statement = parse_statement(sql, {});
    EXPECT_EQ(statement.clauses.size(), depth);
    EXPECT_LT(statement.text.size(), 4 * sql.size());
}

}  // namespace
}  // namespace rowmatch
