-- A copy of the database that populate.sql made works as the original would.
\ir unchanged.sql
SET ROLE alice;

CALL test.expect($$SELECT (inserted, updated, deleted) FROM rowmatch.refresh('incremental')$$, '(30,0,0)');
CALL test.expect($$SELECT (inserted, updated, deleted) FROM rowmatch.refresh('partitioned')$$, '(30,0,0)');
CALL test.expect($$SELECT (inserted, updated, deleted) FROM rowmatch.refresh('recomputed')$$, '(30,0,0)');
CALL test.expect($$SELECT count(*) FROM rowmatch.changes(NULL::incremental, 'reader')$$, '230');

CALL rowmatch.rebuild('half_built', 200);
CALL test.expect_dips('half_built', 110);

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
