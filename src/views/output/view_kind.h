// What differs between the kinds of view. lifecycle/kinds.h finds a view's implementation.
#pragma once

#include <optional>

#include "views/capture/sources.h"
#include "views/catalog/state.h"

namespace rowmatch::views {

struct RefreshContext;

// The current role is the view's owner.
class ViewKind {
  public:
    // Raises if the value of an option does not suit the query, which may be a stored one.
    virtual void check_options(const ViewQuery&, const ViewOptions&) const {}

    // For a new view or a new query: raises if it does not suit, gives advice, and returns the
    // query to store.
    virtual const Query* define(const Matview& view, const ViewQuery& view_query,
                                const ViewOptions& options) const = 0;

    // Its SideTables, but for the state and the changelog's.
    virtual List* side_tables(const Matview& view, const ViewQuery& view_query) const = 0;

    // Whether its sources have triggers. If not, nothing tells when its result changes.
    virtual bool captures_changes() const = 0;

    // With its ties broken.
    virtual Query* whole_query(const ViewQuery& view_query) const = 0;

    // The rows that a refresh from scratch would leave in the view. Writes nothing.
    virtual void compute(RefreshContext& refresh, RowReceiver& receiver) const;

    // Whether, once populated, it keeps matches whose rows the sources no longer hold.
    virtual bool outlives_sources() const { return false; }

    // Whether a rebuild can commit as it goes, with these sources.
    virtual bool rebuilds_in_stages(const Sources&) const { return false; }

    // Populates the view, or brings it up to date. Returns whether there was anything to do.
    virtual bool refresh(RefreshContext& refresh) const = 0;

    // After the options of a populated view have changed. They were `old`.
    virtual void follow_options(RefreshContext&, const ViewOptions& /*old*/) const {}

    // After the view has been given a new query, while its side tables and its capture are still as
    // the old one needed. That is null if its changes were not captured.
    virtual void take_over(RefreshContext& refresh, const ViewQuery* old_query) const;

    // Computes it as a new view would, whatever its side tables hold, and writes the difference.
    virtual void reset(RefreshContext& refresh) const = 0;

    // Whether a refresh would have work to do, if that can be known. Writes nothing.
    virtual std::optional<bool> is_stale(const Matview& view, const ViewQuery& view_query,
                                         const ViewState& state) const = 0;

    // Whether it can become stale with no change to its log or to the catalogs.
    virtual bool can_age(const Matview&, const ViewQuery&) const { return false; }

    // After a refresh: when the clock alone next gives it work to do.
    virtual TimestampTz next_deadline(const RefreshContext&) const { return DT_NOEND; }

  protected:
    ~ViewKind() = default;
};

// All the SideTables that the view should have.
List* side_tables_of(const Matview& view, const ViewKind& kind, const ViewQuery& view_query);

// Makes anew each of the kind's own that is not as described, except the log.
void replace_unfit_side_tables(const Matview& view, const ViewKind& kind,
                               const ViewQuery& view_query);

// Raises unless they are as described, and only rowmatch has written them.
void check_storage(const Matview& view, const ViewKind& kind, const ViewQuery& view_query,
                   const ViewState& state);

}  // namespace rowmatch::views
