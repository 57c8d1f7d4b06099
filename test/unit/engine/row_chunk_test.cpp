// A source packed into chunks reads back as it was.
#include "core/rows/row_chunk.h"

#include <gtest/gtest.h>

#include "core/error.h"
#include "core/rows/ordered_source.h"
#include "unit/engine/fakes.h"

namespace rowmatch::test {
namespace {

constexpr Word tag = 7;

using Texts = std::vector<std::string>;

// Gives its chunks at odd addresses.
struct Shelf final : RowChunkReader {
    bool next_partition() override {
        chunk = 0;
        return ++begun <= partitions.size();
    }
    std::string_view next_chunk() override {
        const Texts& chunks = partitions[begun - 1];
        return chunk < chunks.size() ? std::string_view(chunks[chunk++]).substr(1) : "";
    }

    std::vector<Texts> partitions;
    size_t begun = 0;
    size_t chunk = 0;
};

// A row is its partition's number and a text.
class RowChunks : public testing::Test {
  protected:
    void pack(const std::vector<Texts>& partitions) {
        MemoryReader reader(format);
        for (Word number = 0; number < partitions.size(); number++) {
            for (const std::string& text : partitions[number])
                reader.add_row({0, number}, {0, number, reader.add_string(text)});
        }
        OrderedSource source(format, reader);
        shelf.partitions.resize(partitions.size());
        for (RowChunkWriter writer(format.order.format(), tag, source); writer.next();) {
            shelf.partitions[writer.last_row().words[1]].push_back("-" +
                                                                   std::string(writer.chunk()));
            last_text = string_of(writer.last_row().words[2], writer.last_row().heap);
        }
    }

    static Texts read(RowSource& source) {
        Texts texts;
        std::vector<RowRef> rows(100);
        while (const size_t count = source.read(rows)) {
            for (const RowRef row : std::span(rows).first(count))
                texts.push_back(string_of(row.words[2], row.heap));
        }
        return texts;
    }

    const InputFormat format{{RowFormat(1, {}), {Key{}}}, {RowFormat(2, {1}), {}}};
    Shelf shelf;
    std::string last_text;
};

TEST_F(RowChunks, HoldRowsOfAnyWidth) {
    std::vector<Texts> partitions{{"one"}, {}, {"", "a string in the heap"}};
    for (int i = 0; i < 5000; i++)
        partitions[1].push_back(std::to_string(i) +
                                std::string(i % 997 == 0 ? 40'000 : i % 9, 'x'));
    pack(partitions);
    EXPECT_EQ(last_text, "a string in the heap");
    EXPECT_GT(shelf.partitions[1].size(), 10);

    RowChunkSource source(format.order.format(), tag, shelf);
    for (const Texts& texts : partitions) {
        ASSERT_TRUE(source.next_partition());
        EXPECT_TRUE(read(source) == texts);
    }
    EXPECT_FALSE(source.next_partition());
}

TEST_F(RowChunks, APartitionCanBeLeftUnread) {
    pack({{"a", "b", "c"}, {"d"}});
    RowChunkSource source(format.order.format(), tag, shelf);
    RowRef row;
    source.next_partition();
    EXPECT_EQ(source.read({&row, 1}), 1);
    source.next_partition();
    EXPECT_EQ(read(source), Texts{"d"});
}

TEST_F(RowChunks, AnotherFormatIsRefused) {
    pack({{"a"}});
    RowChunkSource source(format.order.format(), tag + 1, shelf);
    source.next_partition();
    EXPECT_THROW(read(source), Error);
}

}  // namespace
}  // namespace rowmatch::test
