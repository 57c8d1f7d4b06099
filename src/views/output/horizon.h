// What one refresh knows of the position before which a view's matches are frozen.
#pragma once

#include "views/access/values.h"

namespace rowmatch::views {

struct Horizon {
    const KeyType* type = nullptr;
    MemoryContext context = nullptr;

    Value position{};  // NULL if nothing is frozen
    Value highest{};   // of the positions that have been read, but for those after `present`
    Value present{};   // NULL unless positions are dates or times
    bool may_have_missed_highest = false;

    bool is_past(Value other) const {
        return !position.null && !other.null && type->compare(other, position) < 0;
    }

    // For the position of the last of some rows.
    void note(Value last) {
        if (last.null || (!present.null && type->compare(last, present) > 0))
            may_have_missed_highest = true;
        else if (highest.null || type->compare(last, highest) > 0)
            in_context(context, [&] { type->replace(&highest, last); });
    }
};

}  // namespace rowmatch::views
