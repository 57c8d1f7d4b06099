// The steps of a final view's refresh.
#pragma once

#include "views/final/watermark_state.h"
#include "views/output/refresh_context.h"

namespace rowmatch::views {

struct WatermarkRequest {
    Value position;  // NULL for none
    bool sets_back = false;
    RowBuffer* changes = nullptr;  // rows of the log, to take in while its table has another form

    bool has_new_query() const { return changes != nullptr; }
};

// Takes in the new rows, moves the watermarks, matches what is then settled, and stores `state`.
// The matches go to `matches`, as rows of the view. Returns false, and writes nothing, if there was
// nothing to do.
bool take_in_and_match(RefreshContext& refresh, WatermarkState& state,
                       const WatermarkRequest& request, RowBuffer& matches);

}  // namespace rowmatch::views
