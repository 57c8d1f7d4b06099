// Parses the parts of a clause that hold no expression. They are written alike in a query and in
// a stored spec. Everything here may throw Error.
#pragma once

#include <string>
#include <string_view>

#include "core/pattern.h"
#include "core/syntax/tokens.h"

namespace rowmatch {

// What a parameter stands for.
enum class BoundKind : uint8_t { repeat, frame, option };

// A bound that is $n or, at the end of a frame, an expression.
struct Parameter {
    int number;
    TokenRange tokens;
    BoundKind kind;
};

class SpecParser {
  public:
    SpecParser(Cursor& cursor, bool not_is_variable)
        : cursor_(cursor), not_is_variable_(not_is_variable) {}

    // Rows per match and AFTER MATCH SKIP, where present, then PATTERN.
    void parse_through_pattern();
    // The same for a window: its frame, then AFTER MATCH SKIP and INITIAL or SEEK, then PATTERN.
    void parse_window_through_pattern();
    // A stored spec's OPTIONS, where present.
    void parse_stored_options();
    // SUBSET, where present.
    void parse_subsets();
    // Checks the skip target, which may be a subset.
    PatternSpec finish();

    // Of the pattern's NOT, or -1.
    int absence_position() const { return absence_position_; }

    // In order of first appearance.
    const std::vector<Parameter>& parameters() const { return parameters_; }

  private:
    void parse_rows_per_match();
    void parse_frame();
    bool parse_frame_offset(Bound& bound);
    void parse_skip();
    void parse_pattern();
    bool sees_not() const { return !not_is_variable_ && cursor_.sees("NOT"); }
    void parse_absence();
    [[noreturn]] void throw_misplaced_not(const char* hint) const;
    Pattern anchor(Pattern::Kind kind, int position) const;
    Subset parse_subset();
    Pattern parse_alternation(int depth);
    Pattern parse_sequence(int depth);
    Pattern parse_primary(int depth);
    Pattern parse_permute(int depth);
    Pattern parse_exclusion(int depth);
    Pattern parse_quantifier(Pattern operand);
    void parse_bounds(Pattern& repeat);
    bool parse_bound(Bound& bound, BoundKind kind = BoundKind::repeat);
    void note_parameter(int number, BoundKind kind);
    Pattern variable(std::string name);
    int deeper(int depth) const;

    Cursor& cursor_;
    bool not_is_variable_;
    PatternSpec spec_;
    int absence_position_ = -1;
    int skip_position_ = -1;
    std::vector<Parameter> parameters_;
};

// The index of a variable of the pattern, or -1.
int find_variable(const PatternSpec& spec, std::string_view name);
bool is_variable_or_subset(const PatternSpec& spec, std::string_view name);

[[noreturn]] void throw_unknown_variable(const PatternSpec& spec, const std::string& name,
                                         int position);

const char* name_of(BoundKind kind);
void check_bound(int64_t value, BoundKind kind, int position);
void check_bound_order(const Pattern& repeat, int position);

}  // namespace rowmatch
