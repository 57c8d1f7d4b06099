-- A restore of the schema alone gives working, empty views.
SET ROLE alice;
CALL test.expect($$SELECT array_agg(DISTINCT state) || count(*)::text FROM rowmatch.matviews$$,
                 '{unpopulated,5}');
INSERT INTO ticks SELECT * FROM test.ticks(0, 3);
INSERT INTO split SELECT * FROM test.ticks(0, 3);
INSERT INTO feed SELECT * FROM test.ticks(0, 3);
SELECT rowmatch.subscribe('alerts', 'mailer', 'append_only');
SELECT rowmatch.refresh(matview) FROM rowmatch.matviews;
CALL test.expect_dips('incremental', 3);
CALL test.expect_dips('partitioned', 3);
CALL test.expect_dips('recomputed', 3);
CALL test.expect_dips('half_built', 3);
CALL test.expect_dips('alerts', 2);
CALL test.expect($$SELECT count(*) FROM rowmatch.changes(NULL::alerts, 'mailer')$$, '6');

INSERT INTO ticks SELECT * FROM test.ticks(3, 1) WHERE symbol = 'a';
CALL test.expect($$SELECT (partitions, inserted) FROM rowmatch.refresh('incremental')$$, '(1,1)');

SELECT rowmatch.create_matview('another', test.dips('split'));
CALL test.expect_dips('another', 3);
DROP TABLE another, partitioned, split, incremental, recomputed, half_built, alerts, feed;
RESET ROLE;
CALL test.expect('SELECT count(*) FROM test.leftovers', '0');
