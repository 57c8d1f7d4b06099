// Each token is copied once, into the statement of the innermost clause that holds it, so the cost
// is linear in the text however clauses nest, and nothing recurses.
#include "core/syntax/statement.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/error.h"
#include "core/syntax/clause_parser.h"
#include "core/syntax/dialects.h"
#include "core/syntax/expression_edits.h"
#include "core/syntax/spec_text.h"
#include "core/syntax/table_finder.h"
#include "core/syntax/window_finder.h"

namespace rowmatch {
namespace {

// Names that the server's grammar takes only after AS, and other systems without.
constexpr std::string_view labels_needing_as = "YEAR MONTH DAY HOUR MINUTE SECOND";

// Windows whose patterns take more bytes than this are not looked at to see if they are the same.
constexpr size_t max_compared = 10'000;

// The tokens of the one SELECT, without semicolons.
TokenRange find_select(const Tokens& tokens) {
    size_t end = 0;
    while (end < tokens.size() && !tokens.is(end, ";"))
        end++;
    for (size_t i = end; i < tokens.size(); i++) {
        if (!tokens.is(i, ";"))
            throw Error(sqlstate::syntax_error, "query text cannot hold more than one statement",
                        tokens[i].begin);
    }
    if (!tokens.is_one_of(0, "SELECT WITH VALUES TABLE ("))
        throw Error(sqlstate::syntax_error, "query text must be a SELECT", tokens[0].begin);
    return {0, end};
}

class Rewriter {
  public:
    explicit Rewriter(const Tokens& tokens) : tokens_(tokens) {}

    Statement run() {
        const TokenRange select = find_select(tokens_);
        tables_ = find_tables(tokens_);
        windows_ = find_windows(tokens_);
        for (const ClauseSite& clause : tables_.clauses)
            sites_.push_back({clause.input, {clause.input.end + 2, clause.end - 1}});
        for (const TokenRange body : windows_.definitions)
            sites_.push_back({{}, body});
        std::sort(sites_.begin(), sites_.end(),
                  [](const Site& a, const Site& b) { return a.body.end < b.body.end; });
        for (const Site& site : sites_)
            write_clause(site);
        result_.has_windows = !windows_.definitions.empty();
        result_.advice = find_advice(tokens_);
        copy(select);
        make_up(";", select.end);
        return std::move(result_);
    }

  private:
    struct Site {
        bool is_window() const { return input.empty(); }

        TokenRange input;
        TokenRange body;
    };

    void write_clause(const Site& site) {
        ParsedClause parsed = (site.is_window() ? parse_window : parse_clause)(tokens_, site.body);
        if (site.is_window())
            parsed.partition_keys.clear();
        ClauseSyntax& clause = result_.clauses.emplace_back();
        clause.spec = std::move(parsed.spec);
        clause.spec_text = format_spec(clause.spec);
        clause.partition_keys = static_cast<int>(parsed.partition_keys.size());
        clause.measures = static_cast<int>(parsed.measures.size());
        clause.has_within = parsed.within.has_value();

        last_ = site.is_window() ? parsed.keys_end : site.input.end;
        make_up("SELECT NULL", last_);
        for (const PartitionKey& key : parsed.partition_keys) {
            write_item(key.expression, nullptr);
            copy(key.alias);
        }
        for (const TokenRange measure : parsed.measures)
            write_measure(measure, clause);
        for (const BoundExpression& bound : parsed.bounds) {
            clause.bounds.push_back(bound.kind);
            write_item(bound.expression, nullptr);
        }
        if (parsed.within)
            write_item(*parsed.within, &clause);
        for (const Definition& definition : parsed.definitions) {
            clause.defined.push_back(definition.variable);
            write_item(definition.condition, &clause);
        }
        if (!site.is_window())
            write_input(site.input, parsed.order_keys);
        make_up(";", last_);
        written_[site.is_window() ? parsed.keys_end : site.input.begin] =
            result_.clauses.size() - 1;
    }

    void write_input(TokenRange input, const std::vector<TokenRange>& order_keys) {
        make_up("FROM", last_);
        copy(input);
        for (const TokenRange& key : order_keys) {
            make_up(&key == &order_keys.front() ? "ORDER BY" : ",", last_);
            copy(key);
        }
    }

    // The parentheses keep a stray word from passing as a label.
    void write_item(TokenRange expression, ClauseSyntax* scope) {
        make_up(", (", last_);
        copy(expression, scope);
        make_up(")", last_);
    }

    void write_measure(TokenRange measure, ClauseSyntax& clause) {
        make_up(",", last_);
        const size_t label = measure.end - 1;
        const bool after_column = tokens_.is_name(label - 1) &&
                                  (label - 1 == measure.begin || tokens_.is(label - 2, "."));
        if (label > measure.begin && (after_column || tokens_.is(label - 1, ")")) &&
            tokens_.is_one_of(label, labels_needing_as)) {
            copy({measure.begin, label}, &clause);
            make_up("AS", label);
            copy({label, measure.end});
        } else {
            copy(measure, &clause);
        }
    }

    // `scope` is the clause whose variables the tokens can name, if any.
    void copy(TokenRange range, ClauseSyntax* scope = nullptr) {
        size_t subquery_end = 0;
        for (size_t i = range.begin; i < range.end;) {
            if (scope != nullptr && i >= subquery_end && opens_query(tokens_, i))
                subquery_end = tokens_.after(i);
            if (const auto inner = written_.find(i); inner != written_.end())
                i = write_placeholder(inner->second, i);
            else
                i = copy_edited({i, range.end}, scope, i < subquery_end);
            if (tables_.parenthesized.contains(i - 1))
                make_up("SELECT * FROM", i);
            // Before version 16 the server wants an alias on every subquery.
            if (std::binary_search(tables_.unnamed.begin(), tables_.unnamed.end(), i - 1))
                make_up("AS _input" + std::to_string(++aliases_), i);
        }
        last_ = range.end;
    }

    size_t write_frame(ClauseSyntax& clause, TokenRange pattern) {
        std::string spelling;
        for (size_t i = pattern.begin; i < pattern.end && spelling.size() < max_compared; i++)
            spelling.append(tokens_.spelling(i)).append(" ");
        if (spelling.size() >= max_compared)
            spelling = std::to_string(pattern.begin);
        const size_t number = frames_.emplace(std::move(spelling), frames_.size()).first->second;
        make_up("ROWS (SELECT " + std::to_string(number) + " WHERE", pattern.begin);
        clause.filter_offset =
            make_up(std::string(placeholder_name).append(") PRECEDING"), pattern.begin);
        return pattern.end;
    }

    // Of the clause that begins at token `i`.
    size_t write_placeholder(size_t index, size_t i) {
        ClauseSyntax& clause = result_.clauses[index];
        const Site& site = sites_[index];
        if (site.is_window())
            return write_frame(clause, {i, site.body.end});
        make_up("(SELECT", site.input.begin);
        clause.columns_offset = make_up(std::string(placeholder_name) + ".* WHERE", site.input.end);
        clause.filter_offset = make_up(std::string(placeholder_name) + ")", site.input.end);
        return site.body.end + 1;
    }

    size_t copy_edited(TokenRange rest, ClauseSyntax* scope, bool in_subquery) {
        const size_t i = rest.begin;
        if (windows_.measure_uses.contains(i)) {
            make_up(as_plain_name(tokens_, i) + '(' + placeholder_name + ')', i);
            return i + 1;
        }
        if (const Edit edit = find_interval_edit(tokens_, i); !edit.replacement.empty()) {
            make_up(edit.replacement, edit.name);
            return edit.end;
        }
        Edit edit = scope != nullptr ? find_edit(tokens_, rest, scope->spec, in_subquery) : Edit{};
        if (edit.replacement.empty()) {
            copy_token(i);
            return i + 1;
        }
        edit.annotation.offset = make_up(edit.replacement, edit.name);
        scope->annotations.push_back(std::move(edit.annotation));
        return edit.end;
    }

    // Neighbours keep what lies between them, since an operator is several tokens here. Outside
    // ASCII that is spaces and comments, and the server would take the spaces for letters.
    void copy_token(size_t i) {
        if (i == next_in_piece_) {
            for (int at = tokens_[i - 1].end; at < tokens_[i].begin; at++)
                result_.text += (tokens_.text()[at] & 0x80) != 0 ? ' ' : tokens_.text()[at];
        } else {
            start_piece({tokens_[i].begin});
        }
        result_.text += tokens_.spelling(i);
        result_.has_recursive_with |= tokens_.is(i, "WITH RECURSIVE");
        next_in_piece_ = i + 1;
    }

    // Returns the offset of `text`, which errors will blame on token `i`.
    int make_up(std::string_view text, size_t i) {
        const int offset = start_piece({tokens_[i].begin, true, tokens_[i].end - tokens_[i].begin});
        result_.text += text;
        next_in_piece_ = SIZE_MAX;
        return offset;
    }

    int start_piece(Origin origin) {
        result_.text += ' ';
        result_.pieces.push_back({static_cast<int>(result_.text.size()), origin});
        return result_.pieces.back().offset;
    }

    const Tokens& tokens_;
    Tables tables_;
    Windows windows_;
    std::vector<Site> sites_;  // for each of result_.clauses
    Statement result_;
    std::map<size_t, size_t> written_;  // the outermost clause so far that begins at a token
    std::map<std::string, size_t> frames_;
    size_t next_in_piece_ = SIZE_MAX;
    size_t last_ = 0;  // the token after the last range copied
    int aliases_ = 0;
};

}  // namespace

const Annotation* ClauseSyntax::annotation_at(int offset) const {
    const auto found = std::partition_point(annotations.begin(), annotations.end(),
                                            [&](const Annotation& a) { return a.offset < offset; });
    return found != annotations.end() && found->offset == offset ? &*found : nullptr;
}

Origin Statement::origin_of(int offset) const {
    const auto next = std::partition_point(pieces.begin() + 1, pieces.end(),
                                           [&](const Piece& p) { return p.offset <= offset; });
    const Piece& piece = *(next - 1);
    Origin origin = piece.origin;
    if (!origin.made_up)
        origin.offset += std::max(offset - piece.offset, 0);
    return origin;
}

Statement parse_statement(std::string_view sql, LexerOptions options) {
    if (sql.size() > max_query_bytes) {
        Error error(sqlstate::program_limit_exceeded, "query text is too long", -1,
                    "Pass long lists and large values as arguments, or put them in a table.");
        error.detail = "The text has " + std::to_string(sql.size()) + " bytes, and the limit is " +
                       std::to_string(max_query_bytes) + ".";
        throw std::move(error);
    }
    const Tokens tokens(sql, options);
    return Rewriter(tokens).run();
}

}  // namespace rowmatch
