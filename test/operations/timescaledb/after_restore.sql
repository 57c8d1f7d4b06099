CALL test.expect_error('SELECT rowmatch.refresh(''dips'')', '55000');
SELECT timescaledb_post_restore();

-- As in a worker that began during the restore.
SET timescaledb.restoring = on;
SELECT rowmatch.refresh('dips');
SET timescaledb.restoring = off;
CALL test.expect_dips('dips', 90);

\connect
SET ROLE alice;
CALL test.expect_taken('taken', 90);
INSERT INTO ticks SELECT * FROM test.ticks(90, 20);
CALL test.expect_refresh('dips', 'ticks', 600);
CALL test.expect_taken('taken', 110);
DROP TABLE dips, taken;
CALL test.expect('SELECT count(*) FROM test.leftovers WHERE name <> ''rowmatch_stream''', '0');
