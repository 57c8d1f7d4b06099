// Turns unordered input into ordered partitions, in bounded memory.
//
// If the input fits, the Partitioner serves it directly. Otherwise each memory-load becomes a run
// and the runs are merged: an external sort on (hash, key, row order) that moves whole stretches
// of a partition at a time. Unlike spilling by hash bits it needs no recursion, and a partition
// larger than memory is no special case. Parallel processes do the same and pool their runs.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/rows/merger.h"
#include "core/rows/partitioner.h"
#include "core/rows/run.h"

namespace rowmatch {

// How the processes of a parallel scan share their runs.
class RunExchange {
  public:
    // False if the others have already read all the input.
    virtual bool join() = 0;

    // A file for this process's runs that the others can read.
    virtual TempFile& create_file() = 0;

    // Waits for the others, and returns everyone's runs. `own` ends at `end` in its file.
    virtual std::vector<Run> pool(const std::vector<Run>& own, int64_t end) = 0;

    // Counts up from 0, and gives each number to one process.
    virtual size_t claim_piece() = 0;

    // How many processes there can be.
    virtual int processes() const = 0;

  protected:
    ~RunExchange() = default;
};

class HashSource final : public RowSource {
  public:
    // `exchange` is null unless the scan is parallel.
    HashSource(const InputFormat& format, Host& host, size_t budget, RunExchange* exchange,
               ScanStats& stats);

    // Reads all the input. Call it once, before anything else. If `may_share`, a parallel scan can
    // be given just a share of a large partition.
    void load(BatchReader& reader, bool may_share = false);

    bool next_partition() override;
    RowRef key() const override { return source_->key(); }
    size_t read(std::span<RowRef> rows) override { return source_->read(rows); }
    bool is_at_end() const override { return source_->is_at_end(); }
    Share share() const override { return source_->share(); }

  private:
    void read_input(BatchReader& reader);
    size_t run_bytes() const;
    Run write(HashOrderedSource& source, size_t bytes);
    void write_run();
    void reduce_runs();
    size_t buffer_bytes(size_t runs) const;

    const InputFormat& format_;
    Host& host_;
    size_t budget_;
    RunExchange* exchange_;
    ScanStats& stats_;
    std::optional<Partitioner> partitioner_;
    std::optional<RunWriter> writer_;
    std::vector<Run> runs_;
    std::vector<Piece> pieces_;
    std::optional<Merger> merger_;
    RowSource* source_ = nullptr;
};

}  // namespace rowmatch
