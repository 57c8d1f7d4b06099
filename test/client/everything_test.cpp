// Every feature of views at once, against a model. SCENARIOS says how many seeds to try, from SEED
// on. A failure is cut down to a short script.
#include <cstdlib>
#include <memory>

#include "scenario.h"
#include "support/command.h"
#include "support/database.h"
#include "support/files.h"

namespace rowmatch::test {
namespace {

int number_from(const char* variable, int otherwise) {
    const char* text = std::getenv(variable);
    return text != nullptr && *text != '\0' ? std::stoi(text) : otherwise;
}

struct Failure {
    size_t step;
    SqlError error;

    // Without the names and numbers that change as a scenario shrinks.
    std::string kind() const {
        return error.sqlstate + error.text.substr(0, error.text.find_first_of("\n\"0123456789"));
    }
};

class Player {
  public:
    Player() { connect(); }

    SqlError play(const std::string& step) {
        try {
            return play_step(step);
        } catch (const std::exception& error) {
            return {"-----", error.what()};
        }
    }

  private:
    void connect() {
        session_ = std::make_unique<Session>(database_->name());
        session_->run("SET search_path = app");
    }

    std::string psql() const { return "psql -Xq -v ON_ERROR_STOP=1 -d " + database_->name(); }

    SqlError play_step(const std::string& step) {
        const std::string old = " test/operations/0.1.0/";
        if (step == load_old_views) {
            for (const std::string role : {"alice", "bob"})
                session_->error_of("CREATE ROLE " + role);  // unless it is there
            output_of("sed \"s/WITH SCHEMA rowmatch/& VERSION '0.1.0'/\"" + old + "dump.sql | " +
                      psql() + " -f - -c 'RESET ALL' -f" + old +
                      "write.sql -c 'RESET ROLE' -c 'ALTER EXTENSION rowmatch UPDATE' 2>&1");
        } else if (step == check_old_views) {
            output_of(psql() + " -f" + old + "carry_on.sql 2>&1");
        } else if (step == load_model) {
            session_->run(read_file("test/client/everything.sql"));
        } else if (step == dump_and_restore) {
            const auto original = std::exchange(database_, std::make_unique<Database>());
            output_of("pg_dump " + original->name() + " | " + psql() + " 2>&1");
            connect();
        } else if (step == crash) {
            crash_cluster();
            connect();
        } else {
            return run(step);
        }
        return {};
    }

    // A worker can win a deadlock, and some rebuilds are meant to fail.
    SqlError run(const std::string& sql) {
        SqlError error = session_->error_of(sql);
        for (int tries = 0; error.sqlstate == "40P01" && tries < 3; tries++) {
            session_->run("ROLLBACK");
            error = session_->error_of(sql);
        }
        return error.sqlstate == "TRIP0" ? SqlError{} : error;
    }

    std::unique_ptr<Database> database_ = std::make_unique<Database>();
    std::unique_ptr<Session> session_;
};

std::optional<Failure> first_failure(const Scenario& scenario) {
    Player player;
    for (size_t i = 0; i < scenario.size(); i++) {
        if (const SqlError error = player.play(scenario[i]); !error.sqlstate.empty())
            return Failure{i, error};
    }
    return std::nullopt;
}

// Leaves out runs of steps, ever shorter, for as long as the scenario fails in the same way.
std::string report(Scenario scenario, Failure failure) {
    scenario.resize(failure.step + 1);
    for (size_t run = scenario.size() / 4; run > 0 && number_from("SHRINK", 1) != 0; run /= 2) {
        for (size_t end = scenario.size() - 1; end > run;
             end = std::min(end - run, scenario.size() - 1)) {
            Scenario shorter = scenario;
            shorter.erase(shorter.begin() + static_cast<long>(end - run),
                          shorter.begin() + static_cast<long>(end));
            if (const auto again = first_failure(shorter);
                again && again->kind() == failure.kind()) {
                failure = *again;
                scenario = shorter;
                scenario.resize(failure.step + 1);
            }
        }
    }
    std::string script;
    for (const std::string& step : scenario)
        script += step + (step[0] == '-' || step[0] == '\\' ? "\n" : ";\n");
    return script + failure.error.text;
}

using Everything = Preloaded<testing::Test>;

TEST_F(Everything, AtOnce) {
    const int first = number_from("SEED", 1);
    const int count = number_from("SCENARIOS", 7);
    int failures = 0;
    for (int seed = first; seed < first + count && failures < 10; seed++) {
        const Scenario scenario = make_scenario(seed);
        if (const std::optional<Failure> failure = first_failure(scenario)) {
            ADD_FAILURE() << "seed " << seed << ":\n" << report(scenario, *failure);
            failures++;
        }
    }
}

TEST_F(Everything, WorkersRestThoughAViewDiffersAtEachRefresh) {
    const Database database;
    Session db = database.connect();
    db.run(R"(CREATE EXTENSION rowmatch; CREATE TABLE t (ts int PRIMARY KEY);
        SELECT rowmatch.create_matview(name, format('SELECT * FROM %s MATCH_RECOGNIZE (
            ORDER BY ts MEASURES ''now''::text::timestamptz AS ts PATTERN (a))', source),
            background => true) FROM (VALUES ('a', 't'), ('b', 'a')) v (name, source))");
    db.run("INSERT INTO t VALUES (1)");
    wait_until(db, "SELECT count(*) = 1 FROM b");
    wait_until(db, "SELECT max(last_refresh) < now() - interval '0.2 s' FROM rowmatch.matviews");
}

}  // namespace
}  // namespace rowmatch::test
