#include "views/output/view_kind.h"

#include "views/output/changelog.h"

namespace rowmatch::views {

List* side_tables_of(const Matview& view, const ViewKind& kind, const ViewQuery& view_query) {
    List* tables = list_concat(kind.side_tables(view, view_query), changelog_tables(view));
    return view.is_format_1 ? tables : lcons(make<SideTable>(state_table()), tables);
}

void check_storage(const Matview& view, const ViewKind& kind, const ViewQuery& view_query,
                   const ViewState& state) {
    for (const SideTable* table : each<SideTable>(side_tables_of(view, kind, view_query))) {
        if (const char* problem = side_table_problem(view, *table))
            raise_damaged(view, Damage::to_state, problem);
    }
    check_not_overwritten(view, state);
}

}  // namespace rowmatch::views
