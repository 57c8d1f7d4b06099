// What the sections of one run share: its options, tables, answers and baseline times.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "measure.h"
#include "report.h"
#include "workload.h"

namespace rowmatch::bench {

struct Options {
    long long rows = kStandardRows;
    int runs = 3;
    bool rewrites = true;
    std::vector<std::string> workloads;  // empty for all
    std::string trino;                   // its URL, or empty
    std::string chart;                   // files to write, or empty
    std::string markdown;
};

// Which copy of the tables of bench/data.sql a connection sees, and how it may run.
struct Setup {
    int scale = 1;  // times Options::rows
    bool shuffled = false;
    std::string work_mem = "256MB";
    int cores = 1;
};

constexpr const char* kDefaultWorkMem = "4MB";
constexpr double kMostMegabytes = 32;  // of private memory, with that setting

struct Baseline {
    double count;  // SELECT count(*) of the table
    double floor;
    double rowmatch;
};

class Benchmark {
  public:
    explicit Benchmark(const Options& options);

    // A new backend. Tables are made the first time that they are asked for, and must be left as
    // they are: a section that writes makes a copy of its own.
    Session connect(const Setup& setup = {});

    const std::vector<Workload>& chosen_workloads() const { return chosen_; }
    const Workload& workload(const std::string& name) const;

    // At the standard size, the recorded answer. At any other, what the plainest plan gives.
    const Rows& answer(const Workload& workload);

    // The median seconds that the workload takes, its answer checked each time.
    double seconds(Session& db, const Workload& workload);

    // Seconds under the default Setup, measured once a run.
    const Baseline& baseline(const Workload& workload);

    const Options options;
    Report report;

  private:
    std::string schema_for(int scale, bool shuffled);

    const std::vector<Workload> workloads_ = load_workloads();
    std::vector<Workload> chosen_;
    std::set<std::string> schemas_;
    std::map<std::string, Rows> answers_;
    std::map<std::string, Baseline> baselines_;
};

// The sections, a file each. main.cpp lists them.
void measure_workloads(Benchmark& bench);
void measure_everyday(Benchmark& bench);
void measure_window(Benchmark& bench);
void measure_parallel(Benchmark& bench);
void measure_memory(Benchmark& bench);
void measure_scale(Benchmark& bench);
void measure_shuffled(Benchmark& bench);
void measure_linear(Benchmark& bench);
void measure_cancel(Benchmark& bench);
void measure_latency(Benchmark& bench);
void measure_deadlines(Benchmark& bench);
void measure_small(Benchmark& bench);
void measure_partitionwise(Benchmark& bench);
void measure_views(Benchmark& bench);
void measure_schemas(Benchmark& bench);
void measure_many(Benchmark& bench);
void measure_final(Benchmark& bench);
void measure_status(Benchmark& bench);
void measure_rebuild(Benchmark& bench);

}  // namespace rowmatch::bench
