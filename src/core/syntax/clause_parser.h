// Parses one MATCH_RECOGNIZE clause, or one window with a row pattern. Expressions are only
// delimited: the server parses them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/pattern.h"
#include "core/syntax/spec_parser.h"

namespace rowmatch {

struct PartitionKey {
    TokenRange expression;
    TokenRange alias;  // AS name, or empty
};

struct Definition {
    std::string variable;
    TokenRange condition;
};

struct BoundExpression {
    TokenRange expression;
    BoundKind kind;
};

struct ParsedClause {
    PatternSpec spec;  // its $n count `bounds`
    std::vector<PartitionKey> partition_keys;
    std::vector<TokenRange> order_keys;  // with DESC and the like
    std::vector<TokenRange> measures;    // with their names
    std::vector<BoundExpression> bounds;
    std::optional<TokenRange> within;
    std::vector<Definition> definitions;
    size_t keys_end = 0;  // the token after PARTITION BY and ORDER BY
};

// These throw Error. `body` is what stands inside the parentheses.
ParsedClause parse_clause(const Tokens& tokens, TokenRange body);
ParsedClause parse_window(const Tokens& tokens, TokenRange body);

// Whether an expression can end with token `i`.
bool ends_operand(const Tokens& tokens, size_t i);

}  // namespace rowmatch
