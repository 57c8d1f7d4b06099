#include "pg/scan/row_chunks.h"

#include "pg/boundary.h"

extern "C" {
#include "utils/memutils.h"
}

namespace rowmatch {
namespace {

// Server code.
void hand_over(const RowChunkWriter& writer, const RowFormat& format, const Binding& binding,
               RowChunkReceiver& receiver) {
    const int count = binding.order_keys.size();
    auto* values = static_cast<Datum*>(palloc0(count * sizeof(Datum)));
    auto* nulls = static_cast<bool*>(palloc(count * sizeof(bool)));
    const RowRef row = writer.last_row();
    for (int i = 0; i < count; i++) {
        const int column = binding.order_keys[i]->column;
        nulls[i] = RowFormat::is_null(row, column);
        if (!nulls[i])
            values[i] = binding.values[column]->codec.decode(format.word(row, column), row.heap);
    }
    receiver.receive(writer.chunk(), values, nulls);
}

}  // namespace

Word format_tag(const Binding& binding) {
    Word tag = 0;
    for (const Column* column : binding.values)
        tag =
            mix(tag ^ Word{column->type} << 1 ^ static_cast<Word>(column->codec.always_detoasts()));
    return tag;
}

void write_chunks(RowSource& source, const RowFormat& format, const Binding& binding,
                  MemoryContext scratch, RowChunkReceiver& receiver) {
    RowChunkWriter writer(format, format_tag(binding), source);
    while (writer.next()) {
        call_server([&] {
            CHECK_FOR_INTERRUPTS();
            MemoryContext caller = MemoryContextSwitchTo(scratch);
            hand_over(writer, format, binding, receiver);
            MemoryContextSwitchTo(caller);
            MemoryContextReset(scratch);
        });
    }
}

bool FeedReader::next_partition() {
    return call_server([&] { return feed_.next_partition(); });
}

std::string_view FeedReader::next_chunk() {
    return call_server([&] { return feed_.next_chunk(); });
}

}  // namespace rowmatch
