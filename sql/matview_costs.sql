-- A refresh chooses between repairing and one scan, and a bad row costs no scan for each partition.
CREATE SCHEMA costs;
SET search_path = costs;
SET client_min_messages = warning;

CREATE FUNCTION dips(input text) RETURNS text RETURN format($$
  SELECT * FROM %s MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES FIRST(ts) AS began
    PATTERN (down+ up+) DEFINE down AS v < PREV(v), up AS v > PREV(v))$$, input);
CREATE FUNCTION scans(regclass) RETURNS bigint RETURN pg_stat_get_xact_numscans($1);

-- 3,000 keys of 10 rows.
CREATE TABLE t (k int, ts int, v int, PRIMARY KEY (k, ts)) WITH (autovacuum_enabled = off);
INSERT INTO t SELECT i / 10, i, i % 3 FROM generate_series(0, 29999) i;
ANALYZE t;
SELECT rowmatch.create_matview('v', dips('t'));

-- A few keys are repaired. For most of them, one scan is cheaper, and soon takes over.
UPDATE t SET v = v + 1 WHERE ts % 1000 = 0;
SELECT partitions, rows_read FROM rowmatch.refresh('v');
BEGIN;
UPDATE t SET v = v + 2 WHERE ts % 10 = 3 AND k < 2900;
SELECT scans('t_pkey') AS before \gset
SELECT partitions FROM rowmatch.refresh('v');
SELECT scans('t_pkey') - :before < 1000 AS few_probes;
COMMIT;
SELECT count(*) AS differences FROM rowmatch.verify('v');

-- No index, and two tables, whose rows have the same locations. The keys that end in 007 have a row
-- that is no number, and 5 has too many rows to be located.
CREATE TABLE texts (k int, ts int, v text) PARTITION BY HASH (ts);
CREATE TABLE texts_0 PARTITION OF texts FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE texts_1 PARTITION OF texts FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO texts SELECT nullif(i % 2000, 0), i, CASE WHEN i IN (7, 1007) THEN 'n/a' ELSE (i / 2000 % 3)::text END
FROM generate_series(0, 9999) i;
INSERT INTO texts SELECT 5, i, 1 FROM generate_series(10000, 80000) i;
\set VERBOSITY terse
BEGIN;
SELECT scans('texts_0') AS before \gset
SELECT rowmatch.create_matview('of_texts', dips('(SELECT k, ts, v::int FROM texts)'));
SELECT scans('texts_0') - :before < 10 AS few_scans;
COMMIT;
-- Each key goes 0, 1, 2, 0, 1, which is one match.
SELECT count(*) AS matches, count(DISTINCT k) AS keys, count(*) FILTER (WHERE began / 2000 <> 3) AS wrong FROM of_texts;
CALL rowmatch.rebuild('of_texts', 3000);
SELECT count(*) AS matches, count(DISTINCT k) AS keys FROM of_texts;
SELECT partition_key FROM rowmatch.matview_errors WHERE matview = 'of_texts'::regclass ORDER BY 1;

-- 100 table partitions. Each key has five rows in one of them, and its repair probes only those from
-- its first row to its last, for new keys too.
CREATE TABLE days (k int, ts int, v int) PARTITION BY RANGE (ts);
CREATE INDEX ON days (k, ts);
DO $$ BEGIN
  FOR i IN 0 .. 99 LOOP
    EXECUTE format('CREATE TABLE days_%s PARTITION OF days FOR VALUES FROM (%s) TO (%s)', i, i * 100, i * 100 + 100);
  END LOOP;
END $$;
CREATE TABLE undated PARTITION OF days DEFAULT;
INSERT INTO days SELECT i / 5, i, 3 - i % 5 % 3 FROM generate_series(0, 9999) i;
ANALYZE days;
SELECT rowmatch.create_matview('of_days', dips('days'));
CREATE FUNCTION probed_by_refresh() RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  leaves text := $q$SELECT indrelid::regclass AS leaf, scans(indrelid) + scans(indexrelid) AS n FROM pg_index
                    WHERE indrelid::regclass::text LIKE 'days\_%'$q$;
  result text;
BEGIN
  EXECUTE 'CREATE TEMP TABLE before ON COMMIT DROP AS ' || leaves;
  PERFORM rowmatch.refresh('of_days');
  EXECUTE format('SELECT string_agg(leaf::text, '' '' ORDER BY leaf) FROM (%s EXCEPT TABLE before) x', leaves) INTO result;
  RETURN result;
END $$;
UPDATE days SET v = 0 WHERE ts = 5003;
SELECT probed_by_refresh();
INSERT INTO days VALUES (1000, 4850, 9), (1000, 5150, 9);
SELECT probed_by_refresh();
-- A row with no position comes last, though it was all that its key had.
INSERT INTO days VALUES (5000, NULL, 9);
SELECT inserted FROM rowmatch.refresh('of_days');
INSERT INTO days VALUES (5000, 10, 2), (5000, 20, 1);
SELECT inserted FROM rowmatch.refresh('of_days');
INSERT INTO days SELECT -k, 700 + i, abs(i - 1) FROM generate_series(1, 200) k, generate_series(0, 2) i;
SELECT probed_by_refresh();
SELECT count(*) AS new_matches FROM of_days WHERE k < 0;
SELECT count(*) AS differences FROM rowmatch.verify('of_days');

-- Matches of 20,000 rows, whose keys are stored in parts.
CREATE TABLE runs (k int, ts int, v int, PRIMARY KEY (k, ts));
INSERT INTO runs SELECT 1, i, (i NOT IN (100, 20101))::int FROM generate_series(1, 40101) i;
INSERT INTO runs SELECT 2, i, 0 FROM generate_series(1, 200000) i;
ANALYZE runs;
SELECT rowmatch.create_matview('of_runs', $$SELECT * FROM runs MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts ALL ROWS PER MATCH PATTERN (a+) DEFINE a AS v > 0)$$);
CREATE FUNCTION after(change text) RETURNS TABLE (rows_read bigint, inserted bigint, updated bigint, deleted bigint,
                                                  differences bigint) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE change;
  SELECT r.rows_read / 10000 * 10000, r.inserted, r.updated, r.deleted INTO rows_read, inserted, updated, deleted
  FROM rowmatch.refresh('of_runs') r;
  SELECT count(*) INTO differences FROM rowmatch.verify('of_runs');
  RETURN NEXT;
END $$;
SELECT * FROM after('UPDATE runs SET v = 2 WHERE k = 1 AND ts = 15000');
-- The last 5,000 rows of a match become one of their own, and return.
SELECT * FROM after('UPDATE runs SET v = 0 WHERE k = 1 AND ts = 15100');
SELECT * FROM after('UPDATE runs SET v = 1 WHERE k = 1 AND ts = 15100');
CALL rowmatch.rebuild('of_runs', 3000);
-- The second long match joins the first, and then both go.
SELECT * FROM after('UPDATE runs SET v = 1 WHERE k = 1 AND ts = 20101');
SELECT * FROM after('DELETE FROM runs WHERE k = 1 AND ts > 100');

-- Under a policy, the index is no use for a numeric key.
CREATE ROLE regress_costs;
GRANT ALL ON SCHEMA costs TO regress_costs;
CREATE TABLE guarded (k numeric, ts int, v int, PRIMARY KEY (k, ts));
INSERT INTO guarded SELECT i / 100, i, i % 3 FROM generate_series(0, 19999) i;
ANALYZE guarded;
ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
CREATE POLICY small ON guarded USING (v < 100);
GRANT ALL ON guarded TO regress_costs;
SET ROLE regress_costs;
SELECT rowmatch.create_matview('of_guarded', dips('guarded'));
BEGIN;
UPDATE guarded SET v = v + 1 WHERE ts % 100 = 50;
SELECT scans('guarded') + scans('guarded_pkey') AS before \gset
SELECT partitions FROM rowmatch.refresh('of_guarded');
SELECT scans('guarded') + scans('guarded_pkey') - :before < 10 AS few_scans;
COMMIT;
SELECT count(*) AS differences FROM rowmatch.verify('of_guarded');
RESET ROLE;

DROP SCHEMA costs CASCADE;
DROP ROLE regress_costs;
