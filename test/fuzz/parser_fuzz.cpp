// Any bytes, as a query and as a stored spec, give a result or an Error. A result must be one that
// the server side can rely on.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "core/error.h"
#include "core/syntax/spec_text.h"
#include "core/syntax/statement.h"

namespace {

using namespace rowmatch;

void require(bool holds) {
    if (!holds)
        std::abort();
}

// noexcept, so that an Error here is a failure.
void check_spec(const PatternSpec& spec) noexcept {
    require(parse_spec(format_spec(spec)) == spec);
    require(!describe_pattern(spec).empty() && !describe_skip(spec).empty());
}

void check_statement(const Statement& statement, std::string_view sql) noexcept {
    for (const ClauseSyntax& clause : statement.clauses) {
        check_spec(clause.spec);
        require(clause.spec.frame ||
                statement.text.compare(clause.columns_offset, 9, "_clause.*") == 0);
        require(statement.text.compare(clause.filter_offset, 8, "_clause)") == 0);
        for (const Annotation& annotation : clause.annotations)
            require(clause.annotation_at(annotation.offset) == &annotation);
    }
    for (int offset = 0; offset < std::ssize(statement.text); offset++) {
        const Origin origin = statement.origin_of(offset);
        require(origin.offset >= 0 && origin.offset + origin.length <= std::ssize(sql));
    }
}

// The server must see the statements that were meant, whatever the user's text holds.
void check_separators(const Statement& statement, LexerOptions options) noexcept {
    const std::vector<Token> tokens = tokenize(statement.text, options);
    auto is_separator = [&](Token token) { return statement.text[token.begin] == ';'; };
    require(std::count_if(tokens.begin(), tokens.end(), is_separator) ==
            std::ssize(statement.clauses) + 1);
}

template <class Parse>
void attempt(std::string_view text, Parse parse) {
    try {
        parse();
    } catch (const Error& error) {
        require(error.position >= -1 && error.position <= std::ssize(text));
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    const LexerOptions options{.standard_conforming_strings = size % 4 != 0, .utf8 = size % 5 != 0};
    attempt(text, [&] {
        const Statement statement = parse_statement(text, options);
        check_statement(statement, text);
        check_separators(statement, options);
    });
    attempt(text, [&] {
        PatternSpec spec = parse_spec(text);
        check_spec(spec);
        const int64_t values[] = {2, 0, 1'000'000, -1};
        bind_bounds(spec, values);
        check_spec(spec);
    });
    return 0;
}
