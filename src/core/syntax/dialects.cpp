#include "core/syntax/dialects.h"

#include "core/syntax/unicode.h"

namespace rowmatch {
namespace {

// The units that PostgreSQL's grammar takes after a literal, and those it takes only inside one.
constexpr std::string_view fields = "YEAR MONTH DAY HOUR MINUTE SECOND";
constexpr std::string_view plural_fields = "YEARS MONTHS DAYS HOURS MINUTES SECONDS";
constexpr std::string_view other_units =
    "QUARTER QUARTERS WEEK WEEKS MILLISECOND MILLISECONDS MICROSECOND MICROSECONDS";

struct Habit {
    std::string_view functions;
    const char* hint;
};

constexpr Habit habits[] = {
    {"DATEDIFF DATE_DIFF TIMESTAMPDIFF TIMESTAMP_DIFF DATETIME_DIFF TIMEDIFF",
     "Subtract instead: later - earlier is an interval, or a number of days for dates, and "
     "extract(epoch FROM later - earlier) is in seconds."},
    {"DATEADD TIMESTAMPADD TIMESTAMP_ADD TIMESTAMP_SUB DATETIME_ADD DATE_ADD DATE_SUB TIMEADD",
     "Add an interval instead, as in ts + n * interval '1 hour'."},
    {"DATE_TRUNC TIMESTAMP_TRUNC DATETIME_TRUNC",
     "Write the unit first and in quotes, as in date_trunc('day', ts)."},
    {"DATE_PART DATEPART", "Write extract(hour FROM ts)."},
    {"ARRAY_JOIN", "Use array_to_string."},
    {"LISTAGG", "Use string_agg."},
    {"NVL IFNULL", "Use coalesce."},
    {"IF IFF", "Use CASE."},
    {"COUNTIF COUNT_IF", "Write count(*) FILTER (WHERE condition)."},
    {"ANY_VALUE", "It came with PostgreSQL 16. In a measure, FIRST does the same."},
    {"MATCH_PROCTIME", "There is no processing time. MATCH_ROWTIME() gives the match's own."},
};

bool is_field(const Tokens& tokens, size_t i) {
    return tokens.is_one_of(i, fields) || tokens.is_one_of(i, plural_fields);
}

bool is_unit(const Tokens& tokens, size_t i) {
    return is_field(tokens, i) || tokens.is_one_of(i, other_units);
}

bool is_number(const Tokens& tokens, size_t i) {
    return tokens[i].kind == Token::Kind::number;
}

bool is_quoted_number(const Tokens& tokens, size_t i) {
    const std::string_view text = tokens.spelling(i);
    return text.size() > 2 && text.starts_with('\'') &&
           text.find_first_not_of("0123456789.+- ", 1) == text.size() - 1;
}

std::string singular(const Tokens& tokens, size_t i) {
    std::string unit = to_upper(tokens.spelling(i), false);
    if (unit.ends_with('S'))
        unit.pop_back();
    return unit;
}

// Moves past a unit's (p) or (p, q), and returns the last number, if any.
std::string skip_precision(const Tokens& tokens, size_t& i) {
    const size_t end = tokens.after(i);
    if (!tokens.is(i, "(") || !is_number(tokens, i + 1) || !is_number(tokens, end - 2) ||
        end > i + 5)
        return {};
    i = end;
    return std::string(tokens.spelling(end - 2));
}

// PostgreSQL needs no leading precision, and has a place only for that of a second's fraction.
std::string read_field(const Tokens& tokens, size_t& i) {
    const std::string field = singular(tokens, i++);
    const std::string precision = skip_precision(tokens, i);
    return field == "SECOND" && !precision.empty() ? field + '(' + precision + ')' : field;
}

// Whether the argument that begins at `i` is one bare word.
bool is_bare_word(const Tokens& tokens, size_t i) {
    return tokens[i].kind == Token::Kind::word && tokens.is_one_of(i - 1, "( ,") &&
           tokens.is_one_of(i + 1, ", )");
}

void advise_on_call(const Tokens& tokens, size_t name, const char* hint,
                    std::vector<Advice>& advice) {
    advice.push_back({tokens[name].begin, {}, hint});
    for (size_t i = name + 2; i + 1 < tokens.after(name + 1); i = tokens.after(i)) {
        if (is_bare_word(tokens, i) && is_unit(tokens, i))
            advice.push_back({tokens[i].begin,
                              "PostgreSQL has no function " + to_lower(tokens.spelling(name)) +
                                  " that takes a unit as a bare word",
                              hint});
    }
}

}  // namespace

Edit find_interval_edit(const Tokens& tokens, size_t i) {
    if (!tokens.is(i, "INTERVAL") || tokens.is(i - 1, ".") || !is_unit(tokens, i + 2))
        return {};
    const std::string value(tokens.spelling(i + 1));
    const Token::Kind kind = tokens[i + 1].kind;
    size_t end = i + 2;
    if (kind == Token::Kind::string &&
        (tokens.is_one_of(end, fields) ||
         (is_field(tokens, end) && tokens.is(tokens.is(end + 1, "(") ? end + 4 : end + 1, "TO")))) {
        std::string text = "INTERVAL " + value + ' ' + read_field(tokens, end);
        if (tokens.is(end, "TO") && is_field(tokens, end + 1))
            text += " TO " + read_field(tokens, ++end);
        return end == i + 3 ? Edit{} : Edit{end, i + 1, text, {}};
    }

    // After any other string, PostgreSQL takes the word for a column's name.
    if (kind != Token::Kind::number && kind != Token::Kind::parameter &&
        !is_quoted_number(tokens, i + 1))
        return {};
    const std::string unit = singular(tokens, end++);
    skip_precision(tokens, end);
    const std::string count =
        kind == Token::Kind::string ? value.substr(1, value.size() - 2) : value;
    if (unit == "QUARTER")
        return {end, i + 1, "(" + count + " * INTERVAL '3 months')", {}};
    if (kind == Token::Kind::parameter)
        return {end, i + 1, "(" + count + " * INTERVAL '1 " + unit + "')", {}};
    return {end, i + 1, "INTERVAL '" + count + ' ' + unit + '\'', {}};
}

std::vector<Advice> find_advice(const Tokens& tokens) {
    std::vector<Advice> advice;
    for (size_t i = 0; i < tokens.size(); i++) {
        if (tokens.is(i, "VALUES") && !tokens.is(i + 1, "("))
            advice.push_back(
                {tokens[i + 1].begin, {}, "Put each row in parentheses, as in VALUES (1), (2)."});
        if (!tokens.is(i + 1, "("))
            continue;
        for (const Habit& habit : habits) {
            if (tokens.is_one_of(i, habit.functions))
                advise_on_call(tokens, i, habit.hint, advice);
        }
    }
    return advice;
}

}  // namespace rowmatch
