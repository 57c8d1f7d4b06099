-- Some of each view's parts were left out of the dump.
SET ROLE alice;
INSERT INTO ticks SELECT * FROM test.ticks(110, 1);
INSERT INTO feed SELECT * FROM test.ticks(110, 1);
TRUNCATE split;
CALL test.expect('SELECT count(*) FROM rowmatch.matviews', '5');
CALL test.expect('SELECT count(*) FROM rowmatch.matview_errors', '0');
TABLE rowmatch.consumers;
TABLE rowmatch.rebuild_progress;

CALL test.expect_error($$SELECT rowmatch.refresh('alerts')$$, '55000');
SELECT state = 'damaged' AS is_damaged FROM rowmatch.matviews WHERE matview = 'incremental'::regclass \gset
\if :is_damaged
  CALL test.expect($$SELECT last_error ~ '"incremental" is damaged: Relation "rowmatch_state.[a-z]+_1" is missing'
                     FROM rowmatch.matviews WHERE matview = 'incremental'::regclass$$, 'true');
  CALL test.expect_error($$SELECT rowmatch.refresh('incremental')$$, '55000');
\else
  SELECT rowmatch.refresh('incremental');
  CALL test.expect_dips('incremental', 111);
\endif

SELECT rowmatch.create_matview('another', test.dips('ticks'));
CALL test.expect_dips('another', 111);
DROP TABLE another, partitioned, incremental, recomputed, half_built, alerts;
DROP TABLE feed, split;
RESET ROLE;
CALL test.expect('SELECT count(*) FROM test.leftovers', '0');
