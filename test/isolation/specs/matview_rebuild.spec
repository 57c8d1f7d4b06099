# A rebuild against writers, readers, refreshes and DDL. It stops at the row whose v is 2 for as long
# as the gate is shut.

setup
{
  CREATE TABLE t (p int, ts int, v int, other int, PRIMARY KEY (p, ts)) PARTITION BY LIST (p);
  CREATE TABLE t_all PARTITION OF t DEFAULT;
  INSERT INTO t VALUES (1, 1, 1), (2, 1, 2), (3, 1, 3);
  CREATE FUNCTION gate(v int) RETURNS bool IMMUTABLE LANGUAGE plpgsql AS $$
  BEGIN IF v = 2 THEN PERFORM pg_advisory_xact_lock_shared(1); END IF; RETURN true; END $$;
  SELECT rowmatch.create_matview('v', $$SELECT * FROM t MATCH_RECOGNIZE (
    PARTITION BY p ORDER BY ts MEASURES array_agg(v) AS vs PATTERN (a+) DEFINE a AS gate(v))$$);
  SELECT rowmatch.create_matview('total', 'SELECT sum(v) FROM t');
}

teardown { DROP TABLE v, total, t; DROP FUNCTION gate; }

session rebuilder
setup { SET client_min_messages = warning; }
step b_rebuild { CALL rowmatch.rebuild('v', batch_rows => 1); }
step b_begin { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS snapshot; }
step b_total { SELECT inserted FROM rowmatch.refresh('total'); }
step b_commit { COMMIT; }

session gatekeeper
step g_shut { SELECT FROM pg_advisory_lock(1); }
step g_open { SELECT FROM pg_advisory_unlock(1); }

session writer
step w_begin { BEGIN; }
step w_write { INSERT INTO t VALUES (1, 2, 4), (3, 2, 5); }
step w_reload { TRUNCATE t_all; INSERT INTO t VALUES (1, 1, 7); }
step w_rewrite { ALTER TABLE t ALTER other TYPE bigint; }
step w_commit { COMMIT; }

session other
setup { SET client_min_messages = warning; }
step o_rebuild { CALL rowmatch.rebuild('v'); }
step o_abandon { SELECT rowmatch.abandon_rebuild('v'); }
step o_refresh { SELECT updated FROM rowmatch.refresh('v'); }
step o_state { SELECT state, last_error FROM rowmatch.matviews WHERE matview = 'v'::regclass; }
step o_read { SELECT p, vs FROM v ORDER BY p; }
step o_total { SELECT sum FROM total; }

# Neither writers nor readers wait. The rebuild takes in changes behind and ahead of its place.
permutation g_shut b_rebuild w_write o_read o_state g_open o_read

# A write that commits after the rebuild is left for the next refresh.
permutation w_begin w_write b_rebuild w_commit o_read o_refresh o_read

# One rebuild at a time.
permutation g_shut b_rebuild o_rebuild o_abandon g_open

# A partition that is being reloaded is waited for, and never seen empty, in any kind of upkeep.
permutation w_begin w_reload b_rebuild w_commit o_read
permutation w_begin w_reload o_refresh w_commit o_read
permutation w_begin w_reload b_total w_commit o_total

# A snapshot that cannot read a rewritten source is an error.
permutation b_begin w_rewrite b_total b_commit o_total
