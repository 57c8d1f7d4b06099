-- Parallel and partition-wise scans.
CREATE TABLE waves (p text, id int, v int);
-- 100 partitions of 300 rows, in which v goes 0 1 2 3 4 0 1 ...: 60 rises of 5 rows each.
INSERT INTO waves SELECT 'partition ' || i % 100, i / 100, i / 100 % 5 FROM generate_series(0, 29999) i;
ANALYZE waves;
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;

CREATE VIEW rises AS SELECT * FROM rowmatch.query($$
  SELECT * FROM waves MATCH_RECOGNIZE (
    PARTITION BY p ORDER BY id MEASURES FIRST(id) AS began, count(*) AS n
    PATTERN (low up+) DEFINE low AS v = 0, up AS v > PREV(v))$$);
CREATE VIEW totals AS SELECT count(*), sum(n), max(began) FROM rises;

CREATE FUNCTION scan_of(query text) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE plan jsonb;
BEGIN
  EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
  RETURN jsonb_path_query_first(plan, 'strict $.** ? (@."Custom Plan Provider" == "RowMatch")');
END $$;

-- Just the nodes of a plan.
CREATE FUNCTION nodes_of(query text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE line text;
BEGIN
  FOR line IN EXECUTE 'EXPLAIN (COSTS OFF) ' || query LOOP
    CONTINUE WHEN line ~ '^ +[A-Z][A-Za-z -]+:';
    RETURN NEXT regexp_replace(line, ' (on|using) .*', '');
  END LOOP;
END $$;

SELECT * FROM nodes_of('SELECT * FROM totals');
SELECT * FROM totals;
SELECT scan->'Input Rows' AS rows, scan->'Partitions' AS partitions, scan->'Matches' AS matches,
       (scan->'Widest')::int BETWEEN 1 AND 3 AS widest
FROM scan_of('SELECT * FROM totals') scan;

SET work_mem = '64kB';
SELECT * FROM totals;
RESET work_mem;

SET parallel_leader_participation = off;
SELECT * FROM totals;
SELECT (scan_of('SELECT * FROM totals')->'Worker CPU')::float > 0 AS workers_worked;

-- One NOTICE, although it is the workers that degrade. Every row but a 4 starts a match.
\set query 'SELECT count(*) FROM waves MATCH_RECOGNIZE (PARTITION BY p ORDER BY id AFTER MATCH SKIP TO FIRST a PATTERN (a up) DEFINE up AS v > PREV(v))'
SELECT * FROM rowmatch.query(:'query');
RESET parallel_leader_participation;
SELECT * FROM rowmatch.query(:'query');

SET max_parallel_workers = 0;
SELECT * FROM totals;
RESET max_parallel_workers;

-- Rescan, and a scan that is cut short.
SET enable_material = off;
SELECT * FROM nodes_of('SELECT * FROM generate_series(1, 3) g LEFT JOIN totals ON true');
SELECT * FROM generate_series(1, 3) g LEFT JOIN totals ON true;
RESET enable_material;
SELECT n FROM rises LIMIT 1;

-- What is not safe in a worker keeps the scan in the leader.
CREATE AGGREGATE restricted_sum(int) (sfunc = int4pl, stype = int, parallel = restricted);
SELECT * FROM nodes_of($q$SELECT * FROM rowmatch.query($$
  SELECT * FROM waves MATCH_RECOGNIZE (PARTITION BY p MEASURES restricted_sum(v) AS s PATTERN (a+))$$)$q$);
DROP AGGREGATE restricted_sum(int);

-- One partition, or one heavy key, is matched in shares that meet at cuts. v goes 0 1 2 3 4 0 1 ..., and
-- the key is 'heavy' in nine blocks of 100 rows out of ten, so there are 8,000 rises, each of 5 rows.
CREATE TABLE skewed AS
SELECT CASE WHEN i / 100 % 10 > 0 THEN 'a heavy key' ELSE (i / 100)::text END AS p, i AS id, i % 5 AS v
FROM generate_series(0, 39999) i;
ANALYZE skewed;
-- Whether the clause gives the same rows in parallel as not, and whether it was cut.
CREATE FUNCTION in_shares(clause text, OUT rows bigint, OUT same bool, OUT cut bool, OUT input_rows jsonb)
LANGUAGE plpgsql AS $$
DECLARE
  query text := format('SELECT * FROM rowmatch.query(%L)', format(
    'SELECT count(*), sum(hashtext(m::text)) FROM skewed MATCH_RECOGNIZE (%s) m', clause));
  scan jsonb := scan_of(query);
  expected bigint; actual bigint; serial_rows bigint;
BEGIN
  EXECUTE query INTO rows, actual;
  SET LOCAL max_parallel_workers_per_gather = 0;
  EXECUTE query INTO serial_rows, expected;
  SET LOCAL max_parallel_workers_per_gather = 2;
  same := (rows, actual) = (serial_rows, expected);
  cut := (scan->'Partition Cuts')::int > 0;
  input_rows := scan->'Input Rows';
END $$;
\set rise 'PATTERN (low up+) DEFINE low AS v = 0, up AS v > PREV(v)'
SELECT * FROM in_shares('ORDER BY id MEASURES FIRST(id) AS began, count(*) AS n ' || :'rise');
SELECT * FROM in_shares('PARTITION BY p ORDER BY id MEASURES PREV(FIRST(id), 7) AS back, NEXT(id, 9) AS ahead ' || :'rise');
SELECT * FROM in_shares('ORDER BY id MEASURES CLASSIFIER() AS label ALL ROWS PER MATCH WITH UNMATCHED ROWS ' || :'rise');
-- Falling order has one rise for each 0 but the last.
SELECT * FROM in_shares('ORDER BY id DESC MEASURES FIRST(id) AS began ' || :'rise');
-- Only the partition's own first and last rows are its ends.
SELECT * FROM in_shares('ORDER BY id MEASURES FIRST(id) AS began PATTERN (^ low | high $) DEFINE low AS v = 0, high AS v = 4');
-- A match that is longer than a share.
SELECT * FROM in_shares('ORDER BY id MEASURES count(*) AS n PATTERN (a+) DEFINE a AS id NOT IN (100, 39000)');
-- The longest match and NOT go on where the pattern would rather end. These give each run of 999
-- rows, and each 10 rows.
SELECT * FROM in_shares('ORDER BY id MEASURES count(*) AS n PATTERN (a+?) DEFINE a AS id % 1000 > 0 OPTIONS (use_longest_match = TRUE)');
SELECT * FROM in_shares('ORDER BY id MEASURES FIRST(id) AS began PATTERN (a+? NOT a) WITHIN 9 DEFINE a AS id >= 0');
-- A pattern with no variable has an empty match at every row.
SELECT * FROM in_shares('ORDER BY id MEASURES count(*) AS n ALL ROWS PER MATCH PATTERN (())');
-- These are read in parallel, but matched by one process.
SELECT * FROM in_shares('ORDER BY id MEASURES MATCH_NUMBER() AS number ' || :'rise');
SELECT * FROM in_shares('ORDER BY id MEASURES FIRST(id) AS began PATTERN (a+) DEFINE a AS sum(v) <= 10');
DROP TABLE skewed;
DROP FUNCTION in_shares;

-- A table partitioned by the clause's key. Its columns are in another order in each partition.
CREATE TABLE by_key (LIKE waves) PARTITION BY HASH (p);
CREATE TABLE by_key_0 PARTITION OF by_key FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE by_key_1 (v int, id int, p text);
ALTER TABLE by_key ATTACH PARTITION by_key_1 FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO by_key SELECT * FROM waves;
ANALYZE by_key;
CREATE VIEW key_rises AS SELECT * FROM rowmatch.query($$
  SELECT * FROM by_key MATCH_RECOGNIZE (
    PARTITION BY p ORDER BY id MEASURES FIRST(id) AS began, count(*) AS n
    PATTERN (low up+) DEFINE low AS v = 0, up AS v > PREV(v))$$);
\set totals 'SELECT count(*), sum(n), max(began) FROM key_rises'

SET max_parallel_workers_per_gather = 1;
SELECT * FROM nodes_of(:'totals');
:totals;
SET max_parallel_workers_per_gather = 2;
SET parallel_leader_participation = off;
SELECT scan->'Uncounted Worker Scans' AS uncounted, scan ? 'Matches' AS has_counts
FROM scan_of(:'totals') scan;
RESET parallel_leader_participation;
SET max_parallel_workers_per_gather = 0;
SELECT * FROM nodes_of(:'totals');
:totals;
SET rowmatch.enable_partitionwise = off;
SELECT * FROM nodes_of(:'totals');
RESET rowmatch.enable_partitionwise;

-- Pruning, when planning and when running.
SELECT * FROM nodes_of(:'totals' || $$ WHERE p = 'partition 7'$$);
SET plan_cache_mode = force_generic_plan;
PREPARE two_keys(text, text) AS :totals WHERE p IN ($1, $2);
SELECT * FROM nodes_of($$EXECUTE two_keys('partition 7', 'partition 7')$$);
EXECUTE two_keys('partition 7', 'partition 8');
RESET plan_cache_mode;

-- Partitioned by time, at a row inside a rise. Matches cross the boundary.
CREATE TABLE by_time (LIKE waves) PARTITION BY RANGE (id);
CREATE TABLE early PARTITION OF by_time FOR VALUES FROM (0) TO (152);
CREATE TABLE late PARTITION OF by_time FOR VALUES FROM (152) TO (300);
INSERT INTO by_time SELECT * FROM waves;
CREATE INDEX ON by_time (p, id);
ANALYZE by_time;
CREATE VIEW time_rises AS SELECT * FROM rowmatch.query($$
  SELECT * FROM by_time MATCH_RECOGNIZE (
    PARTITION BY p ORDER BY id MEASURES FIRST(id) AS began, count(*) AS n
    PATTERN (low up+) DEFINE low AS v = 0, up AS v > PREV(v))$$);
SELECT count(*), sum(n), max(began) FROM time_rises;
SET rowmatch.input_strategy = ordered;
SET enable_sort = off;
SELECT * FROM nodes_of('SELECT count(*), sum(n), max(began) FROM time_rises');
SELECT count(*), sum(n), max(began) FROM time_rises;

DROP VIEW totals, rises, key_rises, time_rises;
DROP TABLE waves, by_key, by_time;
DROP FUNCTION scan_of, nodes_of;
