// Under on_error => 'skip', learns from each failed scan of a partition what the next must leave
// out.
//
// An error ends the scan, and the executor cannot carry on after one. But a scan repeats exactly,
// so "the 7th test that the server evaluated" or "the output of the attempt at row 3" names the
// culprit. The partition is scanned again with that test false, or that match left out, until it
// gets through. Matching keeps such scans short.
#pragma once

#include "views/access/server.h"

namespace rowmatch::views {

class ErrorSkipper {
  public:
    // Told of the scan's progress. The two questions are false for what has failed before.
    void begin_scan();
    bool begin_test(int64 row);
    bool begin_output(int64 first_row);
    void note_row(int64 row) { current_.row = row; }  // that is being output
    void end_step() { activity_ = Activity::other; }

    // After the scan has failed. False if that was in neither a test nor an output.
    bool skip(const ErrorData& error);

    // The first that was skipped in a test of the row, or in its output. Or null.
    const char* error_of(int64 row) const;

  private:
    struct Skipped {
        int64 step;  // the number of the test, or the attempt's first row
        int64 row;
        const char* message;
    };
    enum class Activity : uint8_t { other, test, output };

    bool begin(Activity activity, const List* failed, int* passed, Skipped step);

    List* tests_ = NIL;  // of Skipped, in order of step
    List* outputs_ = NIL;

    int64 tests_begun_ = 0;
    int tests_passed_ = 0;  // of those lists
    int outputs_passed_ = 0;
    Activity activity_ = Activity::other;
    Skipped current_{};
};

}  // namespace rowmatch::views
