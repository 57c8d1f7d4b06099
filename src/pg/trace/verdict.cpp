#include "pg/trace/verdict.h"

#include <string>
#include <vector>

#include "core/trace/continuations.h"
#include "pg/boundary.h"

namespace rowmatch {
namespace {

// All of this namespace is engine code.

constexpr int max_listed_runs = 40;

using Labels = std::vector<int>;

Labels labels_of(const List* variables, int64 count) {
    Labels labels;
    for (int i = 0; i < list_length(variables) && i < count; i++)
        labels.push_back(list_nth_int(variables, i));
    return labels;
}

// "A B{3} C"
std::string spell(const PatternSpec& spec, const Labels& labels) {
    std::string text;
    auto at = labels.begin();
    for (int runs = 0; at != labels.end() && runs < max_listed_runs; runs++) {
        const auto end = std::find_if(at, labels.end(), [&](int label) { return label != *at; });
        text += (runs > 0 ? " " : "") + spec.variables[*at];
        if (end - at > 1)
            text += '{' + std::to_string(end - at) + '}';
        at = end;
    }
    return at == labels.end() ? text : text + " ...";
}

std::string place(const char* preposition, const char* key) {
    return key != nullptr ? std::string(" ") + preposition + ' ' + key : "";
}

std::string span_of(const TracedMatch& match) {
    return place("from", match.first_key) + place("to", match.last_key);
}

Continuations continuations_of(const PatternSpec& spec, const Labels& labels, bool at_start) {
    return find_continuations(spec.pattern, labels, at_start,
                              [] { call_server([] { CHECK_FOR_INTERRUPTS(); }); });
}

std::string list_wanted(const PatternSpec& spec, const Continuations& next) {
    std::string text;
    auto add = [&](const std::string& item) { text += (text.empty() ? "" : " or ") + item; };
    for (size_t variable = 0; variable < spec.variables.size(); variable++) {
        if (next.variables[variable])
            add(spec.variables[variable]);
    }
    if (next.partition_start)
        add("the start of the partition");
    if (next.partition_end)
        add("the end of the partition");
    return text.empty() ? "nothing that a row can be" : text;
}

std::string describe_match(const PatternSpec& spec, const Approach& approach,
                           const TracedMatch& match, const Recorder& recorder) {
    const std::string number =
        spec.frame ? "" : " (match " + std::to_string(approach.resume.matches + 1) + ')';
    if (match.length == 0)
        return "matched no rows, which the pattern allows" + number;
    return "matched " + spell(spec, labels_of(recorder.path, match.length)) + span_of(match) +
           number;
}

std::string describe_failure(const TracedClause& clause, const Approach& approach,
                             const Attempt& attempt, const Recorder& recorder) {
    const PatternSpec& spec = clause.spec();
    const Labels labels = labels_of(recorder.furthest, INT_MAX);
    const bool at_start = approach.row == 0;
    if (spec.absent && !labels.empty() && labels.back() == *spec.absent) {
        const Labels before(labels.begin(), labels.end() - 1);
        if (continuations_of(spec, before, at_start).complete)
            return "no match: " +
                   (before.empty() ? "" : "got as far as " + spell(spec, before) + ", but ") +
                   "NOT forbids the " + spec.variables[*spec.absent] +
                   place("at", recorder.furthest_key);
    }

    const std::string wanted =
        "wanted " + list_wanted(spec, continuations_of(spec, labels, at_start));
    const std::string text = labels.empty()
                                 ? wanted
                                 : "got as far as " + spell(spec, labels) +
                                       place("at", recorder.furthest_key) + ", then " + wanted;
    if (spec.frame && spec.frame->seek)
        return "no match in the frame: the best attempt " + text;
    if (!attempt.has_next)
        return "no match: " + text + ", but the partition ends there";
    if (recorder.highest_place <= std::ssize(labels) && (clause.has_within() || spec.frame) &&
        continuations_of(spec, labels, at_start).variables.any())
        return "no match: " + text + ", but the row" + place("at", attempt.next_key) +
               " is outside " + (spec.frame ? "the frame" : "WITHIN");
    return "no match: " + text + place("at", attempt.next_key);
}

}  // namespace

const char* describe_skipped_row(const TracedClause& clause, const Approach& approach) {
    return call_engine([&] {
        const std::string match = clause.spec().frame
                                      ? "an earlier row's match"
                                      : "match " + std::to_string(approach.resume.matches);
        const std::string span = span_of(approach.before);
        return server_string("no attempt starts here: " + match +
                             (span.empty() ? "" : ',' + span + ',') +
                             " took this row, and AFTER MATCH SKIP passed over it");
    });
}

const char* describe_attempt(const TracedClause& clause, const Approach& approach,
                             const Attempt& attempt, const Recorder& recorder) {
    return call_engine([&] {
        std::string text = attempt.match.found
                               ? describe_match(clause.spec(), approach, attempt.match, recorder)
                               : describe_failure(clause, approach, attempt, recorder);
        if (recorder.count > max_traced_tests)
            text += "; only the first " + std::to_string(max_traced_tests) + " of " +
                    std::to_string(recorder.count) + " tests are shown";
        return server_string(text);
    });
}

}  // namespace rowmatch
