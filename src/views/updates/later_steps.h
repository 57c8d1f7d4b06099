// Runs the steps that follow the first (query/steps.h).
#pragma once

#include "views/output/refresh_context.h"

namespace rowmatch::views {

// A SideTable for the input of each.
List* step_tables(const ViewQuery& view_query);

// While it is open, what the first step writes goes to the second, if the query has one.
class LaterSteps {
  public:
    explicit LaterSteps(RefreshContext& refresh);

    // Runs each for the keys that the step before it or its lookups have changed, and ends the use.
    void run(Invalidations& invalid);

  private:
    class ChangedKeys;

    void write_to_step(int number);

    RefreshContext& refresh_;
    ChangedKeys* changed_ = nullptr;
};

// The view's rows, given all of the first step's. It reads no side table.
void run_later_steps(const ViewQuery& view_query, RowBuffer& rows, RowReceiver& receiver);

}  // namespace rowmatch::views
