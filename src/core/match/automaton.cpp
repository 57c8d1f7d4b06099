#include "core/match/automaton.h"

#include <algorithm>
#include <numeric>

namespace rowmatch {
namespace {

using Choices = Automaton::Choices;
using Kind = Pattern::Kind;

// These bound the work for each row, and for building.
constexpr size_t max_positions = 64;
constexpr size_t max_transitions = 256;
constexpr int max_visits = 1024;

// A choice that has been listed already is never taken.
Choices join(Choices first, const Choices& second) {
    for (const int choice : second) {
        if (std::ranges::find(first, choice) == first.end())
            first.push_back(choice);
    }
    return first;
}

// Works from the end of the pattern. Each function is given the choices that follow its part, and
// returns those that begin it.
class Builder {
  public:
    std::optional<Automaton> build(const PatternSpec& spec);

  private:
    Choices add(const Pattern& pattern, Choices next);
    Choices add_repeat(const Pattern& repeat, const Choices& next);
    Choices add_loop(const Pattern& repeat, const Choices& next);
    Choices add_permute(const Pattern& permute, const Choices& next);

    Automaton automaton_{{{}}, {}};
    int exclusions_ = 0;
    int visits_ = 0;
    bool failed_ = false;
};

Choices Builder::add(const Pattern& pattern, Choices next) {
    failed_ |= ++visits_ > max_visits || automaton_.positions.size() > max_positions;
    if (failed_)
        return {};
    Choices entry;
    switch (pattern.kind) {
        case Kind::variable:
            automaton_.positions.push_back({{pattern.variable, exclusions_ > 0}, std::move(next)});
            return {static_cast<int>(automaton_.positions.size()) - 1};
        case Kind::sequence:
            for (auto child = pattern.children.rbegin(); child != pattern.children.rend(); ++child)
                next = add(*child, std::move(next));
            return next;
        case Kind::alternation:
            for (const Pattern& child : pattern.children)
                entry = join(std::move(entry), add(child, next));
            return entry;
        case Kind::permute:
            return add_permute(pattern, next);
        case Kind::repeat:
            return add_repeat(pattern, next);
        case Kind::exclusion:
            exclusions_++;
            entry = add(pattern.children.front(), std::move(next));
            exclusions_--;
            return entry;
        default:
            failed_ = true;
            return {};
    }
}

Choices prefer(const Pattern& repeat, const Choices& again, const Choices& leave) {
    return repeat.reluctant ? join(leave, again) : join(again, leave);
}

Choices Builder::add_repeat(const Pattern& repeat, const Choices& next) {
    const Pattern& body = repeat.children.front();
    failed_ |= body.may_be_empty();
    int64_t required = repeat.min.value;
    Choices entry = next;
    if (repeat.max.value == unbounded) {
        entry = add_loop(repeat, next);
        if (required-- == 0)
            entry = prefer(repeat, entry, next);
    } else {
        for (int64_t i = required; i < repeat.max.value && !failed_; i++)
            entry = prefer(repeat, add(body, entry), next);
    }
    for (; required > 0 && !failed_; required--)
        entry = add(body, std::move(entry));
    return entry;
}

// One or more iterations. A placeholder stands for what follows the body until its entry is known.
Choices Builder::add_loop(const Pattern& repeat, const Choices& next) {
    const size_t first = automaton_.positions.size();
    const int placeholder = -visits_;
    Choices entry = add(repeat.children.front(), {placeholder});
    const Choices after = prefer(repeat, entry, next);
    for (size_t i = first; i < automaton_.positions.size(); i++) {
        Choices resolved;
        for (const int choice : automaton_.positions[i].next)
            resolved = join(std::move(resolved), choice == placeholder ? after : Choices{choice});
        automaton_.positions[i].next = std::move(resolved);
    }
    automaton_.has_cycles |= automaton_.positions.size() > first + 1;
    return entry;
}

Choices Builder::add_permute(const Pattern& permute, const Choices& next) {
    std::vector<size_t> order(permute.children.size());
    std::iota(order.begin(), order.end(), 0);
    Choices entry;
    do {
        Choices rest = next;
        for (auto item = order.rbegin(); item != order.rend(); ++item)
            rest = add(permute.children[*item], std::move(rest));
        entry = join(std::move(entry), rest);
    } while (!failed_ && std::next_permutation(order.begin(), order.end()));
    return entry;
}

void drop_after_accept(Choices& choices) {
    if (const auto found = std::ranges::find(choices, Automaton::accept); found != choices.end())
        choices.erase(found + 1, choices.end());
}

std::optional<Automaton> Builder::build(const PatternSpec& spec) {
    automaton_.start = add(spec.pattern, {Automaton::accept});
    // The search stops at the first match, unless NOT can refuse it or a longer one is wanted.
    if (!spec.absent && spec.longest.value == 0) {
        drop_after_accept(automaton_.start);
        for (Automaton::Position& position : automaton_.positions)
            drop_after_accept(position.next);
    }
    size_t transitions = 0;
    for (const Automaton::Position& position : automaton_.positions)
        transitions += position.next.size();
    if (failed_ || transitions > max_transitions)
        return std::nullopt;
    return std::move(automaton_);
}

}  // namespace

std::optional<Automaton> make_automaton(const PatternSpec& spec) {
    return Builder().build(spec);
}

}  // namespace rowmatch
