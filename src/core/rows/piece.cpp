#include "core/rows/piece.h"

#include <algorithm>

namespace rowmatch {

std::vector<Piece> divide_runs(std::span<const Run> runs, int count) {
    std::vector<Mark> marks;
    int64_t total = 0;
    for (const Run& run : runs) {
        marks.insert(marks.end(), run.marks.begin(), run.marks.end());
        total += run.bytes();
    }
    std::ranges::stable_sort(marks, {}, &Mark::place);

    std::vector<Piece> pieces;
    auto mark = marks.begin();
    for (int bucket = 0; bucket < bucket_count; bucket++) {
        Piece piece{bucket, bucket + 1};
        int64_t bytes = 0;  // of the mark's partition, in this piece
        for (; mark != marks.end() && bucket_of(mark->place.hash) == bucket; ++mark) {
            if (mark != marks.begin() && mark[-1].place.hash != mark->place.hash)
                bytes = 0;
            bytes += mark->bytes;
            if (bytes <= total / count || mark->place.prefix == 0 || mark->place == piece.from)
                continue;
            pieces.push_back({bucket, bucket + 1, piece.from, mark->place});
            piece.from = mark->place;
            bytes = 0;
        }
        pieces.push_back(piece);
    }
    return pieces;
}

}  // namespace rowmatch
