// Lets several processes match one partition, each a share of its rows.
//
// A cut is a row that no match can contain together with the row before it: no variable that the
// earlier row may be is followed in the pattern by one that the later row may be. For DOWN+ UP+:
//
//   row       up down down up up down up flat down
//   cut          ^               ^       ^    ^
//
// Every match that starts before a cut ends before it, so a scan of the whole partition makes an
// attempt at each cut, whatever came earlier, and a scan that starts at one finds the same matches
// from there on. (Only their numbers differ, so a clause that reads MATCH_NUMBER() is not shared.)
//
// Each process therefore starts at the first cut in its share, and goes on into the next share as
// far as the first cut there. The two agree on that row because the test uses only what the kernels
// say of the two rows, and ignores the first rows of a share, from which PREV would look outside
// it. A share with no cut is matched by the process before. The test costs a run of the kernels
// over the rows that are searched.
#pragma once

#include <vector>

#include "core/eval/vector.h"

namespace rowmatch {

class Cuts {
  public:
    // False if the clause has no cuts whatever the rows, or must see all the matches before one.
    static bool may_exist(const Clause& clause);

    Cuts(const Clause& clause, Window& window, ScalarEvaluator& scalar, const Kernels& kernels,
         ScanStats& stats);

    void begin_partition();

    // Given that the next attempt would be at `wanted`, where it is to be. The kernels can run on
    // the rows before `ready`, and the result is `ready` if they must go further. It is
    // no_row once the share is done. The scan has dropped nothing that an attempt at `from` would
    // need, and has skipped no cut before `from`.
    int64_t next_attempt(int64_t from, int64_t wanted, int64_t ready);

  private:
    // A match can give one row to a variable of `before` and the next to one of `after`.
    struct Adjacency {
        std::vector<int> before;
        std::vector<int> after;
    };

    static std::vector<Adjacency> find_adjacencies(const Clause& clause);
    int64_t find(int64_t row, int64_t end);

    const Clause& clause_;
    Window& window_;
    ScanStats& stats_;
    VectorEvaluator vector_;
    std::vector<Adjacency> adjacencies_;
    std::vector<uint64_t> possible_;  // for each variable
    int64_t margin_;                  // the rows at the start of a share that cannot be cuts
    bool has_begun_ = false;
    int64_t searched_ = 0;  // there is no cut to stop at before this row
    int64_t stop_ = 0;
};

}  // namespace rowmatch
