-- Views over lookups, groups, plain views, partitions and inheritance children. Each has a twin, a
-- plain view of the same text, which it must equal.
CREATE SCHEMA schemas;
SET search_path = schemas;
SET client_min_messages = warning;
SET jit = off;
CREATE TABLE plans (id int PRIMARY KEY, name text);
CREATE TABLE users (id int PRIMARY KEY, plan int, active boolean);
CREATE TABLE settings (least_v int);
CREATE TABLE t (p int, ts timestamp, v int, w int) PARTITION BY RANGE (ts);
CREATE INDEX ON t (p, ts);
CREATE FUNCTION at(n int) RETURNS timestamp IMMUTABLE RETURN timestamp '2020-01-01' + n * interval '1 minute';
CREATE TABLE t0 PARTITION OF t FOR VALUES FROM (at(0)) TO (at(200));
CREATE TABLE t1 PARTITION OF t FOR VALUES FROM (at(200)) TO (at(400));
CREATE TABLE t2 PARTITION OF t FOR VALUES FROM (at(400)) TO (at(600));
INSERT INTO plans VALUES (0, 'free'), (1, 'pro'), (2, NULL);
INSERT INTO users SELECT i, i % 4, i <> 3 FROM generate_series(0, 4) i;
INSERT INTO settings VALUES (1);
INSERT INTO t SELECT p, at(n), abs(hashint4(p * 7919 + n) % 10), abs(hashint4(n - p) % 6)
FROM generate_series(0, 5) p, generate_series(0, 599) n;
CREATE VIEW active_users AS SELECT * FROM users WHERE active;
CREATE VIEW staged AS SELECT p, ts, v + 1 AS v, w FROM t WHERE w > 0;
CREATE VIEW enriched AS SELECT s.*, u.plan FROM staged s JOIN active_users u ON u.id = s.p;

CREATE TABLE twins (name text);
-- <V> stands for a clause.
CREATE FUNCTION twin(name text, query text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  query := replace(query, '<V>', 'MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts
    MEASURES FIRST(ts) AS began, LAST(down.v) AS bottom, LAST(up.w) AS w, count(*) AS n
    PATTERN (down+ up+) DEFINE down AS v < PREV(v), up AS v > PREV(v))');
  PERFORM rowmatch.create_matview(name, query);
  EXECUTE format('CREATE VIEW %I AS SELECT * FROM rowmatch.match_recognize(%L) AS m (%s)',
                 name || '_twin', query, rowmatch.describe(query));
  INSERT INTO twins VALUES (name);
  RETURN (SELECT maintenance FROM rowmatch.matviews WHERE matview = twin.name::regclass);
END $$;
CREATE FUNCTION differs(name text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE result boolean;
BEGIN
  EXECUTE format('SELECT array(SELECT ROW(%1$s) FROM %2$I ORDER BY %1$s) <> array(SELECT ROW(%1$s) FROM %3$I ORDER BY %1$s)',
    (SELECT string_agg(attname, ', ') FROM pg_attribute WHERE attrelid = (name || '_twin')::regclass),
    name, name || '_twin') INTO result;
  RETURN result;
END $$;
CREATE FUNCTION wrong_views() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE name text;
BEGIN
  FOR name IN TABLE twins LOOP
    PERFORM rowmatch.refresh(name);
    IF differs(name) THEN RETURN NEXT name; END IF;
  END LOOP;
END $$;

SELECT name, twin(name, query) FROM (VALUES
  ('bare', 'SELECT * FROM t <V>'),
  ('views', 'SELECT * FROM enriched <V>'),
  ('below', 'SELECT * FROM (SELECT u.id AS p, ts, v * (u.plan + 1) AS v, w FROM users u, t WHERE t.p = u.id AND active) x <V>'),
  ('below_chain', $$SELECT * FROM (SELECT p, ts, v + length(coalesce(name, '')) AS v, w
     FROM t LEFT JOIN users u ON u.id = t.w LEFT JOIN plans ON plans.id = u.plan) x <V>$$),
  ('below_union', $$SELECT * FROM (SELECT p, ts, v + plan AS v, w FROM (SELECT * FROM t WHERE w < 2
     UNION ALL SELECT p, ts, v, 4 FROM t WHERE w > 3) x JOIN users ON users.id = w) y <V>$$),
  ('setting', 'SELECT * FROM (SELECT * FROM t WHERE v >= (SELECT max(least_v) FROM settings)) x <V>'),
  ('in_define', $$SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY p ORDER BY ts MEASURES FIRST(ts) AS began
     PATTERN (a{3}) DEFINE a AS v > (SELECT max(least_v) FROM settings))$$),
  ('above', 'SELECT m.*, name FROM users u JOIN t <V> m ON m.p = u.id LEFT JOIN plans ON plans.id = u.plan WHERE active'),
  ('above_measure', 'SELECT m.*, plan FROM active_users u RIGHT JOIN t <V> m ON m.w = u.id'),
  ('above_setting', 'SELECT * FROM t <V> WHERE n > (SELECT max(least_v) FROM settings)'),
  ('bars', $$SELECT * FROM (SELECT p, date_bin('4 minutes', ts, '2020-01-01') AS ts, sum(v) AS v, max(w) AS w
     FROM t GROUP BY 1, 2 HAVING count(*) > 1) x <V>$$),
  ('any_groups', 'SELECT * FROM (SELECT p, min(ts) AS ts, sum(v) AS v, w FROM t GROUP BY p, w, ts::time(0) < ''05:00'', v) x <V>'),
  ('moving', $$SELECT * FROM (SELECT p, ts, sum(v) OVER (f ROWS 3 PRECEDING) AS v, lead(w, 2) OVER f AS w
     FROM t WINDOW f AS (PARTITION BY p ORDER BY ts)) x <V>$$),
  ('running', 'SELECT * FROM (SELECT p, ts, sum(v) OVER (PARTITION BY p ORDER BY ts) % 7 AS v, w FROM t) x <V>'),
  ('grouped', 'SELECT p, bottom, count(*), max(n) FROM t <V> GROUP BY p, bottom HAVING count(*) > 2 ORDER BY sum(n)'),
  ('total', 'SELECT count(*), avg(n) FROM t <V> WHERE bottom = 0'),
  ('distinct_rows', 'SELECT DISTINCT bottom, n FROM t <V>'),
  ('distinct_on', 'SELECT DISTINCT ON (p) p, began FROM t <V> ORDER BY p, n DESC, began'),
  ('by_plan', $$SELECT name, date_trunc('hour', began) AS hour, count(*), sum(n)
     FROM enriched <V> m JOIN users u ON u.id = m.w JOIN plans ON plans.id = u.plan GROUP BY 1, 2$$),
  ('named_groups', 'SELECT g.*, plan FROM (SELECT p, count(*) FROM t <V> GROUP BY p) g JOIN users ON id = p'),
  ('window_form', $$SELECT p, ts, count(*) OVER w AS n, (SELECT max(least_v) FROM settings) FROM t
     WINDOW w AS (PARTITION BY p ORDER BY ts ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING
                  PATTERN (a{2}) DEFINE a AS v > 5)$$)
) q (name, query);
SELECT wrong_views();

-- A change reads only the rows near it, or those that it joins. There are 3,600 rows in 6 partitions.
UPDATE t SET v = v + 1, w = 5 WHERE p = 1 AND ts = at(300);
SELECT name, partitions, rows_read < 150 AS near FROM twins, rowmatch.refresh(name)
WHERE name IN ('views', 'below', 'above', 'bars', 'moving', 'grouped', 'by_plan');
SELECT wrong_views();
UPDATE users SET plan = 0 WHERE id = 1;
SELECT name, partitions, rows_read <= 600 AS one_user FROM twins, rowmatch.refresh(name)
WHERE name IN ('bare', 'below', 'above', 'named_groups');
SELECT wrong_views();

-- A changed group is an update of its row.
DELETE FROM t WHERE p = 2 AND ts < at(50);
SELECT inserted, updated, deleted FROM rowmatch.refresh('named_groups');

-- Table partitions cost their own rows.
SELECT wrong_views();
CREATE TABLE t3 PARTITION OF t FOR VALUES FROM (at(600)) TO (at(800));
SELECT partitions, rows_read FROM rowmatch.refresh('bare');
ALTER TABLE t DETACH PARTITION t0;
SELECT partitions, rows_read < 400 AS few FROM unnest('{bare, bars}'::text[]) name, rowmatch.refresh(name);
SELECT wrong_views();
ALTER TABLE t ATTACH PARTITION t0 FOR VALUES FROM (at(0)) TO (at(200));
SELECT partitions, rows_read < 1600 AS its_own FROM rowmatch.refresh('bare');
SELECT wrong_views();

-- Random changes. No two rows of a partition have one time, so each query has one right result.
CREATE FUNCTION dice(n int) RETURNS int VOLATILE RETURN floor(random() * n);
CREATE FUNCTION change() RETURNS void LANGUAGE plpgsql AS $$
DECLARE a int := dice(7); b int := dice(700); c int := dice(5);
BEGIN
  CASE dice(12)
  WHEN 0, 1 THEN DELETE FROM t WHERE p = a AND ts BETWEEN at(b) AND at(b + c * c);
  WHEN 2, 3 THEN UPDATE t SET v = dice(10), w = dice(6) WHERE p = a AND ts BETWEEN at(b) AND at(b + c);
  WHEN 4, 5 THEN INSERT INTO t SELECT a, at(n), dice(10), dice(6) FROM generate_series(b, b + c * c) n
    WHERE NOT EXISTS (SELECT FROM t WHERE p = a AND ts = at(n));
  WHEN 6 THEN INSERT INTO users VALUES (a, c, true) ON CONFLICT (id) DO UPDATE SET plan = c;
  WHEN 7 THEN UPDATE users SET active = NOT active WHERE id = a;
  WHEN 8 THEN UPDATE users SET id = c WHERE id = a AND c NOT IN (SELECT id FROM users);
  WHEN 9 THEN INSERT INTO plans VALUES (c, repeat('x', a)) ON CONFLICT (id) DO UPDATE SET name = excluded.name;
  WHEN 10 THEN DELETE FROM plans WHERE id = c;
  ELSE UPDATE settings SET least_v = c;
  END CASE;
END $$;
SELECT setseed(0.19);
DO $$
DECLARE name text;
BEGIN
  FOR round IN 1..12 LOOP
    PERFORM change() FROM generate_series(0, dice(5));
    IF round = 8 THEN TRUNCATE t1; END IF;
    COMMIT;
    FOR name IN SELECT wrong_views() LOOP RAISE WARNING 'round %: % is wrong', round, name; END LOOP;
    COMMIT;
  END LOOP;
END $$;
CALL rowmatch.rebuild('by_plan');
CALL rowmatch.rebuild('moving', 100);
CALL rowmatch.rebuild('bars', 50);
SELECT name FROM twins WHERE differs(name) OR EXISTS (SELECT FROM rowmatch.verify(name));
SELECT * FROM rowmatch.matview_errors;

-- A view follows CREATE OR REPLACE, and keeps what it reads from being dropped.
CREATE OR REPLACE VIEW staged AS SELECT p, ts, 9 - v AS v, w FROM t WHERE p IN (SELECT id FROM plans);
SELECT matview FROM rowmatch.matviews WHERE stale AND matview::text IN (TABLE twins) ORDER BY matview::text;
SELECT wrong_views();
INSERT INTO plans VALUES (5, 'new');
SELECT wrong_views();
DROP VIEW views_twin, by_plan_twin;
\set VERBOSITY terse
BEGIN;
CREATE OR REPLACE VIEW staged AS SELECT p, began AS ts, bottom AS v, w FROM views;
SELECT rowmatch.refresh('views');
ROLLBACK;
DROP VIEW enriched;
\set VERBOSITY default
DELETE FROM twins WHERE name IN ('views', 'by_plan');

-- Without its unique key, a join is run as it is.
ALTER TABLE users DROP CONSTRAINT users_pkey;
INSERT INTO users SELECT * FROM users;
DELETE FROM twins WHERE name LIKE 'below%';
SET client_min_messages = notice;
SELECT FROM rowmatch.refresh('above');
SET client_min_messages = warning;
SELECT wrong_views();
DELETE FROM users a USING users b WHERE a.id = b.id AND a.ctid > b.ctid;
ALTER TABLE users ADD PRIMARY KEY (id);
SELECT wrong_views();
DELETE FROM twins;

-- What is still recomputed says why.
SET client_min_messages = notice;
SELECT twin('not_' || n, query) FROM (VALUES
  (1, 'SELECT m.* FROM t <V> m JOIN users ON plan = m.p'),
  (2, 'SELECT m.* FROM t <V> m FULL JOIN users ON id = m.p'),
  (3, 'SELECT * FROM (SELECT plan AS p, ts, v, w FROM t JOIN users ON id = p) x <V>'),
  (4, 'SELECT * FROM (SELECT max(p) AS p, ts, sum(v) AS v, 0 AS w FROM t GROUP BY ts) x <V>'),
  (5, 'SELECT * FROM (SELECT p, ts, rank() OVER (ORDER BY v) AS v, w FROM t) x <V>'),
  (6, 'SELECT p, count(*) FROM t <V> GROUP BY ROLLUP (p)'),
  (7, 'SELECT DISTINCT count(*) FROM t <V> GROUP BY p'),
  (8, 'SELECT * FROM t <V> WHERE n > (SELECT avg(v) FROM t)')
) q (n, query);
DELETE FROM twins;

-- So does a view whose owner may not put a trigger on a lookup.
CREATE ROLE regress_schemas;
GRANT ALL ON SCHEMA schemas TO regress_schemas;
GRANT ALL ON t, twins TO regress_schemas;
GRANT SELECT ON users TO regress_schemas;
SET ROLE regress_schemas;
SELECT twin('unprivileged', 'SELECT m.*, plan FROM t <V> m JOIN users ON id = p');
RESET ROLE;
SET client_min_messages = warning;
DROP OWNED BY regress_schemas;
DROP ROLE regress_schemas;
DELETE FROM twins;

-- Inheritance children, old and new. Their CHECK constraints bound them.
CREATE TABLE parent (p int, ts timestamp NOT NULL, v int, w int);
CREATE TABLE child0 (CHECK (ts >= '2020-01-01' AND ts < '2020-01-01 03:20')) INHERITS (parent);
CREATE TABLE child1 (extra int, w int, v int, ts timestamp NOT NULL, p int);
CREATE INDEX ON parent (p, ts);
INSERT INTO child0 SELECT * FROM t0;
SELECT twin('inherited', 'SELECT * FROM parent <V>');
CREATE TABLE child2 () INHERITS (child1);
INSERT INTO child2 (p, ts, v, w) SELECT * FROM t2;
ALTER TABLE child1 INHERIT parent;
SELECT wrong_views();
CREATE TABLE child3 () INHERITS (parent);
INSERT INTO child3 VALUES (1, at(900), 9, 0), (1, at(901), 1, 0), (1, at(902), 5, 0);
UPDATE child2 SET v = 0 WHERE p = 1 AND ts = at(450);
SET client_min_messages = notice;
SELECT wrong_views();
ALTER TABLE child1 NO INHERIT parent;
DELETE FROM child2 WHERE p = 2;
ALTER TABLE child1 INHERIT parent;
SELECT wrong_views();
DROP TABLE child0;
SELECT rows_read < 400 AS few FROM rowmatch.refresh('inherited');
SELECT wrong_views();

-- A final view reads a lookup when it takes an event in or, above the clause, matches it.
CREATE TABLE orders (id int, who int, ts int, amount int, PRIMARY KEY (id, ts)) PARTITION BY RANGE (ts);
CREATE TABLE orders0 PARTITION OF orders FOR VALUES FROM (0) TO (100);
CREATE TABLE limits (who int PRIMARY KEY, most int, label text);
INSERT INTO limits VALUES (1, 10, 'first');
SELECT rowmatch.declare_stream('orders', 'append_only');
CREATE VIEW limited AS SELECT o.*, most FROM orders o JOIN limits l ON l.who = o.who;
SELECT rowmatch.create_matview('alerts', $$
  SELECT m.*, label FROM limited MATCH_RECOGNIZE (PARTITION BY who ORDER BY ts
    MEASURES FIRST(ts) AS began, LAST(most) AS most PATTERN (big{2}) DEFINE big AS amount > most) m
  LEFT JOIN limits USING (who) $$, emit => 'final', lateness => '10');
INSERT INTO orders VALUES (1, 1, 1, 20), (2, 1, 2, 20), (3, 2, 3, 20), (4, 2, 4, 20);
SELECT inserted FROM rowmatch.refresh('alerts');
UPDATE limits SET most = 50, label = 'second';
INSERT INTO orders VALUES (5, 1, 5, 20), (6, 1, 6, 20), (7, 1, 99, 60);
SELECT inserted FROM rowmatch.refresh('alerts');
UPDATE limits SET label = 'third';

-- It takes in an attached table's rows, but not twice.
CREATE TABLE orders1 (LIKE orders INCLUDING ALL);
INSERT INTO orders1 VALUES (8, 1, 100, 60), (9, 1, 120, 60);
ALTER TABLE orders ATTACH PARTITION orders1 FOR VALUES FROM (100) TO (200);
ALTER TABLE orders DETACH PARTITION orders1;
ALTER TABLE orders ATTACH PARTITION orders1 FOR VALUES FROM (100) TO (200);
SELECT rowmatch.advance_watermark('alerts', 200);
SELECT who, began, most, label FROM alerts ORDER BY began;
SELECT rowmatch.create_matview('no_groups', $$
  SELECT count(*) FROM orders MATCH_RECOGNIZE (ORDER BY ts MEASURES count(*) AS n PATTERN (a) DEFINE a AS true)
  $$, emit => 'final');

SET client_min_messages = warning;
DROP SCHEMA schemas CASCADE;
