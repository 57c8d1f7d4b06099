#include "core/match/one_pass.h"

#include <algorithm>
#include <bit>

namespace rowmatch {
namespace {

constexpr int64_t max_chunk_rows = 1024;

// The row after the last has bits too, and analyze_word reads the word after that.
constexpr size_t chunk_words = max_chunk_rows / lanes + 2;

// Where attempts tend to be long, the general matcher is better, and the search only delays it.
constexpr int pause_attempts = 15;

template <class Test>
bool has_conjunct(const Clause& clause, Test test) {
    return std::ranges::any_of(clause.definitions, [&](const std::vector<Conjunct>& definition) {
        return std::ranges::any_of(definition, test);
    });
}

bool reads_match(const Clause& clause) {
    return has_conjunct(clause, [](const Conjunct& conjunct) { return conjunct.reads_match; });
}

// Adds the rows of `through` from which a run of such rows leads up to a row of `bits`.
uint64_t spread_back(uint64_t bits, uint64_t through) {
    for (int distance = 1; distance < lanes; distance *= 2) {
        bits |= through & bits >> distance;
        through &= through >> distance;
    }
    return bits;
}

}  // namespace

bool OnePassMatcher::suits(const Clause& clause, bool resumable) {
    const PatternSpec& spec = clause.spec;
    if (clause.within || spec.frame || spec.absent || spec.longest.value != 0 ||
        has_conjunct(clause, [](const Conjunct& conjunct) { return conjunct.node < 0; }))
        return false;
    if (!reads_match(clause))
        return true;
    const std::optional<Automaton> automaton = make_automaton(spec);
    return !resumable && automaton && AnchoredSearch::suits(clause, *automaton);
}

OnePassMatcher::OnePassMatcher(Automaton automaton, const Conditions::Context& context,
                               Conditions& conditions, bool resumable)
    : match_(context.match),
      window_(context.window),
      pager_(context.pager),
      conditions_(conditions),
      automaton_(std::move(automaton)),
      looks_ahead_(!resumable),
      variables_(static_cast<int>(context.clause.definitions.size())),
      width_(automaton_.positions.size() + 1),
      bits_(chunk_words * width_) {
    if (reads_match(context.clause))
        search_.emplace(automaton_, context, conditions);
}

int64_t OnePassMatcher::first_unsure(int64_t row, int64_t end) {
    for (; row < end; row = (row | 63) + 1) {
        uint64_t pending = 0;
        for (int variable = 0; variable < variables_; variable++)
            pending |= conditions_.bits(variable, row).pending;
        if (const uint64_t later = pending >> (row & 63); later != 0)
            return std::min(row + std::countr_zero(later), end);
    }
    return end;
}

// The word after this one has been done.
void OnePassMatcher::analyze_word(int64_t first, bool is_open) {
    Bits* word = word_of(first);
    const Bits* following = word + width_;
    const uint64_t rows = low_bits(end_ - first);
    const uint64_t unknown = is_open ? low_bits(end_ + 1 - first) & ~rows : 0;
    const int positions = static_cast<int>(automaton_.positions.size());

    word[Automaton::accept].viable = UINT64_MAX;
    for (int i = 1; i < positions; i++)
        word[i].viable = unknown;
    for (bool changed = rows != 0; changed; changed &= automaton_.has_cycles) {
        changed = false;
        for (int i = 1; i < positions; i++) {
            const Automaton::Position& position = automaton_.positions[i];
            const uint64_t passing =
                conditions_.bits(position.label.variable, first).possible & rows;
            uint64_t followed = looks_ahead_ ? 0 : UINT64_MAX;
            bool repeats = false;
            for (const int next : position.next) {
                followed |= word[next].viable >> 1 | following[next].viable << 63;
                repeats |= next == i;
            }
            uint64_t viable = passing & followed;
            viable = (repeats ? spread_back(viable, passing) : viable) | unknown;
            changed |= std::exchange(word[i].viable, viable) != viable;
        }
    }

    for (int i = 1; i < positions; i++) {
        uint64_t preferred = 0;
        word[i].stays = 0;
        for (const int next : automaton_.positions[i].next) {
            if (next == i)
                word[i].stays = word[i].viable & ~preferred;
            preferred |= word[next].viable;
        }
    }
    word[positions].viable = 0;
    for (const int start : automaton_.start)
        word[positions].viable |= word[start].viable;
}

void OnePassMatcher::begin_chunk(int64_t row) {
    base_ = row & ~int64_t{63};
    end_ = first_unsure(row, std::min(conditions_.ready(), base_ + max_chunk_rows));

    const bool is_open = !window_.complete() || end_ < window_.size();
    for (int64_t first = end_ & ~int64_t{63}; first >= base_; first -= lanes) {
        pager_.step();
        analyze_word(first, is_open);
    }
}

int64_t OnePassMatcher::skip_hopeless(int64_t row) {
    if (row >= end_)
        begin_chunk(row);
    for (; row < end_; row = (row | 63) + 1) {
        if (const uint64_t bits = starts(row) >> (row & 63); bits != 0)
            return std::min(row + std::countr_zero(bits), end_);
    }
    return end_;
}

Decision OnePassMatcher::attempt(int64_t row) {
    if (row >= end_)
        begin_chunk(row);
    reach_ = std::max(reach_, row + 1);
    if ((starts(row) >> (row & 63) & 1) == 0)
        return Decision::failed;
    if (row < undecided_until_)
        return Decision::undecided;
    return search_ ? search(row) : walk(row);
}

Decision OnePassMatcher::search(int64_t row) {
    if (pause_ > 0) {
        pause_--;
        return Decision::undecided;
    }
    const Decision decision = search_->attempt(row, end_ - row, [&](int position, int64_t at) {
        return (word_of(at)[position].viable >> (at & 63) & 1) != 0;
    });
    if (decision == Decision::undecided && end_ - row >= lanes)
        pause_ = pause_attempts;
    else if (decision == Decision::undecided)
        undecided_until_ = end_;
    return decision;
}

Decision OnePassMatcher::walk(int64_t row) {
    match_.start_at(row);
    for (const Automaton::Choices* choices = &automaton_.start;;) {
        pager_.step();
        const Bits* word = word_of(row);
        auto choice = choices->begin();
        while ((word[*choice].viable >> (row & 63) & 1) == 0) {
            if (++choice == choices->end()) {
                undecided_until_ = row;
                return Decision::undecided;
            }
        }
        const int taken = *choice;
        if (taken == Automaton::accept) {
            reach_ = std::max(reach_, choice == choices->begin() ? row : row + 1);
            return Decision::matched;
        }

        for (row++; row <= end_;) {
            const int run = std::countr_one(word_of(row)[taken].stays >> (row & 63));
            row += run;
            if (run == 0 || (row & 63) != 0)
                break;
        }
        // Later attempts might walk as far, only to be undecided too.
        if (row > end_) {
            undecided_until_ = end_;
            return Decision::undecided;
        }
        const Automaton::Position& position = automaton_.positions[taken];
        match_.extend_to(row, position.label);
        choices = &position.next;
    }
}

}  // namespace rowmatch
