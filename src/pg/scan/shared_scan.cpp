#include "pg/scan/shared_scan.h"

#include <string>

#include "pg/boundary.h"

extern "C" {
#include "pgstat.h"
}

namespace rowmatch {
namespace {

constexpr int reading_phase = 0;

std::string file_name(int process) {
    return "runs" + std::to_string(process);
}

uint32 bit_of(Degradation kind) {
    return 1U << static_cast<int>(kind);
}

// A run's entry in the directory at the end of its file. Its marks follow.
struct Entry {
    RunOffsets offsets;
    size_t marks;
};

// These two move `offset` past the entry.
void write_entry(const Run& run, int64_t& offset) {
    const Entry entry{run.offsets, run.marks.size()};
    run.file->write(offset, &entry, sizeof entry);
    offset += sizeof entry;
    run.file->write(offset, run.marks.data(), entry.marks * sizeof(Mark));
    offset += static_cast<int64_t>(entry.marks * sizeof(Mark));
}

Run read_entry(TempFile& file, int64_t& offset) {
    Entry entry{};
    file.read(offset, &entry, sizeof entry);
    offset += sizeof entry;
    Run run{&file, entry.offsets, std::vector<Mark>(entry.marks)};
    file.read(offset, run.marks.data(), entry.marks * sizeof(Mark));
    offset += static_cast<int64_t>(entry.marks * sizeof(Mark));
    return run;
}

}  // namespace

Size SharedScan::size(int workers) {
    return add_size(sizeof(SharedScan), mul_size(workers + 1, sizeof(Process)));
}

SharedScan* SharedScan::create(void* space, const ParallelContext* context) {
    if (context->seg == nullptr)
        return nullptr;
    auto* shared = new (space) SharedScan;
    shared->segment_ = dsm_segment_handle(context->seg);
    shared->processes_ = context->nworkers + 1;
    SharedFileSetInit(&shared->files_, context->seg);
    shared->clear();
    return shared;
}

SharedScan* SharedScan::attach(void* space) {
    auto* shared = static_cast<SharedScan*>(space);
    SharedFileSetAttach(&shared->files_, dsm_find_mapping(shared->segment_));
    return shared;
}

void SharedScan::clear() {
    BarrierInit(&barrier_, 0);
    pg_atomic_init_u32(&next_piece_, 0);
    pg_atomic_init_u32(&degradations_, 0);
    for (int i = 0; i < processes_; i++) {
        process(i).runs = 0;
        pg_atomic_init_u32(&process(i).has_statistics, 0);
    }
}

void SharedScan::reset() {
    SharedFileSetDeleteAll(&files_);
    clear();
}

void SharedScan::note_degradation(Degradation kind) {
    pg_atomic_fetch_or_u32(&degradations_, bit_of(kind));
}

bool SharedScan::has_degraded(Degradation kind) {
    return (pg_atomic_read_u32(&degradations_) & bit_of(kind)) != 0;
}

// The atomic exchanges are full memory barriers.
void SharedScan::leave_statistics(const Statistics& statistics) {
    Process& own = process(own_index());
    own.statistics = statistics;
    pg_atomic_exchange_u32(&own.has_statistics, 1);
}

void SharedScan::take_statistics(Statistics& totals) {
    Statistics processes;
    for (int i = 0; i < processes_; i++) {
        if (pg_atomic_exchange_u32(&process(i).has_statistics, 0) == 0)
            continue;
        const Statistics& one = process(i).statistics;
        totals.add(one);
        processes.partition_processes += one.partition_processes;
        processes.match_processes += one.match_processes;
        processes.scan.disk += one.scan.disk;
    }
    totals.add(processes);
}

bool SharedRuns::join() {
    reading_ = call_server([&] { return BarrierAttach(&shared_.barrier_) == reading_phase; });
    return reading_;
}

TempFile& SharedRuns::create_file() {
    return host_.create_shared_file(&shared_.files_.fs, file_name(SharedScan::own_index()).c_str());
}

std::vector<Run> SharedRuns::pool(const std::vector<Run>& own, int64_t end) {
    int64_t offset = end;
    for (const Run& run : own)
        write_entry(run, offset);
    if (reading_) {
        shared_.process(SharedScan::own_index()).directory = end;
        shared_.process(SharedScan::own_index()).runs = std::ssize(own);
    }
    call_server([&] {
        if (reading_)
            BarrierArriveAndWait(&shared_.barrier_, PG_WAIT_EXTENSION);
        BarrierDetach(&shared_.barrier_);
    });

    std::vector<Run> runs;
    for (int index = 0; index < shared_.processes_; index++) {
        const SharedScan::Process& process = shared_.process(index);
        if (process.runs == 0)
            continue;
        TempFile& file = host_.open_shared_file(&shared_.files_.fs, file_name(index).c_str());
        offset = process.directory;
        for (int64_t i = 0; i < process.runs; i++)
            runs.push_back(read_entry(file, offset));
    }
    return runs;
}

size_t SharedRuns::claim_piece() {
    return pg_atomic_fetch_add_u32(&shared_.next_piece_, 1);
}

}  // namespace rowmatch
