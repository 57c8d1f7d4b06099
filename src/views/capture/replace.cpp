#include "views/capture/replace.h"

#include "views/capture/buffer.h"
#include "views/capture/shared_rows.h"
#include "views/capture/trigger.h"

extern "C" {
#include "catalog/pg_inherits.h"
}

namespace rowmatch::views {
namespace {

bool logs_alike(const BranchLayout& a, const BranchLayout& b) {
    bool alike = list_length(a.sources) == list_length(b.sources) && a.width() == b.width();
    for (int i = 0; alike && i < list_length(a.sources); i++)
        alike = list_nth_node(Var, a.sources, i)->varattno ==
                list_nth_node(Var, b.sources, i)->varattno;
    return alike && (a.range == nullptr || (a.range->descending == b.range->descending &&
                                            a.range->nulls_first == b.range->nulls_first &&
                                            a.range->collation == b.range->collation));
}

}  // namespace

bool is_captured_alike(const Matview& view, const ViewQuery* old_query,
                       const ViewQuery* new_query) {
    if (old_query == nullptr || new_query == nullptr)
        return old_query == new_query;
    bool alike = old_query->has_same_sources(*new_query);
    for (int i = 0; alike && i < list_length(new_query->sources); i++)
        alike = logs_alike(branch_layout(view, *old_query, i), branch_layout(view, *new_query, i));
    return alike;
}

void keep_writers_out(const ViewQuery& view_query) {
    for (const Branch* branch : each<Branch>(view_query.sources)) {
        LockRelationOid(branch->table, ShareRowExclusiveLock);
        // A table partition or a child can be written without any lock on its parent.
        if (branch->with_children)
            find_all_inheritors(branch->table, ShareRowExclusiveLock, nullptr);
    }
}

void prepare_to_leave_logs(const Matview& view, const ViewQuery& view_query) {
    if (!copies_rows(view))
        return;
    keep_writers_out(view_query);
    as_role(view.owner,
            [&] { with_latest_snapshot([&] { withdraw_shared_rows(view, view_query); }); });
}

void replace_capture(const Matview& view, const ViewQuery* old_query, const ViewQuery* new_query) {
    for (const ViewQuery* view_query : {old_query, new_query}) {
        if (view_query != nullptr)
            keep_writers_out(*view_query);
    }
    flush_changes();
    // Dropping a trigger locks out its table's readers too.
    if (old_query != nullptr && (new_query == nullptr || !old_query->has_same_sources(*new_query)))
        drop_capture_triggers(view.id);
    if (new_query == nullptr) {
        drop_object(RelationRelationId, find_side_relation(view, "log"));
        return;
    }
    replace_side_table(view, log_table(view, *new_query));
    choose_shared_logs_again(view, *new_query);
    create_capture_triggers(view, *new_query);
}

}  // namespace rowmatch::views
