-- Recomputing a view, or rebuilding it, compares the view with a whole result in order of key. Keys
-- come in every kind of order here: ascending, descending, hashed, and ascending only from match to
-- match. One partition is many runs long, and the sorts spill.
SET client_min_messages = warning;
SET work_mem = '64kB';
CREATE TABLE readings (sensor int, n int, label text, v int, PRIMARY KEY (sensor, n));
INSERT INTO readings
SELECT CASE WHEN n <= 6000 THEN 0 ELSE (n - 6001) / 4 + 1 END, n, to_char(n, 'FM00000'), n
FROM generate_series(1, 8000) n;

CREATE TABLE orders (name text, clause text);
INSERT INTO orders VALUES
  ('ascending', 'ORDER BY n MEASURES FIRST(n) AS began, sum(v) AS total'),
  ('descending', 'ORDER BY n DESC MEASURES LAST(n) AS began, sum(v) AS total'),
  ('hashed', 'ORDER BY label MEASURES FIRST(n) AS began, sum(v) AS total'),
  ('by_match', 'ORDER BY n MEASURES FIRST(n) AS began, FINAL sum(v) AS total ALL ROWS PER MATCH');
SELECT count(rowmatch.create_matview(name, format(
  'SELECT sensor, began, total FROM readings MATCH_RECOGNIZE (PARTITION BY sensor %s
   PATTERN (a a) DEFINE a AS v > 0)', clause), populate => false))
FROM orders;
CREATE VIEW contents AS
  SELECT 'ascending' AS name, ctid AS place, * FROM ascending
  UNION ALL SELECT 'descending', ctid, * FROM descending
  UNION ALL SELECT 'hashed', ctid, * FROM hashed
  UNION ALL SELECT 'by_match', ctid, * FROM by_match;

-- The matches are the 4,000 pairs of an odd n and the next, and 1 + ... + 8000 is 32,004,000. An
-- empty view is filled in order of key.
CALL rowmatch.rebuild('ascending', batch_rows => 1500);
CALL rowmatch.rebuild('descending', batch_rows => 1500);
CALL rowmatch.rebuild('hashed', batch_rows => 1500);
CALL rowmatch.rebuild('by_match', batch_rows => 1500);
SELECT name, count(*), sum(total), count(*) FILTER (WHERE is_early) AS out_of_order
FROM (SELECT *, place < lag(place) OVER (PARTITION BY name ORDER BY _partition, _match) AS is_early
      FROM contents) c
GROUP BY name ORDER BY name;

-- Eight pairs get a total that is greater by 1, and the four pairs of sensors 1 and 2 go. Those
-- had the total 6001 + ... + 6008, or 48,036. No other row may be written.
CREATE TABLE earlier AS TABLE contents;
UPDATE readings SET v = v + 1 WHERE n % 1000 = 500;
DELETE FROM readings WHERE sensor IN (1, 2);
SELECT count(*) FROM orders, rowmatch.reset(name::regclass);
CREATE VIEW summary AS
  SELECT name, count(*), sum(c.total), count(*) FILTER (WHERE e.began IS NULL) AS written
  FROM contents c LEFT JOIN earlier e USING (name, place, _partition, _match)
  GROUP BY name ORDER BY name;
TABLE summary;

-- The same holds for a rebuild that takes the eight changes back.
TRUNCATE earlier;
INSERT INTO earlier TABLE contents;
UPDATE readings SET v = n WHERE v <> n;
CALL rowmatch.rebuild('ascending', batch_rows => 1500);
CALL rowmatch.rebuild('descending', batch_rows => 1500);
CALL rowmatch.rebuild('hashed', batch_rows => 1500);
CALL rowmatch.rebuild('by_match', batch_rows => 1500);
TABLE summary;

-- These rows are so wide that a run has two, and a match has three. So some runs ascend, and yet
-- overlap the next. All 90 rows stay where they are.
SELECT rowmatch.create_matview('wide', $$
  SELECT sensor, n, padding FROM (SELECT * FROM readings WHERE n > 6000 AND n % 4 > 0 AND sensor < 33)
  MATCH_RECOGNIZE (PARTITION BY sensor ORDER BY n MEASURES repeat('x', 20000 + v) AS padding
    ALL ROWS PER MATCH PATTERN (a{3}) DEFINE a AS v > 0)
$$);
SELECT array_agg(ctid) AS places FROM wide \gset
SELECT rowmatch.reset('wide');
SELECT count(*), count(*) FILTER (WHERE ctid = ANY (:'places')) AS unmoved FROM wide;

DROP VIEW summary, contents;
DROP TABLE wide, ascending, descending, hashed, by_match, earlier, orders, readings;
