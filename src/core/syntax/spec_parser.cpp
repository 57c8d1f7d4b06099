// Recursive descent over
//
//   pattern     = alternation | sequence NOT name
//   alternation = sequence {"|" sequence}
//   sequence    = {primary [quantifier ["?"]]}
//   primary     = name | "^" | "$" | "(" alternation ")" | "{-" alternation "-}"
//               | PERMUTE "(" alternation {"," alternation} ")"
//
// Nesting is refused on the way down, so the stack holds at most max_pattern_depth levels.
#include "core/syntax/spec_parser.h"
#include "core/state_count.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/error.h"
#include "core/syntax/unicode.h"

namespace rowmatch {
namespace {

using Kind = Pattern::Kind;

// A function of the server takes no more arguments.
constexpr int max_parameters = 100;

constexpr const char* misplaced_not_hint =
    "For a row that is not a b, define a variable with the opposite condition. To say that no b "
    "follows, write (a NOT b) and WITHIN.";

constexpr const char* window_parts_hint =
    "A row pattern window takes its parts in this order: PARTITION BY, ORDER BY, MEASURES, ROWS, "
    "AFTER MATCH SKIP, INITIAL or SEEK, PATTERN, SUBSET, DEFINE.";

Pattern make(Kind kind) {
    Pattern pattern;
    pattern.kind = kind;
    return pattern;
}

Pattern unwrap_single(Pattern pattern) {
    return pattern.children.size() == 1 ? std::move(pattern.children.front()) : std::move(pattern);
}

[[noreturn]] void throw_too_many(const char* owner, int limit, const char* things, int position) {
    throw Error(sqlstate::program_limit_exceeded,
                std::string(owner) + " can have at most " + std::to_string(limit) + " " + things,
                position);
}

}  // namespace

void SpecParser::parse_through_pattern() {
    parse_rows_per_match();
    parse_skip();
    if (!cursor_.accept("PATTERN"))
        cursor_.tokens.syntax_error(
            cursor_.at,
            "MATCH_RECOGNIZE needs a PATTERN, and takes its parts in this order: PARTITION BY, "
            "ORDER BY, MEASURES, ONE ROW or ALL ROWS PER MATCH, AFTER MATCH SKIP, PATTERN, WITHIN, "
            "SUBSET, DEFINE.");
    parse_pattern();
}

void SpecParser::parse_window_through_pattern() {
    parse_frame();
    parse_skip();
    spec_.frame->seek = !cursor_.accept("INITIAL") && cursor_.accept("SEEK");
    if (!cursor_.accept("PATTERN"))
        cursor_.tokens.syntax_error(cursor_.at, window_parts_hint);
    parse_pattern();
    spec_.rows_per_match = RowsPerMatch::all_with_unmatched;
}

void SpecParser::parse_frame() {
    auto refuse = [&](const char* rule) {
        throw Error(sqlstate::windowing_error, std::string("frame of a row pattern window ") + rule,
                    cursor_.position(), "Write ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING.");
    };
    if (cursor_.sees("ONE ROW") || cursor_.sees("ALL ROWS"))
        cursor_.tokens.syntax_error(cursor_.at,
                                    "A window gives one row for each row of its input.");
    if (!cursor_.accept("ROWS"))
        refuse("must be given in ROWS, starting at CURRENT ROW");
    const bool has_end = cursor_.accept("BETWEEN");
    if (!cursor_.accept("CURRENT ROW"))
        refuse("must start at CURRENT ROW");
    if (has_end)
        cursor_.expect("AND");

    Bound& following = spec_.frame.emplace().following;
    if (!has_end || cursor_.accept("CURRENT ROW"))
        following = {0};
    else if (!(cursor_.accept("UNBOUNDED") || parse_frame_offset(following)) ||
             !cursor_.accept("FOLLOWING"))
        refuse("must end at CURRENT ROW or a FOLLOWING row");
    if (!cursor_.accept("EXCLUDE NO OTHERS") && cursor_.sees("EXCLUDE"))
        refuse("cannot use EXCLUDE");
}

bool SpecParser::parse_frame_offset(Bound& bound) {
    const size_t begin = cursor_.at;
    if (cursor_.tokens.is(begin + 1, "FOLLOWING") && parse_bound(bound, BoundKind::frame))
        return true;
    while (cursor_.at < cursor_.tokens.size() &&
           !cursor_.tokens.is_one_of(cursor_.at, "FOLLOWING PRECEDING PATTERN )"))
        cursor_.at = cursor_.tokens.after(cursor_.at);
    bound = {0, -1};  // a number that no $n has
    parameters_.push_back({bound.parameter, {begin, cursor_.at}, BoundKind::frame});
    return cursor_.at > begin;
}

void SpecParser::parse_stored_options() {
    if (!cursor_.accept("OPTIONS"))
        return;
    cursor_.expect("( USE_LONGEST_MATCH =");
    if (!parse_bound(spec_.longest, BoundKind::option))
        cursor_.tokens.syntax_error(cursor_.at);
    cursor_.expect(")");
}

void SpecParser::parse_pattern() {
    const int start = cursor_.position();
    cursor_.expect("(");
    const size_t begin = cursor_.at;
    spec_.pattern = parse_alternation(0);
    check_state_count(spec_.pattern, start);
    if (sees_not()) {
        if (cursor_.at == begin)
            throw_misplaced_not("Put the rows that must be there before it, as in (a NOT b).");
        for (size_t i = begin; i < cursor_.at; i = cursor_.tokens.after(i)) {
            if (cursor_.tokens.is(i, "|"))
                throw_misplaced_not(
                    "NOT applies to the whole pattern, so put the alternatives in parentheses, as "
                    "in ((a | b) NOT c).");
        }
        parse_absence();
    }
    cursor_.expect(")");
}

void SpecParser::parse_absence() {
    if (spec_.frame)
        throw Error(sqlstate::feature_not_supported, "cannot use NOT in the pattern of a window",
                    cursor_.position(), "Use MATCH_RECOGNIZE with WITHIN.");
    const Tokens& tokens = cursor_.tokens;
    const size_t name = cursor_.at + 1;
    if (!tokens.is_name(name) || tokens.spelling(name).ends_with('$') || !tokens.is(name + 1, ")"))
        throw_misplaced_not(misplaced_not_hint);
    absence_position_ = cursor_.position();
    cursor_.at = name;
    spec_.absent = variable(tokens.variable(name)).variable;
}

void SpecParser::throw_misplaced_not(const char* hint) const {
    throw Error(sqlstate::syntax_error, "NOT can only end a pattern, followed by one variable",
                cursor_.position(), hint);
}

Pattern SpecParser::anchor(Kind kind, int position) const {
    if (spec_.frame)
        throw Error(sqlstate::feature_not_supported,
                    "cannot use an anchor in the pattern of a window", position,
                    "Use MATCH_RECOGNIZE to match at the start or the end of a partition.");
    return make(kind);
}

void SpecParser::parse_rows_per_match() {
    auto expect_rest = [&](const char* words) {
        if (!cursor_.accept(words))
            cursor_.tokens.syntax_error(cursor_.at,
                                        "Write ONE ROW PER MATCH or ALL ROWS PER MATCH.");
    };
    if (cursor_.accept("ONE")) {
        expect_rest("ROW PER MATCH");
    } else if (cursor_.accept("ALL")) {
        expect_rest("ROWS PER MATCH");
        spec_.rows_per_match = RowsPerMatch::all_show_empty;
        if (cursor_.accept("SHOW")) {
            cursor_.expect("EMPTY MATCHES");
        } else if (cursor_.accept("OMIT")) {
            cursor_.expect("EMPTY MATCHES");
            spec_.rows_per_match = RowsPerMatch::all_omit_empty;
        } else if (cursor_.accept("WITH")) {
            cursor_.expect("UNMATCHED ROWS");
            spec_.rows_per_match = RowsPerMatch::all_with_unmatched;
        }
    }
}

void SpecParser::parse_skip() {
    if (!cursor_.accept("AFTER"))
        return;
    cursor_.expect("MATCH SKIP");
    if (cursor_.accept("PAST")) {
        cursor_.expect("LAST ROW");
        return;
    }
    cursor_.expect("TO");
    if (cursor_.accept("NEXT ROW")) {
        spec_.skip = SkipMode::to_next_row;
        return;
    }
    spec_.skip = SkipMode::to_last;
    // Right before PATTERN, FIRST or LAST is the name of a variable.
    const size_t next = cursor_.at + 1;
    const bool has_mode = spec_.frame && cursor_.tokens.is_one_of(next, "INITIAL SEEK");
    if (!cursor_.tokens.is(has_mode ? next + 1 : next, "PATTERN (")) {
        if (cursor_.accept("FIRST"))
            spec_.skip = SkipMode::to_first;
        else
            cursor_.accept("LAST");
    }
    skip_position_ = cursor_.position();
    spec_.skip_target = cursor_.expect_variable();
}

void SpecParser::parse_subsets() {
    if (!cursor_.accept("SUBSET"))
        return;
    do {
        if (std::ssize(spec_.subsets) == max_pattern_variables)
            throw_too_many("SUBSET", max_pattern_variables, "items", cursor_.position());
        spec_.subsets.push_back(parse_subset());
    } while (cursor_.accept(","));
}

Subset SpecParser::parse_subset() {
    const int position = cursor_.position();
    Subset subset{cursor_.expect_variable(), {}};
    if (is_variable_or_subset(spec_, subset.name))
        throw Error(sqlstate::duplicate_object,
                    "subset name \"" + subset.name + "\" is already used by a " +
                        (find_variable(spec_, subset.name) >= 0 ? "pattern variable" : "subset"),
                    position);
    cursor_.expect("= (");
    do {
        const int member_position = cursor_.position();
        const std::string name = cursor_.expect_variable();
        const int member = find_variable(spec_, name);
        if (member < 0)
            throw_unknown_variable(spec_, name, member_position);
        if (std::count(subset.members.begin(), subset.members.end(), member) == 0)
            subset.members.push_back(member);
    } while (cursor_.accept(","));
    cursor_.expect(")");
    return subset;
}

PatternSpec SpecParser::finish() {
    if (skip_position_ >= 0 && !is_variable_or_subset(spec_, spec_.skip_target))
        throw_unknown_variable(spec_, spec_.skip_target, skip_position_);
    return std::move(spec_);
}

int SpecParser::deeper(int depth) const {
    if (depth == max_pattern_depth)
        throw Error(
            sqlstate::statement_too_complex,
            "pattern is nested more than " + std::to_string(max_pattern_depth) + " levels deep",
            cursor_.position());
    return depth + 1;
}

Pattern SpecParser::parse_alternation(int depth) {
    Pattern alternation = make(Kind::alternation);
    do {
        alternation.children.push_back(parse_sequence(depth));
    } while (cursor_.accept("|"));
    return unwrap_single(std::move(alternation));
}

Pattern SpecParser::parse_sequence(int depth) {
    const Tokens& tokens = cursor_.tokens;
    Pattern sequence = make(Kind::sequence);
    while (!tokens.is_one_of(cursor_.at, "| ) , -")) {
        if (sees_not()) {
            if (depth > 0)
                throw_misplaced_not(misplaced_not_hint);
            break;
        }
        // The lexer reads "B$" as one word. Here it is B at the end of the partition.
        const std::string_view spelling = tokens.spelling(cursor_.at);
        if (tokens[cursor_.at].kind == Token::Kind::word && spelling.ends_with('$')) {
            std::string name = tokens.variable(cursor_.at);
            name.erase(name.find_last_not_of('$') + 1);
            Pattern end = anchor(Kind::partition_end, cursor_.position());
            sequence.children.push_back(variable(std::move(name)));
            sequence.children.push_back(parse_quantifier(std::move(end)));
        } else {
            sequence.children.push_back(parse_quantifier(parse_primary(depth)));
        }
    }
    return unwrap_single(std::move(sequence));
}

Pattern SpecParser::parse_primary(int depth) {
    const int position = cursor_.position();
    if (cursor_.accept("^"))
        return anchor(Kind::partition_start, position);
    if (cursor_.accept("$"))
        return anchor(Kind::partition_end, position);
    if (cursor_.accept("( )"))
        return make(Kind::sequence);
    if (cursor_.sees("PERMUTE ("))
        return parse_permute(deeper(depth));
    if (cursor_.sees("{ -"))
        return parse_exclusion(deeper(depth));
    if (cursor_.sees("(")) {
        const int inner = deeper(depth);
        cursor_.at++;
        Pattern group = parse_alternation(inner);
        cursor_.expect(")");
        return group;
    }
    if (cursor_.tokens.is_name(cursor_.at))
        return variable(cursor_.tokens.variable(cursor_.at));
    const bool quantifier = cursor_.tokens.is_one_of(cursor_.at, "* + ? {");
    cursor_.tokens.syntax_error(
        cursor_.at, quantifier ? "A quantifier must follow a pattern variable or a group." : "");
}

// Consumes the token that spells `name`.
Pattern SpecParser::variable(std::string name) {
    Pattern pattern = make(Kind::variable);
    pattern.variable = find_variable(spec_, name);
    if (pattern.variable < 0) {
        if (std::ssize(spec_.variables) == max_pattern_variables)
            throw_too_many("a pattern", max_pattern_variables, "variables", cursor_.position());
        pattern.variable = static_cast<int>(spec_.variables.size());
        spec_.variables.push_back(std::move(name));
    }
    cursor_.at++;
    return pattern;
}

Pattern SpecParser::parse_permute(int depth) {
    cursor_.expect("PERMUTE (");
    Pattern permute = make(Kind::permute);
    do {
        if (std::ssize(permute.children) == max_permute_items)
            throw_too_many("PERMUTE", max_permute_items, "items", cursor_.position());
        if (cursor_.tokens.is_one_of(cursor_.at, ", )"))
            cursor_.tokens.syntax_error(cursor_.at, "Each item of PERMUTE must be a pattern.");
        permute.children.push_back(parse_alternation(depth));
    } while (cursor_.accept(","));
    cursor_.expect(")");
    return permute;
}

Pattern SpecParser::parse_exclusion(int depth) {
    const int position = cursor_.position();
    cursor_.expect("{ -");
    Pattern exclusion = make(Kind::exclusion);
    exclusion.children.push_back(parse_alternation(depth));
    if (!cursor_.accept("- }"))
        cursor_.tokens.syntax_error(cursor_.at, "An exclusion must end with \"-}\".");
    if (spec_.rows_per_match == RowsPerMatch::all_with_unmatched)
        throw Error(sqlstate::syntax_error,
                    "cannot use an exclusion with ALL ROWS PER MATCH WITH UNMATCHED ROWS",
                    position);
    return exclusion;
}

Pattern SpecParser::parse_quantifier(Pattern operand) {
    Pattern repeat = make(Kind::repeat);
    repeat.max.value = unbounded;
    const bool exclusion =
        cursor_.sees("{ -") && cursor_.tokens[cursor_.at + 2].kind != Token::Kind::number;
    if (cursor_.accept("+"))
        repeat.min.value = 1;
    else if (cursor_.accept("?"))
        repeat.max.value = 1;
    else if (cursor_.sees("{") && !exclusion)
        parse_bounds(repeat);
    else if (!cursor_.accept("*"))
        return operand;
    repeat.reluctant = cursor_.accept("?");
    repeat.children.push_back(std::move(operand));
    return repeat;
}

void SpecParser::parse_bounds(Pattern& repeat) {
    const int position = cursor_.position();
    cursor_.expect("{");
    const bool has_min = parse_bound(repeat.min);
    if (cursor_.accept(","))
        parse_bound(repeat.max);
    else if (has_min)
        repeat.max = repeat.min;
    else
        cursor_.tokens.syntax_error(cursor_.at, "A repeat bound must be an integer or $n.");
    cursor_.expect("}");
    check_bound_order(repeat, position);
}

bool SpecParser::parse_bound(Bound& bound, BoundKind kind) {
    const int position = cursor_.position();
    if (cursor_.sees("-"))
        check_bound(-1, kind, position);
    const bool is_parameter = cursor_.tokens[cursor_.at].kind == Token::Kind::parameter;
    if (!is_parameter && cursor_.tokens[cursor_.at].kind != Token::Kind::number)
        return false;

    const std::string_view digits = cursor_.tokens.spelling(cursor_.at).substr(is_parameter);
    const char* end = digits.data() + digits.size();
    int value = INT32_MAX;  // stays on overflow
    if (std::from_chars(digits.data(), end, value).ptr != end || (is_parameter && value == 0))
        cursor_.tokens.syntax_error(
            cursor_.at, std::string("A ") + name_of(kind) + " must be an integer or $n.");
    if (is_parameter) {
        bound = {0, value};
        note_parameter(value, kind);
    } else {
        check_bound(value, kind, position);
        bound = {value, 0};
    }
    cursor_.at++;
    return true;
}

void SpecParser::note_parameter(int number, BoundKind kind) {
    auto same = [&](const Parameter& parameter) { return parameter.number == number; };
    if (std::any_of(parameters_.begin(), parameters_.end(), same))
        return;
    if (std::ssize(parameters_) == max_parameters)
        throw_too_many("a pattern", max_parameters, "parameters", cursor_.position());
    parameters_.push_back({number, {cursor_.at, cursor_.at + 1}, kind});
}

int find_variable(const PatternSpec& spec, std::string_view name) {
    const auto found = std::find(spec.variables.begin(), spec.variables.end(), name);
    return found == spec.variables.end() ? -1 : static_cast<int>(found - spec.variables.begin());
}

bool is_variable_or_subset(const PatternSpec& spec, std::string_view name) {
    return find_variable(spec, name) >= 0 ||
           std::any_of(spec.subsets.begin(), spec.subsets.end(),
                       [&](const Subset& subset) { return subset.name == name; });
}

void throw_unknown_variable(const PatternSpec& spec, const std::string& name, int position) {
    std::string hint;
    for (const std::string& variable : spec.variables) {
        if (to_upper(variable, false) == to_upper(name, false))
            hint = "Perhaps you meant " + quote_name(variable) +
                   ". Unquoted pattern variables fold to upper case.";
    }
    if (is_variable_or_subset(spec, name))
        hint = "\"" + name + "\" is a subset. Name its variables instead.";
    throw Error(sqlstate::undefined_object,
                "pattern variable \"" + name + "\" does not appear in PATTERN", position, hint);
}

const char* name_of(BoundKind kind) {
    if (kind == BoundKind::option)
        return "use_longest_match";
    return kind == BoundKind::frame ? "frame ending offset" : "repeat bound";
}

void check_bound(int64_t value, BoundKind kind, int position) {
    if (value < 0)
        throw Error(sqlstate::invalid_parameter_value,
                    std::string(name_of(kind)) + " must not be negative", position);
    if (kind == BoundKind::repeat && value > max_repeat_bound)
        throw Error(sqlstate::program_limit_exceeded,
                    "repeat bound must not exceed " + std::to_string(max_repeat_bound), position);
}

void check_bound_order(const Pattern& repeat, int position) {
    if (repeat.max.parameter == 0 && repeat.min.value > repeat.max.value)
        throw Error(sqlstate::invalid_parameter_value,
                    "lower repeat bound " + std::to_string(repeat.min.value) +
                        " exceeds upper bound " + std::to_string(repeat.max.value),
                    position);
}

}  // namespace rowmatch
