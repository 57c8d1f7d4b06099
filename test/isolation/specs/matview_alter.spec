# alter_matview and reset against refresh, rebuild, changes and writes.

setup
{
  CREATE TABLE t (p int, ts int, v int, PRIMARY KEY (p, ts));
  CREATE INDEX ON t (p, v);
  INSERT INTO t VALUES (1, 1, 5);
  CREATE FUNCTION gated(v int) RETURNS int IMMUTABLE LANGUAGE plpgsql
    AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN v; END';
  CREATE FUNCTION rule(measures text, order_key text DEFAULT 'ts') RETURNS text RETURN format(
    'SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p ORDER BY %s MEASURES %s PATTERN (a+))', order_key, measures);
  SELECT rowmatch.create_matview('v', rule('array_agg(v) AS vs'));
  SELECT rowmatch.subscribe('v', 'c', 'upsert', start => 'now');
}

teardown { DROP TABLE v, t; DROP FUNCTION rule, gated; }

session admin
step a_begin { BEGIN; }
step a_alter { SELECT FROM rowmatch.alter_matview('v', rule('array_agg(-v) AS vs')); }
step a_widen { SELECT FROM rowmatch.alter_matview('v', rule('array_agg(gated(v)) AS vs, count(*) AS n')); }
step a_rekey { SELECT FROM rowmatch.alter_matview('v', rule('array_agg(gated(v)) AS vs', 'v')); }
step a_reset { SELECT FROM rowmatch.reset('v'); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session user_
step u_gate { SELECT FROM pg_advisory_lock(1); }
step u_open { SELECT FROM pg_advisory_unlock(1); }
step u_begin { BEGIN; }
step u_write { INSERT INTO t VALUES (1, 2, 3); }
step u_commit { COMMIT; }
step u_read { SELECT vs FROM v; }
step u_refresh { SELECT FROM rowmatch.refresh('v'); SELECT vs FROM v; }
step u_changes { SELECT op, (data).vs FROM rowmatch.changes(NULL::v, 'c'); }

session rebuilder
step r_refresh { SELECT FROM rowmatch.refresh('v'); }
step r_rebuild { CALL rowmatch.rebuild('v'); }

# While a new query is computed, readers, writers and consumers go on, and the write is not lost.
permutation u_gate a_widen u_read u_write u_changes u_open u_refresh u_changes
permutation u_gate a_rekey u_read u_write u_changes u_open u_refresh

# A refresh that waits for it does not keep it from adding a column.
permutation u_gate a_widen r_refresh u_open u_read

# New keys wait for a writer at the end, and the same keys do not.
permutation u_begin u_write a_rekey u_commit u_refresh
permutation u_begin u_write a_alter u_commit u_refresh

# A refresh waits, and then runs whichever query the view has.
permutation a_begin a_alter u_write u_refresh a_commit
permutation a_begin a_alter u_write u_refresh a_rollback
permutation u_write u_begin u_refresh a_alter u_commit u_changes

# A consumer sees nothing of a change until it commits. A rebuild does not start meanwhile.
permutation a_begin a_alter u_changes r_rebuild a_commit u_changes
permutation u_write a_begin a_reset u_changes r_rebuild u_refresh a_commit u_changes
permutation u_begin u_write a_reset u_commit u_refresh
