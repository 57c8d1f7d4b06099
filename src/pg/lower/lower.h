// From the user's text to the lowered Query of docs/lowering.md. Server code.
#pragma once

#include "core/syntax/lexer.h"
#include "pg/server.h"

extern "C" {
#include "access/tupdesc.h"
#include "parser/parse_node.h"
}

namespace rowmatch {

struct QueryCall {
    const char* sql = nullptr;
    List* arguments = NIL;         // expressions for $1, $2, ...
    ParseState* caller = nullptr;  // that analysed the arguments, while it lasts
    TupleDesc columns = nullptr;   // to convert the result to, if any
    bool describing = false;       // a $n needs no argument, since the query will not run
    bool checked = true;           // by the statement check
};

// Analyses one SELECT and lowers its clauses. The result is not yet rewritten, and is fit to be a
// subquery in the FROM that the arguments belong to. An error has the text as its internal query,
// and a position in it.
Query* analyze_query(const QueryCall& call);

inline Query* analyze_query(const char* sql) {
    return analyze_query(QueryCall{.sql = sql, .checked = false});
}

// For a text in this session.
LexerOptions lexer_options();

// Sets a check for each analysed statement that has a clause. It raises to refuse the statement.
void set_statement_check(void (*check)(const Query*));

// Makes parse analysis replace calls of rowmatch.query and rowmatch.match_recognize.
void install_analyze_hook();

}  // namespace rowmatch
