#include "core/syntax/lexer.h"

#include "unit/syntax_support.h"

namespace rowmatch {
namespace {

using Spellings = std::vector<std::string>;

Spellings split(std::string_view text, LexerOptions options = {}) {
    Spellings spellings;
    for (const Token token : tokenize(text, options)) {
        if (token.kind != Token::Kind::end)
            spellings.emplace_back(text.substr(token.begin, token.end - token.begin));
    }
    return spellings;
}

std::string name_of(std::string_view text, LexerOptions options = {}) {
    return variable_name(text, tokenize(text, options).front(), options);
}

TEST(Lexer, SkipsComments) {
    EXPECT_EQ(split("a -- b ' \r\nc /* d /* ' */ e */ f--"), (Spellings{"a", "c", "f"}));
    EXPECT_EQ(split("a --b\rc"), (Spellings{"a", "c"}));
    EXPECT_EQ(split("a*/*/ */+"), (Spellings{"a", "*", "+"}));
}

TEST(Lexer, TakesUnicodeSpacesForSpaces) {
    EXPECT_EQ(split("\uFEFFx\u00A0y\u200Bz \u200D 1\u3000'\u00A0' \"\u00A0\""),
              (Spellings{"x", "y", "z", "1", "'\u00A0'", "\"\u00A0\""}));
    EXPECT_EQ(split("x\u200Cy"), Spellings{"x\u200Cy"});
    EXPECT_EQ(tokenize("x\xA0y", {.utf8 = false, .latin = true}).size(), 3);
    EXPECT_EQ(tokenize("x\xA0y", {.utf8 = false}).size(), 2);
}

TEST(Lexer, KeepsEachKindOfStringWhole) {
    for (const char* literal : {"''", "'a''b)'", R"('a\')", R"(E'a\'b')", R"(e'\\')", "B'01'",
                                "x'1F'", "N'a b'", R"(U&'\0041')", "u&'!0041' uescape /* c */ '!'",
                                "$$ ' $$", "$a$ $$ $b$ $a$", "'a' -- c\n 'b'", "E'a'\n'\\' b'"})
        EXPECT_EQ(split(std::string(literal) + " z"), (Spellings{literal, "z"}));
    EXPECT_EQ(split("'a' 'b'"), (Spellings{"'a'", "'b'"}));
    EXPECT_EQ(split(R"(date'\' z)"), (Spellings{"date", R"('\')", "z"}));
}

TEST(Lexer, FollowsStandardConformingStrings) {
    const char* text = R"('a\' z' -- ')";
    EXPECT_EQ(split(text, {.standard_conforming_strings = false}), (Spellings{R"('a\' z')"}));
    EXPECT_EQ(split(text), (Spellings{R"('a\')", "z", "' -- '"}));
}

TEST(Lexer, TellsTheUsesOfTheDollarSignApart) {
    EXPECT_EQ(split("$12 a$b$ $)$ $x"), (Spellings{"$12", "a$b$", "$", ")", "$", "$", "x"}));
}

TEST(Lexer, SplitsOperatorsButNotNumbers) {
    EXPECT_EQ(split("a+?{1,2}-}.5 1.e3"),
              (Spellings{"a", "+", "?", "{", "1", ",", "2", "}", "-", "}", ".5", "1.e3"}));
}

TEST(Lexer, PointsAtWhatIsUnterminated) {
    for (const char* text : {"a 'b", "a \"b", "a /* /* */", "a $q$ $$", R"(a E'\')", "a \"\""}) {
        const Error error = error_of([&] { split(text); });
        EXPECT_STREQ(error.code, "42601") << text;
        EXPECT_EQ(error.position, 2) << text;
    }
}

TEST(VariableName, FoldsWordsToUpperCase) {
    EXPECT_EQ(name_of("down_1"), "DOWN_1");
    EXPECT_EQ(name_of("étéÿłžș"), "ÉTÉŸŁŽȘ");
    EXPECT_EQ(name_of("ростёї"), "РОСТЁЇ");
    EXPECT_EQ(name_of("άνοδος"), "ΆΝΟΔΟΣ");
    EXPECT_EQ(name_of("giảm"), "GIẢM");
    EXPECT_EQ(name_of("上昇a😀ŁĀ"), "上昇A😀ŁĀ");
    EXPECT_EQ(name_of("\xC3\xA9t", {.utf8 = false}), "\xC3\xA9T");
}

TEST(VariableName, DecodesQuotedNames) {
    EXPECT_EQ(name_of(R"("a ""b""")"), R"(a "b")");
    EXPECT_EQ(name_of(R"(U&"\00e9\\\+01F600\D83D\DE00")"), "é\\😀😀");
    EXPECT_EQ(name_of(R"(U&"!0041\" UESCAPE '!')"), "A\\");
    EXPECT_EQ(name_of(quote_name("a\"b")), "a\"b");
}

TEST(VariableName, RefusesBadEscapes) {
    for (const char* text : {R"(U&"\00")", R"(U&"\0000")", R"(U&"\D83Dx")", R"(U&"\+110000")"})
        EXPECT_EQ(error_of([&] { name_of(text); }).message, "invalid Unicode escape") << text;
    EXPECT_STREQ(error_of([] { name_of(R"(U&"\00e9")", {.utf8 = false}); }).code, "0A000");
}

}  // namespace
}  // namespace rowmatch
