-- An owner's final views on a table share one log, whichever columns they read, and each takes every
-- row once. Each row is a match here, and the table has no key that could hide a row taken twice.
CREATE SCHEMA rules;
SET search_path = rules;
SET client_min_messages = warning;

CREATE TYPE mood AS ENUM ('calm', 'tense');
CREATE TABLE feed (ts int, a int, b int, note text, mood mood) PARTITION BY RANGE (ts);
CREATE TABLE feed_early PARTITION OF feed FOR VALUES FROM (0) TO (5000);
SELECT rowmatch.declare_stream('feed', 'append_only');
CREATE SEQUENCE clock;
CREATE FUNCTION append(n int) RETURNS void BEGIN ATOMIC
  INSERT INTO feed (ts, a, b, note, mood)
  SELECT ts, ts * 2, -ts, 'n' || ts, 'calm' FROM (SELECT nextval('clock')::int AS ts FROM generate_series(1, n)) s;
END;

CREATE FUNCTION rule(value text) RETURNS text RETURN format(
  'SELECT * FROM rules.feed MATCH_RECOGNIZE (ORDER BY ts MEASURES ts AS at, (%s)::text AS value PATTERN (x))', value);
CREATE TABLE made (view text, value text);
CREATE PROCEDURE make(view text, value text) BEGIN ATOMIC
  SELECT rowmatch.create_matview(view, rule(value), emit => 'final');
  INSERT INTO made VALUES (view, value);
END;

-- Has each view emit all that it can, and lists those that then differ from the table.
CREATE FUNCTION faulty() RETURNS TABLE (name text, differences bigint, late bigint) LANGUAGE plpgsql AS $$
DECLARE measure text;
BEGIN
  FOR name, measure IN SELECT * FROM made ORDER BY view LOOP
    PERFORM rowmatch.advance_watermark(name::regclass, (SELECT max(ts) + 1 FROM feed));
    EXECUTE format('WITH got AS (SELECT at, value FROM %I), wanted AS (SELECT ts, (%s)::text FROM feed)
      SELECT count(*) FROM ((TABLE got EXCEPT ALL TABLE wanted) UNION ALL (TABLE wanted EXCEPT ALL TABLE got)) d',
      name, measure) INTO differences;
    late := late_rows FROM rowmatch.matviews WHERE matview = name::regclass;
    IF differences + late > 0 THEN RETURN NEXT; END IF;
  END LOOP;
END $$;
CREATE FUNCTION rows_in(log regclass) RETURNS bigint LANGUAGE plpgsql AS $$
  DECLARE n bigint; BEGIN EXECUTE format('SELECT count(*) FROM %s', log) INTO n; RETURN n; END $$;
CREATE VIEW logs AS SELECT oid::regclass AS log, relname LIKE 'shared%' AS is_shared FROM pg_class
  WHERE relnamespace = 'rowmatch_state'::regnamespace AND relname ~ '^(shared|log)_' AND relkind = 'r';
CREATE VIEW logged AS
  SELECT count(*) FILTER (WHERE is_shared) AS shared_logs, sum(rows_in(log)) FILTER (WHERE is_shared) AS shared_rows,
         sum(rows_in(log)) FILTER (WHERE NOT is_shared) AS own_rows
  FROM logs;

-- One view alone gets its 2 rows in its own log. The next 3 are logged once for three views.
CALL make('of_a', 'a');
SELECT append(2);
CALL make('of_b', 'b');
CALL make('of_all', 'note || b || a');
SELECT append(3);
TABLE logged;
SELECT matview, pending_changes FROM rowmatch.matviews ORDER BY matview::text;
SELECT * FROM faulty();

-- A view that joins takes none of the rows that the log has already.
SELECT append(2);
CALL make('of_note', 'note');
SELECT * FROM faulty();

-- A transaction takes its own rows once, and not those that it has rolled back.
BEGIN;
SELECT append(1);
SELECT * FROM faulty();
SELECT append(1);
SAVEPOINT s;
SELECT append(1);
SELECT * FROM faulty();
ROLLBACK TO s;
COMMIT;
SELECT * FROM faulty();

-- A value may be stored out of line. These 1,101 rows stay until the last view has taken them.
INSERT INTO feed SELECT nextval('clock'), 0, 0, string_agg(md5(i::text), '') FROM generate_series(1, 1000) i;
SELECT append(1100);
SELECT count(*) FROM made, rowmatch.refresh(view::regclass) WHERE view <> 'of_b';
TABLE logged;
SELECT * FROM faulty();
TABLE logged;

-- A slot that nobody reads any more can go to another column. A new query may need other slots.
DROP TABLE of_b, of_all;
DELETE FROM made WHERE view IN ('of_b', 'of_all');
ALTER TABLE feed ADD c int DEFAULT 7;
SELECT append(2);
CALL make('of_c', 'c');
SELECT * FROM faulty();
SELECT append(2);
SELECT FROM rowmatch.alter_matview('of_c', replace(rule('c'), 'ts AS at', 'ts + 0 AS at'));
CALL make('of_both', 'a + c');
SELECT append(2);
SELECT FROM rowmatch.alter_matview('of_both', rule('c + ts * 2'));
SELECT append(2);
ALTER TABLE feed RENAME a TO renamed;
SELECT append(2);
ALTER TABLE feed RENAME renamed TO a;
SELECT * FROM faulty();
SELECT shared_logs FROM logged;

-- There is no slot left for b, and none for a type that a user made. That type can be dropped
-- once no view reads it.
CALL make('of_b', 'b');
CALL make('of_mood', 'mood IS NULL');
SELECT append(2);
SELECT * FROM faulty();
SELECT shared_logs FROM logged;
DROP TABLE of_b, of_mood;
DELETE FROM made WHERE view IN ('of_b', 'of_mood');
SELECT count(*) AS columns_of_mood FROM logs JOIN pg_attribute ON attrelid = log WHERE atttypid = 'mood'::regtype;

-- A view with a new owner takes along the rows that it had yet to take.
CREATE ROLE regress_analyst;
GRANT ALL ON SCHEMA rules TO regress_analyst;
GRANT ALL ON feed TO regress_analyst;
SELECT append(2);
ALTER TABLE of_c OWNER TO regress_analyst;
SELECT append(2);
ALTER TABLE of_c OWNER TO CURRENT_USER;
SELECT append(2);
SELECT * FROM faulty();
DROP OWNED BY regress_analyst;
DROP ROLE regress_analyst;

-- Each view takes in an attached table, and warns that it could not recognize its rows.
CREATE TABLE feed_late (LIKE feed);
INSERT INTO feed_late VALUES (5000, 10000, 0, 'attached', 'calm', 7);
ALTER TABLE feed ATTACH PARTITION feed_late FOR VALUES FROM (5000) TO (10000);
SELECT setval('clock', 5000);
SELECT * FROM faulty();

-- The last view to stay clears the log of what the others had left.
SELECT append(5);
DROP TABLE of_c, of_both, of_note;
DELETE FROM made WHERE view <> 'of_a';
SELECT * FROM faulty();
SELECT append(1);
SELECT * FROM faulty();
TABLE logged;

-- Resetting one view brings back the trigger of both, so the other is told what it may have missed.
CALL make('of_note', 'note');
ALTER TABLE feed DISABLE TRIGGER USER;
SELECT append(1);
SELECT rowmatch.reset('of_a');
SELECT * FROM faulty();
SELECT rowmatch.reset('of_note');
ALTER TABLE feed ENABLE TRIGGER USER;

-- A view that has lost its place refuses to guess, and holds up no other.
SELECT append(1);
SELECT max(oid)::regclass AS place FROM pg_class WHERE relname ~ '^place_[0-9]+$' \gset
ALTER TABLE :place DISABLE TRIGGER ALL;
TRUNCATE :place;
ALTER TABLE :place ENABLE TRIGGER ALL;
SELECT inserted FROM rowmatch.refresh('of_a');
SELECT rowmatch.refresh('of_note');
SELECT rowmatch.reset('of_note');
SELECT * FROM faulty();

DROP SCHEMA rules CASCADE;
SELECT count(*) AS side_relations FROM pg_class WHERE relnamespace = 'rowmatch_state'::regnamespace;
