// Patterns are printed with only the parentheses that their tree needs, so that the text parses
// to the same tree and is nested no deeper than what the user wrote.
#include "core/syntax/spec_text.h"

#include <algorithm>

#include "core/error.h"
#include "core/syntax/spec_parser.h"

namespace rowmatch {
namespace {

using Kind = Pattern::Kind;
using NameFormat = std::string (*)(std::string_view);

std::string quote_if_needed(std::string_view name) {
    auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    auto is_plain = [&](char c) { return (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c); };
    const bool plain = !name.empty() && !is_digit(name.front()) && name != "PERMUTE" &&
                       name != "NOT" && std::all_of(name.begin(), name.end(), is_plain);
    return plain ? std::string(name) : quote_name(name);
}

std::string format_bound(Bound bound) {
    if (bound.parameter != 0)
        return '$' + std::to_string(bound.parameter);
    return bound.value == unbounded ? "" : std::to_string(bound.value);
}

std::string format_quantifier(Bound min, Bound max) {
    if (min == Bound{0} && max == Bound{unbounded})
        return "*";
    if (min == Bound{1} && max == Bound{unbounded})
        return "+";
    if (min == Bound{0} && max == Bound{1})
        return "?";
    if (min == max)
        return '{' + format_bound(min) + '}';
    return '{' + format_bound(min) + ',' + format_bound(max) + '}';
}

// Higher binds tighter.
int precedence(const Pattern& pattern) {
    if (pattern.kind == Kind::alternation)
        return 1;
    if (pattern.kind == Kind::sequence && !pattern.children.empty())
        return 2;
    return pattern.kind == Kind::repeat ? 3 : 4;
}

struct PatternPrinter {
    void print_children(const Pattern& pattern, const char* open, const char* separator,
                        const char* close, int outer) {
        text += open;
        for (const Pattern& child : pattern.children) {
            if (&child != &pattern.children.front())
                text += separator;
            const bool grouped = precedence(child) <= outer;
            text += grouped ? "(" : "";
            print(child);
            text += grouped ? ")" : "";
        }
        text += close;
    }

    void print(const Pattern& pattern) {
        switch (pattern.kind) {
            case Kind::variable:
                text += format_name(spec.variables.at(pattern.variable));
                break;
            case Kind::sequence:
                print_children(pattern, "", " ", pattern.children.empty() ? "()" : "",
                               precedence(pattern));
                break;
            case Kind::alternation:
                print_children(pattern, "", " | ", "", precedence(pattern));
                break;
            case Kind::permute:
                print_children(pattern, "PERMUTE(", ", ", ")", 0);
                break;
            case Kind::repeat:
                print_children(pattern, "", "", "", precedence(pattern));
                text += format_quantifier(pattern.min, pattern.max);
                text += pattern.reluctant ? "?" : "";
                break;
            case Kind::exclusion:
                print_children(pattern, "{- ", "", " -}", 0);
                break;
            case Kind::partition_start:
                text += '^';
                break;
            case Kind::partition_end:
                text += '$';
                break;
        }
    }

    const PatternSpec& spec;
    NameFormat format_name;
    std::string text;
};

std::string format_pattern(const PatternSpec& spec, NameFormat format_name) {
    PatternPrinter printer{spec, format_name, {}};
    if (!spec.absent) {
        printer.print(spec.pattern);
        return printer.text;
    }
    const bool grouped = spec.pattern.kind == Kind::alternation;
    printer.text = grouped ? "(" : "";
    printer.print(spec.pattern);
    return printer.text + (grouped ? ") NOT " : " NOT ") +
           format_name(spec.variables.at(*spec.absent));
}

std::string format_frame(const WindowFrame& frame) {
    const std::string end = format_bound(frame.following);
    return "ROWS BETWEEN CURRENT ROW AND " + (end.empty() ? "UNBOUNDED" : end) + " FOLLOWING";
}

std::string format_skip(const PatternSpec& spec, NameFormat format_name) {
    if (spec.skip == SkipMode::past_last_row)
        return "PAST LAST ROW";
    if (spec.skip == SkipMode::to_next_row)
        return "TO NEXT ROW";
    return (spec.skip == SkipMode::to_first ? "TO FIRST " : "TO LAST ") +
           format_name(spec.skip_target);
}

const char* all_rows_option(RowsPerMatch rows) {
    if (rows == RowsPerMatch::all_omit_empty)
        return " OMIT EMPTY MATCHES";
    return rows == RowsPerMatch::all_with_unmatched ? " WITH UNMATCHED ROWS" : "";
}

void bind_bound(Bound& bound, BoundKind kind, std::span<const int64_t> values) {
    if (bound.parameter == 0)
        return;
    if (bound.parameter < 0 || bound.parameter > std::ssize(values))
        throw Error(sqlstate::invalid_parameter_value,
                    name_of(kind) + (' ' + format_bound(bound)) + " has no value");
    check_bound(values[bound.parameter - 1], kind, -1);
    bound = {values[bound.parameter - 1], 0};
}

void bind_repeats(Pattern& pattern, std::span<const int64_t> values) {
    if (pattern.kind == Kind::repeat) {
        bind_bound(pattern.min, BoundKind::repeat, values);
        bind_bound(pattern.max, BoundKind::repeat, values);
        check_bound_order(pattern, -1);
    }
    for (Pattern& child : pattern.children)
        bind_repeats(child, values);
}

}  // namespace

std::string format_spec(const PatternSpec& spec) {
    // A server that knows only v1 would take NOT for a variable.
    std::string text = spec.absent || spec.frame || spec.longest != Bound{} ? "v2" : "v1";
    if (spec.frame)
        text.append(" ").append(format_frame(*spec.frame));
    else if (spec.rows_per_match != RowsPerMatch::one)
        text.append(" ALL ROWS PER MATCH").append(all_rows_option(spec.rows_per_match));
    if (spec.skip != SkipMode::past_last_row)
        text.append(" AFTER MATCH SKIP ").append(format_skip(spec, quote_name));
    if (spec.frame && spec.frame->seek)
        text.append(" SEEK");
    text.append(" PATTERN (").append(format_pattern(spec, quote_name)).append(")");
    for (const Subset& subset : spec.subsets) {
        text.append(&subset == &spec.subsets.front() ? " SUBSET " : ", ");
        text.append(quote_name(subset.name)).append(" = (");
        for (size_t i = 0; i < subset.members.size(); i++)
            text.append(i == 0 ? "" : ", ")
                .append(quote_name(spec.variables.at(subset.members[i])));
        text.append(")");
    }
    if (spec.longest != Bound{})
        text.append(" OPTIONS (USE_LONGEST_MATCH = ")
            .append(format_bound(spec.longest))
            .append(")");
    return text;
}

PatternSpec parse_spec(std::string_view text) {
    const Tokens tokens(text, {});
    Cursor cursor{tokens};
    const bool first_version = cursor.accept("V1");
    if (!first_version && !cursor.accept("V2"))
        throw Error(sqlstate::feature_not_supported, "unrecognized version of a stored row pattern",
                    -1, "It may have been written by a later version of rowmatch.");
    SpecParser parser(cursor, first_version);
    if (cursor.sees("ROWS"))
        parser.parse_window_through_pattern();
    else
        parser.parse_through_pattern();
    parser.parse_subsets();
    parser.parse_stored_options();
    if (cursor.at != tokens.size())
        tokens.syntax_error(cursor.at);
    return parser.finish();
}

void bind_bounds(PatternSpec& spec, std::span<const int64_t> values) {
    bind_repeats(spec.pattern, values);
    bind_bound(spec.longest, BoundKind::option, values);
    if (spec.frame)
        bind_bound(spec.frame->following, BoundKind::frame, values);
}

std::string describe_pattern(const PatternSpec& spec) {
    const std::string pattern = format_pattern(spec, quote_if_needed);
    if (spec.longest.parameter != 0)
        return pattern + " (longest if " + format_bound(spec.longest) + ')';
    return spec.longest.value != 0 ? pattern + " (longest)" : pattern;
}

std::string describe_skip(const PatternSpec& spec) {
    return format_skip(spec, quote_if_needed);
}

std::string describe_rows_per_match(const PatternSpec& spec) {
    if (spec.frame)
        return format_frame(*spec.frame) + (spec.frame->seek ? " SEEK" : "");
    if (spec.rows_per_match == RowsPerMatch::one)
        return "ONE ROW";
    return std::string("ALL ROWS") + all_rows_option(spec.rows_per_match);
}

}  // namespace rowmatch
