#include "unit/engine/case.h"

#include <sstream>

#include "core/syntax/spec_text.h"

namespace rowmatch::test {

Case Case::from_text(const std::string& text) {
    Case result{parse_spec("v2 " + text)};
    for (const std::string& name : result.spec.variables)
        result.definitions.push_back({Condition{.number = name[0] - 'A'}});
    return result;
}

std::vector<Condition>& Case::tests_of(const std::string& variable) {
    return definitions.at(std::find(spec.variables.begin(), spec.variables.end(), variable) -
                          spec.variables.begin());
}

std::string Case::describe() const {
    std::ostringstream out;
    out << format_spec(spec) << " within " << within.value_or(-1);
    for (size_t i = 0; i < definitions.size(); i++) {
        for (const Condition& test : definitions[i]) {
            out << "\n  " << spec.variables[i] << ": kind " << static_cast<int>(test.kind)
                << " number " << test.number << " compiled " << test.compiled << " set " << test.set
                << " first " << test.from_first << " offsets " << test.logical << ' '
                << test.physical;
        }
    }
    for (const std::vector<int>& partition : partitions) {
        out << "\n  rows:";
        for (const int value : partition)
            out << ' ' << value;
    }
    return out.str();
}

std::string describe_output(int partition, int64_t row, int64_t number, const std::string& labels) {
    return std::to_string(partition) + ':' + std::to_string(row) + '#' + std::to_string(number) +
           '=' + labels;
}

}  // namespace rowmatch::test
