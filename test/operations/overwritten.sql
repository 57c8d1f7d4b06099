-- The data was loaded with the triggers on, so the feed's rows were both restored and captured.
SET ROLE alice;
CALL test.expect($$SELECT array_agg(DISTINCT state) FROM rowmatch.matviews$$, '{damaged}');
CALL test.expect_error($$SELECT rowmatch.refresh('alerts')$$, '55000');
CALL test.expect_error($$SELECT rowmatch.refresh('incremental')$$, '55000');
CALL test.expect_error($$SELECT rowmatch.changes(NULL::incremental, 'reader')$$, '55000');

CALL rowmatch.rebuild('incremental');
CALL test.expect_dips('incremental', 110);
SELECT rowmatch.reset(matview) FROM rowmatch.matviews;
CALL test.expect_dips('half_built', 110);
CALL test.expect($$SELECT array_agg(DISTINCT began) || count(*)::int FROM alerts$$, '{551,3}');
CALL test.expect($$SELECT array_agg(DISTINCT state) FROM rowmatch.matviews$$, '{ready}');
