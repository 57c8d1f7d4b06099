// Partitioning and ordering, against std::stable_sort.
#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <random>

#include "core/rows/hash_source.h"
#include "unit/engine/fakes.h"

namespace rowmatch::test {
namespace {

struct Event {
    std::optional<int64_t> time;
    std::string payload;

    bool operator==(const Event&) const = default;
};

using Partitions = std::map<std::optional<std::string>, std::vector<Event>>;

// Most keys share a hash with others.
struct CollidingOps final : HostKeyOps {
    int compare(Word a, const char* a_heap, Word b, const char* b_heap) override {
        return string_of(a, a_heap).compare(string_of(b, b_heap));
    }
    uint64_t hash(Word value, const char* heap) override { return string_of(value, heap).size(); }
};

struct Shape {
    int rows;
    int partitions;
    int disorder;  // how far a row's time can be from its place
    size_t budget;
    bool colliding;
    bool shared = false;
};

// A parallel scan in which one process does everything.
struct LoneExchange final : RunExchange {
    explicit LoneExchange(Host& host) : host(host) {}

    bool join() override { return true; }
    TempFile& create_file() override { return host.create_file(); }
    std::vector<Run> pool(const std::vector<Run>& own, int64_t /*end*/) override { return own; }
    size_t claim_piece() override { return claimed++; }
    int processes() const override { return 3; }

    Host& host;
    size_t claimed = 0;
};

class HashSourceTest : public testing::TestWithParam<Shape> {};

TEST_P(HashSourceTest, GivesEachPartitionInStableOrder) {
    const Shape shape = GetParam();
    CollidingOps ops;
    const Key key{0, shape.colliding ? Key::Kind::host : Key::Kind::string, false, false, &ops};
    const InputFormat format{{RowFormat(1, {0}), {key}}, {RowFormat(2, {1}), {Key{}}}};

    std::mt19937 random(shape.rows + shape.partitions);
    MemoryReader reader(format);
    Partitions expected;
    for (int i = 0; i < shape.rows; i++) {
        const unsigned number = random() % shape.partitions;
        const std::string name = std::to_string(number) + std::string(number % 11, 'k');
        const bool no_key = number == 3;
        const bool no_time = shape.disorder > 0 && random() % 50 == 0;
        const int64_t time = i / 2 - static_cast<int64_t>(random() % (shape.disorder + 1));
        const std::string payload =
            std::to_string(i) + std::string(i % 997 == 0 ? 20'000 : i % 9, 'p');
        reader.add_row(
            {no_key ? 1U : 0U, no_key ? null_word : reader.add_string(name)},
            {no_time ? 1U : 0U, no_time ? null_word : Word(time), reader.add_string(payload)});
        expected[no_key ? std::nullopt : std::optional(name)].push_back(
            {no_time ? std::nullopt : std::optional(time), payload});
    }
    for (auto& [name, events] : expected) {
        std::stable_sort(events.begin(), events.end(), [](const Event& a, const Event& b) {
            return a.time && (!b.time || *a.time < *b.time);
        });
    }

    MemoryHost host;
    ScanStats stats;
    LoneExchange exchange(host);
    HashSource source(format, host, shape.budget, shape.shared ? &exchange : nullptr, stats);
    source.load(reader, shape.shared);
    int later_shares = 0;
    Partitions actual;
    std::vector<RowRef> rows(100);
    while (source.next_partition()) {
        const RowRef name = source.key();
        std::vector<Event>& events =
            actual[RowFormat::is_null(name, 0)
                       ? std::nullopt
                       : std::optional(string_of(name.words[1], name.heap))];
        ASSERT_TRUE(events.empty() || !source.share().is_first);
        later_shares += static_cast<int>(!source.share().is_first);
        for (int64_t taken = 0; taken < source.share().rows;) {
            const size_t count = source.read(rows);
            if (count == 0)
                break;
            for (const RowRef row : std::span(rows).first(count)) {
                if (taken++ >= source.share().rows)
                    break;
                events.push_back({RowFormat::is_null(row, 0) ? std::nullopt
                                                             : std::optional<int64_t>(row.words[1]),
                                  string_of(row.words[2], row.heap)});
            }
        }
    }
    EXPECT_TRUE(actual == expected);
    EXPECT_EQ(stats.runs > 0, shape.budget < 1'000'000 || shape.shared);
    EXPECT_EQ(later_shares > 0, shape.shared);
    EXPECT_EQ(stats.sorts > 0, shape.disorder > 0);
    EXPECT_LT(stats.input_memory, shape.budget + 150'000);  // it overshoots by a batch
}

std::vector<Shape> shapes() {
    std::vector<Shape> result{{0, 1, 0, 1 << 30, false}};
    for (const int partitions : {1, 7, 5000}) {
        for (const int disorder : {0, 100, 1'000'000}) {
            for (const size_t budget : {1 << 30, 400'000, 10'000})
                result.push_back({30'000, partitions, disorder, budget, result.size() % 2 == 0});
        }
    }
    for (const int partitions : {1, 7}) {
        for (const int disorder : {0, 100, 1'000'000}) {
            result.push_back({30'000, partitions, disorder, 1 << 30, false, true});
            result.push_back({30'000, partitions, disorder, 400'000, partitions > 1, true});
        }
    }
    return result;
}

INSTANTIATE_TEST_SUITE_P(Shapes, HashSourceTest, testing::ValuesIn(shapes()));

}  // namespace
}  // namespace rowmatch::test
