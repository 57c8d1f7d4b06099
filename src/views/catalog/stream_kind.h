// Which operations a table, or a query's input, can undergo.
#pragma once

#include "views/access/server.h"

extern "C" {
#include "nodes/parsenodes.h"
#include "utils/reltrigger.h"
}

namespace rowmatch::views {

// The kind of several inputs is the greatest of theirs.
enum class StreamKind : uint8_t { append_only, retract, upsert };

const char* name_of(StreamKind kind);

// Raises if there is no such kind.
StreamKind stream_kind_named(const char* name);

// A declaration is a trigger on the table, so it is dumped and dropped with the table and passed on
// to its partitions. Its arguments are the kind, and the columns that may be updated all the same.
struct Declaration {
    static Declaration of(const Trigger& trigger);
    bool is_mutable(const char* column) const;

    Oid trigger = InvalidOid;
    StreamKind kind = StreamKind::retract;
    List* mutable_columns = NIL;
};

Declaration declaration_of(Oid table);

// The oids of the relations that the query reads, through any plain and materialized views.
List* relations_beneath(const Query* query);

StreamKind table_kind(Oid table);

// Looks through plain views.
StreamKind input_kind(const Query* query);

// Raises if the query reads an upsert stream.
void refuse_upsert_input(const Query* query);

}  // namespace rowmatch::views
