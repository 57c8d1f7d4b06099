-- After write.sql, new final views share a log on the table that "alerts" of 0.1.0 reads.
-- The dip of period p is final once the watermark has passed 5p + 6.
SET ROLE alice;
SELECT rowmatch.create_matview('patient', test.dips('feed'), 'final', '3'),
       rowmatch.create_matview('prompt', test.dips('feed'), 'final', '0');
INSERT INTO feed SELECT * FROM test.ticks(23, 2);
SELECT rowmatch.refresh('alerts'), rowmatch.refresh('prompt');
INSERT INTO feed SELECT * FROM test.ticks(25, 2);
DELETE FROM feed;
SELECT rowmatch.refresh('patient'), rowmatch.refresh('alerts'), rowmatch.refresh('prompt');
CALL test.expect_dips('alerts', 25);
CALL test.expect('SELECT (count(*), array_agg(DISTINCT began)) FROM patient', '(6,"{116,121}")');
CALL test.expect('SELECT (count(*), array_agg(DISTINCT began)) FROM prompt', '(9,"{116,121,126}")');

-- Neither kind needs the other.
BEGIN;
DROP TABLE patient, prompt;
INSERT INTO feed SELECT * FROM test.ticks(27, 1);
SELECT rowmatch.refresh('alerts');
CALL test.expect_dips('alerts', 26);
ROLLBACK;
DROP TABLE alerts;
INSERT INTO feed SELECT * FROM test.ticks(27, 1);
CALL test.expect($$SELECT array_agg(inserted) FROM unnest('{patient, prompt}'::regclass[]) v,
                                                   rowmatch.refresh(v)$$, '{3,3}');
