-- What a view's result depends on besides the rows of its sources.
CREATE SCHEMA meaning;
SET search_path = meaning;
SET client_min_messages = warning;
\pset format unaligned
\pset tuples_only on

CREATE TYPE state AS ENUM ('ok', 'bad');
CREATE TYPE pair AS (s state, n int);
CREATE DOMAIN small AS int CHECK (VALUE < 6);
CREATE TABLE q (k int, ts int, p int, s state, c pair, words text, PRIMARY KEY (k, ts));
INSERT INTO q VALUES (1, 1, 5, 'ok', '(ok,1)', 'the cats'), (1, 2, 6, 'bad', '(bad,2)', 'the dogs');

-- Makes a view with one measure, runs the change, and refreshes. Then it undoes all that.
CREATE FUNCTION after(measure text, change text, source text DEFAULT 'q') RETURNS text
LANGUAGE plpgsql AS $f$
DECLARE before text; now text; was_stale boolean; wrong bigint;
BEGIN
  PERFORM rowmatch.create_matview('v', format('SELECT * FROM %s MATCH_RECOGNIZE (
    PARTITION BY k ORDER BY ts MEASURES %s AS x PATTERN (a+))', source, measure));
  SELECT x::text INTO before FROM v;
  EXECUTE change;
  SELECT stale INTO was_stale FROM rowmatch.matviews WHERE matview = to_regclass('v');
  PERFORM rowmatch.refresh('v');
  SELECT x::text INTO now FROM v;
  SELECT count(*) INTO wrong FROM rowmatch.verify('v');
  RAISE SQLSTATE 'UNDO0';
EXCEPTION WHEN SQLSTATE 'UNDO0' THEN
  RETURN format('%s => %s, stale %s, wrong %s', before, now, was_stale, wrong);
END $f$;

-- An enum's labels, however deep in another type.
\set rename 'ALTER TYPE state RENAME VALUE ''bad'' TO ''failed'''
SELECT after($$string_agg(s::text, '>')$$, :'rename');
SELECT after('array_agg(c)::text', :'rename');
SELECT after('to_jsonb(LAST(a.*)) -> ''s''', :'rename');
SELECT after('max(p)', :'rename');

-- The columns of a whole row, and the attributes of a composite type.
CREATE TABLE narrow AS SELECT k, ts, p FROM q WHERE ts = 1;
SELECT after('jsonb_agg(a.*)', $$ALTER TABLE narrow ADD note text DEFAULT 'x'$$, 'narrow');
SELECT after('jsonb_agg(a.*)', 'ALTER TABLE narrow DROP p', 'narrow');
SELECT after('jsonb_agg(a.*)', 'ALTER TABLE narrow RENAME p TO price', 'narrow');
SELECT after('jsonb_agg(a.*)', 'ALTER TABLE narrow DROP p, ADD p int DEFAULT 7', 'narrow');
SELECT after('to_jsonb(c)', 'ALTER TYPE pair RENAME ATTRIBUTE n TO m');
SELECT after('c::text', 'ALTER TYPE pair ADD ATTRIBUTE extra int');
SELECT after('max(p)', 'ALTER TABLE narrow ADD note text', 'narrow');

-- A function's body and defaults.
CREATE FUNCTION scaled(x int, factor int DEFAULT 2) RETURNS int IMMUTABLE RETURN x * factor;
CREATE FUNCTION wrapped(x int) RETURNS int IMMUTABLE RETURN scaled(x, 1);
\set replace 'CREATE OR REPLACE FUNCTION scaled(x int, factor int DEFAULT'
SELECT after('scaled(p)', :'replace' || ' 2) RETURNS int IMMUTABLE RETURN x + factor');
SELECT after('scaled(p)', :'replace' || ' 3) RETURNS int IMMUTABLE RETURN x * factor');
SELECT after('wrapped(p)', :'replace' || ' 2) RETURNS int IMMUTABLE RETURN x + factor');
SELECT after('scaled(p)', 'REVOKE ALL ON FUNCTION scaled FROM PUBLIC');

-- A STABLE function inside an aggregate, a default, or a cast that to_json finds for itself.
CREATE TABLE rate AS SELECT 1 AS r;
CREATE FUNCTION rate() RETURNS int STABLE RETURN (SELECT r FROM rate);
CREATE FUNCTION add_converted(s int, x int) RETURNS int STABLE RETURN s + x * rate();
CREATE FUNCTION converted(x int) RETURNS int STABLE RETURN x * rate();
CREATE AGGREGATE sum_converted(int) (sfunc = add_converted, stype = int, initcond = 0);
CREATE AGGREGATE converted_sum(int) (sfunc = int4pl, stype = int, finalfunc = converted);
CREATE AGGREGATE plain_sum(int) (sfunc = int4pl, stype = int, initcond = 0);
CREATE FUNCTION at_rate(x int, r int DEFAULT rate()) RETURNS int IMMUTABLE RETURN x * r;
\set raise 'UPDATE rate SET r = 10'
SELECT after('sum_converted(p)', :'raise');
SELECT after('converted_sum(p)', :'raise');
SELECT after('plain_sum(p)', :'raise');
SELECT after('plain_sum(p)',
             'CREATE OR REPLACE AGGREGATE plain_sum(int) (sfunc = int4pl, stype = int, initcond = 1)');
SELECT after('at_rate(p)', :'raise');
SELECT after('at_rate(p, 2)', :'raise');
CREATE FUNCTION state_json(state) RETURNS json STABLE RETURN to_json(rate());
SELECT after('to_json(s)', 'CREATE CAST (state AS json) WITH FUNCTION state_json');
CREATE CAST (state AS json) WITH FUNCTION state_json;
SELECT after('json_agg(s)', :'raise');
DROP CAST (state AS json);

-- The name of an object, a domain's constraint, and a text search configuration.
CREATE TABLE named AS SELECT 1 AS k, 1 AS ts, 'rate'::regclass AS r;
SELECT after($$format('%s', r)$$, 'ALTER TABLE rate RENAME TO fee', 'named');
SET client_min_messages = error;
SELECT after('max(p::small)', 'ALTER DOMAIN small DROP CONSTRAINT small_check');
SET client_min_messages = warning;
CREATE TEXT SEARCH CONFIGURATION mine (COPY = english);
SELECT after($$to_tsvector('mine', words)$$,
             'ALTER TEXT SEARCH CONFIGURATION mine ALTER MAPPING FOR asciiword WITH simple');

-- The order of ties follows the primary key's type and collation.
CREATE TABLE tied (id int PRIMARY KEY, k int, ts int, p int);
INSERT INTO tied VALUES (-1, 1, 1, 1), (1, 1, 1, 2);
SELECT after('FIRST(p)', 'ALTER TABLE tied ALTER id TYPE oid', 'tied');
CREATE TABLE lettered (id text COLLATE "C" PRIMARY KEY, k int, ts int, p int);
INSERT INTO lettered VALUES ('B', 1, 1, 1), ('a', 1, 1, 2);
SELECT NOT EXISTS (SELECT FROM pg_collation WHERE collname = 'en-x-icu') OR
       after('FIRST(p)', 'ALTER TABLE lettered ALTER id TYPE text COLLATE "en-x-icu"', 'lettered')
       = '1 => 2, stale t, wrong 0';

-- A virtual column's expression.
DO $$ BEGIN
  IF current_setting('server_version_num')::int >= 180000 THEN
    EXECUTE 'ALTER TABLE narrow ADD g int GENERATED ALWAYS AS (p * 2) VIRTUAL';
    ASSERT after('max(g)', 'ALTER TABLE narrow ALTER g SET EXPRESSION AS (p * 3)', 'narrow')
           = '10 => 15, stale t, wrong 0';
  END IF;
END $$;

-- Text that names the clock. A column's text is taken not to.
CREATE TABLE stamps AS SELECT 1 AS k, 1 AS ts, '2026-01-02' AS day, '{"now": "2026-01-03"}'::jsonb AS doc;
SELECT after($$'now'::text::timestamptz > '2000-01-01'$$, 'SELECT', 'stamps');
SELECT after($$coalesce(day, ' Today ')::date > '2000-01-01'$$, 'SELECT', 'stamps');
SELECT after($$'[yesterday,)'::text::daterange IS NULL$$, 'SELECT', 'stamps');
SELECT after($$w::date IS NULL$$, 'SELECT', $$(SELECT *, 'tomorrow' AS w FROM stamps)$$);
SELECT after($$day::timestamptz IS NULL OR day IN ('now', 'today')$$, 'SELECT', 'stamps');
SELECT after($$(doc ->> 'now')::date IS NULL$$, 'SELECT', 'stamps');

-- Such a view says why it is recomputed. One that emits final matches has nothing to recompute.
SET client_min_messages = notice;
SELECT rowmatch.create_matview('total', $$SELECT * FROM q MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES sum_converted(p) AS total PATTERN (a+))$$);
SELECT rowmatch.declare_stream('q', 'append_only');
SELECT rowmatch.create_matview('alerts', $$SELECT * FROM q MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES sum_converted(p) AS total PATTERN (a))$$, emit => 'final');
SELECT inserted FROM rowmatch.refresh('alerts');
SELECT total FROM alerts;
DROP TABLE total, alerts;
SET client_min_messages = warning;

-- The view's own table, changed with its triggers off.
SELECT after('max(p)', 'ALTER TABLE v DISABLE TRIGGER ALL; TRUNCATE v; ALTER TABLE v ENABLE TRIGGER ALL');
SELECT after('max(p)', 'ALTER TABLE v DISABLE TRIGGER ALL; UPDATE v SET x = 0; ALTER TABLE v ENABLE TRIGGER ALL');
SELECT after('max(p)', $$SELECT rowmatch.subscribe('v', 'reader', 'retract'); ALTER TABLE v DISABLE TRIGGER ALL$$);
\set VERBOSITY terse
SELECT after('max(p)', 'ALTER TABLE v ALTER x TYPE int USING 0');
\set VERBOSITY default

-- A setting that has become invalid matters only to a query that reads it.
SET default_text_search_config = 'meaning.mine';
\set lose 'RESET default_text_search_config; ALTER TEXT SEARCH CONFIGURATION mine RENAME TO ours'
SELECT after('max(p)', :'lose');
\set VERBOSITY terse
SELECT after('to_tsvector(words)', :'lose');
RESET default_text_search_config;

DROP SCHEMA meaning CASCADE;
