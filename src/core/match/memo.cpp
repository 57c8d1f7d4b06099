#include "core/match/memo.h"

#include <algorithm>
#include <array>

#include "core/eval/state_key.h"
#include "core/rows/keys.h"

namespace rowmatch {
namespace {

// Each bitmap takes a page or more.
constexpr size_t max_bitmaps = 512;

constexpr size_t stretch_slots = 256;

// A shorter stretch is cheaper to search again than to record, until that happens often.
constexpr int64_t min_stretch = 8;

bool has_choice(const Instruction& instruction) {
    using Code = Instruction::Code;
    return instruction.code == Code::split || instruction.code == Code::loop ||
           instruction.code == Code::permute ||
           (instruction.code == Code::run && instruction.min != instruction.max);
}

std::array<uint64_t, 3> counters_key(const SearchState& state) {
    return {state.counter, state.outer, static_cast<uint64_t>(state.pc)};
}

uint64_t bit_of(int64_t row) {
    return uint64_t{1} << (row & 63);
}

}  // namespace

Memo::Memo(const Clause& clause, const Program& program, MatchState& match, ScalarEvaluator& scalar,
           Pager& pager, MemoLimits limits)
    : clause_(clause),
      program_(program),
      match_(match),
      scalar_(scalar),
      pager_(pager),
      limits_(limits),
      by_instruction_(program.size()),
      key_uses_(clause.definitions.size()) {
    for (size_t pc = 0; pc < program.size() && bitmaps_.size() < max_bitmaps; pc++) {
        if (has_choice(program[pc]) && !program[pc].nested)
            by_instruction_[pc] = bitmaps_.emplace_back(std::make_unique<Bitmap>(pager)).get();
    }
    fixed_bitmaps_ = used_bitmaps_ = bitmaps_.size();

    for (size_t variable = 0; variable < key_uses_.size(); variable++) {
        KeyUse& use = key_uses_[variable];
        for (const Aggregate& aggregate : clause.aggregates)
            use.moves |= aggregate.in_define &&
                         (aggregate.reads_label || clause.sets[aggregate.set][variable]);
        for (const Navigation& navigation : clause.navigations) {
            if (!navigation.in_define || navigation.from_tested_row)
                continue;
            const bool is_in_set = clause.sets[navigation.set][variable];
            use.moves |= navigation.reads_label || (is_in_set && !navigation.from_first);
            if (is_in_set && navigation.from_first)
                use.firsts.push_back(navigation);
        }
    }
}

void Memo::begin_partition() {
    for (size_t i = 0; i < fixed_bitmaps_; i++)
        bitmaps_[i]->clear();
    forget_counters();
    failures_ = hits_ = 0;
    horizon_ = -1;
}

void Memo::forget_counters() {
    for (; used_bitmaps_ > fixed_bitmaps_; used_bitmaps_--)
        bitmaps_[used_bitmaps_ - 1]->clear();
    by_counters_.clear();
    has_stretches_ = false;
    epoch_++;
    forget();
}

void Memo::forget_rows(int64_t first, int64_t last) {
    for (size_t i = 0; i < used_bitmaps_; i++)
        bitmaps_[i]->remove(first, last);
    epoch_++;
}

void Memo::discard_before(int64_t row) {
    for (size_t i = 0; i < used_bitmaps_; i++)
        bitmaps_[i]->discard_before(row);
}

Bitmap* Memo::find_bitmap(const SearchState& state) {
    const KeyTable::Id id = by_counters_.find(counters_key(state));
    return id != 0 ? bitmaps_[by_counters_.value(id)].get() : nullptr;
}

bool Memo::has_free_bitmap() const {
    return used_bitmaps_ < max_bitmaps;
}

Bitmap* Memo::add_bitmap(const SearchState& state) {
    if (!has_free_bitmap())
        return nullptr;
    if (used_bitmaps_ == bitmaps_.size())
        bitmaps_.push_back(std::make_unique<Bitmap>(pager_));
    by_counters_.value(by_counters_.insert(counters_key(state))) = used_bitmaps_;
    return bitmaps_[used_bitmaps_++].get();
}

void Memo::forget() {
    table_.clear();
    has_conditional_ = false;
}

void Memo::make_key(const SearchState& state) {
    key_.assign({static_cast<uint64_t>(state.row >> 6), state.counter, state.outer,
                 static_cast<uint64_t>(state.pc) << 32 | state.empty_iterations});
    if (state.row <= horizon_)
        key_.insert(key_.end(), {UINT64_MAX, epoch_});
}

void Memo::add_history_to_key() {
    key_.push_back(0);  // so that the key differs even if there is no history
    append_state_key(clause_, match_, scalar_, KeyRows::relative, key_);
}

bool Memo::is_in_table(const SearchState& state) {
    auto holds_row = [&] {
        const KeyTable::Id id = table_.find(key_);
        return id != 0 && (table_.value(id) & bit_of(state.row)) != 0;
    };
    make_key(state);
    if (!holds_row()) {
        if (!has_conditional_)
            return false;
        add_history_to_key();
        if (!holds_row())
            return false;
        note_dependence();
    }
    hits_++;
    return true;
}

void Memo::insert(const SearchState& state, bool conditional) {
    if (table_.memory() > limits_.memory)
        forget();
    make_key(state);
    if (conditional) {
        match_.truncate(state.row);
        add_history_to_key();
        has_conditional_ = true;
    }
    table_.value(table_.insert(key_)) |= bit_of(state.row);
    peak_memory_ = std::max(peak_memory_, table_.memory());
    failures_++;
}

// Only the first row of a range can have empty iterations. A failure with some says nothing about
// the same state with none, where the loop may go round again, so it has no place in the bitmap.
void Memo::record_slowly(SearchState state, int64_t last, bool conditional) {
    hashing_ = hashing_ || failures_ > limits_.unrecorded;
    Bitmap* rows = conditional ? nullptr : failed_rows(state);
    if (rows == nullptr && !conditional)
        rows = add_bitmap(state);

    const SearchState first = state;
    state.empty_iterations = 0;
    if (rows != nullptr) {
        rows->add(first.empty_iterations == 0 ? first.row : first.row + 1, last);
    } else {
        for (state.row = last; state.row > first.row; state.row--) {
            pager_.step();
            insert(state, conditional);
        }
    }
    if (hashing_ && (rows == nullptr || first.empty_iterations > 0))
        insert(first, conditional);
}

bool Memo::has_firsts(const KeyUse& use, int64_t row) {
    return std::ranges::all_of(use.firsts, [&](const Navigation& navigation) {
        return match_.set(navigation.set).count_before(row) > navigation.logical;
    });
}

Memo::Stretch& Memo::stretch_of(const SearchState& run) {
    stretches_.resize(stretch_slots);
    return stretches_[(run.pc + mix(run.counter + (run.outer << 20))) % stretch_slots];
}

void Memo::make_stretch_key(const SearchState& run) {
    key_.assign({run.counter, run.outer, static_cast<uint64_t>(run.pc)});
    append_state_key(clause_, match_, scalar_, KeyRows::absolute, key_);
}

int64_t Memo::find_stretch(const SearchState& run) {
    const Stretch& stretch = stretch_of(run);
    if (!is_inert(run))
        return INT64_MAX;
    if (uses_table() && is_in_table(run))
        return run.row;
    if (stretch.epoch != epoch_ || stretch.last < run.row)
        return INT64_MAX;
    make_stretch_key(run);
    return key_ == stretch.key ? std::max(stretch.first, run.row) : INT64_MAX;
}

// When stretches push each other out, the table still keeps the row at which each began.
void Memo::record_stretch(const SearchState& run, int64_t last) {
    const int64_t first = run.empty_iterations == 0 ? run.row : run.row + 1;
    Stretch& stretch = stretch_of(run);
    const bool adjoins =
        stretch.epoch == epoch_ && first <= stretch.last + 1 && last + 1 >= stretch.first;
    hashing_ = hashing_ || ++failures_ > limits_.unrecorded;
    if (!hashing_ && !adjoins && last - first < min_stretch)
        return;

    has_stretches_ = true;
    make_stretch_key(run);
    if (adjoins && key_ == stretch.key) {
        stretch.first = std::min(stretch.first, first);
        stretch.last = std::max(stretch.last, last);
    } else if (first <= last) {
        stretch.first = first;
        stretch.last = last;
        stretch.epoch = epoch_;
        stretch.key.swap(key_);
    }
    if (hashing_)
        insert(run, true);
}

}  // namespace rowmatch
