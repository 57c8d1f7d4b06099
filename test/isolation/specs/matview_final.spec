# A view that emits final matches, against writers that commit out of order and other refreshes.

setup
{
  CREATE TABLE t (p int, ts int, PRIMARY KEY (p, ts));
  SELECT rowmatch.declare_stream('t', 'append_only');
  CREATE FUNCTION make(name text) RETURNS regclass LANGUAGE sql AS $f$
    SELECT rowmatch.create_matview(name, $$SELECT * FROM t MATCH_RECOGNIZE (
      PARTITION BY p ORDER BY ts MEASURES array_agg(ts) AS pair PATTERN (a b))$$,
      emit => 'final', lateness => '10') $f$;
  SELECT make('v');
  INSERT INTO t VALUES (1, 1), (1, 3);
}

teardown { DROP TABLE IF EXISTS v, w, t; DROP FUNCTION make; }

session slow
step s_begin { BEGIN; }
step s_write { INSERT INTO t VALUES (1, 2); }
step s_commit { COMMIT; }

session fast
step f_write { INSERT INTO t VALUES (2, 100); }
step f_prune { DELETE FROM t; }

session refresher
setup { SET client_min_messages = warning; }
step r_begin { BEGIN; }
step r_begin_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS snapshot; }
step r_refresh { SELECT inserted FROM rowmatch.refresh('v'); }
step r_give { ALTER TABLE v OWNER TO pg_database_owner; ALTER TABLE v OWNER TO CURRENT_USER; }
step r_write { INSERT INTO t VALUES (1, 4); }
step r_commit { COMMIT; }
step r_rollback { ROLLBACK; }

session other
step o_refresh { SELECT inserted FROM rowmatch.refresh('v'); }
step o_advance { SELECT FROM rowmatch.advance_watermark('v', '50'); }
step o_create { SELECT make('w'); }
step o_show_w { SELECT FROM rowmatch.advance_watermark('w', '50'); SELECT pair FROM w; }
step o_show {
  SELECT (SELECT string_agg(pair::text, ' ') FROM v) AS pairs, watermark, late_rows
  FROM rowmatch.matviews WHERE matview = 'v'::regclass;
}

# A row that commits before the watermark passes it takes its place. Afterwards it is late.
permutation s_begin s_write r_refresh s_commit f_write r_refresh o_show
permutation s_begin s_write f_write r_refresh s_commit r_refresh o_show

# Of two refreshes, one emits the match, unless it rolls back.
permutation f_write r_begin r_refresh o_refresh r_commit o_show
permutation f_write r_begin r_refresh o_refresh r_rollback o_show
permutation f_write r_begin_repeatable o_refresh r_refresh r_commit o_show

# Moving the watermark waits for a refresh, and first takes in what is committed.
permutation r_begin r_refresh s_write o_advance r_commit o_show

# Rows that are deleted before any refresh are matched all the same.
permutation f_prune o_advance o_show

# Creation waits for a writer, whose row is taken in once.
permutation s_begin s_write o_create s_commit o_show_w

# In a shared log too, a row that commits after a later one has been taken in is not skipped.
permutation o_create s_begin s_write r_write r_refresh s_commit r_refresh o_advance o_show o_show_w

# A change of owner takes in rows that the transaction's snapshot does not see. They stay taken.
permutation o_create r_begin_repeatable s_write r_give r_write r_refresh r_commit o_advance o_show
