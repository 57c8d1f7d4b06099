-- A copy of the database that populate.sql made works as the original would.
\ir unchanged.sql
SET ROLE alice;

CALL test.expect($$SELECT (inserted, updated, deleted) FROM rowmatch.refresh('incremental')$$, '(30,0,0)');
CALL test.expect($$SELECT (inserted, updated, deleted) FROM rowmatch.refresh('partitioned')$$, '(30,0,0)');
CALL test.expect($$SELECT (inserted, updated, deleted) FROM rowmatch.refresh('recomputed')$$, '(30,0,0)');
CALL test.expect($$SELECT count(*) FROM rowmatch.changes(NULL::incremental, 'reader')$$, '230');

-- The rebuild goes on from its place. To start again it would delete its progress.
RESET ROLE;
CREATE FUNCTION started_again() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE 'the rebuild started again'; END $$;
SELECT progress_table FROM rowmatch.matviews WHERE matview = 'half_built'::regclass \gset
CREATE TRIGGER started_again BEFORE DELETE ON :progress_table FOR EACH ROW
  EXECUTE FUNCTION started_again();
SET ROLE alice;
CALL rowmatch.rebuild('half_built', 200);
CALL test.expect_dips('half_built', 110);
RESET ROLE;
DROP FUNCTION started_again CASCADE;
SET ROLE alice;

-- Changes are still captured, and repaired without reading the rest.
INSERT INTO ticks SELECT * FROM test.ticks(110, 1);
INSERT INTO split SELECT * FROM test.ticks(110, 1);
CALL test.expect($$SELECT bool_and(inserted = 3 AND rows_read < 300)
                   FROM unnest('{incremental, partitioned, half_built}'::regclass[]) v,
                        rowmatch.refresh(v)$$, 'true');
REFRESH MATERIALIZED VIEW builtin;
CALL test.expect_dips('builtin', 111);
CALL test.expect_dips('incremental', 111);
CALL test.expect_dips('partitioned', 111);
CALL test.expect_dips('half_built', 111);
CALL test.expect_error('DELETE FROM incremental', '42809');

INSERT INTO feed SELECT * FROM test.ticks(110, 1);
SELECT rowmatch.refresh('alerts');
CALL test.expect_dips('alerts', 110);
CALL test.expect_error('UPDATE feed SET price = 0', '55000');

-- A new view gets a number of its own, and dropping leaves nothing.
SELECT rowmatch.create_matview('another', test.dips('ticks'));
CALL test.expect_dips('another', 111);
SELECT string_agg(matview::text, ', ') AS matviews FROM rowmatch.matviews \gset
BEGIN;
DROP TABLE :matviews;
SELECT rowmatch.declare_stream('feed', 'retract');
RESET ROLE;
CALL test.expect('SELECT count(*) FROM test.leftovers', '0');
ROLLBACK;
