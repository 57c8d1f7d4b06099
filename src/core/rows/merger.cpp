#include "core/rows/merger.h"

#include <algorithm>

namespace rowmatch {

Merger::Merger(const InputFormat& format, Host& host, std::span<const Run> runs,
               size_t buffer_bytes)
    : format_(format), host_(host), runs_(runs) {
    readers_.reserve(runs.size());
    for (size_t i = 0; i < runs.size(); i++)
        readers_.emplace_back(format, buffer_bytes);
}

void Merger::open(const Piece& piece) {
    piece_ = piece;
    waiting_.clear();
    active_.clear();
    for (uint32_t run = 0; run < runs_.size(); run++) {
        RunReader& reader = readers_[run];
        reader.open(runs_[run], piece.first_bucket, piece.end_bucket);
        reader.skip_to(runs_[run].mark_before(piece.from));
        bool more = reader.next_block();
        for (; more && reader.header().hash < piece.from.hash; more = reader.next_block())
            host_.check_interrupts();
        if (more)
            wait(run);
    }
}

inline bool Merger::partition_precedes(const Entry& a, const Entry& b) const {
    if (a.rank != b.rank)
        return a.rank < b.rank;
    const RowRef a_key = readers_[a.run].key();
    const RowRef b_key = readers_[b.run].key();
    const KeySet& keys = format_.partition;
    return !(keys.is_plain(a_key) && keys.is_plain(b_key)) && keys.compare(a_key, b_key) < 0;
}

inline bool Merger::is_in_partition(const Entry& entry) const {
    const KeySet& keys = format_.partition;
    const RowRef other = readers_[entry.run].key();
    return entry.rank == hash_ &&
           ((keys.is_plain(key()) && keys.is_plain(other)) || keys.equal(key(), other));
}

inline bool Merger::row_precedes(const Entry& a, const Entry& b) const {
    if (a.rank != b.rank) [[likely]]
        return a.rank < b.rank;
    const int order = format_.order.compare(readers_[a.run].row(a.row), readers_[b.run].row(b.row));
    return order != 0 ? order < 0 : a.run < b.run;
}

inline Merger::Entry Merger::row_entry(uint32_t run, uint32_t row) const {
    return {format_.order.prefix(readers_[run].row(row)), run, row};
}

void Merger::wait(uint32_t run) {
    waiting_.push_back({readers_[run].header().hash, run, 0});
    std::push_heap(waiting_.begin(), waiting_.end(),
                   [&](const Entry& a, const Entry& b) { return partition_precedes(b, a); });
}

// Puts an entry in active_ at `hole`, or as far below that as it belongs.
inline void Merger::sink(size_t hole, Entry entry) {
    const size_t size = active_.size();
    for (size_t child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
        child += static_cast<size_t>(child + 1 < size &&
                                     row_precedes(active_[child + 1], active_[child]));
        if (!row_precedes(active_[child], entry))
            break;
        active_[hole] = active_[child];
        hole = child;
    }
    active_[hole] = entry;
}

// Moves the top run on to its next block.
void Merger::leave_block() {
    const uint32_t run = active_[0].run;
    const bool more = readers_[run].next_block();
    if (more && readers_[run].header().continues != 0)
        return sink(0, row_entry(run, 0));
    if (more)
        wait(run);
    const Entry last = active_.back();
    active_.pop_back();
    if (!active_.empty())
        sink(0, last);
}

// Skips the rest of the partition that a run is in.
void Merger::leave_partition(uint32_t run) {
    RunReader& reader = readers_[run];
    reader.skip_to(runs_[run].mark_before({hash_, UINT64_MAX}));
    bool more = reader.next_block();
    for (; more && reader.header().continues != 0; more = reader.next_block())
        host_.check_interrupts();
    if (more)
        wait(run);
}

// Makes a run active at its partition's first row with this prefix or a later one, if it has any.
void Merger::enter_partition(uint32_t run, uint64_t prefix) {
    RunReader& reader = readers_[run];
    while (prefix > 0 && row_entry(run, reader.header().rows - 1).rank < prefix) {
        host_.check_interrupts();
        if (!reader.next_block())
            return;
        if (reader.header().continues == 0)
            return wait(run);
    }
    Entry entry = row_entry(run, 0);
    while (entry.rank < prefix)
        entry = row_entry(run, entry.row + 1);
    active_.push_back(entry);
}

bool Merger::next_partition() {
    for (const Entry& entry : active_)
        leave_partition(entry.run);
    active_.clear();

    while (active_.empty()) {
        if (waiting_.empty() || waiting_.front().rank > piece_.to.hash)
            return false;
        hash_ = waiting_.front().rank;
        key_.assign(format_.partition.format(), readers_[waiting_.front().run].key());
        const uint64_t prefix = hash_ == piece_.from.hash ? piece_.from.prefix : 0;
        do {
            const uint32_t run = waiting_.front().run;
            std::pop_heap(waiting_.begin(), waiting_.end(),
                          [&](const Entry& a, const Entry& b) { return partition_precedes(b, a); });
            waiting_.pop_back();
            enter_partition(run, prefix);
        } while (!waiting_.empty() && is_in_partition(waiting_.front()));
        share_ = {prefix == 0};
    }
    std::make_heap(active_.begin(), active_.end(),
                   [&](const Entry& a, const Entry& b) { return row_precedes(b, a); });
    rows_read_ = 0;
    return true;
}

// Takes rows of the top run's block while they come before those of every other run.
inline size_t Merger::take_rows(std::span<RowRef> rows, bool whole_block_is_likely) {
    const uint32_t run = active_[0].run;
    const RunReader& reader = readers_[run];
    const uint32_t first = active_[0].row;
    const uint32_t block_rows = reader.header().rows;
    const auto end = static_cast<uint32_t>(std::min<size_t>(block_rows, first + rows.size()));
    const size_t second = active_.size() > 2 && row_precedes(active_[2], active_[1]) ? 2 : 1;

    uint32_t row = first;
    if (second == active_.size() ||
        (whole_block_is_likely && row_precedes(row_entry(run, end - 1), active_[second]))) {
        for (; row + 1 < end; row++)
            rows[row - first] = reader.row(row);
    }
    for (;;) {
        rows[row - first] = reader.row(row);
        if (++row == block_rows) {
            active_[0].row = row;
            break;
        }
        const Entry next = row_entry(run, row);
        if (second < active_.size() && !row_precedes(next, active_[second])) {
            active_[0] = active_[second];
            sink(second, next);
            break;
        }
        if (row == end) {
            active_[0] = next;
            break;
        }
    }
    return row - first;
}

void Merger::find_end_of_share(std::span<const RowRef> rows) {
    const auto end = std::ranges::partition_point(
        rows, [&](RowRef row) { return format_.order.prefix(row) < piece_.to.prefix; });
    if (end != rows.end())
        share_.rows = rows_read_ + (end - rows.begin());
    rows_read_ += std::ssize(rows);
}

size_t Merger::read(std::span<RowRef> rows) {
    size_t count = 0;
    while (count < rows.size() && !active_.empty()) {
        const Entry& top = active_[0];
        const RunReader& reader = readers_[top.run];
        if (top.row < reader.header().rows)
            count += take_rows(rows.subspan(count), top.row == 0 || count == 0);
        else if (count == 0 || reader.next_is_buffered())
            leave_block();
        else
            break;  // refilling the buffer would overwrite rows that this call returns
    }
    if (hash_ == piece_.to.hash && piece_.to.prefix > 0 && share_.rows == INT64_MAX)
        find_end_of_share(rows.first(count));
    return count;
}

}  // namespace rowmatch
