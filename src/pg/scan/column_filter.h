// One conjunct of a scan's filter, run over a column of a page. Server code.
//
// It can be a null test, a boolean column, or a built-in operator between a column and something
// that is the same for every row, such as `ts > now() - interval '1 day'` or `kind IN ('a', 'b')`.
// The operator's own function is called, for just the rows that the server would call it for, so
// results and errors are the server's, and a row that a security policy rejects goes no further.
#pragma once

#include <cstdint>

#include "pg/scan/deform.h"

extern "C" {
#include "nodes/execnodes.h"
}

namespace rowmatch {

// The rows of a page that have passed so far, in order.
struct Selection {
    uint16_t rows[MaxHeapTuplesPerPage];
    size_t size;
};

// The attribute of its table that an expression in a scan is, counted from 0, or else -1.
int plain_attribute(const void* expression);

class ColumnFilter {
  public:
    // Null if the conjunct has another form. Allocates in CurrentMemoryContext.
    static ColumnFilter* create(Expr* conjunct);

    int attribute() const { return attribute_; }

    // Drops the rows that do not pass. Resets the context's per-tuple memory.
    void apply(const PageColumn& column, ExprContext* context, Selection& selection);

  private:
    enum class Kind : uint8_t { is_null, is_not_null, is_true, is_false, call };

    static ColumnFilter* create_simple(Kind kind, const void* column);
    static ColumnFilter* create_call(Oid function, Oid collation, List* arguments, int column);
    static ColumnFilter* create_list_test(const ScalarArrayOpExpr* test);
    void apply_call(const PageColumn& column, ExprContext* context, Selection& selection);

    Kind kind_ = Kind::call;
    int attribute_ = -1;

    // For a call. A row passes if it does so against any of the operands.
    FmgrInfo function_{};
    FunctionCallInfo call_ = nullptr;
    int column_argument_ = 0;
    List* operands_ = NIL;             // of ExprState
    MemoryContext scratch_ = nullptr;  // for what one call allocates
};

}  // namespace rowmatch
