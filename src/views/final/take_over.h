// Gives a populated final view a new query. It keeps what it has emitted. The rows that it holds
// take the new query's form, and each undecided attempt is tried again under the new rule.
#pragma once

#include "views/output/refresh_context.h"

namespace rowmatch::views {

class TakeOver {
  public:
    // Raises unless the new query has the sources, PARTITION BY and ORDER BY of the old.
    TakeOver(const RefreshContext& refresh, const ViewQuery& old_query);

    // Converts the events that the view keeps.
    void convert_events() const;

    // Removes the rows that the active snapshot sees from the log, and returns them converted.
    RowBuffer& take_changes() const;

    // If the new query reads other columns, waits for the sources' writers and keeps them out.
    void replace_log() const;

  private:
    const Matview& view_;
    const ViewQuery& old_query_;
    const ViewQuery& new_query_;
};

}  // namespace rowmatch::views
