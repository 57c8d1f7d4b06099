#include "core/syntax/expression_edits.h"

#include <algorithm>

#include "core/error.h"
#include "core/syntax/spec_parser.h"
#include "core/syntax/unicode.h"

namespace rowmatch {
namespace {

// Words that can stand between a column named final and a parenthesis.
constexpr std::string_view infix_words =
    "AND OR NOT IN LIKE ILIKE BETWEEN ESCAPE OPERATOR OVERLAPS WHEN THEN ELSE FROM FOR PLACING "
    "SIMILAR";

// The token after a name such as a.b.c.
size_t after_qualified_name(const Tokens& tokens, size_t i) {
    while (tokens.is(i + 1, ".") && tokens.is_name(i + 2))
        i += 2;
    return i + 1;
}

Semantics semantics_at(const Tokens& tokens, TokenRange expression) {
    const size_t i = expression.begin;
    if (!tokens.is_one_of(i, "RUNNING FINAL") || i + 1 == expression.end ||
        !tokens.is_name(i + 1) || tokens.is_one_of(i + 1, infix_words))
        return Semantics::unspecified;
    const bool final = tokens.is(i, "FINAL");
    if (tokens.is(after_qualified_name(tokens, i + 1), "("))
        return final ? Semantics::final : Semantics::running;
    if (tokens.is(i + 2, "."))
        throw Error(sqlstate::syntax_error,
                    std::string(final ? "FINAL" : "RUNNING") +
                        " can only be applied to FIRST, LAST or an aggregate",
                    tokens[i].begin, "Put the column reference inside LAST().");
    return Semantics::unspecified;
}

bool is_variable(const Tokens& tokens, size_t i, const PatternSpec& spec) {
    return tokens.is_name(i) && is_variable_or_subset(spec, tokens.variable(i));
}

bool is_qualified_column(const Tokens& tokens, size_t i, const PatternSpec& spec) {
    return tokens.is(i + 1, ".") && is_variable(tokens, i, spec) &&
           !tokens.is(after_qualified_name(tokens, i), "(");
}

}  // namespace

// Only ASCII words can be keywords.
std::string as_plain_name(const Tokens& tokens, size_t i) {
    std::string name(tokens.spelling(i));
    if (tokens[i].kind != Token::Kind::word ||
        std::any_of(name.begin(), name.end(), [](char c) { return (c & 0x80) != 0; }))
        return name;
    return quote_name(to_lower(name));
}

Edit find_edit(const Tokens& tokens, TokenRange expression, const PatternSpec& spec,
               bool in_subquery) {
    size_t i = expression.begin;
    if (!tokens.is_name(i) || tokens.is(i - 1, "."))
        return {};
    if (is_qualified_column(tokens, i, spec))
        return {i + 1, i, as_plain_name(tokens, i), {0, {}, tokens.variable(i)}};
    if (in_subquery)
        return {};

    const Semantics semantics = semantics_at(tokens, expression);
    if (semantics != Semantics::unspecified)
        i++;
    if (tokens.is(i, "COUNT (") && tokens.is(i + 3, ". * )") && is_variable(tokens, i + 2, spec))
        return {i + 6, i, "count(*)", {0, semantics, tokens.variable(i + 2)}};
    if (tokens.is(i, "CLASSIFIER (") && tokens.is_name(i + 2) && tokens.is(i + 3, ")")) {
        if (!is_variable(tokens, i + 2, spec))
            throw_unknown_variable(spec, tokens.variable(i + 2), tokens[i + 2].begin);
        return {i + 4, i, "classifier()", {0, semantics, tokens.variable(i + 2)}};
    }
    if (semantics != Semantics::unspecified)
        return {i + 1, i, std::string(tokens.spelling(i)), {0, semantics, {}}};
    if (is_variable(tokens, i, spec) && !tokens.is_one_of(i + 1, "( ."))
        return {i + 1, i, std::string(tokens.spelling(i)), {0, {}, {}, tokens.variable(i)}};
    return {};
}

}  // namespace rowmatch
