-- What dump.sql holds. Version 0.1.0 ran ../common.sql and this, with its library preloaded, and
-- pg_dump wrote the result. Like a released install script, neither file changes.
GRANT CREATE ON SCHEMA public TO alice;
SET ROLE alice;

CREATE TABLE ticks (gone int, symbol text, n int, price numeric, PRIMARY KEY (symbol, n));
ALTER TABLE ticks DROP gone;
CREATE TABLE split (LIKE ticks) PARTITION BY RANGE (n);
CREATE INDEX ON split (symbol, n);
CREATE TABLE split_early PARTITION OF split FOR VALUES FROM (0) TO (52);
CREATE TABLE split_late PARTITION OF split DEFAULT;
CREATE TABLE feed (LIKE ticks INCLUDING INDEXES);
SELECT rowmatch.declare_stream('feed', 'append_only');
INSERT INTO ticks SELECT * FROM test.ticks(0, 20);
INSERT INTO split TABLE ticks;
INSERT INTO feed TABLE ticks;
CREATE TABLE quiet AS TABLE ticks;
CREATE INDEX ON quiet (symbol, n);

-- Each has seen 20 periods.
SELECT test.dips('ticks') AS dips \gset
CREATE VIEW plain AS SELECT * FROM rowmatch.query(:'dips');
CREATE MATERIALIZED VIEW builtin AS SELECT * FROM rowmatch.query(:'dips');
SELECT rowmatch.create_matview('incremental', :'dips'),
       rowmatch.create_matview('partitioned', test.dips('split')),
       rowmatch.create_matview('recomputed', :'dips' || ' LIMIT 1000'),
       rowmatch.create_matview('alerts', test.dips('feed'), 'final', '3', '1000'),
       rowmatch.create_matview('unpopulated', :'dips', populate => false),
       rowmatch.create_matview('half_built', :'dips', populate => false),
       rowmatch.create_matview('in_background', test.dips('quiet'), background => true);
SELECT rowmatch.create_matview('chained', $$SELECT * FROM incremental MATCH_RECOGNIZE (
  PARTITION BY symbol ORDER BY began MEASURES count(*) AS dips PATTERN (dip+))$$);

-- Consumers that have read some of what there is.
SELECT rowmatch.subscribe('incremental', 'reader', 'retract'),
       rowmatch.subscribe('alerts', 'mailer', 'append_only');
SELECT count(*) FROM rowmatch.changes(NULL::incremental, 'reader', 25);
SELECT count(*) FROM rowmatch.changes(NULL::alerts, 'mailer', 50);

-- An upsert log's latest rows.
CREATE TABLE edits (id int, version int, op text, name text, PRIMARY KEY (id, version));
SELECT rowmatch.declare_stream('edits', 'upsert');
INSERT INTO edits VALUES (1, 1, 'insert', 'one'), (2, 1, 'insert', 'two');
SELECT rowmatch.to_retract('latest', 'edits', '{id}', 'version', 'op');

-- A partition that has failed, and keeps its old row.
CREATE TABLE shares (k int, n int, divisor int, PRIMARY KEY (k, n));
INSERT INTO shares VALUES (1, 1, 2), (2, 1, 5);
SELECT rowmatch.create_matview('failing', $$SELECT * FROM shares MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY n MEASURES 10 / divisor AS share PATTERN (a))$$);
UPDATE shares SET divisor = 0 WHERE k = 1;
SELECT rowmatch.refresh('failing');

-- Final views whose columns a restore numbers differently: an inheritance child's come in another
-- order, and a tie-breaker merges with a key. Each has a waiting row and a logged one.
CREATE TABLE base (k int, n int);
CREATE TABLE child (note text) INHERITS (base);
ALTER TABLE base ADD amount bigint;
CREATE TABLE documents (k int, n int, body json, amount bigint);
SELECT rowmatch.declare_stream('child', 'append_only'),
       rowmatch.declare_stream('documents', 'append_only');
INSERT INTO child (k, n, note, amount) VALUES (1, 1, 'one', 100);
INSERT INTO documents VALUES (1, 1, '"one"', 100);
SELECT rowmatch.create_matview('reordered', $$SELECT * FROM child MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY n MEASURES a.note AS note, a.amount AS amount PATTERN (a))$$, 'final');
SELECT rowmatch.create_matview('merged', $$SELECT * FROM documents MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY n, body::text MEASURES a.body AS body, a.amount AS amount
  PATTERN (a))$$, 'final');
INSERT INTO child (k, n, note, amount) VALUES (1, 2, 'two', 200);
INSERT INTO documents VALUES (1, 2, '"two"', 200);

-- The rebuild fails in its third batch.
RESET ROLE;
CREATE SEQUENCE batches;
GRANT USAGE ON batches TO alice;
CREATE FUNCTION interrupt() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF nextval('public.batches') = 3 THEN RAISE 'interrupted on purpose'; END IF;
  RETURN NEW;
END $$;
SELECT progress_table FROM rowmatch.matviews WHERE matview = 'half_built'::regclass \gset
CREATE TRIGGER interrupt BEFORE UPDATE ON :progress_table FOR EACH ROW WHEN (NEW.vnode = 0)
  EXECUTE FUNCTION interrupt();
\set ON_ERROR_STOP off
CALL rowmatch.rebuild('half_built', 50);
\set ON_ERROR_STOP on
DROP FUNCTION interrupt CASCADE;
DROP SEQUENCE batches;

-- A late row is counted. Two more periods are pending, and the feed keeps nothing.
INSERT INTO feed VALUES ('late', 1, 1);
SELECT rowmatch.refresh('alerts');
INSERT INTO ticks SELECT * FROM test.ticks(20, 2);
INSERT INTO split SELECT * FROM test.ticks(20, 2);
INSERT INTO feed SELECT * FROM test.ticks(20, 2);
INSERT INTO edits VALUES (1, 2, 'insert', 'uno'), (2, 2, 'delete', NULL);
DELETE FROM feed;
