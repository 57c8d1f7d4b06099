// Quotes the parts of a DEFINE as the user wrote them. Everything here may throw Error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/syntax/statement.h"
#include "core/syntax/tokens.h"

namespace rowmatch {

// A `location` counts in Statement::text, as those of analysed nodes do. Runs of spaces and
// comments come out as one space.
class Excerpts {
  public:
    // `sql` must outlive the object.
    Excerpts(std::string_view sql, LexerOptions options);

    // The part of a condition, between its outermost ANDs, that holds `location`. Empty if none.
    std::string conjunct_at(int location) const;

    // The column reference or the call that begins there.
    std::string operand_at(int location) const;

  private:
    void add_conjuncts(TokenRange condition);
    size_t token_at(int location) const;
    std::string quote(TokenRange range) const;

    Tokens tokens_;
    Statement statement_;
    std::vector<TokenRange> conjuncts_;
};

}  // namespace rowmatch
