// Splits input that is already in partition and row order into partitions, without holding it.
#pragma once

#include "core/rows/keys.h"
#include "core/rows/source.h"

namespace rowmatch {

class OrderedSource final : public RowSource {
  public:
    OrderedSource(const InputFormat& format, BatchReader& reader)
        : format_(format), reader_(reader) {}

    bool next_partition() override;
    RowRef key() const override { return key_.ref(); }
    size_t read(std::span<RowRef> rows) override;
    bool is_at_end() const override { return next_ < batch_.rows && !next_is_in_partition(); }

  private:
    bool has_row();
    RowRef next_key() const;
    bool next_is_in_partition() const;

    const InputFormat& format_;
    BatchReader& reader_;
    Batch batch_;
    size_t next_ = 0;  // in batch_
    size_t rows_read_ = 0;
    bool exhausted_ = false;
    bool started_ = false;
    OwnedRow key_;
};

}  // namespace rowmatch
