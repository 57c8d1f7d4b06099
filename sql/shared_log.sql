-- An owner's views with the same keys share one log, and each has its own place in it.
CREATE SCHEMA sharing;
SET search_path = sharing;
SET client_min_messages = warning;

CREATE FUNCTION dips(keys text) RETURNS text RETURN format($$
  SELECT * FROM sharing.t MATCH_RECOGNIZE (PARTITION BY %s ORDER BY ts MEASURES FIRST(ts) AS began, min(v) AS bottom
    PATTERN (down+ up+) DEFINE down AS v < PREV(v), up AS v > PREV(v))$$, keys);
CREATE FUNCTION rows_in(log regclass) RETURNS bigint LANGUAGE plpgsql AS $$
  DECLARE n bigint; BEGIN EXECUTE format('SELECT count(*) FROM %s', log) INTO n; RETURN n; END $$;
CREATE VIEW logs AS SELECT oid::regclass AS log, relowner FROM pg_class
  WHERE relnamespace = 'rowmatch_state'::regnamespace AND relname LIKE 'shared%' AND relkind = 'r';
\set sizes 'SELECT rows_in(log) AS rows FROM logs ORDER BY log'
\set pending 'SELECT matview, stale, pending_changes FROM rowmatch.matviews ORDER BY matview::text'
-- Refreshes the view, and says how many partitions that took and how many rows are then wrong.
CREATE FUNCTION refresh(view regclass, OUT partitions bigint, OUT wrong bigint) LANGUAGE plpgsql AS $$ BEGIN
  partitions := (rowmatch.refresh(view)).partitions;
  wrong := count(*) FROM rowmatch.verify(view);
END $$;

-- 10 values of k and 4 of j.
CREATE TABLE t (k int, j int, ts int PRIMARY KEY, v int);
CREATE INDEX ON t (k, ts);
CREATE INDEX ON t (j, ts);
INSERT INTO t SELECT i % 10, i % 4, i, i % 7 FROM generate_series(1, 400) i;
SELECT count(rowmatch.create_matview(name, dips(keys))) FROM (VALUES ('a', 'k'), ('b', 'k'), ('c', 'k'), ('by_j', 'j')) v (name, keys);
-- by_j has nobody to share with, so its changes go to its own log.
INSERT INTO t VALUES (1, 1, 401, 9);
:sizes;
SELECT * FROM refresh('a');
:pending;

-- A transaction applies its own changes once, and the later ones at the next refresh.
BEGIN;
INSERT INTO t VALUES (2, 2, 402, 9);
SELECT * FROM refresh('a');
SELECT * FROM refresh('a');
INSERT INTO t VALUES (3, 3, 403, 9);
SAVEPOINT s;
SELECT * FROM refresh('a');
ROLLBACK TO s;
COMMIT;
SELECT * FROM refresh('a');
SELECT * FROM refresh('b');

-- Rows stay until the last view has applied them.
DO $$ BEGIN FOR i IN 1 .. 1100 LOOP INSERT INTO t VALUES (4, 0, 1000 + i, i % 5); COMMIT; END LOOP; END $$;
SELECT * FROM refresh('a') UNION ALL SELECT * FROM refresh('b');
:sizes;
SELECT matview FROM rowmatch.matviews WHERE pending_changes >= 1000 AND lag > '0' ORDER BY matview::text;
SELECT * FROM refresh('c') UNION ALL SELECT * FROM refresh('by_j');
:sizes;

-- The log outlives the view that began it. A view that takes other keys, of the same types, moves.
DROP TABLE a;
SELECT count(rowmatch.create_matview('moved', dips('k')));
DROP TABLE by_j;
SELECT FROM rowmatch.alter_matview('moved', query => replace(dips('j'), 'SELECT *', 'SELECT j AS k, began, bottom'));
UPDATE t SET v = v + 1 WHERE ts IN (11, 21);
SELECT * FROM refresh('b') UNION ALL SELECT * FROM refresh('c') UNION ALL SELECT * FROM refresh('moved');
DROP TABLE moved;
SELECT count(*) AS logs FROM logs;

-- A view with a new owner moves to a log of that role's, and is recomputed once.
CREATE ROLE regress_sharer;
GRANT ALL ON SCHEMA sharing TO regress_sharer;
GRANT ALL ON t TO regress_sharer;
UPDATE t SET v = v + 1 WHERE ts = 12;
ALTER TABLE c OWNER TO regress_sharer;
SELECT relowner = 'regress_sharer'::regrole AS is_new_owners FROM logs ORDER BY log;
SELECT * FROM refresh('b') UNION ALL SELECT * FROM refresh('c');
UPDATE t SET v = v + 1 WHERE ts = 13;
SELECT * FROM refresh('b') UNION ALL SELECT * FROM refresh('c');
ALTER TABLE c OWNER TO CURRENT_USER;
DROP OWNED BY regress_sharer;
SELECT count(*) AS logs FROM logs;
SELECT * FROM refresh('c');
DROP ROLE regress_sharer;

-- Whatever happens to the log, the source stays writable and no view misses the change.
CREATE FUNCTION survive(damage text) RETURNS TABLE (recomputed boolean, wrong bigint) LANGUAGE plpgsql AS $$ BEGIN
  UPDATE t SET v = v + 1 WHERE ts = 14;
  PERFORM rowmatch.refresh('c');
  EXECUTE format(damage, (SELECT log FROM logs));
  UPDATE t SET v = v - 3 WHERE ts = 15;
  RETURN QUERY SELECT r.partitions = 10, r.wrong FROM unnest('{b, c}'::regclass[]) v, refresh(v) r;
  PERFORM rowmatch.reset('b'), rowmatch.reset('c');
END $$;
SELECT * FROM survive('REINDEX TABLE %s');
SELECT * FROM survive('DELETE FROM %s');
SELECT * FROM survive('ALTER TABLE %s DISABLE TRIGGER ALL; TRUNCATE %1$s; ALTER TABLE %1$s ENABLE TRIGGER ALL');
SELECT * FROM survive('DROP INDEX %s_order');
SELECT * FROM survive('ALTER TABLE %s ALTER value_0 TYPE text');
SELECT * FROM survive('DROP TABLE %s');
UPDATE t SET v = v + 1 WHERE ts = 16;
SELECT * FROM refresh('b') UNION ALL SELECT * FROM refresh('c');
SELECT count(*) AS logs FROM logs;

-- A view that is left alone applies what the log has, and then empties it.
UPDATE t SET v = v + 1 WHERE ts = 17;
DROP TABLE c;
UPDATE t SET v = v + 1 WHERE ts = 18;
SELECT * FROM refresh('b') UNION ALL SELECT * FROM refresh('b');
:sizes;

-- A second view comes between two changes of one transaction.
BEGIN;
INSERT INTO t VALUES (5, 1, 5001, 9);
SELECT count(rowmatch.create_matview('c', dips('k')));
INSERT INTO t VALUES (6, 2, 5002, 9);
COMMIT;
:sizes;
SELECT * FROM refresh('b') UNION ALL SELECT * FROM refresh('c');

-- A second TRUNCATE keeps the first one's file, so only each view's own trigger tells of it.
BEGIN;
TRUNCATE t;
INSERT INTO t VALUES (1, 1, 1, 5), (1, 1, 2, 3), (1, 1, 3, 4);
SELECT (rowmatch.refresh(v)).inserted FROM unnest('{b, c}'::regclass[]) v;
TRUNCATE t;
SELECT (rowmatch.refresh(v)).deleted FROM unnest('{b, c}'::regclass[]) v;
COMMIT;

-- It goes with its source.
DROP TABLE t CASCADE;
SELECT count(*) AS logs FROM logs;
DROP SCHEMA sharing CASCADE;
