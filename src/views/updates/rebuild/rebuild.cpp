// The load never touches the view or the log. Its batches see different snapshots, but each segment
// is right for its own, and the log names whatever has changed since; so the merge ends with an
// ordinary repair.
//
// Each batch matches and writes its own rows. With an index it can also fetch them. Without one,
// that would sort the rest of the source for every batch, so unless the source is small a call
// reads ahead: its first batch saves the rest in temporary files. That is also several times faster
// than fetching rows through an index, so it is done wherever it takes little time and space.
#include "views/updates/rebuild/rebuild.h"

#include <algorithm>

#include "views/access/trees.h"
#include "views/updates/full_scan.h"
#include "views/updates/rebuild/audit.h"
#include "views/updates/rebuild/obsolete_rows.h"
#include "views/updates/rebuild/pending.h"
#include "views/updates/updates_view.h"

extern "C" {
#include "catalog/pg_proc.h"
#include "storage/bufmgr.h"
#include "utils/timestamp.h"
}

namespace rowmatch::views {
namespace {

// A source with an index is read ahead if it is too big for the processor's caches, no more than
// so many batches, and quick to read.
constexpr double min_pages_ahead = 256;
constexpr double max_batches_ahead = 100;

// One without an index is read ahead if a scan for each batch would add up to more than this.
constexpr double max_pages_rescanned = 20000;

// The default cost of a function that is not in C.
constexpr float slow_function_cost = 100;

bool is_slow(Oid function, void*) {
    HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
    if (!HeapTupleIsValid(tuple))
        elog(ERROR, "cache lookup failed for function %u", function);
    const float cost = reinterpret_cast<Form_pg_proc>(GETSTRUCT(tuple))->procost;
    ReleaseSysCache(tuple);
    return cost >= slow_function_cost;
}

bool calls_slow_function(Query* query) {
    return find_node(as_node(query), [](Node* node, int) {
        return check_functions_in_node(node, is_slow, nullptr);
    });
}

// Reading ahead fetches every value that the query names, where matching might look at few.
bool is_mostly_toast(const Sources& sources) {
    double pages = 0;
    for (int i = 0; i < list_length(sources.toast_tables); i++) {
        Relation toast = table_open(list_nth_oid(sources.toast_tables, i), AccessShareLock);
        pages += RelationGetNumberOfBlocks(toast);
        table_close(toast, AccessShareLock);
    }
    return pages > sources.pages;
}

// Writes a batch's keys to staging, and its rows to pending unless the view has them already.
class Stager {
  public:
    explicit Stager(RefreshContext& refresh)
        : view_(refresh.view),
          writer_(refresh.view, refresh.totals),
          staging_(part_oid(refresh.view, Part::staging)),
          pending_(part_oid(refresh.view, Part::pending)),
          keys_(staging_),
          rows_(pending_) {}

    void add(TupleTableSlot* row) {
        const RowKey key = RowKey::of(row);
        TupleTableSlot* staged = staging_.new_row();
        key.store(staged);
        keys_.add(staged);
        TupleTableSlot* old_row = writer_.find_ascending(key);
        if (old_row == nullptr || !same_values(old_row, row)) {
            rows_.add(row);
            view_.rebuild_pending++;
        }
    }

    void close() {
        rows_.close();
        keys_.close();
        pending_.close();
        staging_.close();
        writer_.close();
    }

  private:
    Matview& view_;
    ViewWriter writer_;
    Table staging_;
    Table pending_;
    BulkInserter keys_;
    BulkInserter rows_;
};

// Also moves the place past the spool's pieces.
void write_batch(RefreshContext& refresh, ResultBuffer& results, LoadProgress& progress) {
    Stager stager(refresh);
    GenerationWriter writer(refresh);
    MemoryContext contexts[] = {new_context(), new_context()};  // for this piece and the last
    bool more = true;
    for (int64 i = 0; more; i++) {
        MemoryContextReset(contexts[i % 2]);
        in_context(contexts[i % 2], [&] {
            const Piece* piece = results.next_piece(*refresh.view_query);
            more = piece != nullptr;
            if (!more)
                return;
            const Segment& segment = piece->segment;
            writer.add(*piece);
            for (int left = segment.key_count(); left > 0; left--)
                stager.add(results.next_row());
            progress.count(segment.partition_hash, segment.source_rows);
            progress.place = {segment.partition,
                              piece->kind == Piece::Kind::pause ? segment.point : ResumePoint{}};
        });
    }
    stager.close();
    writer.close();
}

void clear_staged(const Matview& view) {
    clear_table(part_oid(view, Part::staging));
    clear_table(part_oid(view, Part::pending));
}

void merge(RefreshContext& refresh) {
    Matview& view = refresh.view;
    const FailedPartitions held = install_generation(refresh);
    const bool was_empty = !has_rows(view.table);

    ViewWriter contents(view, refresh.totals);
    remove_obsolete_rows(view, contents, held);
    apply_pending(view, contents, held, was_empty);
    contents.close();
    see_own_writes();

    view.rebuilding = false;
    view.populated = true;
    refresh_view(refresh, true);
    clear_staged(view);
}

}  // namespace

void Rebuild::close() {
    if (input_ != nullptr)
        std::exchange(input_, nullptr)->close();
    MemoryContextReset(context_);
}

void Rebuild::start(RefreshContext& refresh) {
    Matview& view = refresh.view;
    started_ = true;
    rows_done_ = 0;
    view.rebuilding = true;
    view.rebuild_fingerprint = refresh.sources.fingerprint;
    view.rebuild_estimate = static_cast<int64>(refresh.sources.rows);
    view.rebuild_microseconds = 0;
    view.rebuild_pending = 0;
    LoadProgress().save(view, *refresh.view_query);
    save_matview(view);
}

// For when the log may have missed changes to the part that has been loaded.
void Rebuild::recheck(RefreshContext& refresh, const LoadProgress& progress) {
    Matview& view = refresh.view;
    close();
    const Verdict verdict = audit_load(refresh, progress);
    if (verdict.obstacle != nullptr) {
        ereport(NOTICE,
                errmsg("starting the rebuild of materialized view \"%s\" again", view.name()),
                errdetail("A source was restored, rewritten or altered during the load. %s",
                          verdict.obstacle));
        discard_rebuild(view);
        start(refresh);
        return;
    }
    ereport(
        NOTICE, errmsg("continuing the rebuild of materialized view \"%s\"", view.name()),
        errdetail("A source was restored, rewritten or altered during the load. "
                  "Of %lld rows loaded, %lld were found unchanged.",
                  static_cast<long long>(progress.total_rows()),
                  static_cast<long long>(std::min(verdict.unchanged_rows, progress.total_rows()))));
    view.rebuild_fingerprint = refresh.sources.fingerprint;
    save_matview(view);
}

// A call that resumes uses the index, so that calls which keep being cut short still make progress.
bool Rebuild::reads_ahead(const RefreshContext& refresh) const {
    const Sources& sources = refresh.sources;
    const double batches = sources.rows / static_cast<double>(batch_rows_);
    if (!sources.indexed)
        return batches * sources.pages > max_pages_rescanned;
    return started_ && sources.pages >= min_pages_ahead && batches <= max_batches_ahead &&
           !calls_slow_function(refresh.view_query->query) && !is_mostly_toast(sources);
}

void Rebuild::load(RefreshContext& refresh, LoadProgress& progress) {
    const TimestampTz began = GetCurrentTimestamp();
    if (input_ == nullptr && reads_ahead(refresh)) {
        in_context(context_, [&] { input_ = make<SavedInput>(*refresh.view_query); });
        input_->fill(refresh, progress.place);
    }
    started_ = false;
    ResultBuffer results(*refresh.view_query, refresh.row_descriptor);
    progress.completed = match_batch(refresh, progress.place, batch_rows_, input_, results);
    write_batch(refresh, results, progress);
    results.close();
    if (progress.completed)
        close();
    progress.save(refresh.view, *refresh.view_query);
    refresh.view.rebuild_microseconds += GetCurrentTimestamp() - began;
    save_matview(refresh.view);
}

bool Rebuild::step(RefreshContext& refresh) {
    Matview& view = refresh.view;
    // Without a log to rely on, only one snapshot gives a right result.
    if (!view.incremental || refresh.sources.fingerprint == 0) {
        if (view.rebuilding)
            discard_rebuild(view);
        refresh_view(refresh, true);
        return true;
    }
    if (!view.rebuilding) {
        start(refresh);
        return false;
    }

    LoadProgress& progress = *LoadProgress::read(view, *refresh.view_query);
    rows_done_ = progress.total_rows();
    if (view.rebuild_fingerprint != refresh.sources.fingerprint) {
        recheck(refresh, progress);
        return false;
    }
    if (progress.completed) {
        merge(refresh);
        return true;
    }
    load(refresh, progress);
    rows_done_ = progress.total_rows();
    return false;
}

void discard_rebuild(Matview& view) {
    discard_generation(view, view.generation + 1);
    clear_staged(view);
    Table progress(part_oid(view, Part::progress));
    progress.scan([&](TupleTableSlot* row) {
        progress.remove(row);
        return true;
    });
    progress.close();
    see_own_writes();
    view.rebuilding = false;
}

}  // namespace rowmatch::views
