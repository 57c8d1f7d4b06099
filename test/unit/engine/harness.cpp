#include "unit/engine/harness.h"

#include "core/rows/ordered_source.h"
#include "unit/engine/fakes.h"

namespace rowmatch::test {
namespace {

constexpr int id_column = 0;
constexpr int value_column = 1;
constexpr int time_column = 2;

bool navigates(const Condition& test) {
    return test.kind == Condition::Kind::compare || test.kind == Condition::Kind::label ||
           test.kind == Condition::Kind::apart || test.kind == Condition::Kind::deadline;
}

// Gives each partition as a series of shares, a few rows at a time.
class ShareSource final : public RowSource {
  public:
    ShareSource(const Case& input, int64_t share_rows) : case_(input), share_rows_(share_rows) {}

    bool next_partition() override {
        first_ += share_rows_;
        if (key_[1] == UINT64_MAX || first_ >= std::ssize(values())) {
            key_[1]++;
            first_ = 0;
        }
        next_ = first_;
        return key_[1] < case_.partitions.size();
    }

    RowRef key() const override { return {key_.data()}; }

    size_t read(std::span<RowRef> rows) override {
        size_t count = 0;
        for (; count < rows_.size() && next_ < std::ssize(values()); count++, next_++) {
            rows_[count] = {0, Word(next_), Word(values()[next_]), Word(case_.time(int(next_)))};
            rows[count] = {rows_[count].data()};
        }
        return count;
    }

    Share share() const override {
        return {first_ == 0, next_ - first_ > share_rows_ ? share_rows_ : INT64_MAX};
    }

  private:
    const std::vector<int>& values() const { return case_.partitions[key_[1]]; }

    const Case& case_;
    int64_t share_rows_;
    std::array<Word, 2> key_{0, UINT64_MAX};
    int64_t first_ = 0;
    int64_t next_ = 0;
    std::array<std::array<Word, 4>, 11> rows_{};
};

class Harness final : HostEvaluator, ScanListener {
  public:
    Harness(const Case& input, const RunOptions& options)
        : case_(input), options_(options), clause_(input.spec) {
        for (int variable = 0; variable < std::ssize(input.definitions); variable++) {
            for (const Condition& test : input.definitions[variable])
                add_test(variable, test);
        }
        if (input.within) {
            clause_.within = Within{time_column};
            if (*input.within % 2 == 0)
                clause_.within->distance = *input.within;
        }
        if (options.describes)
            clause_.add_navigation({.reads_label = true}, {});
    }

    Outcome run() {
        const InputFormat format{{RowFormat(1, {}), {Key{}}}, {RowFormat(3, {}), {}}};
        MemoryReader reader(format);
        for (size_t partition = 0; partition < case_.partitions.size(); partition++) {
            for (size_t row = 0; row < case_.partitions[partition].size(); row++)
                reader.add_row({0, partition}, {0, row, Word(case_.partitions[partition][row]),
                                                Word(case_.time(int(row)))});
        }
        OrderedSource whole(format, reader);
        ShareSource shares(case_, options_.share_rows);
        ScanOptions scan_options = options_.scan;
        scan_options.shares = options_.share_rows > 0 && Cuts::may_exist(clause_);
        RowSource& source = scan_options.shares ? static_cast<RowSource&>(shares) : whole;
        MemoryHost host;
        host.cancel_at = options_.cancel_at;
        std::vector<VariableStats> variables(clause_.spec.variables.size());
        Scan scan(clause_, format.order.format(), source,
                  {host, *this, *this, outcome_.stats, variables}, scan_options);
        scan_ = &scan;
        while (outcome_.output.size() < options_.max_outputs && scan.next())
            outcome_.output.push_back(options_.describes ? describe() : "");
        outcome_.shortcuts = scan.shortcuts();
        outcome_.always_has_deadline = scan.always_has_deadline();
        outcome_.rows_read = reader.rows_read;
        return std::move(outcome_);
    }

  private:
    struct HostTest {
        Condition test;
        int index;  // of its navigation or aggregate
    };

    std::string describe() {
        const auto partition = static_cast<int>(scan_->window().partition_key().words[1]);
        const int64_t row = as_integer(scan_->window().word(id_column, scan_->row()));
        if (scan_->is_unmatched())
            return describe_output(partition, row, 0, "");
        MatchState& match = scan_->match();
        std::string labels(clause_.spec.frame ? match.begin() - scan_->row() : 0, '.');
        for (int64_t n = 0; n < match.visible_rows(whole_match, false); n++)
            labels += clause_.spec.variables[match.label(match.begin() + n).variable];
        return describe_output(partition, row, options_.numbers_matches ? match.match_number : 0,
                               labels);
    }

    int constant(int64_t value) { return clause_.add_node({.op = Op::constant, .value = value}); }
    int column() {
        const int value = clause_.add_node({.op = Op::column, .index = value_column});
        if (options_.highest_sure == INT32_MAX)
            return value;
        return clause_.add_node(
            {.op = Op::check_range, .left = value, .high = options_.highest_sure});
    }

    int apply(Op op, int left, int right, bool negated = false) {
        return clause_.add_node({.op = op, .negated = negated, .left = left, .right = right});
    }

    int value_at(int navigation) {
        return clause_.add_node({.op = Op::navigate, .left = column(), .index = navigation});
    }

    int time_at(int navigation) {
        const int time = clause_.add_node({.op = Op::column, .index = time_column});
        return clause_.add_node({.op = Op::navigate, .left = time, .index = navigation});
    }

    int compile(const Condition& test, int variable, int index) {
        const int tested = clause_.add_navigation({}, variable);
        const int current = value_at(tested);
        const int aggregate = clause_.add_node({.op = Op::aggregate, .index = index});
        switch (test.kind) {
            case Condition::Kind::bit:
                return apply(
                    Op::equal, constant(1),
                    apply(Op::modulo, apply(Op::divide, current, constant(1 << test.number)),
                          constant(2)));
            case Condition::Kind::compare:
                return apply(Op::coalesce, apply(Op::less, value_at(index), current, true),
                             constant(test.otherwise ? 1 : 0));
            case Condition::Kind::count:
                return apply(Op::less, constant(test.number), aggregate, true);
            case Condition::Kind::sum:
                return apply(Op::coalesce,
                             apply(Op::equal, apply(Op::modulo, aggregate, constant(3)),
                                   constant(test.number), true),
                             constant(1));
            case Condition::Kind::match_number:
                return apply(
                    Op::equal,
                    apply(Op::modulo, clause_.add_node({.op = Op::match_number}), constant(2)),
                    constant(test.number % 2));
            case Condition::Kind::apart:
                return apply(Op::less,
                             apply(Op::absolute, apply(Op::subtract, current, value_at(index)), -1),
                             constant(test.number), true);
            case Condition::Kind::deadline:
                return apply(Op::less, constant(test.number),
                             apply(Op::subtract, time_at(tested), time_at(index)), true);
            case Condition::Kind::label:
                break;
        }
        return -1;
    }

    void add_test(int variable, const Condition& test) {
        const int set = clause_.find_set(test.set);
        Conjunct conjunct{static_cast<int>(tests_.size()), -1, test.kind != Condition::Kind::bit};
        int index = 0;
        if (navigates(test)) {
            index = clause_.add_navigation({set, test.from_first, false, test.logical,
                                            test.physical, test.kind == Condition::Kind::label},
                                           variable);
            conjunct.reads_match = !clause_.navigations[index].from_tested_row;
            const bool is_itself = !conjunct.reads_match && test.physical == 0;
            if (test.kind == Condition::Kind::deadline && test.physical <= 0 && !is_itself)
                clause_.deadlines.push_back({variable, index, time_column, false, test.number});
        } else if (test.kind == Condition::Kind::count || test.kind == Condition::Kind::sum) {
            Aggregate aggregate{.set = set, .in_define = true};
            if (test.compiled) {
                const bool sum = test.kind == Condition::Kind::sum;
                aggregate.kind = sum ? Aggregate::Kind::sum : Aggregate::Kind::count;
                aggregate.argument = sum ? column() : -1;
            }
            index = static_cast<int>(clause_.aggregates.size());
            clause_.aggregates.push_back(aggregate);
        }
        clause_.defines_read_match_number |= test.kind == Condition::Kind::match_number;
        clause_.reads_match_number = clause_.defines_read_match_number;
        if (test.compiled)
            conjunct.node = compile(test, variable, index);
        clause_.definitions[variable].push_back(conjunct);
        tests_.push_back({test, index});
    }

    int64_t value(int64_t row) { return as_integer(scan_->window().word(value_column, row)); }

    int64_t time(int64_t row) { return as_integer(scan_->window().word(time_column, row)); }

    bool test(int conjunct) override {
        const auto& [test, index] = tests_[conjunct];
        MatchState& match = scan_->match();
        if (test.kind == Condition::Kind::bit)
            return (value(match.tested_row) >> test.number & 1) != 0;
        if (test.kind == Condition::Kind::match_number)
            return match.match_number % 2 == test.number % 2;
        if (navigates(test)) {
            const int64_t row = match.locate(clause_.navigations[index]);
            if (test.kind == Condition::Kind::label)
                return !match.has_label(row) || match.label(row).variable != test.number;
            if (test.kind == Condition::Kind::apart)
                return row != no_row &&
                       std::abs(value(match.tested_row) - value(row)) >= test.number;
            if (test.kind == Condition::Kind::deadline)
                return row != no_row && time(match.tested_row) - time(row) <= test.number;
            return row == no_row ? test.otherwise : value(match.tested_row) <= value(row);
        }
        RowSet& set = match.set(clause_.aggregates[index].set);
        if (test.kind == Condition::Kind::count)
            return set.size() <= test.number;
        int64_t sum = 0;
        for (int64_t n = 0; n < set.size(); n++)
            sum += value(set.nth(n));
        return set.size() == 0 || sum % 3 != test.number;
    }

    bool is_within(int64_t first, int64_t row) override {
        return time(row) - time(first) <= *case_.within;
    }

    void skip_degraded(Degradation kind) override {
        outcome_.output.emplace_back(kind == Degradation::unbound ? "unbound" : "first row");
    }

    Resume begin_partition() override { return options_.resume; }

    bool resume_point(const Progress& progress) override {
        outcome_.resume_points.push_back({progress, outcome_.output.size()});
        return true;
    }

    bool attempt_stands(const Progress& progress) override {
        MatchState& match = scan_->match();
        const bool matched = !scan_->is_unmatched();
        Outcome::Attempt attempt{outcome_.resume_points.back().progress.at.row,
                                 matched ? match.end() : -1, progress.at.row};
        for (int64_t row = match.begin(); options_.describes && row < attempt.end; row++)
            attempt.labels += clause_.spec.variables[match.label(row).variable];
        outcome_.attempts.push_back(attempt);
        if (options_.finds_outlooks)
            outcome_.outlooks.push_back(progress.met_end ? scan_->outlook() : Outlook{});
        return true;
    }

    void end_partition(const Progress& /*progress*/) override {}
    bool finished() override { return false; }

    const Case& case_;
    const RunOptions& options_;
    Clause clause_;
    std::vector<HostTest> tests_;
    Scan* scan_ = nullptr;
    Outcome outcome_;
};

}  // namespace

Outcome run(const Case& input, const RunOptions& options) {
    return Harness(input, options).run();
}

}  // namespace rowmatch::test
