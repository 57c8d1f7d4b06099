// A rebuild is cancelled, terminated or crashed at a seeded point, beside a writer and a reader.
#include <gmock/gmock.h>

#include <future>
#include <tuple>

#include "matview_support.h"

namespace rowmatch::test {
namespace {

using testing::IsEmpty;

enum class Fault { cancel, terminate, crash };
enum class Phase { load, merge };
enum class Reading { index, scans, ahead };

constexpr int partitions = 4;
constexpr int ids = 600;
constexpr int batch_rows = 200;
constexpr int batch_slack = 100;  // a batch ends at a resume point

// The rebuild waits on advisory lock 1 when it commits a batch or writes the view for the nth time.
constexpr const char* gate = R"(
    CREATE SEQUENCE passes;
    CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF nextval('public.passes') = TG_ARGV[0]::int THEN PERFORM pg_advisory_xact_lock(1); END IF;
        RETURN NEW;
    END $$)";

// The sequence has the number of the row that was tested last, even if its batch is lost.
constexpr const char* noted = R"(
    CREATE SEQUENCE tested MINVALUE 0;
    CREATE FUNCTION noted(number int) RETURNS bool IMMUTABLE COST 1 LANGUAGE plpgsql AS $$
    BEGIN RETURN setval('public.tested', coalesce(number, 0)) >= 0; END $$)";

constexpr const char* dips = R"(
    SELECT * FROM t MATCH_RECOGNIZE (
        PARTITION BY p ORDER BY id
        MEASURES FIRST(id) AS began, LAST(down.v) AS bottom, count(*) AS n
        PATTERN (down+ up+) DEFINE down AS noted(p * 600 + id) AND v < PREV(v), up AS v > PREV(v)))";

constexpr const char* contents = "SELECT md5(array_agg(dips ORDER BY dips)::text) FROM dips";
constexpr const char* loaded = "SELECT sum(processed_rows) FROM rowmatch_state.progress_1";

class Rebuild : public DatabaseTest,
                public testing::WithParamInterface<std::tuple<Fault, Phase, Reading>> {
  protected:
    Rebuild() {
        const auto [fault, phase, reading] = GetParam();
        dice = Dice(static_cast<int>(fault) * 6 + static_cast<int>(phase) * 3 +
                    static_cast<int>(reading));
        db.run("CREATE TABLE t (p int, id int, v int, w int)");
        if (reading != Reading::scans)
            db.run("CREATE INDEX ON t (p, id)");
        if (reading == Reading::ahead)
            add_dead_rows(db, "t");
        fill(db, "t", partitions, ids);
        db.run(noted);
        create_view(db, "dips", dips);
        db.run("ANALYZE t");
        db.run("UPDATE t SET v = 9 - v WHERE id % 5 = 0");
        db.run(gate);
        db.run("CREATE TRIGGER gate BEFORE " +
               std::string(
                   phase == Phase::load
                       ? "UPDATE ON rowmatch_state.progress_1 FOR EACH ROW WHEN (NEW.vnode = 0)"
                       : "INSERT ON dips FOR EACH ROW") +
               " EXECUTE FUNCTION gate(" + std::to_string(2 + dice.below(8)) + ")");
    }

    void write_some(Session& session) {
        for (int i = 0; i < 25; i++)
            session.run(random_write(dice, "t", partitions, ids));
    }

    static void interrupt(Session& session, Fault fault, int pid) {
        if (fault == Fault::crash)
            crash_cluster();
        else
            session.run(std::string("SELECT pg_") +
                        (fault == Fault::cancel ? "cancel" : "terminate") + "_backend(" +
                        std::to_string(pid) + ")");
    }

    Dice dice{0};
    const std::string call = "CALL rowmatch.rebuild('dips', " + std::to_string(batch_rows) + ")";
};

TEST_P(Rebuild, ResumesAfterAFault) {
    const auto [fault, phase, reading] = GetParam();
    const std::string old_contents = db.value(contents);
    Session rebuilder = connect();
    const int pid = rebuilder.backend_pid();
    db.run("SELECT pg_advisory_lock(1)");
    auto running = std::async(std::launch::async, [&] { EXPECT_ANY_THROW(rebuilder.run(call)); });
    wait_until(db,
               "SELECT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted)");

    // Neither a writer nor a reader waits, and no second rebuild starts.
    write_some(db);
    EXPECT_EQ(db.value(contents), old_contents);
    EXPECT_EQ(db.value("SELECT pid || phase FROM rowmatch.rebuild_progress"),
              std::to_string(pid) + (phase == Phase::load ? "load" : "merge"));
    EXPECT_EQ(db.error_of(call).sqlstate, "55006");
    EXPECT_EQ(db.error_of("SELECT rowmatch.abandon_rebuild('dips')").sqlstate, "55006");
    const long long committed = db.number(loaded);
    EXPECT_GE(committed, batch_rows);
    // All that the fault can lose.
    EXPECT_LE(db.number("SELECT last_value FROM tested") - committed, batch_rows + batch_slack);

    interrupt(db, fault, pid);
    running.get();
    Session after = connect();
    wait_until(after, "SELECT pid IS NULL FROM rowmatch.rebuild_progress");
    EXPECT_EQ(after.value(contents), old_contents);
    EXPECT_EQ(after.number(loaded), committed);
    write_some(after);

    // The sequence now counts the batches that are left.
    after.run("DROP FUNCTION gate CASCADE; DROP SEQUENCE passes");
    after.run(gate);
    after.run(
        "CREATE TRIGGER gate BEFORE UPDATE ON rowmatch_state.progress_1 FOR EACH ROW "
        "WHEN (NEW.vnode = 0) EXECUTE FUNCTION gate(0)");
    after.run(call);
    const long long left = after.number("SELECT count(*) FROM t") - committed + batch_slack;
    EXPECT_LE(after.number("SELECT nextval('passes') - 1"),
              phase == Phase::load ? left / batch_rows + 1 : 0);

    EXPECT_THAT(differences(after, "dips"), IsEmpty());
    EXPECT_EQ(after.number("SELECT count(*) FROM rowmatch_state.staging_1"), 0);
    EXPECT_EQ(after.number("SELECT count(*) FROM rowmatch_state.pending_1"), 0);

    // The new resume points are sound.
    write_some(after);
    after.run("SELECT rowmatch.refresh('dips')");
    EXPECT_THAT(differences(after, "dips"), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(
    Faults, Rebuild,
    testing::Combine(testing::Values(Fault::cancel, Fault::terminate, Fault::crash),
                     testing::Values(Phase::load, Phase::merge),
                     testing::Values(Reading::index, Reading::scans, Reading::ahead)));

}  // namespace
}  // namespace rowmatch::test
