#include "unit/engine/backtracker.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace rowmatch::test {
namespace {

constexpr int max_steps = 100'000;  // for each partition

struct TooLong {};

class Backtracker {
  public:
    explicit Backtracker(const Case& input) : case_(input) {}

    std::vector<std::string> run() {
        for (partition_ = 0; partition_ < std::ssize(case_.partitions); partition_++)
            scan_partition();
        return output_;
    }

  private:
    using Next = std::function<bool()>;

    struct Matched {
        int row;
        int variable;
        bool excluded;
    };

    const std::vector<int>& rows() const { return case_.partitions[partition_]; }
    int row_count() const { return static_cast<int>(rows().size()); }
    int position() const { return start_ + static_cast<int>(match_.size()); }

    std::vector<int> rows_of(const std::string& set) const {
        std::vector<int> members;
        for (const Subset& subset : case_.spec.subsets) {
            if (subset.name == set)
                members = subset.members;
        }
        std::vector<int> found;
        for (const auto& [row, variable, excluded] : match_) {
            if (set.empty() || case_.spec.variables[variable] == set ||
                std::count(members.begin(), members.end(), variable) > 0)
                found.push_back(row);
        }
        return found;
    }

    int navigate(const Condition& test, const std::vector<int>& set) const {
        if (test.logical >= std::ssize(set))
            return -1;
        const int row =
            set[test.from_first ? test.logical : set.size() - 1 - test.logical] + test.physical;
        return row >= frame_begin_ && row < frame_end_ ? row : -1;
    }

    bool holds(const Condition& test) const {
        const int value = rows()[match_.back().row];
        if (test.kind == Condition::Kind::bit)
            return (value >> test.number & 1) != 0;
        const std::vector<int> set = rows_of(test.set);
        const int row = navigate(test, set);
        int sum = 0;
        for (const int member : set)
            sum += rows()[member];
        switch (test.kind) {
            case Condition::Kind::compare:
                return row < 0 ? test.otherwise : value <= rows()[row];
            case Condition::Kind::label:
                return std::none_of(match_.begin(), match_.end(), [&](const Matched& matched) {
                    return matched.row == row && matched.variable == test.number;
                });
            case Condition::Kind::count:
                return std::ssize(set) <= test.number;
            case Condition::Kind::sum:
                return set.empty() || sum % 3 != test.number;
            case Condition::Kind::apart:
                return row >= 0 && std::abs(value - rows()[row]) >= test.number;
            case Condition::Kind::deadline:
                return row >= 0 && case_.time(match_.back().row) - case_.time(row) <= test.number;
            default:
                break;
        }
        return number_ % 2 == test.number % 2;
    }

    bool match_variable(int row, int variable, bool excluded, const Next& next) {
        if (row == frame_end_ ||
            (case_.within && case_.time(row) - case_.time(start_) > *case_.within))
            return false;
        match_.push_back({row, variable, excluded});
        const std::vector<Condition>& tests = case_.definitions[variable];
        if (std::all_of(tests.begin(), tests.end(),
                        [&](const Condition& test) { return holds(test); }) &&
            next())
            return true;
        match_.pop_back();
        return false;
    }

    bool match_in_order(const Pattern& parent, const std::vector<int>& order, size_t done,
                        bool excluded, const Next& next) {
        if (done == order.size())
            return next();
        return match(parent.children[order[done]], excluded,
                     [&] { return match_in_order(parent, order, done + 1, excluded, next); });
    }

    bool match_repeat(const Pattern& repeat, int64_t count, bool excluded, const Next& next) {
        const int before = position();
        auto iterate = [&] {
            return match(repeat.children[0], excluded, [&] {
                if (count >= repeat.min.value && position() == before)
                    return next();
                return match_repeat(repeat, count + 1, excluded, next);
            });
        };
        if (count < repeat.min.value)
            return iterate();
        if (count == repeat.max.value)
            return next();
        return repeat.reluctant ? next() || iterate() : iterate() || next();
    }

    bool match(const Pattern& pattern, bool excluded, const Next& next) {
        if (++steps_ > max_steps)
            throw TooLong{};
        std::vector<int> order(pattern.children.size());
        std::iota(order.begin(), order.end(), 0);
        switch (pattern.kind) {
            case Pattern::Kind::variable:
                return match_variable(position(), pattern.variable, excluded, next);
            case Pattern::Kind::sequence:
                return match_in_order(pattern, order, 0, excluded, next);
            case Pattern::Kind::alternation:
                return std::any_of(
                    pattern.children.begin(), pattern.children.end(),
                    [&](const Pattern& child) { return match(child, excluded, next); });
            case Pattern::Kind::permute:
                do {
                    if (match_in_order(pattern, order, 0, excluded, next))
                        return true;
                } while (std::next_permutation(order.begin(), order.end()));
                return false;
            case Pattern::Kind::repeat:
                return match_repeat(pattern, 0, excluded, next);
            case Pattern::Kind::exclusion:
                return match(pattern.children[0], true, next);
            case Pattern::Kind::partition_start:
                return position() == 0 && next();
            case Pattern::Kind::partition_end:
                break;
        }
        return position() == row_count() && next();
    }

    bool is_absent() {
        for (int row = position(); case_.spec.absent && row < row_count(); row++) {
            if (match_variable(row, *case_.spec.absent, false, [] { return true; })) {
                match_.pop_back();
                return false;
            }
        }
        return true;
    }

    // Under use_longest_match it lists every match, and keeps the first of the longest.
    bool attempt() {
        std::optional<std::vector<Matched>> best;
        match_.clear();
        match(case_.spec.pattern, false, [&] {
            if (!is_absent())
                return false;
            if (!best || match_.size() > best->size())
                best = match_;
            return case_.spec.longest.value == 0;
        });
        match_ = best.value_or(std::vector<Matched>{});
        return best.has_value();
    }

    int skip() {
        const SkipMode mode = case_.spec.skip;
        if (match_.empty() || mode == SkipMode::to_next_row)
            return start_ + 1;
        if (mode == SkipMode::past_last_row)
            return position();
        const std::vector<int> set = rows_of(case_.spec.skip_target);
        if (set.empty()) {
            output_.emplace_back("unbound");
            return position();
        }
        const int row = mode == SkipMode::to_first ? set.front() : set.back();
        if (row == start_)
            output_.emplace_back("first row");
        return std::max(row, start_ + 1);
    }

    void output_match() {
        const RowsPerMatch mode = case_.spec.rows_per_match;
        std::string labels;
        for (int row = start_; row < position(); row++) {
            labels += case_.spec.variables[match_[row - start_].variable];
            if (mode != RowsPerMatch::one && !match_[row - start_].excluded)
                output_.push_back(describe_output(partition_, row, number_, labels));
        }
        if (mode == RowsPerMatch::one || (match_.empty() && mode != RowsPerMatch::all_omit_empty))
            output_.push_back(describe_output(partition_, start_, number_, labels));
    }

    bool attempt_in_frame(const WindowFrame& frame) {
        frame_end_ = frame_begin_ + 1 +
                     static_cast<int>(
                         std::min<int64_t>(frame.following.value, row_count() - frame_begin_ - 1));
        for (start_ = frame_begin_; start_ < (frame.seek ? frame_end_ : frame_begin_ + 1);
             start_++) {
            if (attempt())
                return true;
        }
        return false;
    }

    void scan_window(const WindowFrame& frame) {
        for (int next = 0; frame_begin_ < row_count(); frame_begin_++) {
            if (frame_begin_ < next || !attempt_in_frame(frame)) {
                output_.push_back(describe_output(partition_, frame_begin_, 0, ""));
                continue;
            }
            next = case_.spec.skip == SkipMode::to_next_row ? 0 : skip();
            std::string labels(start_ - frame_begin_, '.');
            for (const Matched& matched : match_)
                labels += case_.spec.variables[matched.variable];
            output_.push_back(describe_output(partition_, frame_begin_, number_++, labels));
        }
    }

    void scan_partition() {
        number_ = 1;
        steps_ = frame_begin_ = 0;
        frame_end_ = row_count();
        if (case_.spec.frame)
            return scan_window(*case_.spec.frame);

        std::vector<bool> in_a_match(rows().size());
        for (start_ = 0; start_ < row_count();) {
            if (!attempt()) {
                if (case_.spec.rows_per_match == RowsPerMatch::all_with_unmatched &&
                    !in_a_match[start_])
                    output_.push_back(describe_output(partition_, start_, 0, ""));
                start_++;
                continue;
            }
            std::fill(in_a_match.begin() + start_, in_a_match.begin() + position(), true);
            const int next = skip();
            output_match();
            number_++;
            start_ = next;
        }
    }

    const Case& case_;
    std::vector<std::string> output_;
    std::vector<Matched> match_;
    int partition_ = 0;
    int start_ = 0;
    int frame_begin_ = 0;
    int frame_end_ = 0;
    int number_ = 0;
    int steps_ = 0;
};

}  // namespace

std::optional<std::vector<std::string>> backtrack(const Case& input) {
    try {
        return Backtracker(input).run();
    } catch (const TooLong&) {
        return {};
    }
}

}  // namespace rowmatch::test
