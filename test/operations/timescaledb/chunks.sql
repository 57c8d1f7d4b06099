-- Chunks come and go. Each \connect begins a process that has not loaded rowmatch, unless that is preloaded.
SET ROLE alice;
SELECT rowmatch.create_matview('on_empty', test.dips('ticks'));
CALL test.create_recorder('taken_on_empty', 'ticks');
\connect
SET ROLE bob;
INSERT INTO ticks SELECT * FROM test.ticks(0, 200);
SET ROLE alice;
CALL test.expect_refresh('on_empty', 'ticks', 3000);
CALL test.expect_dips('on_empty', 200);
SELECT rowmatch.create_matview('on_filled', test.dips('ticks')),
       rowmatch.create_matview('frozen', test.dips('ticks'), freeze_after => '300');
CALL test.create_recorder('taken_on_filled', 'ticks');
CALL test.expect('SELECT string_agg(DISTINCT maintenance, '','') FROM rowmatch.matviews', 'incremental');

CREATE PROCEDURE expect_all(periods int, most_rows int) LANGUAGE plpgsql AS $$
BEGIN
  CALL test.expect_refresh('on_empty', 'ticks', most_rows);
  CALL test.expect_refresh('on_filled', 'ticks', most_rows);
  CALL test.expect_taken('taken_on_empty', periods);
  CALL test.expect_taken('taken_on_filled', periods);
END $$;

-- A new chunk costs its own rows, and a segment of each key before them.
\connect
SET ROLE bob;
INSERT INTO ticks SELECT * FROM test.ticks(200, 20);
RESET ROLE;
CALL expect_all(220, 450);
\connect
CALL test.copy_ticks('ticks', 220, 20);
CALL expect_all(240, 450);
CALL test.copy_ticks('ticks', 240, 10);
CALL expect_all(250, 300);

-- Straight into a chunk.
SELECT test.chunk('ticks', 1250) AS chunk \gset
INSERT INTO :chunk SELECT * FROM test.ticks(250, 5);
CALL test.copy_ticks(:'chunk', 255, 5);
CALL expect_all(260, 300);
DELETE FROM :chunk WHERE n = 1252;
CALL expect_all(260, 300);
CALL test.expect_error(format('UPDATE %s SET price = 0', :'chunk'), '55000');

-- As a replica, into a new chunk and an old one.
BEGIN;
SET LOCAL session_replication_role = replica;
INSERT INTO ticks SELECT * FROM test.ticks(260, 10);
COMMIT;
CALL expect_all(270, 300);
SET session_replication_role = replica;
INSERT INTO ticks SELECT * FROM test.ticks(270, 10);
RESET session_replication_role;
CALL expect_all(280, 300);

-- A chunk that is rolled back leaves nothing, and a refresh may share a new chunk's transaction.
BEGIN;
SAVEPOINT before;
INSERT INTO ticks SELECT * FROM test.ticks(280, 20);
ROLLBACK TO before;
INSERT INTO ticks SELECT * FROM test.ticks(280, 10);
CALL expect_all(290, 300);
INSERT INTO ticks SELECT * FROM test.ticks(290, 10);
COMMIT;
CALL expect_all(300, 450);

-- An attached table brings its rows. Rows that only move among chunks are not new.
SET ROLE alice;
CREATE TABLE loaded (LIKE ticks);
INSERT INTO loaded SELECT * FROM test.ticks(300, 20);
CALL attach_chunk('ticks', 'loaded', '{"n": [1500, 1600]}');
CALL expect_all(320, 450);
CALL split_chunk(test.chunk('ticks', 1000), split_at => 1050);
CALL expect_all(320, 600);
CALL merge_chunks(test.chunk('ticks', 1000), test.chunk('ticks', 1050));
CALL expect_all(320, 600);
CALL detach_chunk('loaded');
INSERT INTO loaded SELECT * FROM test.ticks(319, 1);
CALL expect_all(320, 150);

-- Retention.
SELECT rowmatch.refresh('frozen');
SELECT count(*) AS matches FROM frozen \gset
SELECT drop_chunks('ticks', older_than => 200);
CALL expect_all(320, 150);
CALL test.expect('SELECT min(began) FROM on_filled', '201');
CALL test.expect('SELECT rows_read FROM rowmatch.refresh(''frozen'')', '0');
CALL test.expect('SELECT count(*) FROM frozen', :'matches');
SELECT test.chunk('ticks', 500) AS chunk \gset
TRUNCATE :chunk;
CALL expect_all(320, 300);
TRUNCATE ticks;
CALL expect_all(320, 0);
INSERT INTO ticks SELECT * FROM test.ticks(320, 30);
CALL expect_all(350, 450);

-- Each kind of view has one row trigger on each chunk, and the views take their triggers with them.
CALL test.expect(format('SELECT count(*) FROM pg_trigger WHERE tgrelid = %s AND tgname ~ ''shared''',
                        test.chunk('ticks', 1600)::oid), '2');
DROP TABLE on_empty, frozen, taken_on_empty;
INSERT INTO ticks SELECT * FROM test.ticks(350, 20);
CALL test.expect_refresh('on_filled', 'ticks', 600);
CALL test.expect_taken('taken_on_filled', 370);
DROP TABLE on_filled, taken_on_filled;
SELECT rowmatch.declare_stream('ticks', 'retract');
CALL test.expect('SELECT count(*) FROM test.leftovers WHERE name <> ''rowmatch_stream''', '0');
UPDATE ticks SET price = price;

-- A table that becomes a hypertable, with rows that one view has matched and another holds.
CREATE TABLE later AS SELECT * FROM test.ticks(0, 100);
CREATE INDEX ON later (symbol, n);
SELECT rowmatch.create_matview('converted', test.dips('later'));
CALL test.create_recorder('taken_converted', 'later');
CALL test.expect_taken('taken_converted', 50);
\connect
BEGIN;
SELECT create_hypertable('later', by_range('n', 100), migrate_data => true);
INSERT INTO later SELECT * FROM test.ticks(100, 1);
INSERT INTO later SELECT * FROM test.ticks(101, 9);
COMMIT;
CALL test.expect_refresh('converted', 'later', 1650);
CALL test.expect_taken('taken_converted', 110);
INSERT INTO later SELECT * FROM test.ticks(110, 20);
CALL test.expect_refresh('converted', 'later', 600);
CALL test.expect_taken('taken_converted', 130);

-- A view that was not incremental is converted when it is given its query again.
CREATE VIEW staged AS SELECT * FROM later LIMIT 100000;
SELECT rowmatch.create_matview('rebuilt', test.dips('staged'));
CREATE OR REPLACE VIEW staged AS SELECT * FROM later;
SELECT rowmatch.refresh('rebuilt');
CALL test.expect('SELECT maintenance FROM rowmatch.matviews WHERE matview = ''rebuilt''::regclass', 'rebuild');
SELECT rowmatch.alter_matview('rebuilt', query => test.dips('later'));
DELETE FROM later WHERE n = 302;
CALL test.expect_refresh('rebuilt', 'later', 300);

-- Time as a timestamp, and a second dimension.
CREATE TABLE timed (symbol text, at timestamptz NOT NULL, price numeric);
CREATE INDEX ON timed (symbol, at);
SELECT create_hypertable('timed', by_range('at', interval '1 day'));
SELECT add_dimension('timed', by_hash('symbol', 2));
INSERT INTO timed SELECT symbol, timestamptz '2025-01-01' + n * interval '12 minutes', price FROM test.ticks(0, 240);
SELECT rowmatch.create_matview('by_time', replace(replace(test.dips('timed'), 'BY n', 'BY at'), '(n)', '(at)'));
INSERT INTO timed SELECT symbol, timestamptz '2025-01-01' + n * interval '12 minutes', price FROM test.ticks(240, 24);
SELECT drop_chunks('timed', older_than => timestamptz '2025-01-02');
CALL test.expect('SELECT rows_read < 700 FROM rowmatch.refresh(''by_time'')', 'true');
CALL test.expect('SELECT count(*) FROM by_time', '720');

-- What is refused.
CALL test.expect_error(format('SELECT rowmatch.create_matview(''v'', %L, emit => ''final'')', test.dips('ONLY later')), '0A000');
CALL test.expect_error(format('SELECT rowmatch.create_matview(''v'', %L, emit => ''final'')',
                              test.dips(test.chunk('later', 0)::text)), '0A000');
