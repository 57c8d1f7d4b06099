#include "client/random_sql.h"

#include <algorithm>
#include <sstream>

namespace rowmatch::test {
namespace {

using Strings = std::vector<std::string>;

constexpr int kEdgeRows = 150;  // more than two words of lanes

struct Column {
    std::string name;
    std::string type;
    std::string sql_type;
    std::string values;  // separated by "|"; the first is harmless
};

// The first column of a type has its name, and supplies its constants.
const std::vector<Column>& columns() {
    static const std::vector<Column> all = {
        {"i2", "i2", "int2", "3|0|1|-1|2|-7|181|182|32767|-32768|-32767"},
        {"i4", "i4", "int4", "3|0|1|-1|2|-7|32768|46341|16777217|2147483647|-2147483648"},
        {"i4_domain", "i4", "whole", "3|0|-1|100|2147483647|-2147483648"},
        {"i8", "i8", "int8",
         "3|0|1|-1|-7|2147483648|3037000500|9007199254740993|9223372036854775807|"
         "-9223372036854775808|-9223372036854775807"},
        {"f4", "f4", "float4",
         "3|0|-0|1|-1|0.1|16777216|1e-45|1.1754944e-38|3.4028235e38|-3.4028235e38|NaN|Infinity|"
         "-Infinity"},
        {"f8", "f8", "float8",
         "3|0|-0|1|-1|0.1|9007199254740992|5e-324|1e-46|3.5e38|2.2250738585072014e-308|"
         "1.7976931348623157e308|-1.7976931348623157e308|NaN|Infinity|-Infinity"},
        {"n", "n", "numeric",
         "3|0|0.000|1.0|1.00|-1|0.1|-0.25|9999|10000|0.0001|0.000001|0.0000001|12345.678901|"
         "9007199254.740993|9223372036854.775807|9223372036854.775808|-9223372036854.775808|"
         "9223372036854775807|1e19|1e-70|1e300|NaN|Infinity|-Infinity"},
        {"n_cents", "n", "cents", "3|0|0.01|-0.1|1|99.99|100000000|92233720368547758.07|NaN"},
        {"n_fine", "n", "numeric(40,18)", "3|0|1e-18|0.1|-1|9.223372036854775807|9.3|1e20"},
        {"n_round", "n", "numeric(30,-2)", "300|0|-100|10000|1e25"},
        {"d", "d", "date",
         "2024-03-10|2024-03-09|2024-03-11|2024-11-03|2024-01-31|2024-02-29|2000-01-01|1999-12-31|"
         "4714-11-24 BC|294276-12-31|294277-01-01|5874897-12-31|infinity|-infinity"},
        {"t", "t", "time", "12:00|00:00|00:00:00.000001|13:00|23:59:59.999999|24:00"},
        {"ts", "ts", "timestamp",
         "2024-03-10 00:00|2024-03-09 00:00|2024-03-10 01:00|2024-03-10 02:30|2024-01-31 00:00|"
         "2024-02-29 00:00|1999-12-31 23:59:59.999999|4714-11-24 00:00 BC|294276-12-31 00:00|"
         "294276-12-31 23:59:59.999999|infinity|-infinity"},
        {"tz", "tz", "timestamptz",
         "2024-03-09 12:00-05|2024-03-10 12:00-04|2024-03-10 13:00-04|2024-03-10 01:30-05|"
         "2024-03-10 03:30-04|2024-11-02 12:00-04|2024-11-03 11:00-05|2024-11-03 12:00-05|"
         "2024-11-03 01:30-04|2024-11-03 01:30-05|4714-11-24 00:00+00 BC|"
         "294276-12-31 23:59:59.999999+00|infinity|-infinity"},
        {"iv", "iv", "interval",
         "1 hour|0|1 microsecond|-1 hour|23 hours|24 hours|1 day|-1 day|1 day -1 hour|30 days|"
         "1 month|1000000 days|100000000 days"},
        {"s", "s", "text",
         "abc||ABC|abc |abcdefg|abcdefgh|abcdefgi|ABCDEFGH|a somewhat longer "
         "one|a\u00e9c|a%c|abcbc"},
        {"s_varying", "s", "varchar(30)", "abc||abcdefg|abcdefgh|a somewhat longer one"},
        {"j", "j", "jsonb",
         R"({"a": 3, "b": {"a": "3"}}|{"a": "abc", "b": {"a": -7, "long key": 1.0}}|{"a": 1.0}|)"
         R"({"": 0, "a": "abcdefgh", "b": [1]}|{"a": null, "b": "a"}|{"a": true}|{"a": "-0"}|)"
         R"({"a": " 1", "b": {"a": 2147483648}}|{"a": {"a": 1}}|{"a": 0.0000001}|{"a": 1e30}|)"
         R"({"a": "", "b": {"a": "1.5"}}|{"a": -0.25, "b": {"a": false}}|{}|["a"]|"a"|3|null)"},
        {"e", "e", "mood", "calm|sad|glad"},
        {"b", "b", "bool", "true|false"},
    };
    return all;
}

const Column& first_column(const std::string& type) {
    return *std::ranges::find(columns(), type, &Column::type);
}

Strings values_of(const Column& column) {
    Strings values;
    std::istringstream text(column.values);
    for (std::string value; std::getline(text, value, '|');)
        values.push_back(value);
    return values;
}

std::string cast(const std::string& value, const Column& column) {
    return "'" + value + "'::" + column.sql_type;
}

void add_arithmetic(std::vector<Rule>& all, const Strings& types, const std::string& signs) {
    for (size_t i = 0; i < types.size(); i++) {
        const std::string& type = types[i];
        all.push_back({type, "- {" + type + "}"});
        all.push_back({type, "abs({" + type + "})"});
        for (const char sign : signs) {
            all.push_back({type, "{" + type + "} " + sign + " [" + type + "]"});
            if (i > 0)
                all.push_back({type, "[" + types[i - 1] + "] " + sign + " {" + type + "}"});
        }
    }
}

void add_comparisons(std::vector<Rule>& all) {
    const Strings signs = {"=", "<>", "<", "<=", ">", ">="};
    size_t turn = 0;
    for (const std::string type : {"i4", "f8", "n", "tz", "s", "e"}) {
        for (const std::string& sign : signs) {
            const bool compiles = (type != "s" && type != "e") || sign == "=" || sign == "<>";
            all.push_back({"b", "{" + type + "} " + sign + " [" + type + "]", compiles});
        }
        all.push_back({"b", "{" + type + "} IN (<" + type + ">, <" + type + ">, <" + type + ">)"});
        all.push_back({"b", "{" + type + "} NOT IN (<" + type + ">, <" + type + ">)"});
    }
    for (const std::string pair :
         {"{i2} ? [i8]", "[i8] ? {i4}", "{f4} ? [f4]", "{f4} ? [f8]", "{i8} ? [f8]", "{n} ? [i8]",
          "{n} ? [f8]", "{d} ? [d]", "{d} ? [ts]", "{ts} ? [d]", "{ts} ? [ts]", "{t} ? [t]",
          "({ts} - [ts]) ? <iv>", "({tz} - [tz]) ? <iv>"}) {
        std::string text = pair;
        all.push_back({"b", text.replace(text.find('?'), 1, signs[turn++ % signs.size()])});
    }
    for (const char* text : {"{d} < [tz]", "{ts} = [tz]", "{iv} <= [iv]", "{b} = {b}"})
        all.push_back({"b", text, false});
}

void add_strings(std::vector<Rule>& all) {
    for (const std::string pattern : {"a_c", "%bc", "a%c%", "%_e_%h", "a\\%c", "", "%%_"})
        all.push_back({"b", "{s} LIKE '" + pattern + "'"});
    all.push_back({"b", "{s} NOT LIKE <s>"});
    all.push_back({"b", "{s} LIKE 'ab\\'", false});
    for (const std::string field : {"({j}->>'a')", "({j}->'b'->>'a')"}) {
        all.push_back({"s", field});
        all.push_back({"i4", field + "::int4"});
        all.push_back({"n", field + "::numeric"});
        all.push_back({"f8", field + "::float8"});
        all.push_back({"b", field + " IN ('abcdefgh', '3', 'true', '1', '-7', '')"});
        all.push_back({"b", field + " LIKE '%c%'"});
    }
}

// Values that compiled code only approximates.
void add_approximations(std::vector<Rule>& all) {
    for (const char* text :
         {"{n} / [n] < [n]", "{n} / [n] = [n]", "{n} / 3 * 3 >= {n}", "{n} / 3 + {n} / -3 <= 0",
          "abs({n} - {n} / {i4}) > <n>", "{tz} + interval '1 day' <= {tz}",
          "{tz} - interval '1 day' = {tz}", "{ts} + interval '1 month' > {ts}",
          "{d} - interval '1 month' >= {d}", "{tz} + interval '8 months -7 days' < {tz}"})
        all.push_back({"b", text});
}

std::vector<Rule> make_rules() {
    std::vector<Rule> all = {
        {"i2", "{i4}::int2"},
        {"i2", "{i8}::int2"},
        {"i4", "{i2}::int4"},
        {"i4", "{i8}::int4"},
        {"i8", "{i2}::int8"},
        {"i8", "{i4}::int8"},
        {"f4", "{f8}::float4"},
        {"d", "{d} + [i4]"},
        {"d", "{d} - [i4]"},
        {"i4", "{d} - [d]"},
        {"ts", "{d}::timestamp"},
        {"iv", "{ts} - [ts]"},
        {"iv", "{tz} - [tz]"},
        {"s", "{s}::varchar"},
        {"b", "{b} AND {b}"},
        {"b", "{b} OR {b}"},
        {"b", "NOT {b}"},
        {"b", "{i4} IN (<i4>, NULL)"},
        {"b", "{n} NOT IN (<n>, NULL)"},
        {"b", "{s} IS NULL"},
        {"b", "{n} IS NOT NULL"},
    };
    for (const std::string sign : {"+", "-"}) {
        all.push_back({"ts", "{d} " + sign + " <iv>"});
        all.push_back({"ts", "{ts} " + sign + " <iv>"});
        all.push_back({"tz", "{tz} " + sign + " <iv>"});
    }
    for (const std::string type : {"i2", "i4", "i8"})
        all.push_back({"n", "{" + type + "}::numeric"});
    for (const std::string type : {"i2", "i4", "i8", "f4", "n"})
        all.push_back({"f8", "{" + type + "}::float8"});
    for (const std::string test : {"TRUE", "FALSE", "UNKNOWN"}) {
        all.push_back({"b", "{b} IS " + test});
        all.push_back({"b", "{b} IS NOT " + test});
    }
    for (const std::string type : {"i4", "f4", "n", "t", "s", "e", "b"})
        all.push_back({type, "coalesce({" + type + "}, [" + type + "])"});
    for (const std::string type : {"i4", "n", "s", "b"}) {
        const std::string value = " THEN [" + type + "]";
        all.push_back({type, "CASE WHEN {b}" + value + " ELSE {" + type + "} END"});
        all.push_back({type, "CASE {i2} WHEN 1" + value + " WHEN {i2}" + value + " END"});
    }
    add_strings(all);
    add_approximations(all);
    add_arithmetic(all, {"i2", "i4", "i8"}, "+-*/%");
    add_arithmetic(all, {"f4", "f8"}, "+-*/");
    add_arithmetic(all, {"n"}, "+-*/%");
    add_comparisons(all);
    return all;
}

// Replaces each {x}, [x] and <x> with what `fill` makes of the bracket and the type.
template <class Fill>
std::string expand(const std::string& text, Fill fill) {
    std::string result = "(";
    for (size_t i = 0; i < text.size(); i++) {
        if (std::string("{[<").find(text[i]) == std::string::npos || !std::islower(text[i + 1])) {
            result += text[i];
            continue;
        }
        const size_t end = text.find_first_of("}]>", i);
        result += fill(text[i], text.substr(i + 1, end - i - 1));
        i = end;
    }
    return result + ")";
}

}  // namespace

bool is_number(const std::string& type) {
    return type == "n" || std::isdigit(type.back());
}

const std::vector<Rule>& rules() {
    static const std::vector<Rule> all = make_rules();
    return all;
}

void create_edge_tables(Session& db) {
    std::string edges;
    std::string ordinary;
    std::string neighbours;
    for (const Column& column : columns()) {
        const Strings values = values_of(column);
        std::string list;
        for (const std::string& value : values)
            list += cast(value, column) + ", ";
        edges += ", (ARRAY[" + list + "NULL])[1 + floor(random() * " +
                 std::to_string(values.size() + 1) + ")]::" + column.sql_type + " AS " +
                 column.name;
        ordinary += ", " + cast(values[0], column) + " AS " + column.name;
        neighbours += ", lag(" + column.name + ") OVER w AS prev_" + column.name + ", lead(" +
                      column.name + ") OVER w AS next_" + column.name;
    }
    db.run(
        "CREATE DOMAIN whole AS int4; CREATE DOMAIN cents AS numeric(20,2);"
        "CREATE TYPE mood AS ENUM ('sad', 'glad'); SELECT setseed(0.5)");
    db.run("ALTER TYPE mood ADD VALUE 'calm' BEFORE 'glad'");
    db.run("CREATE TABLE ordinary AS SELECT id" + ordinary + " FROM generate_series(1, 3) id");
    db.run("CREATE TABLE edges AS SELECT id, id / " + std::to_string(kGroupRows) + " AS grp" +
           edges + " FROM generate_series(0, " + std::to_string(kEdgeRows - 1) + ") id");

    // Neighbours with equal text, stored compressed and out of line.
    db.run(
        "UPDATE edges SET s = repeat('abc', 1000) WHERE id IN (20, 21, 64);"
        "ALTER TABLE edges ALTER s SET STORAGE EXTERNAL;"
        "UPDATE edges SET s = repeat('abc', 1000) WHERE id IN (22, 23, 63)");
    // Objects with enough keys for some entries to be offsets, and one that is compressed.
    db.run(
        "UPDATE edges SET j = (SELECT jsonb_object_agg('key ' || i, i) || "
        "jsonb_build_object('a', id, 'b', jsonb_build_object('a', 'abcdefgh')) "
        "FROM generate_series(1, CASE id WHEN 40 THEN 500 ELSE id END) i) WHERE id BETWEEN 26 AND "
        "40");
    db.run("CREATE TABLE neighbours AS SELECT *" + neighbours +
           " FROM edges WINDOW w AS (ORDER BY id); CREATE INDEX ON neighbours (id); ANALYZE");
}

std::string spell(const std::string& text, Spelling spelling) {
    std::string result;
    std::istringstream parts(text);
    for (std::string part; std::getline(parts, part, '@');) {
        result += part;
        if (!std::getline(parts, part, '@'))
            break;
        const std::string name = part.substr(1);
        const std::string here = spelling == Spelling::match ? "FIRST(" + name + ")" : name;
        if (part[0] == '0' || spelling == Spelling::unmoved)
            result += here;
        else if (spelling == Spelling::plain)
            result += (part[0] == 'p' ? "prev_" : "next_") + name;
        else
            result += (part[0] == 'p' ? "PREV(" : "NEXT(") + here + ")";
    }
    return result;
}

std::string RandomSql::constant(const std::string& type) {
    const Strings values = values_of(first_column(type));
    return cast(values[below(values.size())], first_column(type));
}

std::string RandomSql::expression(const std::string& type, int depth) {
    if (depth > 0) {
        std::vector<Rule> choices;
        std::ranges::copy_if(rules(), std::back_inserter(choices),
                             [&](const Rule& rule) { return rule.type == type; });
        if (!choices.empty())
            return apply(choices[below(choices.size())], depth - 1);
    }
    Strings names;
    for (const Column& column : columns()) {
        if (column.type == type)
            names.push_back(column.name);
    }
    const char row = "00pn"[below(4)];
    return std::string("@") + row + names[below(names.size())] + "@";
}

std::string RandomSql::apply(const Rule& rule, int depth) {
    return expand(rule.text, [&](char bracket, const std::string& type) {
        if (bracket == '<' || (bracket == '[' && below(4) == 0))
            return constant(type);
        return expression(type, depth > 0 && below(4) == 0 ? 0 : depth);
    });
}

std::string plainest(const Rule& rule) {
    return expand(rule.text, [&](char bracket, const std::string& type) {
        const Column& column = first_column(type);
        return bracket == '<' ? cast(values_of(column)[0], column)
                              : (bracket == '{' ? "@0" : "@p") + type + "@";
    });
}

std::string RandomSql::aggregate(const std::string& name, const std::string& type) {
    const std::string call = name + "(" + expression(type, below(3) == 0 ? 1 : 0) + ")";
    return below(3) == 0 ? call + " FILTER (WHERE " + expression("b", 1) + ")" : call;
}

}  // namespace rowmatch::test
