#include "views/final/error_skipper.h"

namespace rowmatch::views {

void ErrorSkipper::begin_scan() {
    tests_begun_ = tests_passed_ = outputs_passed_ = 0;
    end_step();
}

bool ErrorSkipper::begin(Activity activity, const List* failed, int* passed, Skipped step) {
    const bool has_failed = *passed < list_length(failed) &&
                            static_cast<Skipped*>(list_nth(failed, *passed))->step == step.step;
    *passed += static_cast<int>(has_failed);
    activity_ = has_failed ? Activity::other : activity;
    current_ = step;
    return !has_failed;
}

bool ErrorSkipper::begin_test(int64 row) {
    return begin(Activity::test, tests_, &tests_passed_, {tests_begun_++, row, nullptr});
}

bool ErrorSkipper::begin_output(int64 first_row) {
    return begin(Activity::output, outputs_, &outputs_passed_, {first_row, first_row, nullptr});
}

// A scan that failed before it came to an earlier error has not repeated the one before it.
bool ErrorSkipper::skip(const ErrorData& error) {
    if (activity_ == Activity::other || tests_passed_ < list_length(tests_) ||
        outputs_passed_ < list_length(outputs_))
        return false;
    current_.message = error.message != nullptr ? error.message : "";
    List*& failed = activity_ == Activity::test ? tests_ : outputs_;
    failed = lappend(failed, make<Skipped>(current_));
    return true;
}

const char* ErrorSkipper::error_of(int64 row) const {
    for (const List* failed : {tests_, outputs_}) {
        for (const Skipped* skipped : each<Skipped>(failed)) {
            if (skipped->row == row)
                return skipped->message;
        }
    }
    return nullptr;
}

}  // namespace rowmatch::views
