// Parses one MATCH_RECOGNIZE clause. Expressions are only delimited: the server parses them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/pattern.h"
#include "core/syntax/spec_parser.h"
#include "core/syntax/table_finder.h"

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
};

// Throws Error.
ParsedClause parse_clause(const Tokens& tokens, ClauseSite site);

}  // namespace rowmatch
