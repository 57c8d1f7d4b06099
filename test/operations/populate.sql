-- One of everything that a backup must carry. Each view has seen 100 periods, and 10 more are pending.
SET ROLE alice;

-- The dropped column makes a restored table number its columns differently.
CREATE TABLE ticks (gone int, symbol text, n int, price numeric, PRIMARY KEY (symbol, n));
ALTER TABLE ticks DROP gone;
CREATE TABLE split (LIKE ticks) PARTITION BY RANGE (n);
CREATE INDEX ON split (symbol, n);
CREATE TABLE split_early PARTITION OF split FOR VALUES FROM (0) TO (252);
CREATE TABLE split_late PARTITION OF split DEFAULT;
INSERT INTO ticks SELECT * FROM test.ticks(0, 100);
INSERT INTO split TABLE ticks;
CREATE TABLE feed (gone int, LIKE ticks INCLUDING INDEXES);
ALTER TABLE feed DROP gone;
SELECT rowmatch.declare_stream('feed', 'append_only');
INSERT INTO feed TABLE ticks;

-- A restore gives an enum's values other object ids.
CREATE TYPE venue AS ENUM ('floor', 'online');
ALTER TABLE ticks ADD venue venue DEFAULT 'online';

SELECT test.dips('ticks') AS dips \gset
CREATE VIEW plain AS SELECT * FROM rowmatch.query(:'dips');
CREATE MATERIALIZED VIEW builtin AS SELECT * FROM rowmatch.query(:'dips');
SELECT rowmatch.create_matview('incremental', :'dips'),
       rowmatch.create_matview('partitioned', test.dips('split')),
       rowmatch.create_matview('recomputed', :'dips' || ' LIMIT 1000'),
       rowmatch.create_matview('alerts', test.dips('feed'), emit => 'final'),
       rowmatch.create_matview('half_built', replace(:'dips', 'up AS', 'up AS venue = ''online'' AND'),
                               populate => false);

-- A consumer that has read a third of the view.
SELECT rowmatch.subscribe('incremental', 'reader', 'retract');
SELECT count(*) FROM rowmatch.changes(NULL::incremental, 'reader', 100);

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
CALL rowmatch.rebuild('half_built', 200);
\set ON_ERROR_STOP on
DROP FUNCTION interrupt CASCADE;
DROP SEQUENCE batches;

INSERT INTO ticks SELECT * FROM test.ticks(100, 10);
INSERT INTO split SELECT * FROM test.ticks(100, 10);
INSERT INTO feed SELECT * FROM test.ticks(100, 10);
DELETE FROM feed;
