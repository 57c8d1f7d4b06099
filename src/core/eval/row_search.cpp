#include "core/eval/row_search.h"

#include <algorithm>
#include <bit>

namespace rowmatch {
namespace {

// A search tests this many words before it sums any up.
constexpr int64_t direct_words = 2;

// For fewer rows than this, testing them one by one beats the kernels.
constexpr int min_kernel_rows = 3;

// Blocks of 2 ^ level words lie in order, so that those behind the scan can be dropped.
int64_t block_index(int64_t word, int level) {
    return 2 * word + (int64_t{1} << level) - 1;
}

int trailing_zeroes(int64_t word) {
    return word == 0 ? 0 : std::countr_zero(static_cast<uint64_t>(word));
}

int width_of(int64_t count) {
    return static_cast<int>(std::bit_width(static_cast<uint64_t>(count)));
}

Range range_of(const VectorEvaluator::Vector& values, uint64_t rows, Domain domain) {
    Range range{.may_be_null = (rows & values.null) != 0,
                .may_be_unsure = (rows & values.unsure) != 0};
    for (rows &= ~values.null & ~values.unsure; rows != 0; rows &= rows - 1) {
        const int lane = std::countr_zero(rows);
        range.add(Range::of(
            {domain == Domain::boolean ? values.truth >> lane & 1 : values.words[lane]}, domain));
    }
    return range;
}

}  // namespace

RowSearch::RowSearch(const Conditions::Context& context, Conditions& conditions)
    : context_(context), conditions_(conditions) {
    for (int index = 0; index < std::ssize(context.clause.definitions); index++) {
        Variable& variable = *variables_.emplace_back(std::make_unique<Variable>(context.pager));
        for (const Conjunct& conjunct : conditions.tested_each_time(index)) {
            Test test{conjunct.node};
            if (conjunct.node < 0 || !find_anchors(test, conjunct.node)) {
                variable.has_other_tests = true;
                continue;
            }
            add_term(variable, test, conjunct.node, Domain::boolean);
            variable.tests.push_back(std::move(test));
        }
    }
}

// False if it reads a row that may not have been loaded.
bool RowSearch::find_anchors(Test& test, int index) const {
    if (index < 0)
        return true;
    const ExpressionNode& node = context_.clause.nodes[index];
    if (node.op == Op::aggregate) {
        test.anchors.push_back({.set = context_.clause.aggregates[node.index].set});
        test.aggregates.push_back(node.index);
    }
    if (node.op != Op::navigate)
        return find_anchors(test, node.left) && find_anchors(test, node.right);
    const Navigation& navigation = context_.clause.navigations[node.index];
    if (!navigation.from_tested_row)
        test.anchors.push_back(navigation);
    return navigation.from_tested_row || navigation.physical <= 0;
}

int RowSearch::add_term(Variable& variable, Test& test, int index, Domain domain) const {
    const ExpressionNode& node = context_.clause.nodes[index];
    const int read = conditions_.kernels().reads(index);
    Term term{Term::Kind::unknown, domain, index};
    if ((read & VectorEvaluator::reads_row) == 0) {
        term.kind = Term::Kind::fixed;
    } else if ((read & VectorEvaluator::reads_match) == 0) {
        term.kind = Term::Kind::of_row;
        term.left = variable.width++;
    } else if (has_range_rule(node.op)) {
        const Domain operands = operand_domain(node.op, domain);
        term.kind = Term::Kind::operation;
        term.left = term.right = add_term(variable, test, node.left, operands);
        if (node.right >= 0 && node.op != Op::check_sign)
            term.right = add_term(variable, test, node.right, operands);
    } else {
        term.range = Range::unknown();
    }
    test.terms.push_back(term);
    return static_cast<int>(test.terms.size()) - 1;
}

void RowSearch::begin_partition() {
    for (const auto& variable : variables_) {
        if (std::exchange(variable->summed, 0) > 0)
            variable->blocks.reset();
    }
}

// Returns whether all of the variable's tests can be used.
bool RowSearch::begin_search(int variable, Goal goal, const VariableSet& moving, int64_t row) {
    index_ = variable;
    variable_ = variables_[variable].get();
    goal_ = goal;
    uses_blocks_ = read_match_ = false;
    auto stays_put = [&](const Navigation& anchor) {
        return (context_.clause.sets[anchor.set] & moving).none() ||
               (anchor.from_first &&
                context_.match.set(anchor.set).count_before(row) > anchor.logical);
    };
    bool all = !variable_->has_other_tests;
    for (Test& test : variable_->tests) {
        test.is_usable = std::ranges::all_of(test.anchors, stays_put);
        all &= test.is_usable;
        // Folding in rows may evict pages, which it must not do while the kernels read them.
        for (size_t i = 0; test.is_usable && i < test.aggregates.size(); i++)
            context_.scalar.aggregate(test.aggregates[i]);
    }
    return all;
}

int64_t RowSearch::first_candidate(int variable, const VariableSet& moving, Rows rows) {
    begin_search(variable, Goal::candidate, moving, rows.first);
    return rows.first < conditions_.frame_edge() ? rows.first : search_forward(rows);
}

int64_t RowSearch::last_candidate(int variable, const VariableSet& moving, Rows rows) {
    begin_search(variable, Goal::candidate, moving, rows.first);
    const int64_t first = std::min(std::max(rows.first, conditions_.frame_edge()), rows.end);
    return search_backward({first, rows.end});
}

bool RowSearch::can_cross(int variable, int64_t row) {
    return !variables_[variable]->has_other_tests && row >= conditions_.frame_edge() &&
           begin_search(variable, Goal::doubt, VariableSet().set(variable), row);
}

int64_t RowSearch::first_doubt(int variable, Rows rows) {
    return context_.clause.definitions[variable].empty() ? rows.end : search_forward(rows);
}

// The rows of a word that are the goal. Past the first doubt, all rows count as doubts.
uint64_t RowSearch::test_word(int64_t word, Rows rows) {
    const int64_t base = word << 6;
    const uint64_t wanted = low_bits(rows.end - base) & ~low_bits(rows.first - base);
    const Conditions::Bits bits = conditions_.bits(index_, base);
    uint64_t passing = wanted & bits.possible;
    if (goal_ == Goal::doubt) {
        passing &= ~bits.pending;
        passing &= low_bits(std::countr_zero(wanted & ~passing));
    }
    const uint64_t before = passing;
    for (const Test& test : variable_->tests) {
        if (passing == 0 || (goal_ == Goal::candidate && std::popcount(passing) < min_kernel_rows))
            break;
        if (!test.is_usable)
            continue;
        const int first = std::countr_zero(passing);
        const auto [passed, unsure] = conditions_.kernels().test(
            test.node, base + first, lanes - std::countl_zero(passing) - first);
        passing &= (goal_ == Goal::doubt ? passed : passed | unsure) << first;
    }
    read_match_ |= passing != before;
    if (uses_blocks_ && before == (goal_ == Goal::doubt ? wanted : 0))
        sum_up_bits_again(word);
    return goal_ == Goal::doubt ? wanted & ~passing : passing;
}

Range RowSearch::range_of_bits(int64_t word) {
    const Conditions::Bits bits = conditions_.bits(index_, word << 6);
    const uint64_t rows = low_bits(conditions_.ready() - (word << 6));
    return {(bits.possible & ~bits.pending) == rows ? 1 : 0, bits.possible != 0 ? 1 : 0};
}

// Pending rows are settled after they have been summed up. This is for a word where that misled.
void RowSearch::sum_up_bits_again(int64_t word) {
    auto bits_of = [&](int64_t first, int level) -> Range& {
        return variable_->blocks.writable(block_index(first, level) * variable_->width);
    };
    Range range = range_of_bits(word);
    for (int level = 0; is_kept(word, level); level++) {
        Range& kept = bits_of(word >> level << level, level);
        if (kept.low == range.low && kept.high == range.high)
            return;
        kept = range;
        const int64_t sibling = ((word >> level) ^ 1) << level;
        if (is_kept(word, level + 1) && sibling << 6 < variable_->summed)
            range.add(bits_of(sibling, level));
    }
}

// Whether the tree has the block of this level around a word. Of those that begin at row 0 it has
// only the smallest, since the levels would have no end.
bool RowSearch::is_kept(int64_t word, int level) const {
    const int64_t first = word >> level << level;
    return first >= variable_->base >> 6 && (first > 0 || level == 0);
}

void RowSearch::sum_up_word(int64_t word) {
    const int count = static_cast<int>(std::min<int64_t>(conditions_.ready() - (word << 6), lanes));
    const Conditions::Bits bits = conditions_.bits(index_, word << 6);
    summary_.assign(variable_->width, {});
    summary_[0] = range_of_bits(word);

    // Rows before the attempt's first may have been dropped, or have neighbours that were.
    const int skipped = static_cast<int>(std::max<int64_t>(variable_->base - (word << 6), 0));
    for (const Test& test : variable_->tests) {
        for (const Term& term : test.terms) {
            if (term.kind == Term::Kind::of_row && bits.possible != 0)
                summary_[term.left] = range_of(
                    conditions_.kernels().values(term.node, (word << 6) + skipped, count - skipped),
                    bits.possible >> skipped, term.domain);
        }
    }

    for (int level = 0; is_kept(word, level); level++) {
        const int64_t first = word >> level << level;
        for (int i = 0; i < variable_->width; i++) {
            Range& range =
                variable_->blocks.writable(block_index(first, level) * variable_->width + i);
            if (first == word)
                range = {};
            range.add(summary_[i]);
        }
    }
}

// Makes the blocks ready as far as `end`, and evaluates the fixed terms.
void RowSearch::use_blocks(int64_t end) {
    if (variable_->summed < end) {
        const MatchState& match = context_.match;
        const int64_t base = context_.clause.spec.frame ? match.frame_begin : match.begin();
        variable_->base = base;
        variable_->blocks.discard_before(block_index(base >> 6, 0) * variable_->width);
        for (int64_t word = std::max(variable_->summed, base) >> 6; word << 6 < end; word++) {
            context_.pager.step();
            sum_up_word(word);
        }
        variable_->summed = std::min(((end - 1) | 63) + 1, conditions_.ready());
    }
    if (std::exchange(uses_blocks_, true))
        return;
    for (Test& test : variable_->tests) {
        for (Term& term : test.terms) {
            if (test.is_usable && term.kind == Term::Kind::fixed)
                term.range = Range::of(context_.scalar.evaluate(term.node), term.domain);
        }
    }
}

bool RowSearch::may_hold_goal(int64_t word, int level) {
    const int64_t block = block_index(word, level) * variable_->width;
    const bool wants_doubt = goal_ == Goal::doubt;
    auto decides = [&](const Range& range) {
        return wants_doubt ? range.may_fail() : !range.may_pass();
    };
    bool decided = decides(variable_->blocks[block]);
    for (Test& test : variable_->tests) {
        if (decided || !test.is_usable)
            continue;
        for (Term& term : test.terms) {
            if (term.kind == Term::Kind::of_row)
                term.range = variable_->blocks[block + term.left];
            else if (term.kind == Term::Kind::operation)
                term.range =
                    apply_to_ranges(context_.clause.nodes[term.node], test.terms[term.left].range,
                                    test.terms[term.right].range);
        }
        decided = decides(test.terms.back().range);
        read_match_ |= decided;
    }
    blocks_skipped_ += static_cast<int>(decided != wants_doubt);
    return decided == wants_doubt;
}

// Takes the largest block that begins at each word, and halves it while it may hold the goal.
int64_t RowSearch::search_forward(Rows rows) {
    const int64_t last_word = (rows.end - 1) >> 6;
    for (int64_t word = rows.first >> 6; rows.first < rows.end && word <= last_word;) {
        context_.pager.step();
        int level = -1;
        if (variable_->summed >= rows.end ? word < last_word || uses_blocks_
                                          : word - (rows.first >> 6) >= direct_words) {
            use_blocks(rows.end);
            level = std::min(trailing_zeroes(word), width_of(last_word - word));
            while (level >= 0 && may_hold_goal(word, level))
                level--;
        }
        if (const uint64_t found = level < 0 ? test_word(word, rows) : 0; found != 0)
            return (word << 6) + std::countr_zero(found);
        word += int64_t{1} << std::max(level, 0);
    }
    return rows.end;
}

int64_t RowSearch::search_backward(Rows rows) {
    const int64_t first_word = rows.first >> 6;
    const int64_t end_word = ((rows.end - 1) >> 6) + 1;
    for (int64_t end = end_word; rows.first < rows.end && end > first_word;) {
        context_.pager.step();
        int level = -1;
        if (end_word - end >= (variable_->summed >= rows.end ? 1 : direct_words)) {
            use_blocks(rows.end);
            const int64_t room = std::max<int64_t>(end - std::max<int64_t>(first_word, 1), 1);
            level = std::min(trailing_zeroes(end), width_of(room) - 1);
            while (level >= 0 && may_hold_goal(end - (int64_t{1} << level), level))
                level--;
        }
        if (const uint64_t found = level < 0 ? test_word(end - 1, rows) : 0; found != 0)
            return (end << 6) - 1 - std::countl_zero(found);
        end -= int64_t{1} << std::max(level, 0);
    }
    return rows.first - 1;
}

}  // namespace rowmatch
