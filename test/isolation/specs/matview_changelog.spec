# Consumers of a changelog against refreshes and each other.

setup
{
  CREATE TABLE t (p int, ts int, v int, PRIMARY KEY (p, ts));
  INSERT INTO t VALUES (1, 1, 1);
  SELECT rowmatch.create_matview('v', $$SELECT * FROM t MATCH_RECOGNIZE (
    PARTITION BY p ORDER BY ts MEASURES sum(v) AS total PATTERN (a+))$$);
  SELECT rowmatch.subscribe('v', 'one', 'retract');
  CREATE FUNCTION take(name text) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(op || ' ' || (data).total, ', ' ORDER BY seq) FROM rowmatch.changes(NULL::v, name) $$;
}

teardown { DROP FUNCTION take; DROP TABLE v, t; }

session refresher
step r_begin { BEGIN; }
step r_refresh { UPDATE t SET v = v + 1; SELECT updated FROM rowmatch.refresh('v'); }
step r_commit { COMMIT; }
step r_rollback { ROLLBACK; }

session consumer
step c_begin { BEGIN; }
step c_begin_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS snapshot; }
step c_take { SELECT take('one'); }
step c_commit { COMMIT; }
step c_rollback { ROLLBACK; }

session other
step o_begin { BEGIN; }
step o_subscribe { SELECT FROM rowmatch.subscribe('v', 'two', 'retract'); }
step o_take_one { SELECT take('one'); }
step o_take_two { SELECT take('two'); }
step o_commit { COMMIT; }

# A consumer and a refresh never wait for each other, and only committed records are seen.
permutation r_begin r_refresh c_take r_commit c_take
permutation r_begin r_refresh c_take r_rollback r_refresh c_take
permutation c_begin c_take r_refresh c_commit c_take

# Two sessions with one name get each record once.
permutation c_begin c_take o_take_one c_commit
permutation c_begin c_take o_take_one c_rollback
permutation c_begin_repeatable o_take_one c_take c_commit

# An old snapshot gets old records, and leaves the newer ones.
permutation c_begin_repeatable r_refresh c_take c_commit c_take

# A new consumer has each change either in its copy of the view or after it.
permutation r_begin r_refresh o_subscribe r_commit o_take_two
permutation o_begin o_subscribe r_refresh o_commit o_take_two

# A record stays until the last consumer has had it.
permutation o_subscribe r_refresh c_take o_take_two c_take
