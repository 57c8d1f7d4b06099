// What the catalogs say of a view, kept for the status views: a monitor asks about every view again
// and again. It is forgotten when one of the view's relations changes, or any function, type or
// role does.
#pragma once

#include <optional>

#include "views/catalog/stream_kind.h"
#include "views/lifecycle/kinds.h"

namespace rowmatch::views {

// It is valid until the transaction ends. Its methods raise if the view is damaged.
class KnownView {
  public:
    // Null if there is no such view.
    static KnownView* find(int32 id);

    // Frees what is known of views that have changed or gone.
    static void sweep();

    const Matview& view() const { return *view_; }
    const ViewQuery& keys();  // it has only `partition` and `position`
    const char* text();       // see runnable_text
    StreamKind input_kind();
    const List* shared_logs();  // their keys
    int64 state_bytes();        // without the small maps that VACUUM keeps

    void check_storage(const ViewState& state);

    // See ViewKind::is_stale.
    std::optional<bool> is_stale_with_empty_log();

    // The ids of the views that it reads, at any depth.
    const List* views_beneath() const { return beneath_; }

  private:
    static void watch_catalogs();
    void discard();

    MemoryContext context_;
    bool is_valid_ = true;
    List* relations_ = NIL;  // whose changes count
    Matview* view_ = nullptr;

    const ViewQuery* keys_ = nullptr;
    const char* text_ = nullptr;
    std::optional<StreamKind> input_kind_;
    List* beneath_ = NIL;
    std::optional<List*> shared_logs_;
    List* parts_ = NIL;
    bool storage_fits_ = false;
    int64 fresh_generation_ = -1;  // while it has this one, only its log can make it stale
};

}  // namespace rowmatch::views
