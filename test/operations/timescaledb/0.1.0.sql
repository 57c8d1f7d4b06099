-- The sources of two views that 0.1.0 stored become hypertables before the extension is updated.
CREATE EXTENSION timescaledb;
SELECT create_hypertable(t, by_range('n', 20), migrate_data => true) FROM unnest('{feed,ticks}'::regclass[]) t;
INSERT INTO feed SELECT * FROM test.ticks(22, 8);
INSERT INTO ticks SELECT * FROM test.ticks(22, 8);
ALTER EXTENSION rowmatch UPDATE;
INSERT INTO feed SELECT * FROM test.ticks(30, 10);
SELECT rowmatch.refresh('alerts'), rowmatch.refresh('incremental');
CALL test.expect_dips('alerts', 38);
INSERT INTO ticks SELECT * FROM test.ticks(30, 10);
CALL test.expect('SELECT rows_read < 300 FROM rowmatch.refresh(''incremental'')', 'true');
CALL test.expect_dips('incremental', 40);
