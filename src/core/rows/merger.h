// Merges runs into whole, ordered partitions, holding one buffer for each run.
//
// One heap orders the runs by their next partition. The runs that hold the current one move to a
// second heap, ordered by their next row. When the input was in time order, a run's rows all come
// before the next run's, and whole blocks pass with one comparison. Where runs interleave, as those
// of parallel processes do, the top run gives rows until the runner-up's is due. Ties go to the
// earlier run.
#pragma once

#include <span>
#include <vector>

#include "core/rows/piece.h"

namespace rowmatch {

class Merger final : public HashOrderedSource {
  public:
    Merger(const InputFormat& format, Host& host, std::span<const Run> runs, size_t buffer_bytes);

    void open(const Piece& piece = {});

    bool next_partition() override;
    RowRef key() const override { return key_.ref(); }
    uint64_t hash() const override { return hash_; }
    size_t read(std::span<RowRef> rows) override;
    bool is_at_end() const override { return active_.empty(); }
    Share share() const override { return share_; }

  private:
    // A run in a heap. `rank` is the hash of its next partition, or the prefix of its next row.
    struct Entry {
        uint64_t rank;
        uint32_t run;
        uint32_t row;  // in its block
    };

    bool partition_precedes(const Entry& a, const Entry& b) const;
    bool is_in_partition(const Entry& entry) const;
    bool row_precedes(const Entry& a, const Entry& b) const;
    Entry row_entry(uint32_t run, uint32_t row) const;
    void wait(uint32_t run);
    void leave_partition(uint32_t run);
    void enter_partition(uint32_t run, uint64_t prefix);
    void sink(size_t hole, Entry entry);
    void leave_block();
    size_t take_rows(std::span<RowRef> rows, bool whole_block_is_likely);
    void find_end_of_share(std::span<const RowRef> rows);

    const InputFormat& format_;
    Host& host_;
    std::span<const Run> runs_;
    std::vector<RunReader> readers_;
    std::vector<Entry> waiting_;
    std::vector<Entry> active_;
    OwnedRow key_;
    uint64_t hash_ = 0;
    Piece piece_;
    Share share_;
    int64_t rows_read_ = 0;  // of the partition
};

}  // namespace rowmatch
