#include "core/syntax/spec_text.h"

#include "unit/syntax_support.h"

namespace rowmatch {
namespace {

using Kind = Pattern::Kind;

PatternSpec spec_of(const std::string& pattern) {
    return parse_spec("v1 PATTERN (" + pattern + ")");
}

std::string code_of(const std::string& pattern) {
    return error_of([&] { spec_of(pattern); }).code;
}

std::string repeated(const std::string& text, int count) {
    std::string result;
    for (int i = 0; i < count; i++)
        result += text;
    return result;
}

std::string variables(int count, const char* separator) {
    std::string result = "v0";
    for (int i = 1; i < count; i++)
        result.append(separator).append("v").append(std::to_string(i));
    return result;
}

TEST(SpecText, QuantifiersBindTighterThanSequencesAndThoseThanAlternatives) {
    const PatternSpec spec = spec_of("b a{2,5}? | b");
    EXPECT_EQ(spec.variables, (std::vector<std::string>{"B", "A"}));
    ASSERT_EQ(spec.pattern.kind, Kind::alternation);
    ASSERT_EQ(spec.pattern.children.at(0).kind, Kind::sequence);
    const Pattern& repeat = spec.pattern.children.at(0).children.at(1);
    EXPECT_EQ(repeat.kind, Kind::repeat);
    EXPECT_EQ(repeat.min.value, 2);
    EXPECT_EQ(repeat.max.value, 5);
    EXPECT_TRUE(repeat.reluctant);
    EXPECT_EQ(repeat.children.at(0).variable, 1);
    EXPECT_EQ(spec.pattern.children.at(1).variable, 0);
}

TEST(SpecText, PrintsPatternsThatParseToTheSameTree) {
    const std::pair<const char*, const char*> cases[] = {
        {"a{0,} b{1,} c{,1} d{,} e{3} f{,4}? g??", "A* B+ C? D* E{3} F{0,4}? G??"},
        {"((a)) (b c) (d|e)+ (f*)*", "A (B C) (D | E)+ (F*)*"},
        {"(a?)? (a|b)|c", "(A?)? (A | B) | C"},
        {"(a|) ()* | ", "(A | ()) ()* | ()"},
        {"^a{-b+|c-}{2}$", "^ A {- B+ | C -}{2} $"},
        {"a b$", "A B $"},
        {"permute(a, b|c) permute (d)", "PERMUTE(A, B | C) PERMUTE(D)"},
        {R"("permute" "PERMUTE" (a b) "1" "x""y")", R"("permute" "PERMUTE" (A B) "1" "x""y")"},
        {"a{$1} b{$2,} c{1,$1}", "A{$1} B{$2,} C{1,$1}"},
        {"", "()"},
    };
    for (const auto& [pattern, printed] : cases) {
        const PatternSpec spec = spec_of(pattern);
        EXPECT_EQ(describe_pattern(spec), printed);
        EXPECT_EQ(parse_spec(format_spec(spec)), spec) << pattern;
    }
}

// Views store this text.
TEST(SpecText, KeepsTheStoredForm) {
    const char* stored =
        R"(v1 ALL ROWS PER MATCH OMIT EMPTY MATCHES AFTER MATCH SKIP TO FIRST "u" )"
        R"(PATTERN ("A"+ "b") SUBSET "u" = ("b", "A"), "V" = ("A"))";
    const PatternSpec spec = parse_spec(stored);
    EXPECT_EQ(spec.rows_per_match, RowsPerMatch::all_omit_empty);
    EXPECT_EQ(spec.subsets, (std::vector<Subset>{{"u", {1, 0}}, {"V", {0}}}));
    EXPECT_EQ(describe_skip(spec), R"(TO FIRST "u")");
    EXPECT_EQ(describe_rows_per_match(spec), "ALL ROWS OMIT EMPTY MATCHES");
    EXPECT_EQ(format_spec(spec), stored);
}

TEST(SpecText, SkipTargetsMayBeNamedLikeKeywords) {
    auto skip = [](const std::string& to) {
        return describe_skip(
            parse_spec("v1 AFTER MATCH SKIP TO " + to + " PATTERN (first last next pattern)"));
    };
    EXPECT_EQ(skip("first"), "TO LAST FIRST");
    EXPECT_EQ(skip("first last"), "TO FIRST LAST");
    EXPECT_EQ(skip("next"), "TO LAST NEXT");
    EXPECT_EQ(skip("next row"), "TO NEXT ROW");
    EXPECT_EQ(skip("first pattern"), "TO FIRST PATTERN");
}

TEST(SpecText, RefusesForgedText) {
    auto code = [](const char* text) { return error_of([&] { parse_spec(text); }).code; };
    EXPECT_STREQ(code("v3 PATTERN (a)"), "0A000");
    EXPECT_STREQ(code("v1 PATTERN (a) b"), "42601");
    EXPECT_STREQ(code("v1 AFTER MATCH SKIP TO b PATTERN (a)"), "42704");
    EXPECT_STREQ(code("v1 PATTERN (a) SUBSET u = (a), v = (u)"), "42704");
    EXPECT_STREQ(code("v1 PATTERN (a) SUBSET u = (a), u = (a)"), "42710");
    EXPECT_STREQ(code("v1 ALL ROWS PER MATCH WITH UNMATCHED ROWS PATTERN ({- a -})"), "42601");
    for (const char* pattern : {"*", "a**", "a{}", "a{1.5}", "a{$0}", "a{b}", "a -}", "permute()"})
        EXPECT_EQ(code_of(pattern), "42601") << pattern;
    for (const char* pattern : {"a{3,2}", "a{-1}", "a{1,-1}"})
        EXPECT_EQ(code_of(pattern), "22023") << pattern;
}

TEST(SpecText, AcceptsEachLimitAndRefusesOneMore) {
    auto nested = [](int depth) { return repeated("(a|", depth) + repeated(")*", depth); };
    const PatternSpec deepest = spec_of(nested(200));
    EXPECT_EQ(parse_spec(format_spec(deepest)), deepest);
    EXPECT_EQ(code_of(nested(201)), "54001");
    EXPECT_EQ(code_of(repeated("{- ", 100'000)), "54001");
    EXPECT_EQ(code_of(repeated("permute(", 100'000) + repeated(")", 100'000)), "54001");

    EXPECT_EQ(spec_of(variables(250, " ")).variables.size(), 250);
    EXPECT_EQ(code_of(variables(251, " ")), "54000");
    EXPECT_EQ(spec_of("permute(" + variables(12, ",") + ")").pattern.children.size(), 12);
    EXPECT_EQ(code_of("permute(" + variables(13, ",") + ")"), "54000");
    EXPECT_EQ(spec_of("a{1000000}").pattern.max.value, 1'000'000);
    EXPECT_EQ(code_of("a{1000001}"), "54000");
    EXPECT_EQ(code_of("a{,99999999999999999999}"), "54000");
}

TEST(SpecText, NotIsAVariableInTheFirstVersion) {
    for (const char* text : {R"(v1 PATTERN ("A" "NOT" "B"))", "v1 PATTERN (A NOT B)"}) {
        const PatternSpec spec = parse_spec(text);
        EXPECT_FALSE(spec.absent);
        EXPECT_EQ(format_spec(spec), R"(v1 PATTERN ("A" "NOT" "B"))");
    }
}

TEST(SpecText, PrintsTheSecondVersionOnlyWhereItIsNeeded) {
    for (const char* text :
         {R"(v2 PATTERN (("A" | "NOT") NOT "B"))", R"(v2 PATTERN (() NOT "B"))",
          R"(v2 PATTERN ("A") OPTIONS (USE_LONGEST_MATCH = $1))",
          R"(v2 ROWS BETWEEN CURRENT ROW AND 3 FOLLOWING AFTER MATCH SKIP TO LAST "A" SEEK )"
          R"(PATTERN ("A"))"})
        EXPECT_EQ(format_spec(parse_spec(text)), text);
    EXPECT_EQ(format_spec(parse_spec("v2 PATTERN (a)")), R"(v1 PATTERN ("A"))");
}

TEST(SpecText, BindsAndChecksBounds) {
    auto bind = [](std::vector<int64_t> values) {
        PatternSpec spec = spec_of("(a{$1,$2} b){$2,}");
        bind_bounds(spec, values);
        return describe_pattern(spec);
    };
    EXPECT_EQ(bind({2, 3}), "(A{2,3} B){3,}");
    EXPECT_STREQ(error_of([&] { bind({3, 2}); }).code, "22023");
    EXPECT_STREQ(error_of([&] { bind({-1, 2}); }).code, "22023");
    EXPECT_STREQ(error_of([&] { bind({1}); }).code, "22023");
    EXPECT_STREQ(error_of([&] { bind({1, unbounded}); }).code, "54000");
}

}  // namespace
}  // namespace rowmatch
