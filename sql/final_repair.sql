-- Rows that a view of final matches leaves out, and what can be done about them.
CREATE SCHEMA final_repair;
SET search_path = final_repair;
\set SHOW_CONTEXT never
\pset format unaligned
\pset footer off

CREATE TABLE e (k int, ts int, v text, unread text);
SELECT rowmatch.declare_stream('e', 'append_only');
CREATE FUNCTION q(clause text, source text = 'e') RETURNS text
RETURN format('SELECT * FROM %s MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
               MEASURES FIRST(ts) AS began, count(*) AS n %s)', source, clause);
CREATE VIEW mark AS SELECT watermark, late_rows FROM rowmatch.matviews WHERE matview = to_regclass('m');
CREATE VIEW left_out AS SELECT reason, message, data FROM rowmatch.rejected(to_regclass('m'));

-- Late rows and those on which the input fails are listed, for the owner alone.
SELECT rowmatch.create_matview('m', q('PATTERN (a) DEFINE a AS amount > 0', '(SELECT k, ts, v::int AS amount FROM e) s'), 'final');
INSERT INTO e VALUES (1, 10, '1');
SELECT inserted FROM rowmatch.refresh('m');
INSERT INTO e VALUES (1, 9, '2'), (2, NULL, '3'), (3, 11, 'N/A');
SELECT inserted FROM rowmatch.refresh('m');
TABLE left_out;
CREATE ROLE regress_repair_reader;
GRANT USAGE ON SCHEMA final_repair TO regress_repair_reader;
GRANT SELECT ON m TO regress_repair_reader;
SET ROLE regress_repair_reader;
SELECT * FROM rowmatch.rejected('m');
RESET ROLE;
SELECT rowmatch.create_matview('u', q('PATTERN (a)'));
SELECT * FROM rowmatch.rejected('u');
DROP TABLE u;

-- Only the latest 100,000 are kept.
INSERT INTO e SELECT i, 0, '1' FROM generate_series(1, 100001) i;
SELECT inserted FROM rowmatch.refresh('m');
SELECT count(*), min((data->>'k')::int) FROM left_out;
DROP TABLE m;
TRUNCATE e;

-- An error holds its partition until errors are skipped. The row is listed once, though attempts
-- at two refreshes test it.
SELECT rowmatch.create_matview('m', q($$PATTERN (s x*? b) WITHIN 10 DEFINE s AS v::int < 5, b AS v::int > 500$$), 'final');
INSERT INTO e SELECT k, ts, CASE WHEN (k, ts) = (1, 2) THEN 'N/A' ELSE '1' END FROM generate_series(1, 2) k, generate_series(1, 2) ts;
SELECT rowmatch.advance_watermark('m', 3);
SELECT rowmatch.alter_matview('m', on_error => 'skip');
SELECT inserted FROM rowmatch.refresh('m');
SELECT count(*) FROM rowmatch.matview_errors WHERE matview = 'm'::regclass;
INSERT INTO e VALUES (1, 3, '900'), (2, 3, '900');
SELECT rowmatch.advance_watermark('m', 20);
SELECT k, began, n FROM m ORDER BY k;
TABLE left_out;
DROP TABLE m;
TRUNCATE e;

-- A match whose measures fail is not emitted, not even in part, and matching goes on after it.
SELECT rowmatch.create_matview('m', $$SELECT k, ts, share FROM e MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
    MEASURES 6 / v::int AS share ALL ROWS PER MATCH PATTERN (a a))$$, 'final', on_error => 'skip');
INSERT INTO e VALUES (1, 1, '1'), (1, 2, '2'), (1, 3, '3'), (1, 4, '0'), (1, 5, '6'), (1, 6, '1');
SELECT rowmatch.advance_watermark('m', 7);
SELECT ts, share FROM m ORDER BY ts;
TABLE left_out;
DROP TABLE m;
TRUNCATE e;

-- Many errors in a long partition give what a guarded query gives.
INSERT INTO e SELECT 1, i / 2, CASE WHEN i % 41 = 0 THEN 'bad' ELSE (i % 7)::text END FROM generate_series(1, 3000) i;
SELECT rowmatch.create_matview('m', q('PATTERN (a b+) DEFINE b AS v::int >= count(*)'), 'final', on_error => 'skip'),
       rowmatch.create_matview('guarded', q($$PATTERN (a b+) DEFINE b AS nullif(v, 'bad')::int >= count(*)$$), 'final');
SELECT count(*) > 300 AS some, count(*) FILTER (WHERE m.n IS DISTINCT FROM g.n) AS different FROM m FULL JOIN guarded g USING (began);
SELECT count(*) = count(DISTINCT data) AS once, bool_and(data->>'v' = 'bad') AS bad FROM left_out;
DROP TABLE m, guarded;
TRUNCATE e;

-- Setting the watermark back after a wrong clock. Late rows from there on are taken in again, rows
-- that were settled too soon wait again, and nothing is withdrawn or emitted twice.
SELECT rowmatch.create_matview('m', q($$PATTERN (a b c) DEFINE a AS v = 'a', b AS v = 'b', c AS v = 'c'$$), 'final');
INSERT INTO e VALUES (1, 1, 'a'), (1, 2, 'b'), (1, 11, 'c'), (2, 8, 'a'), (3, 12, 'a'), (3, 20, 'b'), (9, 5000, 'x');
SELECT inserted FROM rowmatch.refresh('m');
INSERT INTO e VALUES (2, 9, 'x'), (2, 13, 'b'), (2, 14, 'c'), (3, 15, 'b');
SELECT inserted FROM rowmatch.refresh('m');
SELECT rowmatch.alter_matview('m', max_ahead => 100, watermark => 10);
TABLE mark;
TABLE left_out;
INSERT INTO e VALUES (3, 20, 'a'), (3, 21, 'c'), (4, 30, 'x');
SELECT inserted FROM rowmatch.refresh('m');
SELECT k, began FROM m ORDER BY k;
DROP TABLE m;

-- A row that is moved, as out of a default partition, is seen once: whether it is still in the log,
-- waits, or is held. Without a primary key, equal rows are several.
CREATE TABLE keyed (k int, ts int, v text, id int PRIMARY KEY);
SELECT rowmatch.declare_stream('keyed', 'append_only');
TRUNCATE e;
SELECT rowmatch.create_matview('m', q('PATTERN (a+) WITHIN 50', '(SELECT k, ts FROM keyed UNION ALL SELECT k, ts FROM e) s'), 'final');
INSERT INTO keyed VALUES (1, 1, 'held', 1), (1, 2, 'held', 2), (1, 3, 'waits', 3);
SELECT inserted FROM rowmatch.refresh('m');
INSERT INTO keyed VALUES (1, 3, 'logged', 4);
WITH gone AS (DELETE FROM keyed RETURNING *) SELECT * INTO moving FROM gone;
INSERT INTO keyed TABLE moving;
INSERT INTO e VALUES (2, 3), (2, 3);
SELECT rowmatch.advance_watermark('m', 100);
SELECT k, n FROM m ORDER BY k;
TABLE mark;
DROP TABLE m;

-- What was looked up for it may have changed since.
CREATE TABLE names (k int PRIMARY KEY, name text);
INSERT INTO names VALUES (1, 'old');
SELECT rowmatch.create_matview('m', q(', array_agg(name) AS names PATTERN (a+) WITHIN 50',
    '(SELECT keyed.*, name FROM keyed LEFT JOIN names USING (k)) s'), 'final');
UPDATE names SET name = 'new';
DELETE FROM keyed;
INSERT INTO keyed TABLE moving;
SELECT rowmatch.advance_watermark('m', 100);
SELECT n, names[1] FROM m;
TABLE mark;

SET client_min_messages = warning;
DROP SCHEMA final_repair CASCADE;
DROP ROLE regress_repair_reader;
