// The queries of bench/workloads.toml and bench/everyday.toml.
#pragma once

#include <string>
#include <vector>

#include "support/session.h"

namespace rowmatch::bench {

// The size at which the answers were recorded and the targets are set.
constexpr long long kStandardRows = 5000000;

struct Workload {
    std::string name;
    std::string query;
    test::Rows recorded_answer;
    std::string floor;
    std::string rewrite;  // empty if there is none

    std::string statement() const { return test::matching(query); }
    // The word before the clause.
    std::string table() const {
        const size_t end = query.find(" MATCH_RECOGNIZE");
        const size_t begin = query.rfind(' ', end - 1) + 1;
        return query.substr(begin, end - begin);
    }
    bool partitioned() const { return query.find("PARTITION BY") != std::string::npos; }
};

// In the file's order.
std::vector<Workload> load_workloads(const std::string& path = "bench/workloads.toml");

}  // namespace rowmatch::bench
