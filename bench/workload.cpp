#include "workload.h"

#include <toml++/toml.h>

#include <map>

namespace rowmatch::bench {

std::vector<Workload> load_workloads(const std::string& path) {
    const toml::table file = toml::parse_file(path);
    std::map<size_t, Workload> by_line;
    for (const auto& [name, node] : file) {
        const toml::node_view entry(node);
        test::Row answer;
        for (const toml::node& value : entry["answer"].ref<toml::array>()) {
            answer.push_back(value.value<std::string>());
        }
        by_line[node.source().begin.line] = {std::string(name.str()),
                                             entry["query"].value<std::string>().value(),
                                             {answer},
                                             entry["floor"].value<std::string>().value(),
                                             entry["rewrite"].value_or(std::string())};
    }
    std::vector<Workload> workloads;
    for (const auto& [line, workload] : by_line) {
        workloads.push_back(workload);
    }
    return workloads;
}

}  // namespace rowmatch::bench
