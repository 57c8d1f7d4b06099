// An expression ends at a comma, or at the words that begin another part of the clause. None of
// those is reserved, so they count only where a column of that name could not stand: in
// "ORDER BY measures MEASURES ...", the first follows BY and the second a complete operand.
#include "core/syntax/clause_parser.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/syntax/spec_parser.h"

namespace rowmatch {
namespace {

// Reserved words that would let an expression run on into the rest of a SELECT.
constexpr std::string_view select_clauses =
    "FROM INTO WHERE GROUP HAVING WINDOW ORDER LIMIT OFFSET FETCH FOR UNION INTERSECT EXCEPT";

constexpr std::string_view before_operand =
    "AND OR NOT CASE WHEN THEN ELSE AS IS LIKE ILIKE BETWEEN SYMMETRIC TO FROM COLLATE";

void renumber_parameter(Bound& bound, const std::vector<int>& numbers) {
    if (bound.parameter != 0) {
        const auto found = std::find(numbers.begin(), numbers.end(), bound.parameter);
        bound.parameter = 1 + static_cast<int>(found - numbers.begin());
    }
}

void renumber_parameters(Pattern& pattern, const std::vector<int>& numbers) {
    renumber_parameter(pattern.min, numbers);
    renumber_parameter(pattern.max, numbers);
    for (Pattern& child : pattern.children)
        renumber_parameters(child, numbers);
}

// ORDER BY x USING ~<~
bool ends_sort_operator(const Tokens& tokens, size_t i) {
    while (tokens[i - 1].kind == Token::Kind::symbol && tokens[i - 1].end == tokens[i].begin)
        i--;
    return tokens.is(i - 1, "USING");
}

class ClauseParser {
  public:
    ClauseParser(const Tokens& tokens, TokenRange body, bool is_window)
        : tokens_(tokens), cursor_{tokens, body.begin}, close_(body.end), is_window_(is_window) {}

    ParsedClause run() {
        if (is_window_ && sees_window_name())
            cursor_.at++;
        parse_keys();
        clause_.keys_end = cursor_.at;
        if (cursor_.accept("MEASURES"))
            clause_.measures = parse_list(true);

        SpecParser spec(cursor_, defines_not());
        if (is_window_)
            spec.parse_window_through_pattern();
        else
            spec.parse_through_pattern();
        if (cursor_.sees("WITHIN"))
            parse_within();
        else if (spec.absence_position() >= 0)
            throw Error(sqlstate::syntax_error, "NOT requires WITHIN", spec.absence_position(),
                        "Say how long the row must stay away, as in PATTERN (a NOT b) WITHIN "
                        "interval '15 minutes'.");
        spec.parse_subsets();
        clause_.spec = spec.finish();
        collect_bounds(spec.parameters());

        if (cursor_.accept("DEFINE")) {
            do {
                parse_definition();
            } while (cursor_.accept(","));
        }
        if (cursor_.accept("OPTIONS"))
            parse_options();
        if (cursor_.at != close_)
            tokens_.syntax_error(cursor_.at,
                                 "Only WITHIN, SUBSET, DEFINE and OPTIONS can follow PATTERN, in "
                                 "that order.");
        return std::move(clause_);
    }

  private:
    // Of the window whose keys this one copies.
    bool sees_window_name() const {
        return tokens_.is_name(cursor_.at) &&
               !tokens_.is_one_of(
                   cursor_.at, "PARTITION ORDER MEASURES ROWS RANGE GROUPS AFTER PATTERN DEFINE");
    }

    bool defines_not() const {
        for (size_t i = cursor_.at; i < close_; i = tokens_.after(i)) {
            if (tokens_.is_one_of(i - 1, "DEFINE ,") && tokens_.is(i + 1, "AS") &&
                tokens_.is_name(i) && tokens_.variable(i) == "NOT")
                return true;
        }
        return false;
    }

    void parse_keys() {
        if (cursor_.accept("PARTITION")) {
            cursor_.expect("BY");
            for (const TokenRange key : parse_list(false)) {
                const bool named = key.end - key.begin > 2 && tokens_.is(key.end - 2, "AS");
                const size_t split = named ? key.end - 2 : key.end;
                clause_.partition_keys.push_back({{key.begin, split}, {split, key.end}});
            }
        }
        if (cursor_.accept("ORDER")) {
            cursor_.expect("BY");
            clause_.order_keys = parse_list(false);
        }
    }

    void parse_within() {
        if (is_window_)
            throw Error(sqlstate::feature_not_supported, "cannot use WITHIN in a window",
                        cursor_.position(),
                        "End the frame at n FOLLOWING, or compare with FIRST(key) in DEFINE.");
        if (clause_.order_keys.empty())
            throw Error(sqlstate::syntax_error, "WITHIN requires ORDER BY", cursor_.position());
        cursor_.expect("WITHIN");
        clause_.within = parse_expression(false);
    }

    void collect_bounds(const std::vector<Parameter>& parameters) {
        std::vector<int> numbers;
        for (const Parameter& parameter : parameters) {
            numbers.push_back(parameter.number);
            clause_.bounds.push_back({parameter.tokens, parameter.kind});
        }
        renumber_parameters(clause_.spec.pattern, numbers);
        if (clause_.spec.frame)
            renumber_parameter(clause_.spec.frame->following, numbers);
    }

    void parse_definition() {
        const int position = cursor_.position();
        std::string variable = cursor_.expect_variable();
        cursor_.expect("AS");
        if (find_variable(clause_.spec, variable) < 0)
            throw_unknown_variable(clause_.spec, variable, position);
        for (const Definition& other : clause_.definitions) {
            if (other.variable == variable)
                throw Error(sqlstate::duplicate_object,
                            "pattern variable \"" + variable + "\" is defined more than once",
                            position);
        }
        clause_.definitions.push_back({std::move(variable), parse_expression(false)});
    }

    void parse_options() {
        cursor_.expect("(");
        if (cursor_.accept(")"))
            return;
        if (!cursor_.accept("USE_LONGEST_MATCH"))
            tokens_.syntax_error(cursor_.at, "The only option is use_longest_match.");
        cursor_.expect("=");
        if (cursor_.accept("TRUE )")) {
            clause_.spec.longest = {1};
        } else if (!cursor_.accept("FALSE )")) {
            const size_t begin = cursor_.at;
            while (!tokens_.is_one_of(cursor_.at, ") ,"))
                cursor_.at = tokens_.after(cursor_.at);
            if (cursor_.at == begin)
                tokens_.syntax_error(begin, "Expected TRUE, FALSE or a parameter.");
            clause_.bounds.push_back({{begin, cursor_.at}, BoundKind::option});
            clause_.spec.longest = {0, static_cast<int>(clause_.bounds.size())};
            cursor_.expect(")");
        }
    }

    std::vector<TokenRange> parse_list(bool labelled) {
        std::vector<TokenRange> items;
        do {
            items.push_back(parse_expression(labelled));
        } while (cursor_.accept(","));
        return items;
    }

    // If `labelled`, a name may follow the expression, with or without AS.
    TokenRange parse_expression(bool labelled) {
        const size_t begin = cursor_.at;
        while (cursor_.at < close_ && !cursor_.sees(",") && !ends_expression(begin, labelled))
            cursor_.at = tokens_.after(cursor_.at);
        if (cursor_.at == begin)
            tokens_.syntax_error(begin, "Expected an expression.");
        return {begin, cursor_.at};
    }

    bool ends_expression(size_t begin, bool labelled) const {
        const size_t i = cursor_.at;
        if (tokens_[i].kind != Token::Kind::word || tokens_.is(i + 1, "."))
            return false;
        if (i > begin && tokens_.is_label(i))
            return false;
        if (tokens_.is_one_of(i, select_clauses))
            return !tokens_.is(i - 1, "DISTINCT FROM") && !tokens_.is(i - 1, "WITHIN GROUP") &&
                   !tokens_.is(i - 1, "COLLATION FOR");
        if (begins_part(i))
            return true;
        if (i == begin || !ends_operand(tokens_, i - 1))
            return false;
        if (cursor_.sees("PATTERN (") || cursor_.sees("OPTIONS (") || begins_frame(i))
            return true;
        return !labelled && tokens_.is_one_of(i, "MEASURES WITHIN SUBSET DEFINE PATTERN") &&
               !cursor_.sees("WITHIN GROUP");
    }

    // Whether the words at `i` can be nothing but the beginning of a part of the clause.
    bool begins_part(size_t i) const {
        if (tokens_.is(i, "PATTERN (")) {
            const size_t next = tokens_.after(i + 1);
            return tokens_.is_one_of(next, "DEFINE SUBSET WITHIN") ||
                   (next == close_ && clause_.spec.variables.empty());
        }
        if (tokens_.is_one_of(i, "DEFINE SUBSET") && tokens_.is_name(i + 1))
            return tokens_.is(i + 2, tokens_.is(i, "DEFINE") ? "AS" : "= (") &&
                   !tokens_.is_one_of(i + 1, "ISNULL NOTNULL END");
        return tokens_.is(i, "PARTITION BY") || tokens_.is(i, "ONE ROW") ||
               tokens_.is(i, "ALL ROWS") || tokens_.is(i, "ALL ROW PER") ||
               tokens_.is(i, "ONE ROWS PER") || tokens_.is(i, "AFTER MATCH");
    }

    bool begins_frame(size_t i) const {
        return is_window_ && clause_.spec.variables.empty() &&
               tokens_.is_one_of(i, "ROWS RANGE GROUPS") &&
               (tokens_.is_one_of(i + 1, "BETWEEN CURRENT UNBOUNDED") ||
                tokens_.is_one_of(i + 2, "PRECEDING FOLLOWING"));
    }

    const Tokens& tokens_;
    Cursor cursor_;
    size_t close_;
    bool is_window_;
    ParsedClause clause_;
};

}  // namespace

ParsedClause parse_clause(const Tokens& tokens, TokenRange body) {
    return ClauseParser(tokens, body, false).run();
}

ParsedClause parse_window(const Tokens& tokens, TokenRange body) {
    return ClauseParser(tokens, body, true).run();
}

bool ends_operand(const Tokens& tokens, size_t i) {
    if (tokens[i].kind == Token::Kind::symbol)
        return tokens.is_one_of(i, ") ]") || tokens.is(i - 1, ". *") ||
               ends_sort_operator(tokens, i);
    return tokens.is_label(i) ||
           !(tokens.is_one_of(i, before_operand) || tokens.is(i - 2, "AT TIME ZONE"));
}

}  // namespace rowmatch
