#include "core/rows/hash_source.h"

#include <algorithm>

namespace rowmatch {
namespace {

constexpr size_t min_buffer_bytes = size_t{8} * 1024;
constexpr size_t max_buffer_bytes = size_t{128} * 1024;
constexpr size_t min_fan_in = 16;
constexpr int pieces_for_each_process = 8;
constexpr size_t cached_run_bytes = size_t{6} << 20;

// Row numbers within a run are 32 bits wide, and some passes over a run check no interrupts.
constexpr size_t max_run_rows = size_t{1} << 24;

}  // namespace

HashSource::HashSource(const InputFormat& format, Host& host, size_t budget, RunExchange* exchange,
                       ScanStats& stats)
    : format_(format), host_(host), budget_(budget), exchange_(exchange), stats_(stats) {}

void HashSource::load(BatchReader& reader, bool may_share) {
    const Stopwatch whole(stats_, stats_.partition_time);
    partitioner_.emplace(format_, host_, stats_);
    if (exchange_ == nullptr || exchange_->join())
        read_input(reader);

    if (runs_.empty() && exchange_ == nullptr) {
        const Stopwatch operators(stats_, stats_.partition_operator_time);
        partitioner_->finish(false);
        source_ = &*partitioner_;
        return;
    }

    if (partitioner_->rows() > 0)
        write_run();
    partitioner_.reset();
    reduce_runs();
    const int64_t written = writer_ ? writer_->size() : 0;
    stats_.disk += written;
    if (exchange_ != nullptr) {
        runs_ = exchange_->pool(runs_, written);
        pieces_ =
            divide_runs(runs_, may_share ? pieces_for_each_process * exchange_->processes() : 1);
    }

    source_ = &merger_.emplace(format_, host_, runs_, buffer_bytes(runs_.size()));
    if (exchange_ == nullptr)
        merger_->open();
}

void HashSource::read_input(BatchReader& reader) {
    // Runs overshoot the budget by up to a batch.
    const size_t batch_rows = std::clamp<size_t>(budget_ / 1024, 32, max_batch_rows);
    for (;;) {
        {
            const Stopwatch operators(stats_, stats_.partition_operator_time);
            const Batch batch = reader.read(batch_rows);
            if (batch.rows == 0)
                return;
            partitioner_->add(batch);
        }
        const size_t memory = partitioner_->memory();
        stats_.input_memory = std::max(stats_.input_memory, static_cast<int64_t>(memory));
        if (memory >= run_bytes() || partitioner_->rows() >= max_run_rows)
            write_run();
    }
}

// Rows that will be written out anyway go fastest in runs that fit the processor's cache, as long
// as merging those is cheap: each holds long, ordered stretches of its partitions. The size grows
// with the number of runs, so that there are never too many to merge at once.
size_t HashSource::run_bytes() const {
    if ((exchange_ == nullptr && runs_.empty()) || !partitioner_->has_long_ordered_groups())
        return budget_;
    return std::min(cached_run_bytes * (1 + runs_.size() / 64), budget_);
}

Run HashSource::write(HashOrderedSource& source, size_t bytes) {
    return writer_->write(source, exchange_ != nullptr ? std::optional(bytes) : std::nullopt);
}

void HashSource::write_run() {
    const Stopwatch operators(stats_, stats_.partition_operator_time);
    if (!writer_) {
        writer_.emplace(format_, host_,
                        exchange_ != nullptr ? exchange_->create_file() : host_.create_file());
    }
    partitioner_->finish(true);
    runs_.push_back(write(*partitioner_, partitioner_->memory()));
    partitioner_->clear();
    stats_.runs++;
}

// Merges neighbouring runs until there is memory to buffer all that remain.
void HashSource::reduce_runs() {
    const Stopwatch operators(stats_, stats_.partition_operator_time);
    const size_t fan_in = std::max(budget_ / (2 * min_buffer_bytes), min_fan_in);
    for (size_t first = 0; runs_.size() > fan_in; first++) {
        if (first + 1 >= runs_.size())
            first = 0;
        const size_t count = std::min({fan_in, runs_.size() - fan_in + 1, runs_.size() - first});
        Merger merger(format_, host_, std::span(runs_).subspan(first, count), buffer_bytes(count));
        merger.open();
        size_t bytes = 0;
        for (const Run& run : std::span(runs_).subspan(first, count))
            bytes += run.bytes();
        const Run merged = write(merger, bytes);

        const auto begin = runs_.begin() + static_cast<ptrdiff_t>(first);
        *begin = merged;
        runs_.erase(begin + 1, begin + static_cast<ptrdiff_t>(count));
    }
}

size_t HashSource::buffer_bytes(size_t runs) const {
    return std::clamp(budget_ / (2 * runs + 1), min_buffer_bytes, max_buffer_bytes);
}

bool HashSource::next_partition() {
    while (!source_->next_partition()) {
        const size_t piece = exchange_ != nullptr ? exchange_->claim_piece() : 0;
        if (piece >= pieces_.size())
            return false;
        merger_->open(pieces_[piece]);
    }
    return true;
}

}  // namespace rowmatch
