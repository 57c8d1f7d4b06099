#include "pg/scan/output_row.h"

namespace rowmatch {
namespace {

constexpr NullableDatum null_datum = {0, true};

}  // namespace

OutputRow::OutputRow(const Binding& binding, const PreparedClause& prepared, Scan& scan,
                     bool compile)
    : binding_(binding), prepared_(prepared), scan_(scan) {
    for (int i = 0; i < binding.outputs.size(); i++) {
        const Output* output = binding.outputs[i];
        const int index = output->index;
        if (output->kind == Output::Kind::matched)
            items_.push_back({output, Source::matched});
        else if (output->kind == Output::Kind::key)
            items_.push_back({output, Source::key, index, nullptr, binding.keys[index]->codec});
        else if (output->kind == Output::Kind::value)
            items_.push_back(
                {output, Source::column, index, nullptr, binding.values[index]->codec});
        else
            items_.push_back(compile ? make_measure(output, prepared.measure_nodes[i])
                                     : Item{output});
    }
    left_.reserve(items_.size());
}

OutputRow::Item OutputRow::make_measure(const Output* output, int node) const {
    const Operand* outer = output->measure->operand;
    if (outer != nullptr && outer->kind == Operand::Kind::navigation) {
        const Navigation* navigation = &prepared_.clause.navigations[outer->index];
        const Operand* inner = binding_.navigations[outer->index]->value->operand;
        if (inner != nullptr && inner->kind == Operand::Kind::column) {
            return {output, Source::navigation, inner->index, navigation,
                    binding_.values[inner->index]->codec};
        }
        if (inner != nullptr && inner->kind == Operand::Kind::classifier)
            return {output, Source::classifier, 0, navigation};
    }
    if (node != no_node && prepared_.clause.nodes[node].op == Op::aggregate) {
        const Aggregate& call = prepared_.clause.aggregates[prepared_.clause.nodes[node].index];
        if (call.kind == Aggregate::Kind::count && call.argument < 0 && call.filter < 0)
            return {output, Source::row_count, call.set, nullptr, {}, call.final};
    }
    return {output, node != no_node ? Source::compiled : Source::server, node, nullptr,
            output->codec};
}

void OutputRow::decode_keys() {
    for (Item& item : items_) {
        if (item.source != Source::key)
            continue;
        const RowRef key = scan_.window().partition_key();
        const Word word = prepared_.format.partition.format().word(key, item.index);
        item.key = RowFormat::is_null(key, item.index)
                       ? null_datum
                       : NullableDatum{item.codec.decode_into(word, key.heap, item.storage), false};
    }
}

[[gnu::always_inline]] inline NullableDatum OutputRow::read_column(Item& item, int64_t row) {
    Window& window = scan_.window();
    const Word word = window.word(item.index, row);
    if (word == null_word && window.is_null(item.index, row))
        return null_datum;
    return {item.codec.decode_into(word, window, item.storage), false};
}

[[gnu::always_inline]] inline NullableDatum OutputRow::compute_measure(Item& item) {
    if (scan_.is_unmatched() && !item.output->over_frame)
        return null_datum;
    if (item.navigation != nullptr) {
        MatchState& match = scan_.match();
        const int64_t row = match.locate(*item.navigation);
        if (item.source == Source::navigation)
            return row != no_row ? read_column(item, row) : null_datum;
        if (!match.has_label(row))
            return null_datum;
        return {prepared_.variable_names[match.label(row).variable], false};
    }
    if (item.source == Source::row_count)
        return {Int64GetDatum(scan_.match().visible_rows(item.index, item.final)), false};
    const Value value =
        item.source == Source::compiled ? scan_.scalar().evaluate(item.index) : Value::unsure();
    if (value.is_unsure())
        left_.push_back(item.output);
    return {item.codec.decode_fixed(value.word), value.is_null()};
}

void OutputRow::compute(Datum* values, bool* nulls) {
    const int64_t partition = scan_.window().partition_number();
    if (std::exchange(partition_, partition) != partition)
        decode_keys();
    left_.clear();
    for (Item& item : items_) {
        const NullableDatum result = item.source > Source::column ? compute_measure(item)
                                     : item.source == Source::column
                                         ? read_column(item, scan_.row())
                                     : item.source == Source::key ? item.key
                                                                  : NullableDatum{1, false};
        values[item.output->place] = result.value;
        nulls[item.output->place] = result.isnull;
    }
}

void OutputRow::complete(Evaluator& evaluator, Datum* values, bool* nulls) {
    for (const Output* output : left_)
        values[output->place] = evaluator.evaluate(output->measure, &nulls[output->place]);
}

}  // namespace rowmatch
