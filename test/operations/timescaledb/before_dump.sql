-- The dump has compressed chunks, and changes that no view has applied.
SET ROLE alice;
INSERT INTO ticks SELECT * FROM test.ticks(0, 50);
SELECT rowmatch.create_matview('dips', test.dips('ticks'));
CALL test.create_recorder('taken', 'ticks');
CALL test.expect_taken('taken', 30);
INSERT INTO ticks SELECT * FROM test.ticks(50, 40);
SELECT compress_chunk(c) FROM show_chunks('ticks', older_than => 400) c;
