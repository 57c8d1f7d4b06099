// What the processes of a parallel scan share.
//
// Each reads part of the input and writes it as runs to a file of its own. They meet at a barrier,
// and then claim pieces (core/rows/piece.h), merging each from everyone's runs. A process that
// arrives after the barrier finds the input read and only claims. None waits once it has returned a
// row, so a leader that is busy here cannot deadlock with a worker whose queue is full.
#pragma once

#include "core/match/progress.h"
#include "core/rows/hash_source.h"
#include "pg/scan/server_host.h"
#include "pg/scan/statistics.h"

extern "C" {
#include "access/parallel.h"
#include "nodes/execnodes.h"
#include "port/atomics.h"
#include "storage/barrier.h"
#include "storage/sharedfileset.h"
}

namespace rowmatch {

// Lives in dynamic shared memory, followed by a Process for the leader and each worker. Server
// code.
class SharedScan {
  public:
    static Size size(int workers);

    // Returns null if there is no shared memory, and so no worker either.
    static SharedScan* create(void* space, const ParallelContext* context);
    static SharedScan* attach(void* space);

    // By the leader, between scans.
    void reset();

    void note_degradation(Degradation kind);
    bool has_degraded(Degradation kind);

    // Each process leaves its statistics, and the leader takes those that are there.
    void leave_statistics(const Statistics& statistics);
    void take_statistics(Statistics& totals);

  private:
    friend class SharedRuns;

    struct Process {
        int64_t directory;  // where in its file its runs are described
        int64_t runs;
        pg_atomic_uint32 has_statistics;
        Statistics statistics;
    };

    void clear();
    Process& process(int index) { return reinterpret_cast<Process*>(this + 1)[index]; }
    static int own_index() { return ParallelWorkerNumber + 1; }

    dsm_handle segment_;
    int processes_;
    SharedFileSet files_;
    Barrier barrier_;
    pg_atomic_uint32 next_piece_;
    alignas(Process) pg_atomic_uint32 degradations_;
};

// One process's side of it. Engine code.
class SharedRuns final : public RunExchange {
  public:
    SharedRuns(SharedScan& shared, ServerHost& host) : shared_(shared), host_(host) {}

    bool join() override;
    TempFile& create_file() override;
    std::vector<Run> pool(const std::vector<Run>& own, int64_t end) override;
    size_t claim_piece() override;
    int processes() const override { return shared_.processes_; }

    bool read_input() const { return reading_; }

  private:
    SharedScan& shared_;
    ServerHost& host_;
    bool reading_ = false;
};

}  // namespace rowmatch
