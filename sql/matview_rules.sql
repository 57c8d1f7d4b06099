-- Rules of the server that hold for a view's upkeep as they do for a query.
CREATE ROLE regress_tenant;
CREATE SCHEMA rules AUTHORIZATION regress_tenant;
SET search_path = rules;
\pset format unaligned
\pset tuples_only on

-- An order key keeps its USING operator.
CREATE TABLE ev (k int, ts int, name text);
SELECT rowmatch.declare_stream('ev', 'append_only');
CREATE INDEX ON ev (k, ts);
SELECT rowmatch.create_matview(name, format('SELECT * FROM ev MATCH_RECOGNIZE (PARTITION BY k
  ORDER BY ts, name USING %s MEASURES a.name || b.name AS pair PATTERN (a b))', op), emit => emit)
FROM (VALUES ('up', '~<~', 'final'), ('down', '~>~', 'final'), ('updated', '~>~', 'updates'))
  v (name, op, emit);
INSERT INTO ev VALUES (1, 1, 'a'), (1, 1, 'b'), (2, 9, 'z');
SELECT sum(inserted) FROM unnest('{up, down, updated}'::regclass[]) v, rowmatch.refresh(v);
SELECT up.pair, down.pair, updated.pair FROM up, down, updated;

-- A caller's text is read under the caller's settings, not the view's.
CREATE TABLE timed (k int, ts timestamptz);
SELECT rowmatch.declare_stream('timed', 'append_only');
SET TimeZone = 'America/Los_Angeles';
SET DateStyle = 'ISO, MDY';
SELECT rowmatch.create_matview('alerts', $$SELECT * FROM timed MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES a.ts AS at PATTERN (a))$$, emit => 'final');
SET TimeZone = 'UTC';
\set watermark 'SELECT watermark FROM rowmatch.matviews WHERE matview = ''alerts''::regclass'
SELECT rowmatch.advance_watermark('alerts', '2026-01-02 09:00');
:watermark;
SET DateStyle = 'ISO, DMY';
SELECT rowmatch.advance_watermark('alerts', '05/01/2026 09:00');
:watermark;

-- No expression sees a row that the view's owner may not, though every change is logged.
CREATE TABLE secrets (tenant name, secret text, ts int);
ALTER TABLE secrets ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON secrets USING (tenant = current_user);
GRANT SELECT, TRIGGER ON secrets TO regress_tenant;
SET ROLE regress_tenant;
CREATE FUNCTION shown(t text) RETURNS text IMMUTABLE COST 0.001 LANGUAGE plpgsql AS $$
BEGIN IF t <> 'mine' THEN RAISE WARNING 'saw %', t; END IF; RETURN t; END $$;
SET client_min_messages = warning;
SELECT rowmatch.create_matview('peek', $$
  SELECT * FROM (SELECT * FROM secrets WHERE shown(secret) <> '') MATCH_RECOGNIZE (
    PARTITION BY shown(secret) AS z ORDER BY ts MEASURES count(*) AS n PATTERN (a+))$$);
RESET ROLE;
INSERT INTO secrets VALUES ('regress_tenant', 'mine', 1), ('other', 'theirs', 1);
SELECT inserted FROM rowmatch.refresh('peek');
CALL rowmatch.rebuild('peek');
REVOKE ALL ON secrets FROM regress_tenant;
INSERT INTO secrets VALUES ('other', 'theirs', 2);
SELECT inserted FROM rowmatch.refresh('peek');

-- A view goes with a temporary function that it calls, unless it has been given another query.
CREATE FUNCTION pg_temp.f(int) RETURNS int IMMUTABLE RETURN $1;
\set from ' AS x FROM rules.plain MATCH_RECOGNIZE (ORDER BY ts MEASURES a.ts AS ts PATTERN (a))'
CREATE TABLE plain (ts int);
SELECT rowmatch.create_matview(name, 'SELECT pg_temp.f(ts)' || :'from') FROM unnest('{gone, kept}'::text[]) name;
SELECT rowmatch.alter_matview('kept', 'SELECT ts' || :'from');
DISCARD TEMP;
INSERT INTO plain VALUES (1);
SELECT to_regclass('gone') IS NULL, inserted FROM rowmatch.refresh('kept');
DROP TABLE kept;
SELECT count(*) FROM pg_trigger WHERE tgrelid = 'plain'::regclass;

DROP SCHEMA rules CASCADE;
DROP ROLE regress_tenant;
