// The view has two columns, each a text[] of "name=value": the options and the settings. An option
// that is left out has its default, so a new one needs no new format.
#include "views/catalog/options.h"

#include <string_view>

#include "views/access/objects.h"
#include "views/access/stored_query.h"
#include "views/access/trees.h"
#include "views/access/values.h"
#include "views/catalog/extension.h"
#include "views/catalog/format_1.h"

extern "C" {
#include "catalog/pg_collation.h"
#include "commands/view.h"
#include "utils/inval.h"
}

namespace rowmatch::views {
namespace {

constexpr const char* format = "2";
constexpr const char* kind_names[] = {"recomputed", "updates", "final"};

constexpr std::pair<const char*, const char * ViewOptions::*> text_options[] = {
    {"query", &ViewOptions::query},
    {"lateness", &ViewOptions::lateness},
    {"max_ahead", &ViewOptions::max_ahead},
    {"max_delay", &ViewOptions::max_delay},
    {"watermark_per", &ViewOptions::watermark_per},
    {"on_error", &ViewOptions::on_error},
    {"freeze_after", &ViewOptions::freeze_after},
};

constexpr std::pair<const char*, int64 ViewOptions::*> number_options[] = {
    {"names_digest", &ViewOptions::names_digest},
    {"views_digest", &ViewOptions::views_digest},
};

constexpr std::pair<const char*, bool ViewOptions::*> flag_options[] = {
    {"background", &ViewOptions::background},
    {"paused", &ViewOptions::paused},
};

List* strings_in_column(const Query* query, int column) {
    if (column >= list_length(query->targetList))
        return NIL;
    Node* value = as_node(list_nth_node(TargetEntry, query->targetList, column)->expr);
    if (!IsA(value, Const) || exprType(value) != TEXTARRAYOID ||
        castNode(Const, value)->constisnull)
        return NIL;
    return strings_of(castNode(Const, value)->constvalue);
}

void add_output(Query* query, const char* name, const List* strings) {
    Const* value =
        makeConst(TEXTARRAYOID, -1, DEFAULT_COLLATION_OID, -1, text_array(strings), false, false);
    append_output(query, as_node(value))->resname = pstrdup(name);
}

List* pairs_of(const ViewOptions& options) {
    List* pairs = list_make2(psprintf("format=%s", format),
                             psprintf("kind=%s", kind_names[static_cast<int>(options.kind)]));
    for (const auto& [name, member] : flag_options) {
        if (options.*member)
            pairs = lappend(pairs, psprintf("%s=true", name));
    }
    for (const auto& [name, member] : text_options) {
        if (options.*member != nullptr)
            pairs = lappend(pairs, psprintf("%s=%s", name, options.*member));
    }
    for (const auto& [name, member] : number_options) {
        if (options.*member != 0)
            pairs = lappend(pairs, psprintf("%s=" INT64_FORMAT, name, options.*member));
    }
    return pairs;
}

void check_format(const Matview& view, const char* stored) {
    if (stored != nullptr && strcmp(stored, format) != 0)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("materialized view \"%s\" is in format %s, which this version of rowmatch "
                       "cannot read",
                       view.name(), stored),
                errhint("Install the version that made it, or drop the view and create it again."));
}

}  // namespace

bool same_options(const ViewOptions& a, const ViewOptions& b) {
    const auto image = [](const ViewOptions& options) {
        return text_array(list_concat(pairs_of(options), options.settings));
    };
    return datum_image_eq(image(a), image(b), false, -1);
}

ViewOptions* read_options(const Matview& view) {
    const Query* query = stored_query(find_side_relation(view, "options"));
    if (query == nullptr)
        raise_damaged(view, Damage::to_definition, missing_relation_problem(view, "options"));
    const List* pairs = strings_in_column(query, 0);
    check_format(view, value_named(pairs, "format"));

    auto* options = make<ViewOptions>();
    options->settings = strings_in_column(query, 1);
    for (const auto& [name, member] : text_options)
        options->*member = value_named(pairs, name);
    for (const auto& [name, member] : flag_options)
        options->*member = value_named(pairs, name) != nullptr;
    for (const auto& [name, member] : number_options) {
        if (const char* number = value_named(pairs, name))
            options->*member = pg_strtoint64(number);
    }
    const char* kind = value_named(pairs, "kind");
    for (size_t i = 0; i < std::size(kind_names); i++) {
        if (kind != nullptr && options->query != nullptr && strcmp(kind, kind_names[i]) == 0) {
            options->kind = static_cast<Kind>(i);
            return options;
        }
    }
    raise_damaged(view, Damage::to_definition, "Its options cannot be read.");
}

bool is_in_background(const Matview& view) {
    if (view.is_format_1)
        return format_1::is_in_background(view.id);
    const Query* query = stored_query(find_side_relation(view, "options"));
    const List* pairs = query != nullptr ? strings_in_column(query, 0) : NIL;
    return value_named(pairs, "background") != nullptr && value_named(pairs, "paused") == nullptr;
}

void write_options(const Matview& view, const ViewOptions& options) {
    Query* query = select_from(nullptr);
    add_output(query, "options", pairs_of(options));
    add_output(query, "settings", options.settings);
    if (const Oid stored = find_side_relation(view, "options"))
        StoreViewQuery(stored, query, true);
    else
        revoke_from_others(define_view(new_side_relation(view, "options"), query));
    announce_options_changed();
    CommandCounterIncrement();
    view.known_options = nullptr;
}

Oid options_beacon() {
    return extension_relation("matviews");
}

void announce_options_changed() {
    CacheInvalidateRelcacheByRelid(options_beacon());
}

}  // namespace rowmatch::views
