// Shared by the tests of materialized views.
#pragma once

#include <random>
#include <string>

#include "support/database.h"

namespace rowmatch::test {

class Dice {
  public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    int below(int limit) { return static_cast<int>(engine_() % static_cast<unsigned>(limit)); }
    bool one_in(int n) { return below(n) == 0; }
    std::string number(int limit) { return std::to_string(below(limit)); }
    std::string nullable(int limit, int rarity) { return one_in(rarity) ? "NULL" : number(limit); }

  private:
    std::mt19937 engine_;
};

inline std::string v_shape(const std::string& table) {
    return "SELECT * FROM " + table + R"( MATCH_RECOGNIZE (
        PARTITION BY p ORDER BY id
        MEASURES FIRST(id) AS began, LAST(down.v) AS bottom, count(*) AS n
        PATTERN (down+ up+) DEFINE down AS v < PREV(v), up AS v > PREV(v)))";
}

inline void create_view(Session& session, const std::string& name, const std::string& query,
                        const std::string& options = "") {
    session.run("SELECT rowmatch.create_matview('" + name + "', " + literal(query) + options + ")");
}

// Fills a table (p, id, v, w) with ids 0, 1, ... in each partition, and values that wander.
inline void fill(Session& session, const std::string& table, int partitions, int rows_each) {
    session.run("INSERT INTO " + table +
                " SELECT p, id, abs(hashint4(p * 7919 + id) % 10), abs(hashint4(id - p) % 4)"
                " FROM generate_series(0, " +
                std::to_string(rows_each - 1) + ") id, generate_series(0, " +
                std::to_string(partitions - 1) + ") p");
}

// A random write to such a table. Ids tie, keys are NULL, and whole rows repeat.
inline std::string random_write(Dice& dice, const std::string& table, int partitions, int ids) {
    const std::string partition = dice.nullable(partitions, 8);
    const std::string first = dice.number(ids);
    const std::string near = " WHERE p IS NOT DISTINCT FROM " + partition + " AND id BETWEEN " +
                             first + " AND " + first + " + " + dice.number(dice.one_in(8) ? 50 : 3);
    switch (dice.below(8)) {
        case 0:
            return "DELETE FROM " + table + near;
        case 1:
            return "UPDATE " + table + " SET id = " + dice.nullable(ids, 20) + near;
        case 2:
            return "UPDATE " + table + " SET p = " + dice.nullable(partitions, 8) + near;
        case 3:
            return "INSERT INTO " + table + " SELECT * FROM " + table + near;
        case 4:
        case 5:
            return "UPDATE " + table + " SET v = " + dice.nullable(10, 15) + near;
        default:
            return "INSERT INTO " + table + " VALUES (" + partition + ", " +
                   dice.nullable(ids + ids / 4, 30) + ", " + dice.number(10) + ", " +
                   dice.number(4) + ")";
    }
}

// Runs the statements unseen by the views over the table.
inline void unlogged(Session& session, const std::string& table, const std::string& statements) {
    std::string enable;
    for (const std::string& trigger :
         session.lines("SELECT tgname FROM pg_trigger WHERE tgrelid = '" + table + "'::regclass"))
        enable += "; ALTER TABLE " + table + " ENABLE ALWAYS TRIGGER " + trigger;
    session.run("ALTER TABLE " + table + " DISABLE TRIGGER USER; " + statements + enable);
}

// Runs the PL/pgSQL statement when the load of that view is about to commit its nth batch. The
// sequence "batches" counts them.
inline void at_batch(Session& session, int batch, const std::string& statement, int view = 1) {
    session.run(
        "CREATE SEQUENCE batches; CREATE FUNCTION at_batch() RETURNS trigger "
        "LANGUAGE plpgsql AS $$ BEGIN IF nextval('public.batches') = " +
        std::to_string(batch) + " THEN " + statement +
        "; END IF; RETURN NEW; END $$; "
        "CREATE TRIGGER at_batch BEFORE UPDATE ON rowmatch_state.progress_" +
        std::to_string(view) + " FOR EACH ROW WHEN (NEW.vnode = 0) EXECUTE FUNCTION at_batch()");
}

// Gives an empty table enough pages for a rebuild to read it ahead, once it is filled and analyzed:
// with an index in up to 100 batches, and without one in more than 70.
inline void add_dead_rows(Session& session, const std::string& table) {
    session.run("BEGIN; INSERT INTO " + table +
                " SELECT 0, 0 FROM generate_series(1, 70000); ROLLBACK");
}

inline std::vector<std::string> differences(Session& session, const std::string& view) {
    return session.lines("SELECT * FROM rowmatch.verify('" + view + "') LIMIT 5");
}

}  // namespace rowmatch::test
