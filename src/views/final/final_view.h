// Views that emit final matches (docs/streaming.md).
//
//   writer -> log -> Intake -> late -> Rejections
//                           -> at or past the watermark (WatermarkRule) -> Waiting
//                           -> settled -> Matching -> the view
//                                            `-> Partitions: what the next attempts need
//
// Each partition's settled events are matched once and in order, and no event arrives below the
// watermark, so the view holds a prefix of each partition's matches. A refresh costs what arrived
// or timed out, and the held events of those partitions.
#pragma once

#include "views/output/refresh_context.h"

namespace rowmatch::views {

const ViewKind& final_view();

// Refreshes the view, with its watermark at least at `position`. Rows that have arrived below that
// are still taken in.
void advance_watermark(RefreshContext& refresh, Value position);

// The same, but it first sets every watermark back to `position`, forgets the highest positions,
// and takes in again the late rows from there on. What it has emitted stays.
void set_watermark(RefreshContext& refresh, Value position);

}  // namespace rowmatch::views
