-- Changing a view that emits updates: its query, its columns and its options.
CREATE SCHEMA altered;
SET search_path = altered;
\set VERBOSITY terse
\pset null -
CREATE TABLE river (gauge text, day int, cm int, PRIMARY KEY (gauge, day));
INSERT INTO river VALUES ('mill', 1, 150), ('mill', 2, 230), ('mill', 3, 260), ('mill', 4, 120),
                         ('weir', 1, 210), ('weir', 2, 205);
CREATE FUNCTION floods(measures text, above int DEFAULT 200, keys text DEFAULT 'PARTITION BY gauge ORDER BY day')
RETURNS text RETURN format('SELECT * FROM river MATCH_RECOGNIZE (%s MEASURES %s PATTERN (high{2,}) '
                           'DEFINE high AS cm > %s)', keys, measures, above);
\set plain 'FIRST(day) AS began, count(*) AS days'
\set wider 'max(cm) AS crest, FIRST(day) AS began, count(*) AS days'
\set news 'SELECT seq, op, (data).gauge, (data).days FROM rowmatch.changes(NULL::floods, ''reader'')'
\set differences 'SELECT count(*) AS differences FROM rowmatch.verify(''floods'')'

SELECT rowmatch.create_matview('floods', floods(:'plain'), replace => true);
CREATE INDEX ON floods (days);
CREATE VIEW report AS SELECT sum(days) AS days FROM floods;
SELECT rowmatch.subscribe('floods', 'reader', 'retract', start => 'Now');

-- Repeating a call changes nothing. A new threshold writes only the difference.
CREATE TEMP TABLE before AS SELECT last_refresh FROM rowmatch.matviews;
SELECT rowmatch.create_matview('floods', floods(:'plain'), replace => true);
SELECT count(*) FROM rowmatch.matviews NATURAL JOIN before;
SELECT rowmatch.alter_matview('floods', floods(:'plain', 207));
:news;

-- A new column follows the key, wherever the query has it. Records that wait have it too.
INSERT INTO river VALUES ('weir', 0, 208);
SELECT inserted FROM rowmatch.refresh('floods');
SELECT rowmatch.alter_matview('floods', floods(:'wider', 207));
SELECT array_agg(attname ORDER BY attnum) FROM pg_attribute WHERE attrelid = 'floods'::regclass AND attnum > 0;
SELECT seq, op, (data).gauge, (data).crest, (data)._match IS NOT NULL AS keyed
FROM rowmatch.changes(NULL::floods, 'reader') ORDER BY (data).gauge, seq;
TABLE report;
UPDATE river SET cm = 300 WHERE day = 2;
SELECT partitions, updated FROM rowmatch.refresh('floods');
CALL rowmatch.rebuild('floods');
SELECT gauge, began, days, crest FROM floods ORDER BY gauge;
:differences;

-- After an error or a rollback, all is as before.
SELECT rowmatch.alter_matview('floods', floods(:'plain'));
SELECT rowmatch.alter_matview('floods', floods('max(cm)::text AS crest, ' || :'plain'));
SELECT rowmatch.alter_matview('floods', 'SELECT gauge, began, days, crest FROM floods');
SELECT rowmatch.create_matview('floods', floods(:'wider'), 'final', replace => true);
SELECT rowmatch.create_matview('river', floods(:'wider'), replace => true);
SELECT rowmatch.alter_matview('floods', lateness => 5);
SELECT rowmatch.alter_matview('floods', watermark => 5);
SELECT rowmatch.alter_matview('floods', on_error => 'ignore');
BEGIN;
SELECT rowmatch.alter_matview('floods', floods(:'wider' || ', min(cm) AS low', 0));
ROLLBACK;
:differences;

-- Other keys, a query that is not incremental, and back: changes are captured for each.
CREATE INDEX ON river (gauge, cm);
SELECT rowmatch.alter_matview('floods', floods(:'wider', 200, 'PARTITION BY gauge ORDER BY cm'));
UPDATE river SET cm = 400 WHERE gauge = 'mill' AND day = 1;
SELECT FROM rowmatch.refresh('floods');
UPDATE river SET cm = 401 WHERE gauge = 'mill' AND day = 1;
SELECT partitions, updated FROM rowmatch.refresh('floods');
:differences;
SELECT rowmatch.alter_matview('floods', floods(:'wider') || ' LIMIT 1');
SELECT maintenance, staging_table, (SELECT count(*) FROM floods), (SELECT count(*) FROM pg_trigger WHERE tgrelid = 'river'::regclass)
FROM rowmatch.matviews;
SELECT rowmatch.alter_matview('floods', floods(:'wider'));
DELETE FROM river WHERE gauge = 'weir';
SELECT deleted FROM rowmatch.refresh('floods');
:differences;

-- Without populate, the old rows stay until a rebuild.
SELECT rowmatch.create_matview('floods', floods(:'wider' || ', min(cm) AS low', 270), populate => false, replace => true);
SELECT state, stale, days, low FROM rowmatch.matviews, floods;
CALL rowmatch.rebuild('floods');
SELECT state, stale, days, low FROM rowmatch.matviews, floods;

-- The query that is shown runs after a rename, and giving it back changes nothing.
ALTER TABLE river RENAME cm TO level;
SELECT query AS shown FROM rowmatch.matviews \gset
SELECT * FROM rowmatch.query(:'shown');
SELECT rowmatch.alter_matview('floods', :'shown', paused => true);
ALTER TABLE river RENAME level TO cm;
SELECT rowmatch.create_matview('floods', floods(:'wider' || ', min(cm) AS low', 270), replace => true);
SELECT query = floods(:'wider' || ', min(cm) AS low', 270) AS as_given, paused FROM rowmatch.matviews;

-- A view that has lost its definition can be replaced.
SELECT replace(staging_table::text, 'staging', 'definition') AS definition FROM rowmatch.matviews \gset
DROP VIEW :definition;
SELECT state FROM rowmatch.matviews;
SELECT rowmatch.create_matview('floods', floods(:'wider' || ', min(cm) AS low'), replace => true);
SELECT state, days, low FROM rowmatch.matviews, floods;

-- Each view runs its present query, though a session keeps fewer than these parsed. View n counts the days after day n.
CREATE TABLE tide AS SELECT day, day AS cm FROM generate_series(1, 30) day;
CREATE INDEX ON tide (day);
CREATE FUNCTION above(cm int) RETURNS text RETURN format(
  'SELECT * FROM tide MATCH_RECOGNIZE (ORDER BY day MEASURES count(*) AS days PATTERN (high+) DEFINE high AS cm > %s)', cm);
CREATE FUNCTION days(n int, OUT days bigint) LANGUAGE plpgsql AS $$ BEGIN
  PERFORM rowmatch.refresh('tide_' || n);
  EXECUTE 'SELECT days FROM tide_' || n INTO days;
END $$;
SELECT count(rowmatch.create_matview('tide_' || n, above(n))) FROM generate_series(1, 20) n;
BEGIN;
SELECT rowmatch.alter_matview('tide_1', above(25));
SAVEPOINT s;
SELECT rowmatch.alter_matview('tide_1', above(28));
SELECT days(1);
ROLLBACK TO s;
INSERT INTO tide VALUES (31, 31);
SELECT array_agg(days(n)) FROM generate_series(1, 20) n;
ROLLBACK;
INSERT INTO tide VALUES (31, 31), (32, 32);
SELECT array_agg(days(n)) FROM generate_series(1, 20) n;

-- A consumer with a reader.
CREATE ROLE regress_mailer;
CREATE ROLE regress_analyst;
GRANT USAGE ON SCHEMA altered TO regress_mailer, regress_analyst;
GRANT SELECT ON floods TO regress_mailer, regress_analyst;
SELECT rowmatch.subscribe('floods', 'mail', 'upsert', reader => 'regress_mailer');
ALTER ROLE regress_mailer RENAME TO regress_postman;
SET ROLE regress_analyst;
SELECT op FROM rowmatch.changes(NULL::floods, 'mail');
SET ROLE regress_postman;
SELECT op FROM rowmatch.changes(NULL::floods, 'mail');
RESET ROLE;

SET client_min_messages = warning;
DROP SCHEMA altered CASCADE;
DROP ROLE regress_postman, regress_analyst;
