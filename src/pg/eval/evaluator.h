// Evaluates a clause's expressions with the server's evaluator, against a scan in progress.
#pragma once

#include <cstdint>

#include "core/match/scan.h"
#include "pg/eval/binding.h"

namespace rowmatch {

class ScanObserver;

// Server code. The value of an expression that reads no row.
Datum evaluate_constant(const Expression* expression, ExprContext* context, bool* is_null);

// Server code, apart from the two overrides. Results are in CurrentMemoryContext, or else stay good
// until the same expression is evaluated again.
class Evaluator final : public HostEvaluator {
  public:
    // What was worked out for one scan. The arrays parallel the Binding's lists.
    struct Setup {
        const Clause* clause;
        const bool* compiled_aggregates;  // whose words are datums of the result type
        const Datum* variable_names;
        Datum within_bound;
        ScanStats* stats;
    };

    Evaluator(const Binding* binding, ExprContext* context, const Setup& setup)
        : binding_(binding), context_(context), setup_(setup) {}

    void attach(Scan* scan) { scan_ = scan; }
    void report_tests_to(ScanObserver* observer) { observer_ = observer; }
    Scan& scan() const { return *scan_; }
    const Clause& clause() const { return *setup_.clause; }

    Datum evaluate(const Expression* expression, bool* is_null);
    Datum evaluate_at(const Expression* expression, int64_t row, ExprContext* context,
                      bool* is_null);
    Datum evaluate(const Operand& operand, bool* is_null);
    Datum column(int index, int64_t row, bool* is_null);

    bool test(int conjunct) override;
    bool is_within(int64_t first, int64_t row) override;

  private:
    Datum evaluate_in(const Expression* expression, ExprContext* context, bool* is_null);
    Datum navigation(int index, bool* is_null);
    Datum aggregate(int index, bool* is_null);
    Datum classifier(bool* is_null);
    Datum row_number(bool* is_null) const;

    const Binding* binding_;
    ExprContext* context_;
    Setup setup_;
    Scan* scan_ = nullptr;
    ScanObserver* observer_ = nullptr;
    int64_t focus_ = no_row;
};

}  // namespace rowmatch
