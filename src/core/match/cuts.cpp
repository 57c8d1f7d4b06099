#include "core/match/cuts.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

#include "core/match/automaton.h"

namespace rowmatch {
namespace {

// A process reads this far into the next share at the least.
constexpr int64_t max_margin = 1024;

bool is_for_kernels(const Conjunct& conjunct) {
    return conjunct.node >= 0 && !conjunct.reads_match;
}

// There is then an attempt at every row, and its output depends on no other.
bool attempts_are_independent(const PatternSpec& spec) {
    return spec.skip == SkipMode::to_next_row &&
           spec.rows_per_match != RowsPerMatch::all_with_unmatched;
}

}  // namespace

std::vector<Cuts::Adjacency> Cuts::find_adjacencies(const Clause& clause) {
    if (attempts_are_independent(clause.spec))
        return {};
    const std::optional<Automaton> automaton = make_automaton(clause.spec);
    if (!automaton) {
        std::vector<int> all(clause.definitions.size());
        std::iota(all.begin(), all.end(), 0);
        return {{all, all}};
    }
    std::vector<Adjacency> adjacencies;
    // The first position is accept, which has no variable.
    for (const Automaton::Position& position : std::span(automaton->positions).subspan(1)) {
        Adjacency& adjacency = adjacencies.emplace_back(Adjacency{{position.label.variable}, {}});
        for (const int next : position.next) {
            if (next != Automaton::accept)
                adjacency.after.push_back(automaton->positions[next].label.variable);
        }
    }
    return adjacencies;
}

bool Cuts::may_exist(const Clause& clause) {
    if (clause.reads_match_number || clause.spec.frame || clause.footprint().behind >= max_margin)
        return false;
    auto takes_any_row = [&](const std::vector<int>& variables) {
        return std::ranges::any_of(variables, [&](int variable) {
            return std::ranges::none_of(clause.definitions[variable], is_for_kernels);
        });
    };
    return std::ranges::none_of(find_adjacencies(clause), [&](const Adjacency& adjacency) {
        return takes_any_row(adjacency.before) && takes_any_row(adjacency.after);
    });
}

Cuts::Cuts(const Clause& clause, Window& window, ScalarEvaluator& scalar, const Kernels& kernels,
           ScanStats& stats)
    : clause_(clause),
      window_(window),
      stats_(stats),
      vector_(clause, window, scalar, kernels),
      adjacencies_(find_adjacencies(clause)),
      possible_(clause.definitions.size()),
      margin_(clause.footprint().behind + 1) {}

void Cuts::begin_partition() {
    has_begun_ = window_.share().is_first;
    searched_ = 0;
    stop_ = INT64_MAX;
}

// The first cut from `row` up to `end`, or else `end`. Lane 0 is the row before.
int64_t Cuts::find(int64_t row, int64_t end) {
    auto any_of = [&](const std::vector<int>& variables) {
        uint64_t bits = 0;
        for (const int variable : variables)
            bits |= possible_[variable];
        return bits;
    };
    for (; row < end; row += lanes - 1) {
        const int count = static_cast<int>(std::min<int64_t>(end - row + 1, lanes));
        for (size_t variable = 0; variable < possible_.size(); variable++) {
            possible_[variable] = UINT64_MAX;
            for (const Conjunct& conjunct : clause_.definitions[variable]) {
                if (!is_for_kernels(conjunct))
                    continue;
                const auto [passed, unsure] = vector_.test(conjunct.node, row - 1, count);
                possible_[variable] &= passed | unsure;
            }
        }
        uint64_t cuts = low_bits(count - 1);
        for (const Adjacency& adjacency : adjacencies_)
            cuts &= ~(any_of(adjacency.before) & any_of(adjacency.after) >> 1);
        if (cuts != 0)
            return row + std::countr_zero(cuts);
    }
    return end;
}

int64_t Cuts::next_attempt(int64_t from, int64_t wanted, int64_t ready) {
    const int64_t rows = window_.share().rows;
    const int64_t next_share = rows == INT64_MAX ? rows : rows + margin_;
    if (!has_begun_) {
        from = find(std::max(from, margin_), ready);
        if (from >= next_share)
            return no_row;
        has_begun_ = from < ready;
        if (!has_begun_)
            return ready;
        stats_.shares++;
        wanted = std::max(wanted, from);
    }
    if (stop_ == INT64_MAX && next_share < ready && searched_ < ready) {
        searched_ = find(std::max({searched_, from, next_share}), ready);
        if (searched_ < ready)
            stop_ = searched_;
    }
    wanted = std::min(wanted, ready);
    return wanted < stop_ ? wanted : no_row;
}

}  // namespace rowmatch
