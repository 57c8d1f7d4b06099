// From the text of a query to a view's definition, and back.
#pragma once

#include "views/query/view_query.h"

namespace rowmatch::views {

// Under the caller's settings. Raises if no view can have the query.
Query* analyze_definition(const char* sql);

// For a view whose table has the query's columns. Sets the options that follow from the query, and
// returns the query to store.
const Query* define(const Matview& view, const Query* query, ViewOptions& options);

// The same for the text of a new query, whose columns it puts in the order of the table's. Raises
// unless the query has each of those, with the same type.
const Query* define_for_table(const Matview& view, ViewOptions& options);

// The query as it was written, if a plain view that it reads has been replaced since. Otherwise
// null. As the view's owner.
Query* query_to_define_again(const Matview& view);

bool same_definition(const Query* a, const Query* b);

// Stores them in place of any that the view has.
void replace_definition(const Matview& view, ViewOptions options, const Query* definition);

// Of the tables, columns, functions and types that the stored definition uses.
int64 digest_of_names(const Matview& view);

// The query as it was given or, once something that it names has been renamed, as it is stored.
const char* runnable_text(const Matview& view);

}  // namespace rowmatch::views
