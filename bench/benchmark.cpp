#include "benchmark.h"

#include <iostream>
#include <stdexcept>

#include "support/command.h"

namespace rowmatch::bench {
namespace {

void generate(const std::string& schema, long long rows) {
    test::output_of("psql -X -q -v ON_ERROR_STOP=1 -v rows=" + std::to_string(rows) +
                    " -c \"SET search_path = " + schema +
                    "; SET work_mem = '256MB'\" -f bench/data.sql");
}

void shuffle(const std::string& schema, const std::string& source) {
    Session db;
    db.run("SET search_path = " + schema + "; SET work_mem = '256MB'");
    for (const std::string table : {"ticks", "clicks"}) {
        db.run("CREATE TABLE " + table + " AS SELECT * FROM " + source + "." + table +
               " ORDER BY timestamp_hash_extended(ts, 5)");
        db.run("VACUUM (FREEZE, ANALYZE) " + table);
    }
}

}  // namespace

Benchmark::Benchmark(const Options& options) : options(options) {
    for (const std::string& name : options.workloads) {
        chosen_.push_back(workload(name));
    }
    if (chosen_.empty()) {
        chosen_ = workloads_;
    }
    Session().run("CREATE EXTENSION IF NOT EXISTS rowmatch");
}

std::string Benchmark::schema_for(int scale, bool shuffled) {
    const long long rows = options.rows * scale;
    std::string schema = (shuffled ? "shuffled_" : "ordered_") + std::to_string(rows);
    if (!schemas_.insert(schema).second) {
        return schema;
    }
    Session().run("CREATE SCHEMA " + schema);
    std::cerr << "(making the tables of " << schema << ")\n";
    if (shuffled) {
        shuffle(schema, schema_for(scale, false));
    } else {
        generate(schema, rows);
    }
    // Or the server would be writing them out during the measurements.
    Session().run("CHECKPOINT");
    return schema;
}

Session Benchmark::connect(const Setup& setup) {
    const std::string schema = schema_for(setup.scale, setup.shuffled);
    Session db;
    db.run("SET jit = off; SET search_path = " + schema + ", public; SET work_mem = '" +
           setup.work_mem +
           "'; SET max_parallel_workers_per_gather = " + std::to_string(setup.cores - 1));
    return db;
}

const Workload& Benchmark::workload(const std::string& name) const {
    for (const Workload& workload : workloads_) {
        if (workload.name == name) {
            return workload;
        }
    }
    throw std::invalid_argument("there is no workload \"" + name + "\"");
}

const Rows& Benchmark::answer(const Workload& workload) {
    if (options.rows == kStandardRows) {
        return workload.recorded_answer;
    }
    if (!answers_.contains(workload.name)) {
        Session db = connect();
        db.run("SET rowmatch.kernels = off; SET rowmatch.input_strategy = ordered");
        answers_[workload.name] = db.rows(workload.statement());
    }
    return answers_[workload.name];
}

double Benchmark::seconds(Session& db, const Workload& workload) {
    return median_seconds({checked(db, workload.statement(), answer(workload))}, options.runs)[0];
}

const Baseline& Benchmark::baseline(const Workload& workload) {
    if (!baselines_.contains(workload.name)) {
        Session db = connect();
        const auto times = median_seconds(
            {[&] { db.run("SELECT count(*) FROM " + workload.table()); },
             [&] { db.run(workload.floor); }, checked(db, workload.statement(), answer(workload))},
            options.runs);
        baselines_[workload.name] = {times[0], times[1], times[2]};
    }
    return baselines_[workload.name];
}

}  // namespace rowmatch::bench
