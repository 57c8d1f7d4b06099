-- freeze_after: a view outlives its source's retention. "archive" keeps every row.
CREATE SCHEMA freezing;
SET search_path = freezing;
SET client_min_messages = warning;
CREATE TABLE t (p int, ts int, v int) PARTITION BY RANGE (ts);
CREATE INDEX ON t (p, ts);
CREATE TABLE archive (LIKE t);
CREATE TABLE users (id int PRIMARY KEY, plan int);
INSERT INTO users SELECT i, i % 3 FROM generate_series(0, 9) i;
CREATE TABLE queries (name text, query text);
INSERT INTO queries VALUES
  ('shapes', 'SELECT * FROM <T> MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts
     MEASURES FIRST(ts) AS began, count(*) AS n, MATCH_NUMBER() AS number
     PATTERN (low mid* high) WITHIN 60 DEFINE low AS v < 3, mid AS v < 7, high AS v >= 7)'),
  ('overlapping', 'SELECT * FROM <T> MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts
     MEASURES FIRST(ts) AS began, count(*) AS n AFTER MATCH SKIP TO NEXT ROW
     PATTERN (a b*? c) WITHIN 60 DEFINE a AS v < 5, b AS true, c AS v = a.v + 5)'),
  ('all_rows', 'SELECT * FROM <T> MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts MEASURES CLASSIFIER() AS class
     ALL ROWS PER MATCH WITH UNMATCHED ROWS PATTERN (a b) WITHIN 60 DEFINE a AS v < 3, b AS v > a.v)'),
  ('by_plan', 'SELECT plan, began / 100 AS day, count(*), sum(n) FROM <T> MATCH_RECOGNIZE (
     PARTITION BY p ORDER BY ts MEASURES FIRST(ts) AS began, count(*) AS n
     PATTERN (a{2,}) WITHIN 60 DEFINE a AS v > 3) JOIN users ON id = p GROUP BY 1, 2');
SELECT count(rowmatch.create_matview(name, replace(query, '<T>', 't'), freeze_after => 150)) FROM queries;
DO $$
DECLARE name text; query text;
BEGIN
  FOR name, query IN SELECT q.name, replace(q.query, '<T>', 'archive') FROM queries q LOOP
    EXECUTE format('CREATE VIEW %I AS SELECT * FROM rowmatch.match_recognize(%L) AS m (%s)',
                   name || '_twin', query, rowmatch.describe(query));
  END LOOP;
END $$;
CREATE FUNCTION wrong_views() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE name text; differs boolean;
BEGIN
  FOR name IN SELECT q.name FROM queries q LOOP
    PERFORM rowmatch.refresh(name);
    EXECUTE format($q$SELECT array(SELECT to_jsonb(x) - '_partition' - '_match' FROM %I x ORDER BY 1)
      <> array(SELECT to_jsonb(x) FROM %I x ORDER BY 1)$q$, name, name || '_twin') INTO differs;
    IF differs OR EXISTS (SELECT FROM rowmatch.verify(name)) THEN RETURN NEXT name; END IF;
  END LOOP;
END $$;

-- A day has 100 positions, and four are kept. Some keys have few rows, and each is silent for days.
DO $$
DECLARE name text;
BEGIN
  FOR day IN 0..11 LOOP
    EXECUTE format('CREATE TABLE t%s PARTITION OF t FOR VALUES FROM (%s) TO (%s)', day, day * 100, day * 100 + 100);
    EXECUTE format('DROP TABLE IF EXISTS t%s', CASE WHEN day >= 4 THEN day - 4 ELSE 99 END);
    WITH added AS (
      INSERT INTO t SELECT p, ts, abs(hashint4(ts * 10 + p) % 10)
      FROM generate_series(0, 9) p, generate_series(greatest(day * 100 - 40, 0), day * 100 + 99) ts
      WHERE abs(hashint4(day * 100000 + p * 2000 + ts) % 100) < 60 / (p + 1) AND (day + p) % 9 < 4 + 9 * (p = 0)::int
        AND (p, ts) NOT IN (SELECT p, ts FROM t) RETURNING *)
    INSERT INTO archive TABLE added;
    DELETE FROM t WHERE ts = day * 100 - 20;
    DELETE FROM archive WHERE ts = day * 100 - 20;
    UPDATE users SET plan = day % 3 WHERE id = day % 10;
    COMMIT;
    FOR name IN SELECT wrong_views() LOOP RAISE WARNING 'day %: % is wrong', day, name; END LOOP;
    COMMIT;
  END LOOP;
END $$;

-- Dropping a frozen partition reads nothing, and changes behind the horizon are ignored.
DROP TABLE t8;
UPDATE t SET v = 9 - v WHERE ts < 950;
SELECT name, partitions, rows_read FROM queries, rowmatch.refresh(name);
CALL rowmatch.rebuild('shapes');
CALL rowmatch.rebuild('overlapping');
CALL rowmatch.rebuild('all_rows');
CALL rowmatch.rebuild('by_plan');
SELECT wrong_views();

-- Frozen matches are joined to today's lookups.
UPDATE users SET plan = 7;
SELECT wrong_views();

-- A new query keeps them, if it can.
SELECT rowmatch.alter_matview('shapes', replace(replace(query, '<T>', 't'), 'AS n,', 'AS n, max(v) AS top,'))
FROM queries WHERE name = 'shapes';
SELECT count(*) = (SELECT count(*) FROM shapes_twin) AS all_kept,
       bool_and(top IS NULL) FILTER (WHERE began < 900) AS frozen_lack_it,
       bool_and(top IS NOT NULL) FILTER (WHERE began > 1100) AS others_have_it FROM shapes;
SELECT rowmatch.alter_matview('by_plan', replace(replace(replace(query, '<T>', 't'),
  'MEASURES', 'MEASURES max(v) AS top,'), 'sum(n)', 'sum(n), min(top)')) FROM queries WHERE name = 'by_plan';
SELECT sum(sum) = (SELECT sum(sum) FROM by_plan_twin) AS all_kept,
       bool_and(min IS NULL) FILTER (WHERE day < 9) AS frozen_lack_it,
       bool_and(min IS NOT NULL) FILTER (WHERE day = 11) AS others_have_it FROM by_plan;
SELECT rowmatch.alter_matview('by_plan', replace(replace(replace(query, '<T>', 't'),
  'count(*) AS n', 'count(*)::int AS n'), 'sum(n)', 'sum(n)::numeric AS sum, 1 AS min')) FROM queries WHERE name = 'by_plan';

-- reset forgets them.
SELECT rowmatch.reset('overlapping');
SELECT min(began) >= 900 AS forgotten FROM overlapping;

-- A key that is ahead of the clock does not move the horizon, and an option set later takes effect.
CREATE TABLE timed (p int, ts timestamptz, v int);
CREATE INDEX ON timed (p, ts);
INSERT INTO timed VALUES (1, '2020-01-01', 1), (1, '2020-01-20', 2), (1, '2020-01-25', 3), (1, '2999-01-01', 4);
SELECT rowmatch.create_matview('clock', $$
  SELECT v FROM timed MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts MEASURES a.v AS v PATTERN (a) DEFINE a AS true) $$);
SELECT rowmatch.alter_matview('clock', freeze_after => '10 days');
TRUNCATE timed;
SELECT deleted FROM rowmatch.refresh('clock');
SELECT v FROM clock;

SELECT rowmatch.alter_matview('clock', freeze_after => '-1 day');
SELECT rowmatch.create_matview('backward', $$
  SELECT * FROM timed MATCH_RECOGNIZE (ORDER BY ts DESC MEASURES a.v AS v PATTERN (a) DEFINE a AS true) $$,
  freeze_after => '1 day');
DROP SCHEMA freezing CASCADE;
