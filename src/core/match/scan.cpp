#include "core/match/scan.h"

#include <algorithm>

namespace rowmatch {
namespace {

constexpr int64_t discard_interval = 1024;

}  // namespace

Scan::Scan(const Clause& clause, const RowFormat& format, RowSource& source,
           const Environment& environment, const ScanOptions& options)
    : clause_(clause),
      listener_(environment.listener),
      stats_(environment.stats),
      resumable_(options.resumable),
      judged_(options.judged),
      footprint_(clause.footprint()),
      pager_(environment.host, options.page_memory, stats_),
      window_(format, source, pager_, stats_),
      match_(clause, window_, pager_),
      scalar_(clause, window_, match_, pager_),
      context_{clause, window_, match_, scalar_, environment.evaluator, pager_},
      conditions_(context_, *options.kernels, environment.variable_stats),
      matcher_(context_, conditions_, options.memo, resumable_) {
    if (options.one_pass && !judged_ && OnePassMatcher::suits(clause, resumable_)) {
        if (std::optional<Automaton> automaton = make_automaton(clause.spec))
            one_pass_.emplace(std::move(*automaton), context_, conditions_, resumable_);
    }
    if (options.shares)
        cuts_.emplace(clause, window_, scalar_, *options.kernels, stats_);
}

bool Scan::next() {
    while (!next_row_of_match()) {
        if (!find_start())
            return false;
        const bool has_output = attempt();
        if (judged_ && !listener_.attempt_stands(progress())) {
            in_partition_ = false;
            rows_end_ = 0;
        } else if (has_output) {
            break;
        }
    }
    return true;
}

inline bool Scan::next_row_of_match() {
    while (row_ + 1 < rows_end_) {
        pager_.step();
        row_++;
        if (clause_.spec.frame) {
            unmatched_ = true;
            match_.start_at(row_);
            return true;
        }
        if (match_.labels() == nullptr || !match_.label(row_).excluded) {
            match_.visible_end = row_ + 1;
            return true;
        }
    }
    rows_end_ = 0;
    return false;
}

// Moves next_ to a row at which to make an attempt, in this partition or a later one.
inline bool Scan::find_start() {
    const bool shows_unmatched = clause_.spec.rows_per_match == RowsPerMatch::all_with_unmatched;
    for (;;) {
        if (!in_partition_ && !begin_partition())
            return false;
        if (next_.row - discarded_ >= discard_interval)
            discard_passed_rows();

        if (!conditions_.has(next_.row)) {
            in_partition_ = false;
            if (resumable_)
                listener_.end_partition(progress());
        } else if (resumable_) {
            // Whether a row is unmatched depends on the matches that overlap it.
            if ((shows_unmatched && next_.row < covered_ && !judged_) ||
                listener_.resume_point(progress()))
                return true;
            in_partition_ = false;
        } else {
            const int64_t from = next_.row;
            if (!shows_unmatched)
                next_.row =
                    one_pass_ ? one_pass_->skip_hopeless(from) : matcher_.skip_hopeless(from);
            if (cuts_)
                next_.row = cuts_->next_attempt(from, next_.row, conditions_.ready());
            in_partition_ = next_.row != no_row;
            if (in_partition_ && next_.row < conditions_.ready())
                return true;
        }
    }
}

bool Scan::begin_partition() {
    if ((resumable_ && begun_ && listener_.finished()) || !window_.next_partition())
        return false;
    begun_ = true;
    conditions_.begin_partition();
    matcher_.begin_partition();
    if (one_pass_)
        one_pass_->begin_partition();
    if (cuts_)
        cuts_->begin_partition();
    in_partition_ = true;
    discarded_ = 0;
    next_ = resumable_ ? listener_.begin_partition() : Resume{};
    covered_ = next_.covered;
    return true;
}

// The kernels still need the rows behind the first that is not ready.
void Scan::discard_passed_rows() {
    discarded_ = next_.row;
    const int64_t row = std::min(next_.row, conditions_.ready());
    const int64_t needed = resumable_ ? listener_.first_row_needed() : row;
    window_.discard_before(std::clamp<int64_t>(row - footprint_.behind - 1, 0, needed));
    conditions_.discard_before(row);
    matcher_.discard_before(row);
}

inline bool Scan::find_match() {
    const Decision decision = one_pass_ ? one_pass_->attempt(row_) : Decision::undecided;
    if (decision == Decision::undecided)
        return matcher_.attempt(row_);
    stats_.one_pass_matches += static_cast<int>(decision == Decision::matched);
    return decision == Decision::matched;
}

// Returns whether that gave an output row at once. Others may be left for next_row_of_match.
inline bool Scan::attempt() {
    const RowsPerMatch mode = clause_.spec.rows_per_match;
    row_ = next_.row;
    match_.match_number = next_.matches + 1;
    if (clause_.spec.frame) {
        attempt_in_frame();
        return true;
    }
    unmatched_ = !find_match();
    if (unmatched_) {
        next_.row++;
        return mode == RowsPerMatch::all_with_unmatched && row_ >= covered_;
    }

    stats_.matches++;
    next_.matches++;
    if (match_.end() == row_) {
        next_.row++;
        return mode != RowsPerMatch::all_omit_empty;
    }
    next_.row = skip_target();
    covered_ = std::max(covered_, match_.end());
    if (mode == RowsPerMatch::one)
        return true;
    row_--;
    rows_end_ = match_.end();
    return false;
}

// The rows that the match skips are left for next_row_of_match.
void Scan::attempt_in_frame() {
    unmatched_ = !matcher_.attempt_in_frame(row_);
    if (unmatched_) {
        match_.start_at(row_);
    } else {
        stats_.matches++;
        next_.matches++;
    }
    const bool skips = match_.end() > match_.begin() && clause_.spec.skip != SkipMode::to_next_row;
    next_.row = rows_end_ = skips ? skip_target() : row_ + 1;
}

inline int64_t Scan::skip_target() {
    const SkipMode mode = clause_.spec.skip;
    if (mode == SkipMode::past_last_row)
        return match_.end();
    if (mode == SkipMode::to_next_row)
        return match_.begin() + 1;

    RowSet& set = match_.set(clause_.skip_set);
    const bool unbound = set.size() == 0;
    if (!unbound) {
        const int64_t row = set.nth(mode == SkipMode::to_first ? 0 : set.size() - 1);
        if (row > match_.begin())
            return row;
    }
    stats_.degradations++;
    listener_.skip_degraded(unbound ? Degradation::unbound : Degradation::first_row);
    return unbound ? match_.end() : match_.begin() + 1;
}

// Under SEEK, any row to come may start the match.
Outlook Scan::outlook() {
    if (seeks())
        return {.awaits_any_row = true};
    const Outlook outlook = matcher_.find_outlook(match_.begin());
    if (clause_.spec.frame && unmatched_)
        match_.start_at(row_);
    return outlook;
}

Progress Scan::progress() const {
    const int64_t tested = std::max(matcher_.reach(), one_pass_ ? one_pass_->reach() : 0);
    const int64_t reach = tested > 0 ? std::min(tested + footprint_.ahead, match_.frame_end) : 0;
    const bool met_end = window_.complete() && reach > window_.size();
    return {{next_.row, next_.matches, covered_}, met_end ? window_.size() : reach, met_end};
}

}  // namespace rowmatch
