// Rewrites a SELECT with MATCH_RECOGNIZE clauses to text that PostgreSQL's grammar accepts, so
// that one call of the server's parser gives the trees of all its expressions and tables.
//
// Each clause and its input move to a statement of their own,
//
//   SELECT NULL, partition keys, measures, $n bounds, within, conditions FROM input ORDER BY keys;
//
// and leave a placeholder behind: (SELECT _clause.* WHERE _clause). The text holds those statements
// in the order of `clauses`, inner ones first, and then what is left of the user's. What the
// server's grammar has no room for is taken out of the expressions and kept in annotations.
//
// A window with a row pattern keeps its PARTITION BY and ORDER BY. The rest moves to a statement
// with no keys and no FROM, and leaves a frame behind: ROWS (SELECT n WHERE _clause) PRECEDING,
// where n is the same for patterns that are written alike. "m OVER" becomes "m(_clause) OVER".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/pattern.h"
#include "core/syntax/lexer.h"
#include "core/syntax/spec_parser.h"

namespace rowmatch {

inline constexpr size_t max_query_bytes = size_t{4} << 20;

inline constexpr const char* placeholder_name = "_clause";

enum class Semantics : uint8_t { unspecified, running, final };

// About the column reference or the call that begins at `offset` in Statement::text.
struct Annotation {
    int offset = 0;
    Semantics semantics = Semantics::unspecified;
    std::string variable;  // the A of A.x, count(A.*) or CLASSIFIER(A), else empty
    std::string row_of{};  // for a lone word that is a variable's name, and may be no column's
};

struct ClauseSyntax {
    const Annotation* annotation_at(int offset) const;

    PatternSpec spec;
    std::string spec_text;
    int partition_keys = 0;
    int measures = 0;
    std::vector<BoundKind> bounds;
    bool has_within = false;
    std::vector<std::string> defined;     // the variable of each condition
    std::vector<Annotation> annotations;  // by offset
    int columns_offset = -1;              // of the placeholder's column references
    int filter_offset = -1;
};

// What to tell the user if the server refuses the token at `offset` in the user's text.
struct Advice {
    int offset;
    std::string message;  // in place of the server's, unless empty
    std::string hint;
};

// Where a byte of the rewritten text came from.
struct Origin {
    int offset = 0;  // in the user's text
    // Text that was made up stands for the user's token of this length, which is 0 at the end.
    bool made_up = false;
    int length = 0;
};

struct Statement {
    struct Piece {
        int offset;  // in `text`
        Origin origin;
    };

    Origin origin_of(int offset) const;

    std::string text;
    std::vector<ClauseSyntax> clauses;
    std::vector<Advice> advice;
    bool has_recursive_with = false;
    bool has_windows = false;   // among `clauses`
    std::vector<Piece> pieces;  // by offset
};

// Throws Error, with a position in `sql`.
Statement parse_statement(std::string_view sql, LexerOptions options);

}  // namespace rowmatch
