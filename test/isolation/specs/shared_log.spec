# Two views share a log. Each adds up the values of its source's partitions.

setup
{
  CREATE TABLE t (p int, ts int, v int, PRIMARY KEY (p, ts)) PARTITION BY LIST (p);
  CREATE TABLE t_all PARTITION OF t DEFAULT;
  CREATE FUNCTION make(name text) RETURNS regclass RETURN rowmatch.create_matview(name,
    'SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts MEASURES sum(v) AS total PATTERN (a+))');
  SELECT make('x'), make('y');
}

teardown { DROP TABLE t CASCADE; DROP FUNCTION make; }

session late
step l_write { BEGIN; INSERT INTO t_all VALUES (-1, 1, 1000000); }
step l_flush { SELECT FROM rowmatch.refresh('y'); INSERT INTO t_all VALUES (-2, 1, 2000000); }
step l_old { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT; }
step l_again { INSERT INTO t_all VALUES (-3, 1, 3000000); }
step l_commit { COMMIT; }

session writer
# Enough for a refresh to trim the log.
step w_many { INSERT INTO t SELECT p, 1, 1 FROM generate_series(1, 1100) p; }
step w_one { INSERT INTO t VALUES (0, 1, 10000); }
step w_create { SELECT make('z'); SELECT sum(total) FROM z; }
step w_drop { DROP TABLE y; }
step w_refresh { SELECT FROM rowmatch.refresh('z'); SELECT sum(total) FROM z; }

session first
step x_begin { BEGIN; }
step x_old { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM t LIMIT 0; }
step x_refresh { SELECT FROM rowmatch.refresh('x'); SELECT sum(total) FROM x; }
step x_commit { COMMIT; }
step x_rollback { ROLLBACK; }

session second
step y_refresh { SELECT FROM rowmatch.refresh('y'); SELECT sum(total) FROM y; }

# A transaction that commits after later ones have been applied and trimmed is not skipped.
permutation l_write w_many x_refresh y_refresh l_commit x_refresh y_refresh
permutation l_write w_one l_flush w_many x_refresh l_commit x_refresh y_refresh

# Neither refresh waits for the other, and one that is rolled back loses nothing.
permutation w_many x_begin x_refresh y_refresh x_rollback x_refresh
permutation w_many y_refresh x_begin x_refresh w_one y_refresh x_rollback x_refresh

# An old snapshot leaves the later rows for next time.
permutation w_many x_old w_one y_refresh x_refresh x_commit x_refresh

# A new view waits for those who write to a partition directly.
permutation l_write w_create l_commit

# The other view's rows outlive a DROP.
permutation w_many y_refresh w_drop w_one x_refresh

# A session that wrote for one view writes for two once there are two, whatever its snapshot.
permutation w_drop l_write l_commit l_old w_create l_again l_commit x_refresh w_refresh
