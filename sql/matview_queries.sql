-- Which queries are incremental, and how their ties, keys, errors and settings behave.
CREATE SCHEMA queries;
SET search_path = queries;
CREATE TABLE t (id int PRIMARY KEY, p text, ts int, v int);
CREATE TABLE u (p varchar(5), ts smallint, v int, j json);
CREATE INDEX ON t (p, ts);
INSERT INTO t VALUES (2, 'a', 1, 20), (1, 'a', 1, 30), (3, NULL, 1, 5), (4, NULL, NULL, 6);
INSERT INTO u VALUES ('a', 1, 7, '{}'), ('a', 1, 7, '{}'), ('a', 1, 3, '[]');

-- Ties go by branch, then by primary key, else by the values read. Creation names a missing index.
SELECT rowmatch.create_matview('tied', $$
  SELECT * FROM (SELECT p, ts, v FROM t UNION ALL SELECT p, ts, v FROM u) x MATCH_RECOGNIZE (
    PARTITION BY p ORDER BY ts MEASURES array_agg(v) AS vs PATTERN (a+) DEFINE a AS true) $$);
SELECT p, vs FROM tied ORDER BY p;
INSERT INTO t VALUES (0, 'a', 1, 40), (5, NULL, 2, 8);
INSERT INTO u VALUES ('a', 1, 5, '1');
SELECT partitions, inserted, updated, deleted FROM rowmatch.refresh('tied');
SELECT p, vs FROM tied ORDER BY p;

-- Duplicate rows, a type with no order, computed keys, WITH, and a filter on top.
SELECT rowmatch.create_matview('each_row', $$
  WITH x AS (SELECT upper(p) AS p, -ts AS ts, v, j FROM u WHERE v > 0)
  SELECT p, v, j FROM x MATCH_RECOGNIZE (
    PARTITION BY p ORDER BY ts DESC ALL ROWS PER MATCH PATTERN (a) DEFINE a AS true)
  WHERE v <> 5 ORDER BY v $$);
DELETE FROM u WHERE ctid = (SELECT min(ctid) FROM u WHERE v = 7);
INSERT INTO u VALUES ('A', 1, 3, '[]'), ('A', 1, -1, '[]');
SELECT partitions, inserted, updated, deleted FROM rowmatch.refresh('each_row');
SELECT p, v, j FROM each_row ORDER BY v;

-- A partition key that the query fixes.
SELECT rowmatch.create_matview('fixed', $$
  SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p, ts MEASURES sum(v) AS total PATTERN (a+) DEFINE a AS true)
  WHERE p = 'a' $$);
UPDATE t SET v = v + 1 WHERE id = 0;
SELECT partitions, inserted, updated, deleted FROM rowmatch.refresh('fixed');
SELECT p, ts, total FROM fixed;
DROP TABLE fixed;

-- Equal partition keys that are written differently.
CREATE TABLE n (p numeric, ts int, PRIMARY KEY (p, ts));
INSERT INTO n VALUES (1.0, 1);
SELECT rowmatch.create_matview('scaled', $$
  SELECT * FROM n MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts MEASURES a.ts AS at PATTERN (a) DEFINE a AS true) $$);
INSERT INTO n VALUES (1.00, 2);
SELECT partitions, inserted, updated, deleted FROM rowmatch.refresh('scaled');
DROP TABLE scaled;
CREATE TABLE i (p interval, ts int, PRIMARY KEY (p, ts));
INSERT INTO i VALUES ('1 day', 2);
SELECT rowmatch.create_matview('spans', $$
  SELECT at FROM i MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts MEASURES a.ts AS at PATTERN (a) DEFINE a AS true) $$);
INSERT INTO i VALUES ('24 hours', 1);
SELECT partitions, inserted, updated, deleted FROM rowmatch.refresh('spans');
TRUNCATE i;
INSERT INTO i VALUES ('24 hours', 1), ('24 hours', 2);
SELECT partitions, inserted, updated, deleted FROM rowmatch.refresh('spans');
DROP TABLE spans;

-- Other queries are recomputed, and only the difference is written.
\set clause 'MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts MEASURES a.v AS v PATTERN (a) DEFINE a AS true)'
SELECT rowmatch.create_matview('counted', 'SELECT p, count(*) FROM t ' || :'clause' || ' GROUP BY p');
INSERT INTO t VALUES (6, 'a', 9, 1);
SELECT inserted, updated, deleted FROM rowmatch.refresh('counted');
SELECT p, count FROM counted ORDER BY p;
SELECT rowmatch.create_matview('joined', 'SELECT * FROM (SELECT t.* FROM t JOIN u USING (p)) x ' || :'clause');
SELECT count(*) AS rows, (SELECT count(*) FROM rowmatch.verify('joined')) AS differences FROM joined;
SELECT rowmatch.create_matview('clocked', 'SELECT * FROM t ' || :'clause' || ' WHERE now() IS NOT NULL');
SELECT rowmatch.create_matview('nested', 'SELECT * FROM t ' || :'clause' || ' WHERE v IN (SELECT v FROM u)');
SELECT rowmatch.create_matview('limited', 'SELECT * FROM t ' || :'clause' || ' LIMIT 1');
SELECT matview, maintenance FROM rowmatch.matviews ORDER BY matview::text;
DROP TABLE tied, each_row, counted, joined, clocked, nested, limited;

-- An error stays in its partition, which keeps its old rows until it changes again.
TRUNCATE t;
INSERT INTO t VALUES (1, 'a', 1, 1), (2, 'b', 1, 2), (3, 'c', 1, 0);
SELECT rowmatch.create_matview('ratios', $$
  SELECT * FROM (SELECT * FROM t WHERE 100 / (v + 1) > 0) x MATCH_RECOGNIZE (
    PARTITION BY p ORDER BY ts MEASURES 100 / a.v AS ratio PATTERN (a) DEFINE a AS true) $$);
\set VERBOSITY terse
INSERT INTO t VALUES (4, 'a', 2, -1), (5, 'a', 3, 5), (6, 'b', 2, 4);
SELECT partitions, inserted FROM rowmatch.refresh('ratios');
SELECT p, ratio FROM ratios ORDER BY 1, 2;
SELECT * FROM rowmatch.matview_errors ORDER BY partition_key;
CALL rowmatch.rebuild('ratios', 1);
VACUUM FULL t;
SELECT inserted, updated, deleted FROM rowmatch.refresh('ratios');
SELECT p, ratio FROM ratios ORDER BY 1, 2;
DELETE FROM t WHERE v <= 0;
SELECT partitions, inserted FROM rowmatch.refresh('ratios');
SELECT p, ratio FROM ratios ORDER BY 1, 2;
SELECT * FROM rowmatch.matview_errors;
DROP TABLE ratios;

-- So does an error in a filter that is cheaper to test than the key.
CREATE TABLE raw (id text, ts int, v int);
INSERT INTO raw VALUES ('1', 1, 1), ('2', 1, 2);
SELECT rowmatch.create_matview('parsed', $$
  SELECT * FROM (SELECT * FROM raw WHERE 10 / v > 0 AND id IS DISTINCT FROM 'skip') x MATCH_RECOGNIZE (
    PARTITION BY abs(id::int) AS k ORDER BY ts MEASURES a.v AS v PATTERN (a) DEFINE a AS true) $$);
INSERT INTO raw VALUES ('1', 2, 0), ('2', 2, 3);
SELECT partitions, inserted FROM rowmatch.refresh('parsed');
TABLE rowmatch.matview_errors;

-- A row whose key fails is left out, and is reported unless the filter drops it.
DELETE FROM raw WHERE v = 0;
INSERT INTO raw VALUES ('skip', 1, 9), ('1', 3, 4);
SELECT inserted FROM rowmatch.refresh('parsed');
TABLE rowmatch.matview_errors;
INSERT INTO raw VALUES ('oops', 1, 8), (NULL, 1, 9), ('-2', 3, 5);
SELECT inserted FROM rowmatch.refresh('parsed');
INSERT INTO raw VALUES ('1', 4, 6), ('3', 1, 0);
SELECT partitions, inserted FROM rowmatch.refresh('parsed');
TABLE rowmatch.matview_errors ORDER BY partition_key;
CALL rowmatch.rebuild('parsed', 1);
TABLE rowmatch.matview_errors ORDER BY partition_key;
SELECT k, array_agg(v ORDER BY v) FROM parsed GROUP BY k ORDER BY k;
UPDATE raw SET id = '3', v = 8 WHERE id IN ('oops', '3');
SELECT inserted FROM rowmatch.refresh('parsed');
TABLE rowmatch.matview_errors;
SELECT * FROM rowmatch.verify('parsed');
DROP TABLE parsed, raw;

-- A view degrades an invalid skip whatever the setting, and counts the matches that it holds.
SET rowmatch.invalid_skip = error;
SELECT rowmatch.create_matview('skips', $$
  SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts MEASURES a.v AS v
    AFTER MATCH SKIP TO FIRST a PATTERN (a) DEFINE a AS true) $$);
INSERT INTO t VALUES (7, 'a', 4, 1);
SELECT inserted FROM rowmatch.refresh('skips');
SELECT skip_degradations FROM rowmatch.matviews;
RESET rowmatch.invalid_skip;

-- Settings are those of the view's creation.
CREATE TABLE times (at timestamptz PRIMARY KEY);
SET TimeZone = 'Asia/Tokyo';
SET DateStyle = ISO;
SELECT rowmatch.create_matview('days', $$
  SELECT * FROM times MATCH_RECOGNIZE (ORDER BY at MEASURES (a.at + interval '1 day')::text AS next PATTERN (a) DEFINE a AS true) $$);
SET TimeZone = 'UTC';
SET DateStyle = German;
INSERT INTO times VALUES ('2026-01-01 20:00+00');
SELECT inserted FROM rowmatch.refresh('days');
SELECT next, current_setting('TimeZone') FROM days;

-- A partitioned source, one of whose partitions has its columns in another order.
CREATE TABLE parts (p text, ts int, v int) PARTITION BY RANGE (ts);
CREATE INDEX ON parts (p, ts);
CREATE TABLE early PARTITION OF parts FOR VALUES FROM (0) TO (10);
CREATE TABLE late (v int, ts int, p text);
INSERT INTO early VALUES ('a', 1, 1);
INSERT INTO late VALUES (2, 11, 'a');
SELECT rowmatch.create_matview('runs', $$
  SELECT * FROM parts MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts MEASURES array_agg(v) AS vs PATTERN (a+) DEFINE a AS true) $$);
\set check 'SELECT FROM rowmatch.refresh(''runs'') \\g /dev/null \\\\ SELECT vs FROM runs'
ALTER TABLE parts ATTACH PARTITION late FOR VALUES FROM (10) TO (20);
:check;
INSERT INTO late VALUES (3, 12, 'a');
UPDATE parts SET ts = 13 WHERE v = 1;
:check;
ALTER TABLE parts DETACH PARTITION late;
DELETE FROM late WHERE v = 2;
ALTER TABLE parts ATTACH PARTITION late FOR VALUES FROM (10) TO (20);
INSERT INTO early VALUES ('a', 1, 4);
:check;
TRUNCATE early;
:check;
DROP TABLE late;
:check;

SET client_min_messages = warning;
DROP SCHEMA queries CASCADE;
SELECT count(*) FROM rowmatch.matviews;
