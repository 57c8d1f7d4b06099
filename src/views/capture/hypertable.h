// All that views know of TimescaleDB. A hypertable's rows are in its chunks, which are inheritance
// children that TimescaleDB makes and drops by itself. Without that extension, nothing is either.
#pragma once

#include "views/access/objects.h"
#include "views/query/view_query.h"

extern "C" {
#include "commands/trigger.h"
}

namespace rowmatch::views {

// Follows the chunks that this process makes, attaches and drops from now on.
void install_chunk_hook();

bool is_hypertable(Oid table);

// Why TimescaleDB could change the branch's rows unseen, or null.
const char* hypertable_obstacle(const Branch& branch);

// Makes queries see compressed rows, until the end of the innermost as_role. Raises if it cannot.
void prepare_to_read_hypertables();

// The table that holds the chunk's compressed rows, locked, or InvalidOid. Each of its own rows
// stands for a batch of the chunk's.
Oid compressed_part_of(Oid chunk);
inline constexpr double most_rows_in_batch = 1000;

// Whether the rows that the table's triggers report are only being moved into its first chunks.
// When that ends, the table's entry in the relation cache is invalidated.
bool is_becoming_hypertable(Oid table);

// A chunk's capture trigger sees every write only once it is sealed, and so fires always. This
// gives it a new version, but captures no row. The caller keeps the chunk's writers out.
void seal_chunk_late(Oid chunk, Oid capture_trigger);

// For each firing of a capture trigger.
void seal_chunk_at_first_row(const TriggerData& data);

}  // namespace rowmatch::views
