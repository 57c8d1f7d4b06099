# A final view's new query against writers. It reads a column that the old one did not.

setup
{
  CREATE TABLE t (ts int PRIMARY KEY, v int, w int) PARTITION BY RANGE (ts);
  CREATE TABLE part PARTITION OF t DEFAULT;
  SELECT rowmatch.declare_stream('t', 'append_only');
  INSERT INTO t VALUES (1, 10, 100);
  CREATE FUNCTION gated(v int) RETURNS int IMMUTABLE LANGUAGE plpgsql
    AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN v; END';
  CREATE FUNCTION rule(measure text) RETURNS text RETURN format(
    'SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES ts AS at, %s AS value PATTERN (a))', measure);
  SELECT rowmatch.create_matview('v', rule('v'), emit => 'final');
}

teardown { DROP TABLE IF EXISTS v, other, t; DROP FUNCTION rule, gated; }

session admin
step a_begin { BEGIN; }
step a_alter { SELECT FROM rowmatch.alter_matview('v', rule('gated(w)')); }
step a_share { SELECT FROM rowmatch.create_matview('other', rule('v'), emit => 'final'); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session user_
step u_gate { SELECT FROM pg_advisory_lock(1); }
step u_open { SELECT FROM pg_advisory_unlock(1); }
step u_begin { BEGIN; }
step u_write2 { INSERT INTO t VALUES (2, 20, 200); }
step u_write3 { INSERT INTO t VALUES (3, 30, 300); }
step u_write_part { INSERT INTO part VALUES (2, 20, 200); }
step u_commit { COMMIT; }
step u_read { SELECT at, value FROM v ORDER BY at; }
step u_settle { SELECT FROM rowmatch.advance_watermark('v', 9); SELECT at, value FROM v ORDER BY at; }

# Readers and writers go on while it matches, and what they write is converted at the end.
permutation u_write2 u_gate a_alter u_read u_write3 u_open u_settle

# It waits for a writer, and then writers wait for it.
permutation u_begin u_write2 a_alter u_commit u_write3 u_settle
permutation a_begin a_alter u_write2 a_commit u_settle
permutation a_begin a_alter u_write2 a_rollback u_settle

# The same holds for a writer of a table partition, who takes no lock on its parent.
permutation u_begin u_write_part a_alter u_commit u_write3 u_settle

# And for rows in a shared log.
permutation a_share u_write2 u_gate a_alter u_write3 u_open u_settle
permutation a_share u_begin u_write_part a_alter u_commit u_write3 u_settle
