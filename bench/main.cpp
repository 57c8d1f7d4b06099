// The benchmark's command line. "make bench" runs it in a throwaway cluster.
#include <algorithm>
#include <charconv>
#include <iostream>
#include <stdexcept>
#include <thread>

#include "benchmark.h"
#include "support/files.h"

namespace rowmatch::bench {
namespace {

struct Section {
    std::string name;
    void (*measure)(Benchmark&);
    bool by_default = true;
};

const std::vector<Section> kSections = {
    {"workloads", measure_workloads},          // against the floor, the rewrite and Trino
    {"everyday", measure_everyday},            // queries as people write them
    {"window", measure_window},                // the window form
    {"parallel", measure_parallel},            // two cores
    {"memory", measure_memory},                // the default work_mem
    {"shuffled", measure_shuffled},            // random storage order
    {"linear", measure_linear},                // patterns that never complete
    {"cancel", measure_cancel},                // latency
    {"small", measure_small},                  // 100 rows
    {"partitionwise", measure_partitionwise},  // a table partitioned by key
    {"views", measure_views},                  // creation, writers and refresh
    {"schemas", measure_schemas},              // views with lookups, groups and windows
    {"final", measure_final},                  // views that emit final matches
    {"rebuild", measure_rebuild},              // at two sizes
    {"status", measure_status},                // monitoring many views
    {"latency", measure_latency},              // background refresh
    {"deadlines", measure_deadlines},          // alerts that the clock raises
    {"many", measure_many},                    // views, keys and table partitions
    {"scale", measure_scale, false},           // ten times the rows
};

long long positive(const std::string& text) {
    long long number = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, number).ptr != end || number < 1) {
        throw std::invalid_argument("\"" + text + "\" is not a positive whole number");
    }
    return number;
}

void set_option(Options& options, const std::string& name, const std::string& value) {
    if (name == "--rows") {
        options.rows = positive(value);
    } else if (name == "--runs") {
        options.runs = static_cast<int>(std::min(positive(value), 1000LL));
    } else if (name == "--rewrites" && (value == "yes" || value == "no")) {
        options.rewrites = value == "yes";
    } else if (name == "--workload") {
        options.workloads.push_back(value);
    } else if (name == "--trino") {
        options.trino = value;
    } else if (name == "--chart") {
        options.chart = value;
    } else if (name == "--markdown") {
        options.markdown = value;
    } else {
        throw std::invalid_argument("bad option " + name + "=" + value);
    }
}

std::vector<Section> sections_named(const std::string& name) {
    std::vector<Section> found;
    std::string names = "default, all";
    for (const Section& section : kSections) {
        if (name == section.name || name == "all" || (name == "default" && section.by_default)) {
            found.push_back(section);
        }
        names += ", " + section.name;
    }
    if (found.empty()) {
        throw std::invalid_argument("there is no section \"" + name + "\"; choose from " + names);
    }
    return found;
}

std::string conditions(const Options& options) {
    Session db;
    std::string text = "PostgreSQL " + db.value("SHOW server_version") + " on " +
                       std::to_string(std::thread::hardware_concurrency()) +
                       " cores, shared_buffers = " + db.value("SHOW shared_buffers") +
                       ", jit = off. " + with_commas(options.rows) + " rows, median of " +
                       std::to_string(options.runs) +
                       " runs.\nOne core and work_mem = " + Setup().work_mem + " unless stated. ";
    if (options.rows == kStandardRows) {
        return text + "Answers are checked against those recorded.";
    }
    return text + "Answers are checked against a run over\nsorted input without kernels. " +
           "The targets are meant for " + with_commas(kStandardRows) + " rows.";
}

void run(const std::vector<std::string>& arguments) {
    Options options;
    std::vector<Section> sections;
    for (const std::string& argument : arguments) {
        if (const size_t equals = argument.find('='); equals != std::string::npos) {
            set_option(options, argument.substr(0, equals), argument.substr(equals + 1));
        } else {
            const auto named = sections_named(argument);
            sections.insert(sections.end(), named.begin(), named.end());
        }
    }
    Benchmark bench(options);
    bench.report.paragraph(conditions(options));
    for (const Section& section : sections.empty() ? sections_named("default") : sections) {
        section.measure(bench);
    }
    bench.report.print_targets();
    if (!options.markdown.empty()) {
        test::write_file(options.markdown, bench.report.markdown());
    }
}

}  // namespace
}  // namespace rowmatch::bench

int main(int argc, char** argv) {
    try {
        rowmatch::bench::run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::cerr << "benchmark: " << error.what() << "\n";
        return 1;
    }
}
