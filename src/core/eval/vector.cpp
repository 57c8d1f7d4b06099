#include "core/eval/vector.h"

#include <bit>

#include "core/eval/strings.h"

namespace rowmatch {
namespace {

uint64_t bit(int lane) {
    return uint64_t{1} << lane;
}

template <class Visit>
void for_each_lane(uint64_t wanted, Visit visit) {
    for (; wanted != 0; wanted &= wanted - 1)
        visit(std::countr_zero(wanted));
}

// Returns the lanes that came out unsure.
template <class Compute>
uint64_t compute_lanes(uint64_t wanted, Word* result, Compute compute) {
    uint64_t unsure = 0;
    for_each_lane(wanted, [&](int i) {
        const Value value = compute(i);
        result[i] = value.word;
        unsure |= value.is_unsure() ? bit(i) : 0;
    });
    return unsure;
}

}  // namespace

VectorEvaluator::VectorEvaluator(const Clause& clause, Window& window, ScalarEvaluator& scalar,
                                 const Kernels& kernels)
    : clause_(clause),
      window_(window),
      scalar_(scalar),
      kernels_(kernels),
      registers_(clause.nodes.size()) {
    for (size_t i = 0; i < clause.nodes.size(); i++) {
        if (clause.nodes[i].op == Op::constant)
            registers_[i].fill(clause.nodes[i].value);
        reads_.push_back(find_reads(clause.nodes[i]));
    }
}

int VectorEvaluator::find_reads(const ExpressionNode& node) const {
    switch (node.op) {
        case Op::column:
        case Op::numeric_column:
            return reads_row;
        case Op::aggregate:
        case Op::match_number:
            return reads_match;
        case Op::navigate:
            return clause_.navigations[node.index].from_tested_row ? reads_row | reads(node.left)
                                                                   : reads_match;
        default:
            return (node.left < 0 ? 0 : reads(node.left)) |
                   (node.right < 0 ? 0 : reads(node.right));
    }
}

VectorEvaluator::Verdicts VectorEvaluator::test(int node, int64_t first, int count) {
    const uint64_t live = low_bits(count);
    const Vector result = evaluate(node, {first, live});
    return {live & result.truth & ~result.null & ~result.unsure, live & result.unsure};
}

VectorEvaluator::Vector VectorEvaluator::evaluate(int index, Rows rows) {
    const ExpressionNode& node = clause_.nodes[index];
    if (reads(index) == reads_match)
        return broadcast(index);
    switch (node.op) {
        case Op::constant:
            return {registers_[index].data(), node.value != 0 ? UINT64_MAX : 0, 0, 0};
        case Op::null:
            return {registers_[index].data(), 0, UINT64_MAX, 0};
        case Op::unsure:
            return {registers_[index].data(), 0, 0, UINT64_MAX};
        case Op::column:
            return load_column(index, rows);
        case Op::numeric_column:
            return load_numeric(index, rows);
        case Op::navigate:
            return navigate(node, rows);
        case Op::coalesce:
        case Op::is_null:
        case Op::both:
        case Op::either:
            return logical(index, rows);
        case Op::choose:
            return choose(index, rows);
        case Op::check_sign:
            return check_sign(node, rows);
        case Op::string_is:
        case Op::like:
        case Op::json_text:
        case Op::json_integer:
        case Op::json_numeric:
            return read_strings(index, rows);
        default:
            return strict(index, rows);
    }
}

VectorEvaluator::Vector VectorEvaluator::load_column(int index, Rows rows) {
    const int column = clause_.nodes[index].index;
    Word* target = registers_[index].data();
    if (rows.live == 0)
        return {target, 0, 0, 0};

    const int skipped = std::countr_zero(rows.live);
    const int64_t first = rows.first + skipped;
    const uint64_t null = window_.null_bits(column, first) << skipped;
    PagedArray<Word>& words = window_.words(column);
    if (skipped == 0 && PagedArray<Word>::contiguous(first) >= lanes)
        return {&words[first], 0, null, 0};
    words.read(first, lanes - std::countl_zero(rows.live) - skipped, target + skipped);
    return {target, 0, null, 0};
}

VectorEvaluator::Vector VectorEvaluator::load_numeric(int index, Rows rows) {
    const int scale = static_cast<int>(clause_.nodes[index].value);
    const Vector stored = load_column(index, rows);
    Word* result = registers_[index].data();
    const uint64_t unsure =
        decode_numerics(window_, stored.words, rows.live & ~stored.null, scale, result);
    return {result, 0, stored.null, unsure};
}

VectorEvaluator::Vector VectorEvaluator::broadcast(int index) {
    auto all_if = [](bool condition) { return condition ? UINT64_MAX : 0; };
    const Value value = scalar_.evaluate(index);
    registers_[index].fill(value.word);
    return {registers_[index].data(), all_if(value.word != 0), all_if(value.is_null()),
            all_if(value.is_unsure())};
}

VectorEvaluator::Vector VectorEvaluator::navigate(const ExpressionNode& node, Rows rows) {
    const int64_t first = rows.first + clause_.navigations[node.index].physical;
    const uint64_t live = rows.live & ~low_bits(-first) & low_bits(window_.size() - first);
    Vector result = evaluate(node.left, {first, live});
    result.null |= ~live;
    result.unsure &= live;
    return result;
}

// As in ScalarEvaluator::logical, the right side counts only where the left does not decide.
VectorEvaluator::Vector VectorEvaluator::logical(int index, Rows rows) {
    const ExpressionNode& node = clause_.nodes[index];
    const uint64_t invert = node.negated ? UINT64_MAX : 0;
    Word* result = registers_[index].data();
    const Vector a = evaluate(node.left, rows);
    if (node.op == Op::is_null)
        return {result, a.null ^ invert, 0, a.unsure};

    const Vector b = evaluate(node.right, rows);
    if (node.op == Op::coalesce) {
        for (int i = 0; i < lanes; i++)
            result[i] = (a.null & bit(i)) != 0 ? b.words[i] : a.words[i];
        return {result, (a.truth & ~a.null) | (b.truth & a.null), a.null & b.null,
                a.unsure | (a.null & b.unsure)};
    }

    // The lanes where a side has the value that decides: false for AND, true for OR.
    const uint64_t flip = node.op == Op::both ? UINT64_MAX : 0;
    const uint64_t a_decides = (a.truth ^ flip) & ~a.null;
    const uint64_t decided = a_decides | ((b.truth ^ flip) & ~b.null);
    return {result, decided ^ flip ^ invert, (a.null | b.null) & ~decided,
            a.unsure | (b.unsure & ~a_decides)};
}

VectorEvaluator::Vector VectorEvaluator::choose(int index, Rows rows) {
    const ExpressionNode& node = clause_.nodes[index];
    const Vector test = evaluate(node.left, rows);
    const Vector a = evaluate(clause_.nodes[node.right].left, rows);
    const Vector b = evaluate(clause_.nodes[node.right].right, rows);
    const uint64_t first = test.truth & ~test.null;
    auto pick = [&](uint64_t x, uint64_t y) { return (x & first) | (y & ~first); };
    Word* result = registers_[index].data();
    for_each_lane(rows.live,
                  [&](int i) { result[i] = (first & bit(i)) != 0 ? a.words[i] : b.words[i]; });
    return {result, pick(a.truth, b.truth), pick(a.null, b.null),
            test.unsure | pick(a.unsure, b.unsure)};
}

VectorEvaluator::Vector VectorEvaluator::check_sign(const ExpressionNode& node, Rows rows) {
    Vector result = evaluate(node.left, rows);
    uint64_t near =
        rows.live & ~result.null & ~kernels_.outside(result.words, -node.value, node.value);
    if (near != 0 && node.right >= 0) {
        const Vector exact = evaluate(node.right, rows);
        near &= ~exact.truth | exact.null | exact.unsure;
    }
    result.unsure |= near;
    return result;
}

VectorEvaluator::Vector VectorEvaluator::read_strings(int index, Rows rows) {
    const ExpressionNode& node = clause_.nodes[index];
    const Vector strings = evaluate(node.left, rows);
    Word* words = registers_[index].data();
    Vector result{words, node.negated ? UINT64_MAX : 0, strings.null, strings.unsure};
    for_each_lane(rows.live & ~strings.null & ~strings.unsure, [&](int i) {
        const Value value = read_string(window_, node, strings.words[i]);
        words[i] = value.word;
        result.truth ^= value.word != 0 ? bit(i) : 0;
        result.null |= value.is_null() ? bit(i) : 0;
        result.unsure |= value.is_unsure() ? bit(i) : 0;
    });
    return result;
}

VectorEvaluator::Vector VectorEvaluator::strict(int index, Rows rows) {
    const ExpressionNode& node = clause_.nodes[index];
    const Vector a = evaluate(node.left, rows);
    const Vector b = node.right < 0 ? a : evaluate(node.right, rows);
    Word* words = registers_[index].data();
    Vector result{words, 0, a.null | b.null, a.unsure | b.unsure};
    const uint64_t wanted = rows.live & ~result.null & ~result.unsure;

    switch (node.op) {
        case Op::less:
            result.truth = kernels_.less(a.words, b.words);
            break;
        case Op::equal:
            result.truth = kernels_.equal(a.words, b.words);
            break;
        case Op::float_less:
            result.truth = kernels_.float_less(a.words, b.words);
            break;
        case Op::float_equal:
            result.truth = kernels_.float_equal(a.words, b.words);
            break;
        case Op::string_equal:
            for_each_lane(wanted, [&](int i) {
                result.truth |= strings_equal(window_, a.words[i], b.words[i]) ? bit(i) : 0;
            });
            break;
        case Op::identity:
            result.truth = a.truth;
            break;
        case Op::check_range:
            result.words = a.words;
            result.unsure |= wanted & kernels_.outside(a.words, node.value, node.high);
            break;
        case Op::add:
            result.unsure |= wanted & kernels_.add(a.words, b.words, words);
            break;
        case Op::subtract:
            result.unsure |= wanted & kernels_.subtract(a.words, b.words, words);
            break;
        default:
            result.unsure |= compute_lanes(wanted, words, [&](int i) {
                return calculate(node.op, node, a.words[i], b.words[i]);
            });
    }
    result.truth ^= node.negated ? UINT64_MAX : 0;
    return result;
}

}  // namespace rowmatch
