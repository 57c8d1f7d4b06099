#include "core/trace/excerpts.h"

#include "core/syntax/clause_parser.h"
#include "core/syntax/table_finder.h"
#include "core/syntax/window_finder.h"

namespace rowmatch {

Excerpts::Excerpts(std::string_view sql, LexerOptions options)
    : tokens_(sql, options), statement_(parse_statement(sql, options)) {
    auto add = [&](const ParsedClause& clause) {
        for (const Definition& definition : clause.definitions)
            add_conjuncts(definition.condition);
    };
    for (const ClauseSite& site : find_tables(tokens_).clauses)
        add(parse_clause(tokens_, {site.input.end + 2, site.end - 1}));
    for (const TokenRange body : find_windows(tokens_).definitions)
        add(parse_window(tokens_, body));
}

void Excerpts::add_conjuncts(TokenRange condition) {
    while (tokens_.is(condition.begin, "(") && tokens_.after(condition.begin) == condition.end &&
           !opens_query(tokens_, condition.begin))
        condition = {condition.begin + 1, condition.end - 1};

    std::vector<TokenRange> parts{condition};
    int cases = 0;
    bool in_between = false;
    for (size_t i = condition.begin; i < condition.end; i = tokens_.after(i)) {
        if (tokens_.is_label(i) || tokens_.is(i + 1, "."))
            continue;
        cases += tokens_.is(i, "CASE") ? 1 : tokens_.is(i, "END") ? -1 : 0;
        if (cases > 0)
            continue;
        if (tokens_.is(i, "OR"))
            return conjuncts_.push_back(condition);
        if (tokens_.is(i, "AND") && !in_between) {
            parts.back().end = i;
            parts.push_back({i + 1, condition.end});
        } else if (tokens_.is_one_of(i, "AND BETWEEN")) {
            in_between = !in_between;
        }
    }
    conjuncts_.insert(conjuncts_.end(), parts.begin(), parts.end());
}

size_t Excerpts::token_at(int location) const {
    const int offset = statement_.origin_of(location).offset;
    size_t i = 0;
    while (i < tokens_.size() && tokens_[i].end <= offset)
        i++;
    return i;
}

std::string Excerpts::quote(TokenRange range) const {
    std::string text;
    for (size_t i = range.begin; i < range.end; i++) {
        if (i > range.begin && tokens_[i].begin > tokens_[i - 1].end)
            text += ' ';
        text += tokens_.spelling(i);
    }
    return text;
}

std::string Excerpts::conjunct_at(int location) const {
    const size_t i = token_at(location);
    TokenRange innermost;
    for (const TokenRange range : conjuncts_) {
        if (range.begin <= i && i < range.end && range.begin >= innermost.begin)
            innermost = range;
    }
    return quote(innermost);
}

std::string Excerpts::operand_at(int location) const {
    const size_t begin = token_at(location);
    size_t end = begin + 1;
    while (tokens_.is(end, "."))
        end += 2;
    if (tokens_.is(end, "("))
        end = tokens_.after(end);
    if (tokens_.is(end, "WITHIN GROUP ("))
        end = tokens_.after(end + 2);
    if (tokens_.is(end, "FILTER ("))
        end = tokens_.after(end + 1);
    return quote({begin, end});
}

}  // namespace rowmatch
