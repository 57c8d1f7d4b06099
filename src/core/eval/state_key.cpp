#include "core/eval/state_key.h"

#include <algorithm>

namespace rowmatch {
namespace {

// Up to this many rows or labels are listed one by one. Past it, the key names the whole set.
constexpr int64_t max_listed = 8;

// A nearby row is given by its distance, so that keys repeat from row to row and share memo words.
uint64_t encode_row(const MatchState& match, int64_t row, KeyRows rows) {
    const int64_t distance = match.end() - row;
    return rows == KeyRows::relative && distance <= max_listed ? -distance : row;
}

uint64_t encode_label(MatchState& match, int64_t row) {
    return match.has_label(row) ? match.label(row).variable + 1 : 0;
}

void append_navigation(const Navigation& navigation, MatchState& match, bool framed, KeyRows rows,
                       std::vector<uint64_t>& key) {
    RowSet& set = match.set(navigation.set);
    auto append_nth = [&](int64_t n) {
        const int64_t row = set.nth(n);
        key.push_back(encode_row(match, row, rows));
        // Whether PREV stays inside the frame.
        if (framed && navigation.physical < 0)
            key.push_back(std::min(row - match.frame_begin, -navigation.physical));
        if (navigation.reads_label)
            key.push_back(encode_label(match, row + navigation.physical));
    };

    const int64_t relevant = std::min(set.size(), navigation.logical + 1);
    key.push_back(relevant);
    if (navigation.from_first) {
        if (relevant > navigation.logical)
            append_nth(navigation.logical);
    } else if (relevant <= max_listed) {
        for (int64_t n = set.size() - relevant; n < set.size(); n++)
            append_nth(n);
    } else {
        (navigation.reads_label ? *match.labels() : set).identify(key);
    }

    // From a row still to come, PREV reaches back to labels already given.
    if (navigation.reads_label && -navigation.physical > max_listed) {
        match.labels()->identify(key);
    } else if (navigation.reads_label) {
        for (int64_t back = 1; back <= -navigation.physical; back++)
            key.push_back(encode_label(match, match.end() - back));
    }
}

}  // namespace

void append_state_key(const Clause& clause, MatchState& match, ScalarEvaluator& scalar,
                      KeyRows rows, std::vector<uint64_t>& key) {
    if (clause.within || clause.defines_read_row_number)
        key.push_back(match.begin());
    if (clause.spec.has_bounded_frame())
        key.push_back(match.frame_end);
    if (clause.defines_read_match_number)
        key.push_back(match.match_number);
    for (const Navigation& navigation : clause.navigations) {
        if (navigation.in_define && !navigation.from_tested_row)
            append_navigation(navigation, match, clause.spec.frame.has_value(), rows, key);
    }
    for (int i = 0; i < std::ssize(clause.aggregates); i++) {
        const Aggregate& aggregate = clause.aggregates[i];
        if (!aggregate.in_define)
            continue;
        // A compiled aggregate's value is its whole state, but for the values that are distinct.
        const Value value = scalar.aggregate(i);
        key.push_back(static_cast<uint64_t>(value.state));
        key.push_back(value.word);
        if (value.is_unsure() || aggregate.kind == Aggregate::Kind::count_distinct)
            (aggregate.reads_label ? *match.labels() : match.set(aggregate.set)).identify(key);
    }
}

}  // namespace rowmatch
