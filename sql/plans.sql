-- Plans, EXPLAIN, streaming and rescans.
CREATE TABLE saw (p int, id int, v int, note text);
-- In each partition v goes 0 1 2 3 4 0 1 ..., so every five rows hold one rise.
INSERT INTO saw SELECT i % 10, i / 10, i / 10 % 5, 'note ' || i FROM generate_series(0, 19999) i;
ANALYZE saw;
SET max_parallel_workers_per_gather = 0;

CREATE VIEW rises AS SELECT * FROM rowmatch.query($$
  SELECT * FROM saw MATCH_RECOGNIZE (
    PARTITION BY p ORDER BY id MEASURES FIRST(id) AS began, count(*) AS n
    PATTERN (low up+) DEFINE low AS v = 0, up AS v > PREV(v))$$);

-- The RowMatch node of a query's EXPLAIN ANALYZE.
CREATE FUNCTION scan_of(query text) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE plan jsonb;
BEGIN
  EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
  RETURN jsonb_path_query_first(plan, 'strict $.** ? (@."Custom Plan Provider" == "RowMatch")');
END $$;

EXPLAIN (COSTS OFF) SELECT * FROM rises;
EXPLAIN (COSTS OFF) SELECT * FROM rowmatch.query($$
  SELECT * FROM saw MATCH_RECOGNIZE (
    PARTITION BY p % 2, note ORDER BY id DESC NULLS LAST, v NULLS FIRST
    ALL ROWS PER MATCH OMIT EMPTY MATCHES AFTER MATCH SKIP TO LAST "b c"
    PATTERN (^ a{2,}? (PERMUTE(a, "b c") | {- a -})) WITHIN 5)$$);

-- A filter on the partition key moves below the match; no other does.
EXPLAIN (COSTS OFF) SELECT * FROM rises WHERE p < 3 AND began > 10;

-- A Subquery Scan that would only choose columns is left out, and the measures keep their names. One
-- stays for a row lock, and for a volatile measure that is not chosen, which still runs for each match.
EXPLAIN (COSTS OFF) SELECT n, 1 AS one, n AS again, p FROM rises ORDER BY began DESC, p;
SELECT n, 1 AS one, n AS again, p FROM rises ORDER BY began DESC, p LIMIT 2;
SELECT saw.note FROM saw JOIN rises ON rises.p = saw.p AND began = id WHERE saw.p = 1 AND id = 5 FOR UPDATE OF saw;
-- Under an aggregate, only the columns that it reads are computed. Each partition has 400 rises.
SELECT count(*) FILTER (WHERE p > 6), max(began) FROM rises;
SELECT count(*) FROM rises GROUP BY p HAVING min(p) = 3;
SELECT p, count(*) FROM rises WHERE p < 2 GROUP BY ROLLUP (p) ORDER BY p;
CREATE TEMPORARY SEQUENCE numbers;
SELECT * FROM rowmatch.query($$
  SELECT count(*) FROM saw MATCH_RECOGNIZE (MEASURES nextval('numbers') AS number PATTERN (a{1000}))$$);
SELECT currval('numbers');

-- 20,000 rows, a fifth of them low and the rest up.
SELECT key, value FROM jsonb_each(scan_of('SELECT * FROM rises'))
WHERE key IN ('Input Rows', 'Partitions', 'Matches', 'Skip Degradations', 'Variables',
              'Uncompiled Tests', 'Sorts', 'Runs', 'Disk', 'Widest', 'Worker CPU')
ORDER BY key;
SELECT pipeline->>'Name' AS name, pipeline->'Processes' AS processes,
       (pipeline->'Driver Time')::float BETWEEN 0 AND (pipeline->'Time')::float AS driver_within
FROM jsonb_array_elements(scan_of('SELECT * FROM rises')->'Pipelines') pipeline;

-- The same in text, without what varies.
CREATE FUNCTION lines_of(query text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE line text;
BEGIN
  FOR line IN EXECUTE 'EXPLAIN (ANALYZE, COSTS OFF, SUMMARY OFF, BUFFERS OFF) ' || query LOOP
    RETURN NEXT regexp_replace(regexp_replace(line, ' \(actual.*', ''), '[0-9.]+ (ms|kB)', 'N \1', 'g');
  END LOOP;
END $$;
SELECT * FROM lines_of('SELECT * FROM rises');

-- Without kernels, only the rows that the pattern reaches are tested, each once.
SET rowmatch.kernels = off;
SELECT scan_of('SELECT * FROM rises')->'Variables';
RESET rowmatch.kernels;

-- Conditions that read only the row need no backtracking, and give the same matches.
SELECT (scan_of('SELECT * FROM rises')->'One-Pass Matches')::int > 3900 AS one_pass, count(*), sum(began), sum(n) FROM rises;
SET rowmatch.enable_one_pass = off;
SELECT scan_of('SELECT * FROM rises')->'One-Pass Matches' AS one_pass, count(*), sum(began), sum(n) FROM rises;
RESET rowmatch.enable_one_pass;

-- Over an index, the first match comes without reading the rest.
CREATE INDEX ON saw (p, id);
EXPLAIN (COSTS OFF) SELECT * FROM rises ORDER BY p LIMIT 1;
SELECT (scan_of('SELECT * FROM rises LIMIT 1')->'Input Rows')::int < 50 AS read_little;
BEGIN;
DECLARE rising CURSOR FOR SELECT * FROM rises;
FETCH 2 FROM rising;
SELECT pg_stat_get_xact_tuples_returned('saw_p_id_idx'::regclass) < 100 AS read_little;
DECLARE scrolling SCROLL CURSOR FOR SELECT * FROM rises WHERE p = 3;
FETCH LAST FROM scrolling;
FETCH BACKWARD 1 FROM scrolling;
COMMIT;

-- A key that sorts but does not hash is streamed over a Sort, whatever the setting.
SET rowmatch.input_strategy = hash;
SELECT scan_of($q$SELECT * FROM rowmatch.query($$
  SELECT * FROM saw MATCH_RECOGNIZE (PARTITION BY p::bit(4) PATTERN (a+))$$)$q$)->>'Input Strategy';

-- Rescans see new parameters in the input, in a condition and in an offset. Each of k partitions
-- has 400 * (5 - k) rows with v >= k.
CREATE VIEW rescanned AS SELECT * FROM rowmatch.query($$
  SELECT k, (SELECT count(*) FROM (SELECT * FROM saw WHERE p < k) MATCH_RECOGNIZE (
               PARTITION BY p ORDER BY id PATTERN (a) DEFINE a AS v >= k AND v - PREV(v, k) = k))
  FROM generate_series(0, 4) k$$);
SELECT * FROM rescanned;
SET rowmatch.input_strategy = ordered;
SELECT * FROM rescanned;

-- Spilling: many partitions, one partition, and one match that stays open.
CREATE VIEW everything AS SELECT * FROM rowmatch.query($$
  SELECT count(*), sum(length(note)) AS characters, max(n) AS longest FROM saw MATCH_RECOGNIZE (
    ORDER BY id DESC, p MEASURES count(*) AS n ALL ROWS PER MATCH PATTERN ((a | b)+ z | (a b)+) DEFINE z AS v < 0)$$);
CREATE VIEW pairs AS SELECT * FROM rowmatch.query($$
  SELECT count(*), sum(gap) FROM saw MATCH_RECOGNIZE (
    PARTITION BY 'key number ' || id, p / 2 ORDER BY note DESC MEASURES abs(a.p - b.p) AS gap PATTERN (a b))$$);
SELECT count(*), sum(length(note)) FROM saw;
SET work_mem = '64kB';
SELECT * FROM everything;
SELECT (scan_of('SELECT * FROM everything')->'Disk')::int > 1000 AS spilled;
SET rowmatch.input_strategy = hash;
SELECT * FROM everything;
SELECT * FROM pairs;
SELECT (scan->'Runs')::int > 16 AS many_runs, (scan->'Peak Memory')::int < 600 AS bounded
FROM scan_of('SELECT * FROM pairs') scan
UNION ALL
SELECT (scan->'Runs')::int > 8, (scan->'Peak Memory')::int < 600
FROM scan_of('SELECT * FROM everything') scan;

SET temp_file_limit = '100kB';
\set VERBOSITY sqlstate
SELECT * FROM pairs;
RESET temp_file_limit;
SELECT count(*) AS files_left FROM pg_ls_tmpdir();

DROP VIEW rises, rescanned, everything, pairs;
DROP TABLE saw;
DROP FUNCTION scan_of, lines_of;
