// Views in a database that is restored from a dump, or fed by logical replication.
#include <gmock/gmock.h>

#include "matview_support.h"
#include "support/command.h"

namespace rowmatch::test {
namespace {

using testing::IsEmpty;

using MatviewCopy = DatabaseTest;

constexpr const char* counts = "SELECT inserted + updated + deleted FROM rowmatch.refresh('dips')";

TEST_F(MatviewCopy, CarriesOnAfterARestore) {
    // The dropped column makes the restored table number its columns differently.
    db.run(
        "CREATE TABLE t (gone int, p int, id int, v int, w int); ALTER TABLE t DROP gone;"
        "CREATE INDEX ON t (p, id)");
    fill(db, "t", 3, 200);
    create_view(db, "dips", v_shape("t"));
    db.run("UPDATE t SET v = -1 WHERE p = 1 AND id = 100");

    const Database copy;
    output_of("pg_dump " + shell_quote(database.name()) + " | psql -Xq -v ON_ERROR_STOP=1 " +
              shell_quote(copy.name()));
    Session restored = copy.connect();
    EXPECT_EQ(restored.number(counts), db.number(counts));
    EXPECT_EQ(restored.lines("SELECT * FROM dips ORDER BY 1, 2"),
              db.lines("SELECT * FROM dips ORDER BY 1, 2"));

    restored.run("UPDATE t SET v = -1 WHERE p = 2 AND id = 50");
    EXPECT_EQ(restored.number("SELECT partitions FROM rowmatch.refresh('dips')"), 1);
    EXPECT_THAT(differences(restored, "dips"), IsEmpty());

    create_view(restored, "second", v_shape("t"));
    restored.run("DROP TABLE dips, second");
    EXPECT_THAT(
        restored.lines("SELECT tgname FROM pg_trigger WHERE tgname LIKE 'rowmatch%' UNION ALL "
                       "SELECT relname FROM pg_class WHERE relname ~ '_[12]$'"
                       " AND relnamespace = 'rowmatch_state'::regnamespace"),
        IsEmpty());
}

TEST_F(MatviewCopy, FollowsASubscription) {
    const Database origin;
    Session publisher = origin.connect();
    const std::string table = "CREATE TABLE t (p int, id int, v int, w int, PRIMARY KEY (p, id))";
    publisher.run(table);
    fill(publisher, "t", 2, 100);
    publisher.run("CREATE PUBLICATION source FOR TABLE t");
    publisher.run("SELECT pg_create_logical_replication_slot('matview', 'pgoutput')");

    db.run(table);
    create_view(db, "dips", v_shape("t"));
    db.run("CREATE SUBSCRIPTION matview CONNECTION " + literal(origin.address()) +
           " PUBLICATION source WITH (create_slot = false)");

    wait_until(db, "SELECT count(*) = 200 FROM t");
    EXPECT_GT(db.number(counts), 0);
    EXPECT_THAT(differences(db, "dips"), IsEmpty());

    publisher.run("UPDATE t SET v = -1 WHERE id = 50; DELETE FROM t WHERE id < 10");
    wait_until(db, "SELECT count(*) = 180 FROM t");
    EXPECT_GT(db.number(counts), 0);
    EXPECT_THAT(differences(db, "dips"), IsEmpty());
    db.run("DROP SUBSCRIPTION matview");
}

}  // namespace
}  // namespace rowmatch::test
