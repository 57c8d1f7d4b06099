-- Reading a table a page at a time gives what the server's own scan gives.
SET max_parallel_workers_per_gather = 0;

-- A query of an input's rows, as a scan sees them.
CREATE FUNCTION passing(query text, input text) RETURNS text LANGUAGE sql RETURN format(
  'SELECT * FROM rowmatch.query(%L)',
  format(query, format('SELECT * FROM (%s) MATCH_RECOGNIZE (ORDER BY id ALL ROWS PER MATCH PATTERN (a))', input)));

-- Compares those rows, with page reads on and off, with the input's own, and EXPLAIN's counts for
-- the nodes under the scan with each other. `by_page` is the share of rows that were read by page.
CREATE FUNCTION compare(input text, OUT rows bigint, OUT same_rows bool, OUT same_counts bool,
                        OUT by_page text) LANGUAGE plpgsql AS $$
DECLARE
  digest constant text := 'SELECT count(*), md5(string_agg(t::text, '','' ORDER BY t::text)) FROM (%s) t';
  expected text; actual text; scan jsonb; counts jsonb[]; enabled text;
BEGIN
  EXECUTE format(digest, input) INTO rows, expected;
  same_rows := true;
  FOREACH enabled IN ARRAY '{off, on}'::text[] LOOP
    PERFORM set_config('rowmatch.enable_page_reads', enabled, true);
    EXECUTE passing(digest, input) INTO rows, actual;
    same_rows := same_rows AND actual IS NOT DISTINCT FROM expected;
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || passing('%s', input) INTO scan;
    scan := jsonb_path_query_first(scan, 'strict $.** ? (@."Custom Plan Provider" == "RowMatch")');
    counts := counts || (jsonb_path_query_array(scan->'Plans', 'strict $.**."Actual Rows"', silent => true) ||
                         jsonb_path_query_array(scan->'Plans', 'strict $.**."Rows Removed by Filter"', silent => true));
    ASSERT enabled = 'on' OR scan->'Rows Read by Page' = '0';
  END LOOP;
  same_counts := counts[1] = counts[2] AND counts[1] <> '[]';
  by_page := CASE WHEN scan->'Rows Read by Page' = '0' THEN 'none'
                  WHEN (scan->'Rows Read by Page')::int > 0.8 * rows THEN 'most' ELSE 'some' END;
END $$;
SET rowmatch.input_strategy = hash;

-- Every length and alignment, each after a value that leaves it out of line. The second half has nulls.
CREATE TABLE mixed (id int, b bool, i2 smallint, t text, i8 bigint, c "char", f4 real, n numeric, u uuid,
                    v varchar(200), f8 float8, nm name, a float8[], mac macaddr, iv interval, d date);
INSERT INTO mixed
SELECT i, i % 3 = 0, -i, left('abcdefghijk', i % 11), -i * 10000000000, chr(65 + i % 26), i / 7.0, i / 100.0,
       md5(i::text)::uuid, repeat('v', i % 150), i / 3.0, 'name' || i, array_fill(i, ARRAY[i % 17]),
       ('08002b0102' || lpad(to_hex(i % 256), 2, '0'))::macaddr, i * interval '1 hour', date '1999-01-01' + i
FROM generate_series(1, 600) i;
INSERT INTO mixed
SELECT (jsonb_populate_record(m, (SELECT coalesce(jsonb_object_agg(key, NULL::int), '{}') FROM jsonb_object_keys(to_jsonb(m)) key
                                  WHERE key <> 'id' AND ascii(md5(key || id)) % 4 = 0) ||
                                 jsonb_build_object('id', id + 600))).*
FROM mixed m;
SELECT * FROM compare('SELECT * FROM mixed');
SELECT * FROM compare('SELECT id, d, b FROM mixed');

-- Filters that run over columns, and some that leave the scan to the server.
SELECT filter, c.same_rows, c.same_counts, c.by_page
FROM unnest(ARRAY[
  'i2 < -100', '5.5 >= n', 'b', 'NOT b', 't IS NULL', 'u IS NOT NULL AND v LIKE ''vvv%'' AND f4 > 3',
  'v <> ''vvv''', 't IN (''ab'', NULL, ''abcdefghij'')', 'd < now() - interval ''1 year''', 'id > (SELECT 700)',
  'id > (SELECT NULL::int)', 'id = ANY (''{}'')', 'id % 2 = 0', 'b OR i2 < -5', 'id > random() - 1', 'id > i2',
  't NOT IN (''a'', ''ab'')']) filter,
  compare('SELECT id, t, n FROM mixed WHERE ' || filter) c;

-- A later conjunct, and the other side of its operator, are reached only if a row gets that far.
SELECT * FROM compare($$SELECT id FROM mixed WHERE id < 0 AND i2 < 1 / (SELECT 0)$$);
CREATE TABLE patterns AS SELECT i AS id, CASE WHEN i = 50 THEN '(' ELSE 'a' END AS pattern FROM generate_series(1, 100) i;
SELECT * FROM compare($$SELECT id FROM patterns WHERE id <> 50 AND 'a' ~ pattern$$);
SELECT passing('%s', $$SELECT id FROM patterns WHERE id <> 51 AND 'a' ~ pattern$$) AS failing \gset
:failing;

-- A computed column is the server's work.
SELECT * FROM compare('SELECT id + 1 AS id FROM mixed');

-- Dead, updated and rolled-back rows, and changes made after a cursor was opened. The ids that
-- remain add up to 500500 - 50500.
CREATE TABLE changing AS SELECT i AS id, 'old' AS note, i AS v FROM generate_series(1, 1000) i;
DELETE FROM changing WHERE id % 10 = 0;
UPDATE changing SET note = 'new' WHERE id % 10 = 1;
BEGIN;
DELETE FROM changing WHERE id % 10 = 2;
INSERT INTO changing SELECT * FROM changing;
ROLLBACK;
SELECT * FROM compare('SELECT * FROM changing');
SELECT passing('SELECT count(*), sum(v) FROM (%s) m', 'SELECT * FROM changing') AS totals \gset
BEGIN;
DECLARE before CURSOR FOR :totals;
UPDATE changing SET v = 0;
FETCH before;
-- Each of the 900 rows is counted once for the table.
SELECT pg_stat_get_xact_tuples_returned('changing'::regclass) AS returned \gset
:totals;
SELECT pg_stat_get_xact_tuples_returned('changing'::regclass) - :returned AS returned;
ROLLBACK;

-- Dropped columns, and rows that are older than a column.
ALTER TABLE changing DROP COLUMN note, ADD COLUMN added text DEFAULT 'default', ADD COLUMN empty int;
INSERT INTO changing SELECT i, i, 'stored', i FROM generate_series(1001, 1900) i;
SELECT * FROM compare('SELECT id, v FROM changing');
SELECT * FROM compare('SELECT * FROM changing');
SELECT * FROM compare($$SELECT id FROM changing WHERE added = 'default'$$);

-- Values that are compressed in their row, and out of line.
CREATE TEMPORARY TABLE toasted AS
SELECT i AS id, CASE WHEN i % 10 = 0 THEN (SELECT string_agg(md5((i + j)::text), '') FROM generate_series(1, 300) j)
                     WHEN i % 10 = 1 THEN repeat('x', 10000 + i) ELSE 'short' END AS body
FROM generate_series(1, 200) i;
SELECT * FROM compare('SELECT * FROM toasted');
SELECT * FROM compare($$SELECT * FROM toasted WHERE body LIKE 'xx%'$$);
-- Three rows in ten differ from the one before, and the first has none before it.
SELECT * FROM rowmatch.query($$
  SELECT count(*) FROM toasted MATCH_RECOGNIZE (ORDER BY id PATTERN (a) DEFINE a AS body <> PREV(body))$$);

-- A partitioned table, whose partitions differ in layout and in their filters.
CREATE TABLE parts (id int, note text, v int) PARTITION BY RANGE (id);
CREATE TABLE parts_0 PARTITION OF parts FOR VALUES FROM (0) TO (500);
CREATE TABLE parts_1 (v int, gone bigint, id int, note text);
ALTER TABLE parts_1 DROP COLUMN gone;
ALTER TABLE parts ATTACH PARTITION parts_1 FOR VALUES FROM (500) TO (1000);
CREATE TABLE parts_2 PARTITION OF parts FOR VALUES FROM (1000) TO (1500);
INSERT INTO parts SELECT i, 'note ' || i, i % 7 FROM generate_series(0, 1499) i;
SELECT * FROM compare('SELECT * FROM parts');
SELECT * FROM compare('SELECT * FROM parts WHERE v = 3 AND id >= (SELECT 600)');
SELECT * FROM compare('SELECT id, v FROM parts_0 WHERE v = 1 UNION ALL SELECT v, id FROM parts_1 WHERE v % 2 = 0
                       UNION ALL SELECT id, v FROM parts_2 WHERE v > 4');

-- Rescans, one of them with a new filter and one after the scan has stopped in the middle of a page.
-- v = k in 72 of the first 500 rows if k < 3, and otherwise in 71.
SET rowmatch.input_strategy = ordered;
SELECT * FROM rowmatch.query($$
  SELECT k, (SELECT count(*) FROM (SELECT * FROM parts_0 WHERE v = k) MATCH_RECOGNIZE (PATTERN (a))),
         (SELECT id FROM (SELECT * FROM parts_0 WHERE v > k) MATCH_RECOGNIZE (ALL ROWS PER MATCH PATTERN (a)) LIMIT 1)
  FROM generate_series(1, 4) k$$);
SET rowmatch.input_strategy = hash;

-- Row security. The policy hides the row whose pattern would raise an error.
CREATE ROLE regress_page_reader;
GRANT SELECT ON patterns TO regress_page_reader;
ALTER TABLE patterns ENABLE ROW LEVEL SECURITY;
CREATE POLICY low ON patterns USING (id < current_setting('regress.ceiling')::int);
SET regress.ceiling = 50;
SET ROLE regress_page_reader;
SELECT * FROM compare($$SELECT * FROM patterns WHERE 'a' ~ pattern$$);
RESET ROLE;

-- A cursor keeps the rights of the role that opened it to call a function in its filter.
CREATE FUNCTION private_ceiling() RETURNS int STABLE LANGUAGE plpgsql AS 'BEGIN RETURN 11; END';
REVOKE EXECUTE ON FUNCTION private_ceiling FROM PUBLIC;
SELECT passing('SELECT count(*) FROM (%s) m', 'SELECT id FROM parts WHERE id < private_ceiling()') AS counting \gset
BEGIN;
DECLARE opened CURSOR FOR :counting;
SET LOCAL ROLE regress_page_reader;
FETCH opened;
COMMIT;

-- In parallel, each row is read once. The ids with v <> 0 add up to 1499 * 750 - 7 * 214 * 215 / 2.
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SELECT * FROM rowmatch.query($$
  SELECT count(*), sum(id) FROM parts MATCH_RECOGNIZE (PARTITION BY v ORDER BY id ALL ROWS PER MATCH PATTERN (a))
  WHERE v <> 0$$);

DROP TABLE mixed, patterns, changing, toasted, parts;
DROP ROLE regress_page_reader;
DROP FUNCTION compare, passing, private_ceiling;
