#include "scenario.h"

#include <algorithm>

#include "matview_support.h"

namespace rowmatch::test {
namespace {

using std::string;
using std::to_string;
using Choices = std::vector<string>;

// A row comes at most so far behind the feed's clock, which is less than any view's lateness.
constexpr int disorder = 5;

const Choices patterns = {
    "PATTERN (d+ u+) % DEFINE d AS v < PREV(v), u AS v > PREV(v)",
    "PATTERN (a b) % DEFINE b AS v >= a.v",
    "AFTER MATCH SKIP TO NEXT ROW PATTERN (a b* c) % DEFINE b AS v < a.v, c AS v > a.v",
    "PATTERN (a b+?) % DEFINE b AS sum(v) < 9",
    "PATTERN (a b*) % DEFINE b AS ts <= PREV(ts) + 2",
    "PATTERN (PERMUTE(a, b) | c{3}) % DEFINE a AS v = 1, b AS v > 3",
    "PATTERN (a NOT b) WITHIN 3 DEFINE a AS v > 1, b AS v = 0",
};

const Choices measures = {"max(v)", "count(*)::int", "LAST(v) + FIRST(v)", "MATCH_NUMBER()::int"};

const Choices inputs = {
    "ev",
    "ev",
    "feed",
    "ev_view",
    "(SELECT * FROM ev WHERE v <> 3)",
    "(SELECT k, ts, v FROM ev UNION ALL SELECT k, ts + 200, v FROM feed)",
    "(SELECT k, ts, v + bonus AS v FROM ev JOIN dim USING (k))",
    "(SELECT k, ts, v FROM ev WHERE v <> (SELECT skip FROM setting))",
    "(SELECT k, ts / 4 AS ts, max(v) AS v FROM ev GROUP BY 1, 2)",
    "(SELECT k, ts, max(v) OVER (PARTITION BY k ORDER BY ts ROWS 1 PRECEDING) AS v FROM ev)",
};

// The first three are incremental whatever else is, and can be final.
const Choices outputs = {
    "SELECT k, ts, v# FROM @",
    "SELECT k, ts, v# FROM @",
    "SELECT k, ts, v + 1 AS v# FROM @ WHERE v <> 2",
    "SELECT k, ts, v + coalesce(bonus, 0) AS v# FROM @ m LEFT JOIN dim USING (k)",
    "SELECT k, ts / 10 AS ts, sum(v)::int AS v# FROM @ GROUP BY 1, 2",
};

string replaced(string text, const string& mark, const string& with) {
    const size_t at = text.find(mark);
    return at == string::npos ? text : text.replace(at, mark.size(), with);
}

struct View {
    string name;
    string source;
    string shape = "";  // its template, with # where a column may be added
    bool is_final = false;
    bool is_simple = false;  // so that it can have every option
    bool is_widened = false;
    Choices consumers = {};
};

class Author {
  public:
    explicit Author(unsigned seed) : seed_(seed), dice_(seed) {}
    Scenario write();

  private:
    string any(const Choices& choices) {
        return choices[dice_.below(static_cast<int>(choices.size()))];
    }
    View& any_view() { return views_[dice_.below(static_cast<int>(views_.size()))]; }
    bool is_read(const View& view, bool by_final = false) const;
    bool reads_view(const View& view) const { return view.source[0] == 'v'; }
    void add(string step) { steps_.push_back(std::move(step)); }
    void call(const string& procedure, const View& view, const string& more = "") {
        add("CALL model." + procedure + "('" + view.name + "'" + more + ")");
    }
    void apply(const string& function, const View& view, const string& more = "") {
        add("SELECT rowmatch." + function + "('" + view.name + "'" + more + ")");
    }

    void create_sources();
    void choose_query(View& view);
    string query_arguments(const View& view) const;
    void create_view();
    string write_to_ev();
    void write_rows();
    void append();
    void add_table();
    void alter_sources();
    void alter_view();
    void change_query(View& view);
    void maintain_view();
    void use_changelog();
    void finish();

    unsigned seed_;
    Dice dice_;
    Scenario steps_;
    std::vector<View> views_;
    int created_ = 0;
    int clock_ = 10;
    int tables_added_ = 0;
    bool is_partitioned_ = false;
    bool is_feed_partitioned_ = false;
};

bool Author::is_read(const View& view, bool by_final) const {
    return std::ranges::any_of(views_, [&](const View& other) {
        return other.source == view.name && (other.is_final || !by_final);
    });
}

void Author::create_sources() {
    is_partitioned_ = dice_.one_in(2);
    const string columns = "(k int, ts int, v int, w int, note text";
    const string key = any({", PRIMARY KEY (k, ts))", ", UNIQUE (k, ts))", ", UNIQUE (ts, k))"});
    add("CREATE TABLE ev " + columns + key +
        (is_partitioned_ ? " PARTITION BY RANGE (ts); "
                           "CREATE TABLE early PARTITION OF ev FOR VALUES FROM (0) TO (60); "
                           "CREATE TABLE late PARTITION OF ev FOR VALUES FROM (60) TO (200)"
                         : ""));
    is_feed_partitioned_ = dice_.one_in(2);
    add("CREATE TABLE feed " + columns + any({", PRIMARY KEY (k, ts))", ")"}) +
        (is_feed_partitioned_ ? " PARTITION BY LIST (k); "
                                "CREATE TABLE feed_0 PARTITION OF feed FOR VALUES IN (0); "
                                "CREATE TABLE feed_rest PARTITION OF feed DEFAULT"
                              : "") +
        "; SELECT rowmatch.declare_stream('feed', 'append_only')");
    add("CREATE VIEW ev_view AS SELECT k, ts, v FROM ev; CREATE TABLE setting AS SELECT 0 AS skip; "
        "CREATE TABLE dim (k int PRIMARY KEY, bonus int); INSERT INTO dim VALUES (0, 0), (1, 1); "
        "GRANT SELECT, TRIGGER ON ALL TABLES IN SCHEMA app TO PUBLIC");
    add("INSERT INTO ev SELECT k, ts, abs(hashint4(k * 977 + ts + " + dice_.number(1000) +
        ") % 6) FROM generate_series(0, 2) k, generate_series(0, " + dice_.number(120) + ") ts");
    append();
}

void Author::choose_query(View& view) {
    const bool is_bounded = view.is_final || dice_.one_in(3);
    string input =
        view.is_simple && dice_.one_in(4) ? "(SELECT * FROM %1$s t WHERE v <> 4)" : "%1$s";
    if (view.is_final && !reads_view(view) && dice_.one_in(3))
        input = "(SELECT k, ts, w AS v FROM %1$s t)";
    const string clause = input + " s MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES " +
                          any(measures) + " AS v, FIRST(ts) AS ts " +
                          replaced(any(patterns), "%", is_bounded ? "WITHIN 8" : "") + ")";
    const int output = dice_.below(view.is_simple ? 3 : static_cast<int>(outputs.size()));
    view.shape = replaced(outputs[output], "@", clause);
}

string Author::query_arguments(const View& view) const {
    return ", " + literal(replaced(view.shape, "#", view.is_widened ? ", k * 2 AS twice" : "")) +
           ", " + literal(view.source);
}

void Author::create_view() {
    View view{"v" + to_string(++created_), "feed"};
    // Final views tend to come in a row, so that they share a log.
    view.is_final =
        dice_.one_in(4) || (!views_.empty() && views_.back().is_final && dice_.one_in(2));
    view.is_simple = view.is_final || dice_.one_in(2);
    string options;
    if (const View* beneath = !views_.empty() && dice_.one_in(3) ? &any_view() : nullptr;
        beneath != nullptr && (beneath->is_final || !view.is_final))
        view.source = beneath->name;
    else if (!view.is_final)
        view.source = view.is_simple ? any({"ev", "feed"}) : any(inputs);

    if (view.is_final)
        options = ", emit => 'final'";
    if (view.is_final && !reads_view(view))
        options += ", lateness => " + to_string(disorder + 1 + dice_.below(5)) +
                   any({"", ", watermark_per => 'partition'", ", on_error => 'skip'"});
    if (!view.is_final && dice_.one_in(5))
        options += ", populate => false";
    if (view.is_simple && !view.is_final && dice_.one_in(5))
        options += ", freeze_after => 10000";  // which nothing reaches
    if (view.is_simple && dice_.one_in(4))
        options += ", background => true";
    choose_query(view);
    call("create", view,
         ", '" + any({"ann", "ann", "ann", "ben"}) + "'" + query_arguments(view) + ", " +
             literal(options));
    views_.push_back(view);
}

string Author::write_to_ev() {
    const string first = dice_.number(120);
    const string last = first + " + " + dice_.number(dice_.one_in(6) ? 60 : 3);
    const string key = dice_.number(4);
    const string near = " WHERE k = " + key + " AND ts BETWEEN " + first + " AND " + last;
    return any({
        "DELETE FROM ev" + near,
        "UPDATE ev SET v = (v + ts) % 6" + near,
        "UPDATE ev SET v = 5 - v WHERE ts % 7 = " + dice_.number(7),
        "INSERT INTO ev SELECT " + key + ", ts, ts * ts % 5 FROM generate_series(" + first + ", " +
            last + ") ts ON CONFLICT DO NOTHING",
        "UPDATE ev SET ts = (SELECT min(g) FROM generate_series(0, 199) g WHERE (" + key +
            ", g) NOT IN (SELECT k, ts FROM ev)) WHERE k = " + key + " AND ts = " + first,
    });
}

void Author::write_rows() {
    const string refresh = "SELECT rowmatch.refresh('" + any_view().name + "')";
    add(any({
        write_to_ev(),
        write_to_ev(),
        write_to_ev() + "; " + refresh + "; " + write_to_ev(),
        "BEGIN; " + write_to_ev() + "; SAVEPOINT s; " + write_to_ev() + "; " + refresh +
            "; ROLLBACK TO s; COMMIT",
        "INSERT INTO dim VALUES (" + dice_.number(4) +
            ", 1) ON CONFLICT (k) DO UPDATE SET bonus = dim.bonus + 1",
        any({"DELETE FROM dim WHERE k = " + dice_.number(4),
             "UPDATE setting SET skip = " + dice_.number(6)}),
    }));
}

void Author::append() {
    const int first = clock_ - disorder;
    clock_ += dice_.below(12);
    add("CALL model.append(" + to_string(first) + ", " + to_string(clock_) + ", " +
        to_string(1 + dice_.below(3)) + ", " + dice_.number(1000) + ")");
}

// A table that has rows joins a source.
void Author::add_table() {
    const string number = to_string(10 + ++tables_added_);
    const string name = "added_" + number;
    if (is_feed_partitioned_ && dice_.one_in(2)) {
        add("CALL model.attach(" + number + ", " + to_string(clock_ - disorder) + ")");
    } else if (!is_partitioned_) {
        add("CREATE TABLE " + name + " (LIKE ev); GRANT ALL ON " + name +
            " TO PUBLIC; INSERT INTO " + name + " SELECT 1, " + number +
            " * 40 + g, g * g % 5 FROM generate_series(0, 39) g; "
            "ALTER TABLE " +
            name + " INHERIT ev");
    }
}

void Author::alter_sources() {
    if (dice_.one_in(5)) {
        add_table();
        return;
    }
    const string refresh = "SELECT rowmatch.refresh('" + any_view().name + "')";
    if (is_partitioned_ && dice_.one_in(3)) {
        add("ALTER TABLE ev DETACH PARTITION late");
        add(any({refresh, "UPDATE late SET v = 5 - v", "TRUNCATE early"}));
        add("ALTER TABLE ev ATTACH PARTITION late FOR VALUES FROM (60) TO (200)");
        return;
    }
    add(any({
        "TRUNCATE ev; " + write_to_ev(),
        any({"VACUUM FULL ev", "VACUUM FULL feed", "VACUUM FREEZE ev", "ANALYZE ev"}),
        "CREATE INDEX IF NOT EXISTS by_key ON ev (k, ts)",
        "ALTER TABLE " + any({"ev", "feed"}) + " DROP IF EXISTS note, ADD note text DEFAULT 'x'",
        "ALTER TABLE ev RENAME v TO value; UPDATE ev SET value = 1 WHERE ts = 9; " + refresh +
            "; ALTER TABLE ev RENAME value TO v",
        "ALTER TABLE ev DISABLE TRIGGER USER; " + write_to_ev() +
            "; ALTER TABLE ev ENABLE TRIGGER USER",
        "CREATE OR REPLACE VIEW ev_view AS SELECT k, ts, v FROM ev WHERE v <> " + dice_.number(6),
        "DELETE FROM feed WHERE ts < " + to_string(clock_ - disorder - dice_.below(20)),
    }));
}

// A final view keeps what it has emitted, so its new query must give the same matches.
void Author::change_query(View& view) {
    view.is_widened |= dice_.one_in(2);
    if (!view.is_final) {
        if (!reads_view(view))
            view.source = view.is_simple ? any({"ev", "feed"}) : any(inputs);
        choose_query(view);
    }
    call("change", view, query_arguments(view));
}

void Author::alter_view() {
    View& view = any_view();
    switch (dice_.below(6)) {
        case 0:
            add("ALTER TABLE " + view.name + " OWNER TO " + any({"ann", "ben"}));
            break;
        case 1:
            if (view.is_simple)
                apply("alter_matview", view,
                      any({", background => true", ", paused => true", ", paused => false"}));
            break;
        case 2:
            add("CREATE UNIQUE INDEX IF NOT EXISTS " + view.name + "_once ON " + view.name +
                " (k, ts)");
            break;
        case 3:
            if (views_.size() > 1 && !is_read(view)) {
                call("drop", view);
                views_.erase(views_.begin() + (&view - views_.data()));
            }
            break;
        default:
            change_query(view);
    }
}

void Author::maintain_view() {
    const View& view = any_view();
    const string rebuild =
        "CALL rowmatch.rebuild('" + view.name + "', " + to_string(20 + dice_.below(200)) + ")";
    const int choice = dice_.below(5);
    if (choice == 0 && !reads_view(view)) {
        call("await_worker", view);
    } else if (view.is_final && reads_view(view)) {
        apply("refresh", view);
    } else if (view.is_final && (choice < 3 || is_read(view, true))) {
        apply("advance_watermark", view, ", " + to_string(clock_ - disorder));
    } else if (choice == 4) {
        call("reset", view);
    } else if (view.is_final) {
        call("prune", view, ", " + dice_.number(clock_));
    } else if (choice == 3) {
        call("arm", view);
        add(rebuild);
        add("RESET model.trip");
    } else {
        add(rebuild);
    }
}

void Author::use_changelog() {
    View& view = any_view();
    const string kind = any({"retract", "upsert"});
    if (std::ranges::count(view.consumers, kind) == 0) {
        apply("subscribe", view, ", '" + kind + "', '" + kind + "'");
        view.consumers.push_back(kind);
    } else {
        call("consume", view, ", '" + kind + "', " + to_string(1 + dice_.below(20)));
    }
}

void Author::finish() {
    for (const View& view : views_) {
        if (view.is_final && !reads_view(view))
            apply("advance_watermark", view, ", " + to_string(clock_ + 1000));
        call("check", view, ", true");
    }
    add("CALL model.drop_all()");
}

Scenario Author::write() {
    const bool starts_old = seed_ % 60 == 7;
    if (starts_old)
        add(load_old_views);
    add(load_model);
    create_sources();
    create_view();

    constexpr int length = 40;
    const int upheaval = dice_.below(length);
    for (int i = 0; i < length; i++) {
        if (i == upheaval && seed_ % 4 == 3)
            add(dump_and_restore);
        if (i == upheaval && seed_ % 20 == 5)
            add(crash);
        const int choice = dice_.below(20);
        if (choice < 3 && views_.size() < 6)
            create_view();
        else if (choice < 7)
            write_rows();
        else if (choice < 9)
            append();
        else if (choice < 11)
            alter_sources();
        else if (choice < 13)
            alter_view();
        else if (choice < 15)
            maintain_view();
        else if (choice < 17)
            use_changelog();
        else
            call("check", any_view());
    }
    finish();
    if (starts_old)
        add(check_old_views);
    return steps_;
}

}  // namespace

Scenario make_scenario(unsigned seed) {
    return Author(seed).write();
}

}  // namespace rowmatch::test
