// The match so far: which variable each row has, and the rows that navigations find from that.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "core/clause.h"
#include "core/eval/row_set.h"
#include "core/rows/window.h"

namespace rowmatch {

inline constexpr int64_t no_row = -1;

struct Label {
    int variable = 0;
    bool excluded = false;  // by {- -}
};

class MatchState {
  public:
    MatchState(const Clause& clause, Window& window, Pager& pager);

    // The rows of the match are begin() up to end().
    int64_t begin() const { return begin_; }
    int64_t end() const { return end_; }

    void start_at(int64_t row) {
        begin_ = end_ = row;
        visible_end = INT64_MAX;
        for (const auto& set : sets_)
            set->clear();
    }

    // Gives the rows from end() up to `row` a label.
    void extend_to(int64_t row, Label label) {
        if (row <= end_)
            return;
        for (RowSet* set : sets_of_[label.variable])
            set->append(end_, row, 0);
        if (labels_ != nullptr)
            labels_->append(end_, row, 2 * label.variable + static_cast<int>(label.excluded));
        end_ = row;
    }

    void truncate(int64_t row) {
        if (row >= end_)
            return;
        for (const auto& set : sets_)
            set->truncate(row);
        end_ = row;
    }

    // For NOT: calls `test` with `row` in the match as if it came next. The rows that lie between
    // stay out of the match.
    template <class Test>
    bool test_as_next(int64_t row, Label label, Test test) {
        gap_ = std::exchange(end_, row);
        extend_to(row + 1, label);
        const bool passed = test();
        truncate(std::exchange(gap_, INT64_MAX));
        return passed;
    }

    RowSet& set(int index) { return *sets_[index]; }

    // Every row, tagged with its label. Null unless the clause reads labels or excludes rows.
    RowSet* labels() { return labels_; }

    bool has_label(int64_t row) const {
        return row >= begin_ && row < end_ && (row < gap_ || row == end_ - 1);
    }

    // Of a row that has a label. The first is at 0.
    int64_t place_of(int64_t row) const { return std::min(row, gap_) - begin_; }

    Label label(int64_t row) {
        const int tag = labels_->tag_of_nth(place_of(row));
        return {tag / 2, tag % 2 != 0};
    }

    // How many rows of a set an expression sees.
    int64_t visible_rows(int set, bool final) {
        RowSet& rows = *sets_[set];
        return final || visible_end >= end_ ? rows.size() : rows.count_before(visible_end);
    }

    // A row of the window, or no_row.
    int64_t locate(const Navigation& navigation) {
        int64_t row = tested_row;
        if (!navigation.from_tested_row) {
            const int64_t rows = visible_rows(navigation.set, navigation.final);
            const int64_t n = navigation.logical;
            if (n >= rows)
                return no_row;
            row = sets_[navigation.set]->nth(navigation.from_first ? n : rows - 1 - n);
        }
        row += navigation.physical;
        return row >= frame_begin && row < frame_end && window_.has(row) ? row : no_row;
    }

    int64_t match_number = 0;
    int64_t tested_row = 0;           // in DEFINE
    int64_t visible_end = INT64_MAX;  // RUNNING sees the rows before this one
    int64_t frame_begin = 0;          // no navigation finds a row outside these
    int64_t frame_end = INT64_MAX;

  private:
    Window& window_;
    int64_t begin_ = 0;
    int64_t end_ = 0;
    int64_t gap_ = INT64_MAX;                    // during test_as_next, where the match itself ends
    std::vector<std::unique_ptr<RowSet>> sets_;  // the clause's, then labels_
    std::vector<std::vector<RowSet*>> sets_of_;  // for each variable
    RowSet* labels_ = nullptr;
};

}  // namespace rowmatch
