// A source packed into parcels reads back as it was.
#include "core/rows/parcel.h"

#include <gtest/gtest.h>

#include "core/error.h"
#include "core/rows/ordered_source.h"
#include "unit/engine/fakes.h"

namespace rowmatch::test {
namespace {

constexpr Word tag = 7;

using Texts = std::vector<std::string>;

// Gives its parcels at odd addresses.
struct Shelf final : ParcelReader {
    bool next_partition() override {
        parcel = 0;
        return ++begun <= partitions.size();
    }
    std::string_view next_parcel() override {
        const Texts& parcels = partitions[begun - 1];
        return parcel < parcels.size() ? std::string_view(parcels[parcel++]).substr(1) : "";
    }

    std::vector<Texts> partitions;
    size_t begun = 0;
    size_t parcel = 0;
};

// A row is its partition's number and a text.
class Parcels : public testing::Test {
  protected:
    void pack(const std::vector<Texts>& partitions) {
        MemoryReader reader(format);
        for (Word number = 0; number < partitions.size(); number++) {
            for (const std::string& text : partitions[number])
                reader.add_row({0, number}, {0, number, reader.add_string(text)});
        }
        OrderedSource source(format, reader);
        shelf.partitions.resize(partitions.size());
        for (Packer packer(format.order.format(), tag, source); packer.next();) {
            shelf.partitions[packer.last_row().words[1]].push_back("-" +
                                                                   std::string(packer.parcel()));
            last_text = string_of(packer.last_row().words[2], packer.last_row().heap);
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

TEST_F(Parcels, HoldRowsOfAnyWidth) {
    std::vector<Texts> partitions{{"one"}, {}, {"", "a string in the heap"}};
    for (int i = 0; i < 5000; i++)
        partitions[1].push_back(std::to_string(i) +
                                std::string(i % 997 == 0 ? 40'000 : i % 9, 'x'));
    pack(partitions);
    EXPECT_EQ(last_text, "a string in the heap");
    EXPECT_GT(shelf.partitions[1].size(), 10);

    ParcelSource source(format.order.format(), tag, shelf);
    for (const Texts& texts : partitions) {
        ASSERT_TRUE(source.next_partition());
        EXPECT_TRUE(read(source) == texts);
    }
    EXPECT_FALSE(source.next_partition());
}

TEST_F(Parcels, APartitionCanBeLeftUnread) {
    pack({{"a", "b", "c"}, {"d"}});
    ParcelSource source(format.order.format(), tag, shelf);
    RowRef row;
    source.next_partition();
    EXPECT_EQ(source.read({&row, 1}), 1);
    source.next_partition();
    EXPECT_EQ(read(source), Texts{"d"});
}

TEST_F(Parcels, AnotherFormatIsRefused) {
    pack({{"a"}});
    ParcelSource source(format.order.format(), tag + 1, shelf);
    source.next_partition();
    EXPECT_THROW(read(source), Error);
}

}  // namespace
}  // namespace rowmatch::test
