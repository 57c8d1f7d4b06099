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

// Also moves the place past the results.
void write_batch(RefreshContext& refresh, ResultBuffer& results, LoadProgress& progress) {
    Stager stager(refresh);
    GenerationWriter writer(refresh);
    MemoryContext contexts[] = {new_context(), new_context()};  // for this result and the last
    bool more = true;
    for (int64 i = 0; more; i++) {
        MemoryContextReset(contexts[i % 2]);
        in_context(contexts[i % 2], [&] {
            const ScanResult* result = results.next();
            more = result != nullptr;
            if (!more)
                return;
            const Segment& segment = result->segment;
            writer.add(*result);
            for (int left = segment.key_count(); left > 0; left--)
                stager.receive(results.rows.next());
            progress.count(segment.partition_hash, segment.source_rows);
            progress.place = {segment.partition, result->kind == ScanResult::Kind::pause
                                                     ? segment.point
                                                     : ResumePoint{}};
        });
    }
    stager.close();
    writer.close();
}

// Whether the log names every change since the load began.
bool is_load_sound(RefreshContext& refresh) {
    const int64 generation = refresh.state.generation + 1;
    Invalidations invalid(refresh.view_query);
    if (compare_sources(refresh.view, refresh.sources, generation, invalid) && invalid.is_empty())
        record_sources(refresh.view, refresh.sources, generation);
    invalid.close();
    return invalid.is_empty();
}

void merge(RefreshContext& refresh) {
    merge_staged(refresh, install_generation(refresh));
    refresh.state.rebuilding = false;
    refresh.kind.refresh(refresh);
    refresh.save_refreshed();
    clear_staged(refresh);
}

}  // namespace

void Rebuild::close() {
    if (input_ != nullptr)
        std::exchange(input_, nullptr)->close();
    MemoryContextReset(context_);
}

void Rebuild::start(RefreshContext& refresh) {
    close();
    started_ = true;
    rows_done_ = 0;
    clear_staged(refresh);
    begin_generation(refresh);
    LoadProgress().save(refresh.view, refresh.view_query);

    ViewState& state = refresh.state;
    state.rebuilding = true;
    state.rebuild_estimate = static_cast<int64>(refresh.sources.rows);
    state.rebuild_microseconds = 0;
    save_state(refresh.view, state);
}

// A call that resumes uses the index, so that calls which keep being cut short still make progress.
bool Rebuild::reads_ahead(const RefreshContext& refresh) const {
    const Sources& sources = refresh.sources;
    const double batches = sources.rows / static_cast<double>(batch_rows_);
    if (!sources.in_key_order)
        return batches * sources.pages > max_pages_rescanned;
    return started_ && sources.pages >= min_pages_ahead && batches <= max_batches_ahead &&
           !calls_slow_function(refresh.view_query.query) && !is_mostly_toast(sources);
}

void Rebuild::load(RefreshContext& refresh, LoadProgress& progress) {
    const TimestampTz began = GetCurrentTimestamp();
    if (input_ == nullptr && reads_ahead(refresh)) {
        in_context(context_, [&] { input_ = make<SavedInput>(refresh.view_query); });
        input_->fill(refresh, progress.place);
    }
    started_ = false;
    ResultBuffer results(refresh.view_query, refresh.row_descriptor);
    if (input_ != nullptr) {
        InputCursor input(*input_, refresh.view_query, progress.place);
        progress.completed = match_batch(refresh, input, batch_rows_, results);
    } else {
        SourceInput input(refresh.plans(), refresh.view_query, progress.place);
        progress.completed = match_batch(refresh, input, batch_rows_, results);
        input.close();
    }
    write_batch(refresh, results, progress);
    results.close();
    if (progress.completed)
        close();
    progress.save(refresh.view, refresh.view_query);
    refresh.state.rebuild_microseconds += GetCurrentTimestamp() - began;
    save_state(refresh.view, refresh.state);
    rows_done_ = progress.total_rows();
    rows_expected_ = std::max(rows_done_, refresh.state.rebuild_estimate);
}

bool Rebuild::step(RefreshContext& refresh) {
    if (!refresh.kind.rebuilds_in_stages(refresh.sources)) {
        if (refresh.state.rebuilding)
            discard_rebuild(refresh);
        // With no record of its sources, all of the view is invalid.
        if (refresh.kind.captures_changes() && !refresh.kind.outlives_sources())
            record_sources(refresh.view, {&refresh.view_query}, refresh.state.generation);
        refresh.kind.refresh(refresh);
        refresh.save_refreshed();
        return true;
    }
    if (refresh.state.rebuilding && is_load_sound(refresh)) {
        LoadProgress& progress = *LoadProgress::read(refresh.view, refresh.view_query);
        if (progress.completed) {
            merge(refresh);
            return true;
        }
        load(refresh, progress);
        return false;
    }
    if (refresh.state.rebuilding)
        ereport(
            NOTICE,
            errmsg("starting the rebuild of materialized view \"%s\" again", refresh.view.name()),
            errdetail("The view or a source was restored, rewritten or altered during the load."));
    start(refresh);
    return false;
}

void discard_rebuild(RefreshContext& refresh) {
    keep_only_generation(refresh, refresh.state.generation);
    clear_staged(refresh);
    SideRelation progress(refresh.view, progress_table(refresh.view_query));
    progress.remove_all();
    progress.close();
    see_own_writes();
    refresh.state.rebuilding = false;
}

}  // namespace rowmatch::views
