-- The watermark of a view that emits final matches: deadlines, the clock, sources, keys and chains.
CREATE SCHEMA final_time;
SET search_path = final_time;
\set SHOW_CONTEXT never
\pset format unaligned
\pset footer off
SET DateStyle = iso;

CREATE TABLE e (k int, at timestamp, kind text);
CREATE TABLE f (LIKE e);
SELECT rowmatch.declare_stream('e', 'append_only'), rowmatch.declare_stream('f', 'append_only');
CREATE FUNCTION at(time) RETURNS timestamp RETURN date '2026-01-01' + $1;
CREATE FUNCTION q(clause text, source text = 'e') RETURNS text
RETURN format('SELECT * FROM %s MATCH_RECOGNIZE (PARTITION BY k ORDER BY at
               MEASURES FIRST(at) AS began, LAST(at) AS at, count(*) AS n %s)', source, clause);
CREATE VIEW mark AS SELECT watermark::timestamp::time, late_rows, stale FROM rowmatch.matviews
WHERE matview = to_regclass('m');

-- Absence, in both kinds of view. Order 2 is not paid, and order 3 too late.
\set unpaid '$$PATTERN (o NOT p) WITHIN interval ''15 min'' DEFINE o AS kind = ''ordered'', p AS kind = ''paid''$$'
SELECT rowmatch.create_matview('m', q(:unpaid), 'final'), rowmatch.create_matview('u', q(:unpaid));
INSERT INTO e VALUES (1, at('10:00'), 'ordered'), (2, at('10:00'), 'ordered'), (3, at('10:00'), 'ordered'),
                     (1, at('10:01'), 'viewed');
SELECT rowmatch.advance_watermark('m', at('10:15')), (SELECT inserted FROM rowmatch.refresh('u'));
SELECT count(*) FROM m;
INSERT INTO e VALUES (1, at('10:15'), 'paid'), (3, at('10:15:01'), 'paid');
SELECT (SELECT inserted FROM rowmatch.refresh('m')), (SELECT deleted FROM rowmatch.refresh('u'));
SELECT (SELECT array_agg(k ORDER BY k) FROM m) AS final, (SELECT array_agg(k ORDER BY k) FROM u) AS updates;
DROP TABLE m, u;
TRUNCATE e;

-- Advice at creation.
SELECT rowmatch.create_matview('m1', q($$PATTERN (o x* $) WITHIN interval '15 min'$$), 'final');
SELECT rowmatch.create_matview('m2', q($$PATTERN (o (x | $)) WITHIN interval '15 min'$$), 'final');
SELECT rowmatch.create_matview('m3', q('PATTERN (o x*)'), 'final');
SELECT rowmatch.create_matview('m4', q('PATTERN (a b)', '(SELECT * FROM e WHERE k > 0) s'), 'final');
SELECT rowmatch.create_matview('m5', q('PATTERN (a b)', '(SELECT * FROM e WHERE k > 0) s'), 'final', max_delay => '1 min');
SELECT rowmatch.create_matview('m6', q('PATTERN (a b)'), 'final', watermark_per => 'partition');
DROP TABLE m1, m2, m3, m4, m5, m6;

-- Bad options.
SELECT rowmatch.create_matview('m', q('PATTERN (a)'), 'final', lateness => '2 min', max_delay => '1 min');
SELECT rowmatch.create_matview('m', q('PATTERN (a)'), 'final', max_delay => '-1 min');
SELECT rowmatch.create_matview('m', q('PATTERN (a)'), 'final', max_delay => '100000 years');
SELECT rowmatch.create_matview('m', q('PATTERN (a)'), 'final', watermark_per => 'key');
SELECT rowmatch.create_matview('m', q('PATTERN (a)', '(SELECT k, k AS at FROM e) s'), 'final', max_delay => '1');

-- A deadline in DEFINE closes a session whose user never returns. WITHIN may be a subquery.
SELECT rowmatch.create_matview('m', q($$PATTERN (a b*) DEFINE b AS at - PREV(at) <= interval '30 min'$$), 'final'),
       rowmatch.create_matview('w', q($$PATTERN (a b*) WITHIN (SELECT interval '10 min')$$), 'final');
INSERT INTO e VALUES (1, at('09:00')), (1, at('09:20')), (2, at('09:50'));
SELECT (SELECT inserted FROM rowmatch.refresh('m')) AS m, (SELECT inserted FROM rowmatch.refresh('w')) AS w;
INSERT INTO e VALUES (2, at('09:50:01'));
SELECT partitions, inserted FROM rowmatch.refresh('m');
SELECT k, n FROM m;
DROP TABLE m, w;
TRUNCATE e;

-- Each source has a watermark, and the lowest counts. One without rows leaves only the floor.
SELECT rowmatch.create_matview('m', q($$PATTERN (o p) WITHIN interval '1 hour' DEFINE o AS kind = 'o', p AS kind = 'p'$$,
    '(TABLE e UNION ALL TABLE f) s'), 'final', '1 min', '2 hours', watermark_per => 'source');
INSERT INTO e VALUES (1, at('10:00'), 'o'), (2, at('10:40'), 'o');
SELECT inserted FROM rowmatch.refresh('m');
TABLE mark;
SELECT rowmatch.advance_watermark('m', at('09:00'));
TABLE mark;
INSERT INTO f VALUES (1, at('10:10'), 'p'), (0, at('10:30'), 'p'), (0, at('13:00'), 'p');
SELECT inserted FROM rowmatch.refresh('m');
TABLE mark;
-- The row of 13:00 was too far ahead. It counts once its own source has come near.
INSERT INTO e VALUES (3, at('12:00'), 'o'), (3, at('13:30'), 'o');
SELECT inserted FROM rowmatch.refresh('m');
TABLE mark;
INSERT INTO f VALUES (0, at('11:30'), 'p');
SELECT inserted FROM rowmatch.refresh('m');
TABLE mark;
DROP TABLE m;
TRUNCATE e, f;

-- Each key has a watermark, so device 6's fast clock harms no other. A key's own is forgotten when
-- the floor passes it, but not because the option has gone.
SET client_min_messages = error;
SELECT rowmatch.create_matview('m', q($$PATTERN (beat NOT other) WITHIN interval '5 min'$$), 'final', '30s',
                               watermark_per => 'partition');
RESET client_min_messages;
INSERT INTO e SELECT k, at('10:00') + i * interval '1 min' FROM generate_series(1, 5) k, generate_series(0, 10) i;
INSERT INTO e VALUES (6, at('10:55'));
SELECT inserted FROM rowmatch.refresh('m');
INSERT INTO e SELECT k, at('10:00') + i * interval '1 min' FROM generate_series(1, 4) k, generate_series(11, 20) i;
INSERT INTO e VALUES (7, at('08:00')), (7, at('08:06'));
SELECT inserted FROM rowmatch.refresh('m');
TABLE mark;
SELECT rowmatch.advance_watermark('m', at('10:20'));
SELECT k, at::time FROM m ORDER BY 1, 2;
SELECT rowmatch.alter_matview('m', watermark_per => 'view');
INSERT INTO e VALUES (6, at('10:50')), (1, at('10:21'));
SELECT inserted FROM rowmatch.refresh('m');
TABLE mark;
DROP TABLE m;
TRUNCATE e;

-- The clock. The margins are hours, so the machine's speed does not matter.
CREATE TABLE live (k int, at timestamptz, kind text);
SELECT rowmatch.declare_stream('live', 'append_only');
SET TimeZone = 'Asia/Tokyo';
SELECT rowmatch.create_matview(name, q($$PATTERN (beat NOT other) WITHIN interval '1 hour'$$,
           format('(SELECT k, at::%s FROM live) s', type)), 'final', '2 hours', max_delay => '10 hours')
FROM (VALUES ('zoned', 'timestamptz'), ('local', 'timestamp')) v (name, type);
SELECT rowmatch.create_matview('days', q('PATTERN (a)', '(SELECT k, at::date FROM live) s'), 'final', '1', max_delay => '9');
CREATE VIEW behind AS
SELECT matview, round(extract(epoch FROM now() - CASE matview WHEN 'zoned'::regclass THEN watermark::timestamptz
           ELSE watermark::timestamp AT TIME ZONE 'Asia/Tokyo' END) / 3600) AS hours, late_rows
FROM rowmatch.matviews WHERE matview IN ('zoned'::regclass, 'local'::regclass) ORDER BY matview::text;
SET TimeZone = 'America/Lima';
CREATE PROCEDURE catch_up() BEGIN ATOMIC SELECT rowmatch.refresh('zoned'), rowmatch.refresh('local'); END;
TABLE behind;
-- A fast clock moves nothing.
INSERT INTO live VALUES (1, now() - interval '9 hours'), (2, now() + interval '5 days');
CALL catch_up();
TABLE behind;
-- Rows move it further than the clock does, and advance_watermark further still.
INSERT INTO live VALUES (3, now() - interval '3 hours');
CALL catch_up();
TABLE behind;
SELECT (SELECT array_agg(k) FROM zoned) AS zoned, (SELECT array_agg(k) FROM local) AS local;
SELECT rowmatch.advance_watermark('zoned', now() + interval '1 hour');
CALL catch_up();
TABLE behind;
-- A shorter delay is as if time had passed. Rows that had been committed are not late.
SELECT rowmatch.alter_matview('local', lateness => 'none', max_delay => '1 hour');
INSERT INTO live VALUES (4, now() - interval '4 hours');
SELECT inserted FROM rowmatch.refresh('local');
SELECT late_rows FROM behind WHERE matview = 'local'::regclass;
INSERT INTO live VALUES (5, now() - interval '5 days');
SELECT rowmatch.alter_matview('days', max_delay => '1');
SELECT inserted FROM rowmatch.refresh('days');
SELECT k FROM days;
DROP PROCEDURE catch_up;
DROP VIEW behind;
DROP TABLE zoned, local, days;
RESET TimeZone;

-- A chain. With the same keys, each waits only for its own attempt: key 1's is undecided for ever.
SET client_min_messages = warning;
SELECT rowmatch.create_matview('runs', q($$PATTERN (x+) DEFINE x AS kind = 'x'$$), 'final'),
       rowmatch.create_matview('m', q($$PATTERN (run NOT other) WITHIN interval '10 min'$$, 'runs'), 'final');
RESET client_min_messages;
INSERT INTO e VALUES (1, at('10:00'), 'x'), (1, at('10:01'), 'y'), (1, at('10:05'), 'x'),
                     (2, at('10:00'), 'x'), (2, at('10:01'), 'y');
SELECT rowmatch.advance_watermark('runs', at('11:00'));
TABLE mark;
SELECT inserted FROM rowmatch.refresh('m');
SELECT k FROM m;
INSERT INTO e VALUES (1, at('11:00'), 'y'), (2, at('11:01'), 'y');
SELECT inserted FROM rowmatch.refresh('m');
SELECT k, at::time FROM m ORDER BY 1;
TABLE mark;
DROP TABLE m, runs;
TRUNCATE e;

-- That holds further down too, for a key of which the view between has nothing more to say.
SET client_min_messages = warning;
SELECT rowmatch.create_matview('runs', q($$PATTERN (x+) DEFINE x AS kind = 'x'$$), 'final'),
       rowmatch.create_matview('copies', q('PATTERN (run)', 'runs'), 'final'),
       rowmatch.create_matview('m', q($$PATTERN (run NOT other) WITHIN interval '10 min'$$, 'copies'), 'final');
RESET client_min_messages;
INSERT INTO e VALUES (1, at('09:00'), 'x'), (2, at('10:00'), 'x'), (2, at('10:01'), 'y'), (3, at('10:10'), 'y');
SELECT inserted FROM rowmatch.refresh('m');
INSERT INTO e VALUES (3, at('10:11'), 'y');
SELECT inserted FROM rowmatch.refresh('m');
DROP TABLE m, copies, runs;
TRUNCATE e;

-- With other keys, all wait for the earliest attempt, if every attempt has a deadline.
SELECT rowmatch.create_matview('visits', q($$PATTERN (a b*) DEFINE b AS at <= PREV(at) + interval '10 min'$$), 'final'),
       rowmatch.create_matview('m', q('PATTERN (a)', '(SELECT 0 AS k, began AS at FROM visits) s'), 'final');
INSERT INTO e VALUES (1, at('10:00')), (1, at('10:09')), (1, at('10:18')), (2, at('10:05')), (3, at('10:20'));
SELECT inserted FROM rowmatch.refresh('m');
TABLE mark;
SELECT rowmatch.advance_watermark('visits', at('10:29'));
SELECT inserted FROM rowmatch.refresh('m');
TABLE mark;
DROP TABLE m, visits;

-- Rows in perfect order are never late, whichever row of the match orders the second view.
CREATE TABLE ticks (k int, at int, v int);
SELECT rowmatch.declare_stream('ticks', 'append_only');
SET client_min_messages = warning;
SELECT rowmatch.create_matview('dips', $$SELECT * FROM ticks MATCH_RECOGNIZE (PARTITION BY k ORDER BY at
    MEASURES LAST(at) AS ended, min(at) AS began PATTERN (down+ up+) DEFINE down AS v < PREV(v), up AS v > PREV(v))$$, 'final');
SELECT rowmatch.create_matview(key, format('SELECT * FROM dips MATCH_RECOGNIZE (PARTITION BY k ORDER BY %s PATTERN (a))', key), 'final')
FROM unnest('{ended,began}'::text[]) key;
DO $$ BEGIN FOR j IN 0..19 LOOP
  INSERT INTO ticks SELECT abs(hashint4(-i)) % 10, i, hashint4(i) & 15 FROM generate_series(j * 10, j * 10 + 9) i;
  PERFORM rowmatch.refresh('ended'), rowmatch.refresh('began');
END LOOP; END $$;
SELECT count(*) > 30 AS some, count(*) = (SELECT count(*) FROM ended) AS ended, count(*) = (SELECT count(*) FROM began) AS began,
       (SELECT sum(late_rows) FROM rowmatch.matviews WHERE query LIKE '%FROM dips %') AS late_rows
FROM dips;

DROP SCHEMA final_time CASCADE;
