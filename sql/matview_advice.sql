-- What views advise can be done, and they are in the way of no more than they must be.
CREATE SCHEMA advice;
SET search_path = advice;
SET TimeZone = 'America/Havana';
\pset format unaligned
\pset tuples_only on

-- The hint has only what an index can hold, and that index is then used.
CREATE TABLE swipes (badge int, at timestamptz);
INSERT INTO swipes SELECT b, t FROM generate_series(1, 3) b,
  generate_series(timestamptz '2025-09-01', '2025-12-31', '30 min') t;
CREATE FUNCTION daily(key text, order_key text DEFAULT 'at') RETURNS text
RETURN format('SELECT * FROM swipes MATCH_RECOGNIZE (PARTITION BY %s ORDER BY %s
               MEASURES count(*) AS n PATTERN (s+))', key, order_key);
SELECT rowmatch.create_matview('by_date', daily('badge, at::date AS day'));
SELECT rowmatch.create_matview('in_dates', daily('badge', 'at::date'));
SELECT rowmatch.create_matview('by_name', daily($$to_char(at, 'Day') AS day$$));
DROP TABLE in_dates, by_name;
CREATE INDEX ON advice.swipes (badge, at);
ANALYZE swipes;
SELECT rowmatch.create_matview('by_day', daily($$badge, date_trunc('day', at) AS day$$));
SELECT rowmatch.create_matview('by_bin', daily($$badge, date_bin('6 h', at, '2000-01-01') AS bin$$));
SELECT rowmatch.create_matview('by_weekday', daily($$badge, extract(dow FROM at) AS day$$));

-- That night has two midnights. A refresh reads a few days of one badge, of 17,000 rows.
CREATE FUNCTION cost_of(view regclass) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  scans bigint := pg_stat_get_xact_numscans('swipes'::regclass);
  entries bigint := pg_stat_get_xact_tuples_returned('swipes_badge_at_idx'::regclass);
BEGIN
  PERFORM rowmatch.refresh(view);
  scans := pg_stat_get_xact_numscans('swipes'::regclass) - scans;
  entries := pg_stat_get_xact_tuples_returned('swipes_badge_at_idx'::regclass) - entries;
  RETURN format('%s: %s table scans, under %s index entries, %s wrong', view, scans,
                CASE WHEN entries < 1000 THEN 1000 WHEN entries < 17000 THEN 17000 END,
                (SELECT count(*) FROM rowmatch.verify(view)));
END $$;
INSERT INTO swipes VALUES (2, '2025-11-02 00:10-04');
SELECT cost_of(v) FROM unnest('{by_date, by_day, by_bin, by_weekday}'::regclass[]) v;
INSERT INTO swipes VALUES (2, 'infinity'), (2, NULL), (NULL, '2025-10-01');
SELECT split_part(cost_of(v), ', ', 3) FROM unnest('{by_date, by_day}'::regclass[]) v;
CALL rowmatch.rebuild('by_day', batch_rows => 5000);
SELECT count(*) FROM rowmatch.verify('by_day');
DROP TABLE by_date, by_bin, by_weekday;

-- A view is stale if one that it reads is.
SET client_min_messages = warning;
SELECT rowmatch.create_matview('days', $$SELECT * FROM by_day MATCH_RECOGNIZE (
  ORDER BY day MEASURES count(*) AS n PATTERN (a+))$$);
SELECT rowmatch.create_matview('last', $$SELECT * FROM days MATCH_RECOGNIZE (
  MEASURES max(n) AS n PATTERN (a+))$$);
\set stale 'SELECT matview, stale FROM rowmatch.matviews WHERE matview::text IN (''by_day'', ''days'', ''last'') ORDER BY 1'
INSERT INTO swipes VALUES (9, '2025-10-01');
:stale;
SELECT updated FROM rowmatch.refresh('last');
:stale;
DROP TABLE last, days;

-- A rebuild brings back triggers that were dropped.
DO $$ DECLARE t name; BEGIN
  FOR t IN SELECT tgname FROM pg_trigger WHERE tgrelid = 'swipes'::regclass LOOP
    EXECUTE format('DROP TRIGGER %I ON swipes', t);
  END LOOP;
END $$;
CALL rowmatch.rebuild('by_day');
DELETE FROM swipes WHERE badge = 9;
SELECT partitions, deleted FROM rowmatch.refresh('by_day');
DROP TABLE by_day;

-- Columns that SELECT * passes on, and nothing reads, can be dropped or changed.
CREATE DOMAIN label AS text NOT NULL;
CREATE TABLE t (id serial PRIMARY KEY, k int, ts int, x int, note label, extra int);
CREATE TABLE u (LIKE t);
CREATE TABLE names (k int PRIMARY KEY, name text, extra int);
INSERT INTO t (k, ts, x, note) SELECT 1, g, g, '' FROM generate_series(1, 5) g;
INSERT INTO names VALUES (1, 'one');
SELECT rowmatch.declare_stream('t', 'append_only');
\set pairs ' MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES sum(x) AS n PATTERN (a b))'
SELECT rowmatch.create_matview(name, query, emit => emit) FROM (VALUES
  ('filtered', 'SELECT * FROM (SELECT * FROM t WHERE x > 0)' || :'pairs', 'updates'),
  ('named', 'WITH a AS (SELECT * FROM t), b AS (TABLE a) SELECT * FROM b' || :'pairs', 'updates'),
  ('united', 'SELECT * FROM (TABLE t UNION ALL TABLE u)' || :'pairs', 'updates'),
  ('joined', 'SELECT * FROM (SELECT * FROM (TABLE t) t JOIN names USING (k)
              WHERE EXISTS (SELECT * FROM u) OR x > 0)' || :'pairs', 'updates'),
  ('all_rows', 'SELECT k, ts, x AS n FROM t MATCH_RECOGNIZE (
                PARTITION BY k ORDER BY ts ALL ROWS PER MATCH PATTERN (a b))', 'updates'),
  ('alerts', 'SELECT * FROM (SELECT * FROM t WHERE x > 0)' || :'pairs', 'final')) v (name, query, emit);
ALTER TABLE t DROP note, ALTER extra TYPE text;
ALTER TABLE u DROP note;
ALTER TABLE names DROP extra;
DROP DOMAIN label;
INSERT INTO t (k, ts, x) VALUES (1, 6, 6), (1, 7, 7);
SELECT v, inserted FROM unnest('{filtered, named, united, joined, all_rows, alerts}'::regclass[]) v,
  rowmatch.refresh(v);

-- An error about a column that is in use names the views.
DROP TABLE named, united, joined, all_rows;
ALTER TABLE t DROP x;
ALTER TABLE t ALTER x TYPE bigint;

-- The primary key only breaks ties, so it can be widened, though rows wait in final views.
CREATE TABLE other (LIKE t INCLUDING ALL);
SELECT rowmatch.declare_stream('other', 'append_only');
SELECT rowmatch.create_matview('both_tables', $$SELECT * FROM (TABLE t UNION ALL TABLE other)
  MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES array_agg(x) AS xs PATTERN (a b c)
  DEFINE a AS x = 7)$$, emit => 'final');
SELECT rowmatch.create_matview('by_id', $$SELECT * FROM t MATCH_RECOGNIZE (
  ORDER BY ts MEASURES a.id AS id PATTERN (a))$$, emit => 'final');
ALTER TABLE t ALTER id TYPE bigint;
DROP TABLE by_id;
ALTER TABLE t ALTER id TYPE text;
BEGIN;
INSERT INTO t VALUES (-1, 1, 8, 8);
ALTER TABLE t ALTER id TYPE bigint;
INSERT INTO t VALUES (-5000000000, 1, 8, 80), (5000000000, 1, 9, 9);
COMMIT;
SELECT v, inserted FROM unnest('{alerts, both_tables}'::regclass[]) v, rowmatch.refresh(v);
SELECT max(n), (SELECT xs FROM both_tables) FROM alerts;
ALTER TABLE t DROP id;
SELECT count(*) FROM rowmatch.refresh('filtered'), rowmatch.verify('filtered');

-- What DISTINCT, UNION or a whole row needs is in use.
CREATE TABLE twice (k int, ts int, x int, copy int);
INSERT INTO twice VALUES (1, 1, 1, 1), (1, 1, 1, 2);
SELECT rowmatch.create_matview('d', 'SELECT * FROM (SELECT DISTINCT * FROM twice)' || :'pairs'),
       rowmatch.create_matview('s', 'SELECT * FROM (TABLE twice UNION TABLE twice)' || :'pairs'),
       rowmatch.create_matview('w', 'SELECT max(r::text) AS n FROM (TABLE twice) r');
SELECT d.n, s.n, w.n FROM d, s, w;

-- Both a table and the one that it joins as a partition may be declared append-only.
CREATE TABLE parent (ts int) PARTITION BY RANGE (ts);
CREATE TABLE child (ts int);
INSERT INTO child VALUES (1);
SELECT rowmatch.declare_stream('parent', 'append_only'), rowmatch.declare_stream('child', 'append_only');
ALTER TABLE parent ATTACH PARTITION child DEFAULT;
SELECT rowmatch.declare_stream('parent', 'retract');
SELECT rowmatch.declare_stream('parent', 'append_only');
ALTER TABLE parent DETACH PARTITION child;
UPDATE child SET ts = 2;

-- A view that could not be restored is refused, and one that could not hold NULL is not made so.
CREATE TABLE mixed AS SELECT 1 AS k, 1 AS ts, 'a' COLLATE "POSIX" AS s, 'b' COLLATE "C" AS t;
SELECT rowmatch.create_matview('v', $$SELECT * FROM mixed MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES s || t AS x PATTERN (a+))$$);
CREATE DOMAIN qty AS numeric(4, 1) NOT NULL;
CREATE TABLE stock (k int, n qty);
SELECT rowmatch.create_matview('v', 'SELECT n FROM names LEFT JOIN stock USING (k)');
SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'v'::regclass AND attname = 'n';

DROP SCHEMA advice CASCADE;
