// Runs the examples in README.md and docs/, each page in one psql session on a fresh database.
// docs/development.md has the conventions.
#include <gmock/gmock.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <sstream>

#include "support/command.h"
#include "support/database.h"
#include "support/files.h"

namespace rowmatch::test {
namespace {

struct Example {
    int line = 0;
    std::string sql;
    std::optional<std::string> output;
};

std::string trim_end(std::string text) {
    text.erase(text.find_last_not_of(" \n") + 1);
    return text;
}

std::vector<Example> examples_in(const std::string& markdown) {
    std::vector<Example> examples;
    std::istringstream lines(markdown);
    bool in_block = false;
    bool after_sql = false;       // nothing but blank lines since an example ended
    std::string* body = nullptr;  // where the open block's lines go, if they matter
    size_t indent = 0;
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        line = trim_end(line);
        const size_t start = std::min(line.find_first_not_of(' '), line.size());
        const std::string text = line.substr(start);
        if (in_block && text == "```") {
            in_block = false;
            body = nullptr;
        } else if (in_block && body != nullptr) {
            *body += line.substr(std::min(indent, start)) + "\n";
        } else if (!in_block && !text.empty()) {
            in_block = text.starts_with("```");
            indent = start;
            if (text == "```sql") {
                body = &examples.emplace_back(Example{number, "", std::nullopt}).sql;
            } else if (text == "```text" && after_sql) {
                body = &examples.back().output.emplace();
            }
            after_sql = text == "```sql";
        }
    }
    return examples;
}

std::vector<std::string> pages_with_examples() {
    std::vector<std::string> pages = {"README.md"};
    for (const auto& entry : std::filesystem::recursive_directory_iterator("docs")) {
        if (entry.path().extension() == ".md") {
            pages.push_back(entry.path());
        }
    }
    std::erase_if(pages, [](const auto& page) { return examples_in(read_file(page)).empty(); });
    std::sort(pages.begin(), pages.end());
    return pages;
}

constexpr const char* kEndOfExample = "-- end of example --";

std::string script_for(const std::vector<Example>& examples) {
    std::string script;
    for (const Example& example : examples) {
        script += example.sql + "\\echo " + kEndOfExample + "\n";
    }
    if (script.find("CREATE EXTENSION rowmatch") == std::string::npos) {
        script.insert(0, "CREATE EXTENSION rowmatch;\n");
    }
    // In a schema of its own, the demo's table does not get in the way of a page's tables.
    return "CREATE SCHEMA demo; SET search_path = demo;\n\\i docs/demo/weather.sql\n"
           "SET search_path = public, demo;\n" +
           script;
}

// What psql prints for each example, without trailing space.
std::vector<std::string> run_examples(const std::vector<Example>& examples) {
    const Database database;
    const std::string script = testing::TempDir() + database.name() + ".sql";
    write_file(script, script_for(examples));
    std::istringstream lines(output_of("LC_ALL=C PGCLIENTENCODING=UTF8 psql -X -q -d " +
                                       database.name() + " 2>&1 <" + shell_quote(script)));
    std::filesystem::remove(script);

    std::vector<std::string> outputs;
    std::string output;
    for (std::string line; std::getline(lines, line);) {
        if (line == kEndOfExample) {
            outputs.push_back(trim_end(std::exchange(output, "")));
        } else {
            output += trim_end(line) + "\n";
        }
    }
    return outputs;
}

TEST(DocsFormat, PairsAnExampleOnlyWithTheTextRightAfterIt) {
    const auto examples = examples_in(
        "```sql\nA;\n```\n\n```text\n a\n```\n"
        "```sql no-run\nB\n```\n```text\nb\n```\n"
        "- item\n  ```sql\n  C;\n  ```\nwords\n```text\nc\n```\n");
    ASSERT_EQ(examples.size(), 2U);
    EXPECT_EQ(examples[0].sql, "A;\n");
    EXPECT_EQ(examples[0].output, " a\n");
    EXPECT_EQ(examples[1].sql, "C;\n");
    EXPECT_EQ(examples[1].output, std::nullopt);
}

class Docs : public testing::TestWithParam<std::string> {};

TEST_P(Docs, Examples) {
    const std::vector<Example> examples = examples_in(read_file(GetParam()));
    const std::vector<std::string> outputs = run_examples(examples);
    ASSERT_EQ(outputs.size(), examples.size());
    for (size_t i = 0; i < examples.size(); ++i) {
        const Example& example = examples[i];
        const bool right = example.output ? outputs[i] == trim_end(*example.output)
                                          : outputs[i].find("ERROR:") == std::string::npos;
        EXPECT_TRUE(right) << GetParam() << ":" << example.line << " printed\n"
                           << outputs[i] << "\ninstead of\n"
                           << example.output.value_or("no error");
        EXPECT_THAT(example.sql, testing::HasSubstr(";"))
            << GetParam() << ":" << example.line << " is a fragment; mark it \"sql no-run\"";
    }
}

std::string test_name(const testing::TestParamInfo<std::string>& page) {
    std::string name = page.param;
    std::replace_if(
        name.begin(), name.end(), [](unsigned char c) { return !std::isalnum(c); }, '_');
    return name;
}

using Reference = DatabaseTest;

TEST_F(Reference, HasEveryPublicName) {
    db.run("LOAD 'rowmatch'");
    const std::vector<std::string> names = db.lines(R"(
        SELECT unnest(proname::text || proargnames) FROM pg_proc
        WHERE pronamespace = 'rowmatch'::regnamespace AND proname !~ '^_'
        UNION
        SELECT unnest(ARRAY[table_name, column_name]::text[]) COLLATE "C"
        FROM information_schema.columns WHERE table_schema = 'rowmatch' AND table_name !~ '^_'
        UNION
        SELECT name FROM pg_settings WHERE name LIKE 'rowmatch.%')");
    EXPECT_THAT(names, testing::IsSupersetOf({"refresh", "batch_rows", "lag", "rowmatch.kernels"}));

    // As code, as an argument in a call, or as a heading.
    const std::string page = read_file("docs/reference.md");
    for (const std::string& name : names) {
        EXPECT_TRUE(testing::Value(
            page, testing::ContainsRegex("(`|\\(|, |# )" + name + "(`|[(),\n]|\\.\\.\\.| =>)")))
            << "docs/reference.md lacks " << name;
    }
}

INSTANTIATE_TEST_SUITE_P(, Docs, testing::ValuesIn(pages_with_examples()), test_name);

}  // namespace
}  // namespace rowmatch::test
