#include "pg/lower/analysis.h"

extern "C" {
#include "parser/parse_target.h"
}

namespace rowmatch {

bool is_placeholder(const Analysis& analysis, Node* raw) {
    if (raw == nullptr || !IsA(raw, ColumnRef))
        return false;
    const ColumnRef* reference = castNode(ColumnRef, raw);
    void* name = linitial(reference->fields);
    return IsA(name, String) && strcmp(strVal(name), placeholder_name) == 0 &&
           analysis.statement->origin_of(reference->location).made_up;
}

int placeholder_of(const Analysis& analysis, Node* raw) {
    if (!is_placeholder(analysis, raw))
        return -1;
    const int location = castNode(ColumnRef, raw)->location;
    int index = 0;
    for (const ClauseSyntax& clause : analysis.statement->clauses) {
        if (location == clause.columns_offset || location == clause.filter_offset)
            return index;
        index++;
    }
    return -1;
}

char* name_of_item(const ResTarget* item) {
    return item->name != nullptr ? item->name : FigureColname(item->val);
}

}  // namespace rowmatch
