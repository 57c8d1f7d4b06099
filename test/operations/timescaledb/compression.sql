-- Compression changes no view, and no write to a compressed chunk is lost.
SET ROLE alice;
INSERT INTO ticks SELECT * FROM test.ticks(0, 200);
SELECT compress_chunk(c) FROM show_chunks('ticks', older_than => 500) c;
SELECT rowmatch.create_matview('dips', test.dips('ticks'));
CALL test.expect_dips('dips', 200);
SELECT test.chunk('ticks', 600) AS chunk \gset

SELECT compress_chunk(:'chunk');
CALL test.expect('SELECT rows_read < 600 AND inserted + updated + deleted = 0 FROM rowmatch.refresh(''dips'')', 'true');
UPDATE ticks SET price = 0 WHERE symbol = 'a' AND n = 602;
CALL test.expect_refresh('dips', 'ticks', 100);
INSERT INTO ticks SELECT 'd', n, price FROM test.ticks(120, 4) WHERE symbol = 'a';
CALL test.expect_refresh('dips', 'ticks', 100);
SELECT compress_chunk(:'chunk');
CALL test.expect_refresh('dips', 'ticks', 600);
DELETE FROM ticks WHERE n = 652;
CALL test.expect_refresh('dips', 'ticks', 300);
SELECT compress_chunk(:'chunk', recompress => true);
CALL test.expect_refresh('dips', 'ticks', 600);

-- These could drop whole batches.
DELETE FROM ticks WHERE symbol = 'b' AND n >= 100 AND n < 200;
CALL test.expect_refresh('dips', 'ticks', 200);
DELETE FROM ticks WHERE symbol = 'd';
CALL test.expect_refresh('dips', 'ticks', 0);
DELETE FROM :chunk WHERE symbol = 'c';
CALL test.expect_refresh('dips', 'ticks', 200);
UPDATE :chunk SET price = -1 WHERE symbol = 'b' AND n = 612;
CALL test.expect_refresh('dips', 'ticks', 100);
SELECT decompress_chunk(:'chunk');
CALL test.expect_refresh('dips', 'ticks', 600);
SELECT test.chunk('ticks', 300) AS chunk \gset
TRUNCATE :chunk;
CALL test.expect_refresh('dips', 'ticks', 300);
SELECT drop_chunks('ticks', older_than => 100);
CALL test.expect_refresh('dips', 'ticks', 150);

-- A chunk that is compressed before any refresh has seen it.
INSERT INTO ticks SELECT * FROM test.ticks(200, 20);
SELECT compress_chunk(test.chunk('ticks', 1000));
CALL test.expect_refresh('dips', 'ticks', 450);

-- These could compress their rows at once.
SET timescaledb.enable_direct_compress_insert = on;
SET timescaledb.enable_direct_compress_copy = on;
INSERT INTO ticks SELECT * FROM test.ticks(220, 4);
SELECT compress_chunk(test.chunk('ticks', 1100)) AS chunk \gset
CALL test.expect_refresh('dips', 'ticks', 200);
INSERT INTO ticks SELECT * FROM test.ticks(224, 4);
CALL test.expect_refresh('dips', 'ticks', 200);
INSERT INTO :chunk SELECT * FROM test.ticks(228, 4);
CALL test.expect_refresh('dips', 'ticks', 200);
CALL test.copy_ticks('ticks', 232, 4);
CALL test.expect_refresh('dips', 'ticks', 200);
CALL test.copy_ticks(:'chunk', 236, 4);
CALL test.expect_refresh('dips', 'ticks', 200);

-- This setting hides compressed rows from queries, but not from views.
DELETE FROM ticks WHERE n = 402;
SET timescaledb.enable_columnarscan = off;
SELECT rowmatch.refresh('dips');
RESET timescaledb.enable_columnarscan;
CALL test.expect_refresh('dips', 'ticks', 0);
CALL rowmatch.rebuild('dips', 500);
CALL test.expect_refresh('dips', 'ticks', 0);

-- A final view takes in each row once.
TRUNCATE ticks;
INSERT INTO ticks SELECT * FROM test.ticks(0, 22);
SELECT compress_chunk(c) FROM show_chunks('ticks') c;
CALL test.create_recorder('taken', 'ticks');
SELECT test.chunk('ticks', 100) AS chunk \gset
INSERT INTO ticks SELECT * FROM test.ticks(22, 4);
INSERT INTO :chunk SELECT * FROM test.ticks(26, 4);
CALL test.copy_ticks('ticks', 30, 4);
CALL test.copy_ticks(:'chunk', 34, 6);
SELECT compress_chunk(:'chunk');
DELETE FROM ticks WHERE n = 107;
SELECT compress_chunk(:'chunk', recompress => true);
SELECT decompress_chunk(c) FROM show_chunks('ticks') c;
INSERT INTO ticks SELECT * FROM test.ticks(40, 20);
SELECT compress_chunk(c) FROM show_chunks('ticks') c;
CALL test.expect_taken('taken', 60);
CALL test.expect_refresh('dips', 'ticks', 1000);

-- Upserts, which decompress the rows that they may conflict with.
CREATE TABLE keyed (gone int, symbol text, n int, price numeric, note text, PRIMARY KEY (symbol, n));
ALTER TABLE keyed DROP gone;
SELECT create_hypertable('keyed', by_range('n', 100));
ALTER TABLE keyed SET (timescaledb.compress, timescaledb.compress_segmentby = 'symbol');
INSERT INTO keyed SELECT * FROM test.ticks(0, 90);
SELECT compress_chunk(c) FROM show_chunks('keyed') c;
SELECT rowmatch.create_matview('upserted', test.dips('keyed'));
INSERT INTO keyed SELECT symbol, n, price - 1 FROM test.ticks(85, 25)
  ON CONFLICT (symbol, n) DO UPDATE SET price = excluded.price;
CALL test.expect_refresh('upserted', 'keyed', 600);
UPDATE keyed SET price = price + 1 WHERE n >= 425;
CALL test.create_recorder('taken_keyed', 'keyed');
SELECT rowmatch.declare_stream('keyed', 'append_only', mutable => '{note}');
ALTER TABLE keyed RENAME note TO remark;
CALL test.expect_taken('taken_keyed', 110);
SELECT compress_chunk(c) FROM show_chunks('keyed') c;
INSERT INTO keyed SELECT * FROM test.ticks(50, 75) ON CONFLICT DO NOTHING;
INSERT INTO keyed SELECT * FROM test.ticks(0, 145) ON CONFLICT (symbol, n) DO UPDATE SET remark = 'again';
CALL test.expect_taken('taken_keyed', 145);
CALL test.expect_refresh('upserted', 'keyed', 2500);
