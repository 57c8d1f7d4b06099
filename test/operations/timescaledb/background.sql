-- A worker parses no statement, and must see compressed rows all the same.
SET ROLE alice;
INSERT INTO ticks SELECT * FROM test.ticks(0, 50);
SELECT compress_chunk(c) FROM show_chunks('ticks') c;
SELECT rowmatch.declare_stream('ticks', 'append_only');
SELECT rowmatch.create_matview('dips', test.dips('ticks'), background => true),
       rowmatch.create_matview('alerts', test.dips('ticks'), emit => 'final', background => true);
SET ROLE bob;
INSERT INTO ticks SELECT * FROM test.ticks(50, 30);
SET ROLE alice;
CALL test.await('SELECT count(*) = 240 FROM dips');
CALL test.expect_dips('dips', 80);
CALL test.await('SELECT count(*) = 237 FROM alerts');
CALL test.expect_dips('alerts', 79);

-- Functions that drop and detach chunks wake it.
CALL test.await('SELECT NOT bool_or(stale) FROM rowmatch.matviews');
SELECT drop_chunks('ticks', older_than => 100);
CALL test.await('SELECT count(*) = 180 FROM dips');
CALL detach_chunk(test.chunk('ticks', 300));
CALL test.await('SELECT count(*) = 120 FROM dips');
CALL test.expect_refresh('dips', 'ticks', 0);
DROP TABLE dips, alerts;
