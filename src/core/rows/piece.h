// Divides the runs of a parallel scan into pieces of work.
//
// A piece is usually one bucket, and so whole partitions. A partition that is much of the input
// would then keep one process busy while the others wait. So its bucket is divided further, at
// values of the first ORDER BY key that the runs' marks show to lie about a piece apart:
//
//   bucket 7:   | small partitions | the heavy one ........................... | small partitions |
//   pieces:     | ............... until 10:15 | until 12:40 | ...................................|
//
// Matches do not respect these boundaries; core/match/cuts.h says how the processes agree on ones
// that they do. Every process works out the same pieces from the same runs.
#pragma once

#include <span>
#include <vector>

#include "core/rows/run.h"

namespace rowmatch {

struct Piece {
    int first_bucket = 0;
    int end_bucket = bucket_count;

    // It has the rows from the first of these up to the second, in every partition with that hash.
    Place from{0, 0};
    Place to{UINT64_MAX, 0};  // a prefix of 0 stands for the end of the partition
};

// Aims at `count` pieces or more. Only the buckets if `count` is 1.
std::vector<Piece> divide_runs(std::span<const Run> runs, int count);

}  // namespace rowmatch
