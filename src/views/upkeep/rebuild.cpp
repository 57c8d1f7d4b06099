// The load never touches the view or the log. Its batches see different snapshots, but each segment
// is right for its own, and the log names whatever has changed since; so the merge ends with an
// ordinary repair.
//
// Each batch matches and writes its own rows. With an index it can also fetch them. Without one,
// that would sort the rest of the source for every batch, so unless the source is small a call
// reads ahead: its first batch saves the rest in temporary files. That is also several times faster
// than fetching rows through an index, so it is done wherever it takes little time and space.
#include "views/upkeep/rebuild.h"

#include <algorithm>

#include "views/definition/trees.h"
#include "views/upkeep/audit.h"
#include "views/upkeep/pass.h"
#include "views/upkeep/pending.h"
#include "views/upkeep/refresh.h"
#include "views/upkeep/unstaged.h"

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
    explicit Stager(Upkeep& upkeep)
        : view_(upkeep.view),
          contents_(upkeep.view, upkeep.totals),
          staging_(part_oid(upkeep.view, Part::staging)),
          pending_(part_oid(upkeep.view, Part::pending)),
          keys_(staging_),
          rows_(pending_) {}

    void add(TupleTableSlot* row) {
        const RowKey key = RowKey::of(row);
        TupleTableSlot* staged = staging_.new_row();
        key.store(staged);
        keys_.add(staged);
        TupleTableSlot* old_row = contents_.find_ascending(key);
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
        contents_.close();
    }

  private:
    Matview& view_;
    Contents contents_;
    Table staging_;
    Table pending_;
    BulkInserter keys_;
    BulkInserter rows_;
};

// Also moves the place past the spool's pieces.
void write_batch(Upkeep& upkeep, Spool& spool, LoadProgress& progress) {
    Stager stager(upkeep);
    GenerationWriter writer(upkeep);
    MemoryContext contexts[] = {new_context(), new_context()};  // for this piece and the last
    bool more = true;
    for (int64 i = 0; more; i++) {
        MemoryContextReset(contexts[i % 2]);
        in_context(contexts[i % 2], [&] {
            const Piece* piece = spool.next_piece(*upkeep.shape);
            more = piece != nullptr;
            if (!more)
                return;
            const Segment& segment = piece->segment;
            writer.add(*piece);
            for (int left = segment.key_count(); left > 0; left--)
                stager.add(spool.next_row());
            progress.count(segment.partition_hash, segment.source_rows);
            progress.place = {segment.partition,
                              piece->kind == Piece::Kind::pause ? segment.point : Point{}};
        });
    }
    stager.close();
    writer.close();
}

void clear_staged(const Matview& view) {
    clear_table(part_oid(view, Part::staging));
    clear_table(part_oid(view, Part::pending));
}

void merge(Upkeep& upkeep) {
    Matview& view = upkeep.view;
    const HeldRows held = install_generation(upkeep);
    const bool was_empty = !has_rows(view.table);

    Contents contents(view, upkeep.totals);
    remove_unstaged(view, contents, held);
    apply_pending(view, contents, held, was_empty);
    contents.close();
    see_own_writes();

    view.rebuilding = false;
    view.populated = true;
    refresh(upkeep, true);
    clear_staged(view);
}

}  // namespace

void Rebuild::close() {
    if (input_ != nullptr)
        std::exchange(input_, nullptr)->close();
    MemoryContextReset(context_);
}

void Rebuild::start(Upkeep& upkeep) {
    Matview& view = upkeep.view;
    started_ = true;
    rows_done_ = 0;
    view.rebuilding = true;
    view.rebuild_fingerprint = upkeep.sources.fingerprint;
    view.rebuild_estimate = static_cast<int64>(upkeep.sources.rows);
    view.rebuild_microseconds = 0;
    view.rebuild_pending = 0;
    LoadProgress().save(view, *upkeep.shape);
    save_matview(view);
}

// For when the log may have missed changes to the part that has been loaded.
void Rebuild::recheck(Upkeep& upkeep, const LoadProgress& progress) {
    Matview& view = upkeep.view;
    close();
    const Verdict verdict = audit_load(upkeep, progress);
    if (verdict.obstacle != nullptr) {
        ereport(NOTICE,
                errmsg("starting the rebuild of materialized view \"%s\" again", view.name()),
                errdetail("A source was restored, rewritten or altered during the load. %s",
                          verdict.obstacle));
        discard_rebuild(view);
        start(upkeep);
        return;
    }
    ereport(
        NOTICE, errmsg("continuing the rebuild of materialized view \"%s\"", view.name()),
        errdetail("A source was restored, rewritten or altered during the load. "
                  "Of %lld rows loaded, %lld were found unchanged.",
                  static_cast<long long>(progress.total_rows()),
                  static_cast<long long>(std::min(verdict.unchanged_rows, progress.total_rows()))));
    view.rebuild_fingerprint = upkeep.sources.fingerprint;
    save_matview(view);
}

// A call that resumes uses the index, so that calls which keep being cut short still make progress.
bool Rebuild::reads_ahead(const Upkeep& upkeep) const {
    const Sources& sources = upkeep.sources;
    const double batches = sources.rows / static_cast<double>(batch_rows_);
    if (!sources.indexed)
        return batches * sources.pages > max_pages_rescanned;
    return started_ && sources.pages >= min_pages_ahead && batches <= max_batches_ahead &&
           !calls_slow_function(upkeep.shape->query) && !is_mostly_toast(sources);
}

void Rebuild::load(Upkeep& upkeep, LoadProgress& progress) {
    const TimestampTz began = GetCurrentTimestamp();
    if (input_ == nullptr && reads_ahead(upkeep)) {
        in_context(context_, [&] { input_ = make<SavedInput>(*upkeep.shape); });
        input_->fill(upkeep, progress.place);
    }
    started_ = false;
    Spool spool(*upkeep.shape, upkeep.row_descriptor);
    progress.completed = match_batch(upkeep, progress.place, batch_rows_, input_, spool);
    write_batch(upkeep, spool, progress);
    spool.close();
    if (progress.completed)
        close();
    progress.save(upkeep.view, *upkeep.shape);
    upkeep.view.rebuild_microseconds += GetCurrentTimestamp() - began;
    save_matview(upkeep.view);
}

bool Rebuild::step(Upkeep& upkeep) {
    Matview& view = upkeep.view;
    // Without a log to rely on, only one snapshot gives a right result.
    if (!view.incremental || upkeep.sources.fingerprint == 0) {
        if (view.rebuilding)
            discard_rebuild(view);
        refresh(upkeep, true);
        return true;
    }
    if (!view.rebuilding) {
        start(upkeep);
        return false;
    }

    LoadProgress& progress = *LoadProgress::read(view, *upkeep.shape);
    rows_done_ = progress.total_rows();
    if (view.rebuild_fingerprint != upkeep.sources.fingerprint) {
        recheck(upkeep, progress);
        return false;
    }
    if (progress.completed) {
        merge(upkeep);
        return true;
    }
    load(upkeep, progress);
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
