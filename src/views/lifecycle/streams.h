// Declares what can happen to a table's rows (catalog/stream_kind.h).
#pragma once

#include "views/catalog/matview.h"
#include "views/catalog/stream_kind.h"

namespace rowmatch::views {

// As the table's owner. The columns are a List of C strings.
void declare_stream(Oid table, StreamKind kind, List* mutable_columns);

// Before ATTACH PARTITION, which fails if both tables have a trigger of one name. Either may be
// InvalidOid.
void prepare_to_attach(Oid parent, Oid partition);

// After a column has been renamed, since a declaration holds names.
void follow_renamed_column(Oid table, const char* old_name, const char* new_name);

// Raises if the view copies a column that may be updated afterwards.
void check_reads_no_mutable_column(const Matview& view);

// For a new inheritance child: it is append-only if its parent is.
void inherit_declaration(Oid parent, Oid child);

}  // namespace rowmatch::views
