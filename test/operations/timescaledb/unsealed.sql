-- Rows reach a chunk whose triggers are as TimescaleDB copies them. An updates view finds the rows.
-- A final view warns, in a transaction that cannot seal its trigger and in the one that does. So does
-- another that shares that trigger.
INSERT INTO ticks SELECT * FROM test.ticks(0, 110);
SELECT rowmatch.create_matview('dips', test.dips('ticks'));
CALL test.create_recorder('taken', 'ticks');
CALL test.create_recorder('also_taken', 'ticks');
UPDATE pg_trigger SET tgenabled = 'O' WHERE tgrelid = test.chunk('ticks', 500);
\connect
SET session_replication_role = replica;
INSERT INTO ticks SELECT * FROM test.ticks(110, 2);
BEGIN ISOLATION LEVEL REPEATABLE READ;
CALL test.expect_refresh('dips', 'ticks', 400);
SELECT rowmatch.refresh('taken');
COMMIT;
INSERT INTO ticks SELECT * FROM test.ticks(112, 2);
CALL test.expect_refresh('dips', 'ticks', 400);
SELECT rowmatch.refresh('taken');
SELECT rowmatch.refresh('also_taken');

CALL test.expect_error('UPDATE ticks SET price = 0 WHERE n = 500', '55000');
INSERT INTO ticks SELECT * FROM test.ticks(114, 2);
CALL test.expect_refresh('dips', 'ticks', 150);
SELECT rowmatch.advance_watermark('taken', '580');
CALL test.expect_same('SELECT symbol, n, price FROM taken',
                      'SELECT * FROM test.ticks(0, 116) WHERE n NOT BETWEEN 550 AND 569');
SELECT rowmatch.reset('taken');
CALL test.expect_taken('taken', 116);
