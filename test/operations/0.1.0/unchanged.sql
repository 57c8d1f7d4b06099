-- The database is as 0.1.0 left it. Nothing here writes, so nothing is migrated.
SET default_transaction_read_only = on;
SET ROLE alice;
CALL test.expect_dips('plain', 22);
CALL test.expect_dips('incremental', 20);
CALL test.expect_dips('alerts', 18);
CALL test.expect($$SELECT count(*) FROM rowmatch.verify('incremental')$$, '6');
CALL test.expect($$SELECT string_agg(concat_ws(' ', matview, maintenance, emit, state, watermark, late_rows),
                                     ', ' ORDER BY matview::text)
                   FROM rowmatch.matviews WHERE matview::text ~ 'alerts|half|recomputed|unpop'$$,
                 'alerts incremental final ready 96 1, half_built incremental updates rebuilding 0, '
                 'recomputed rebuild updates ready 0, unpopulated incremental updates unpopulated 0');
CALL test.expect($$SELECT array_agg(backlog ORDER BY consumer) FROM rowmatch.consumers$$, '{4,35}');
CALL test.expect($$SELECT (matview, partition_key) FROM rowmatch.matview_errors$$, '(failing,"(1)")');
CALL test.expect($$SELECT rows_done FROM rowmatch.rebuild_progress$$, '136');
CALL test.expect($$SELECT matview FROM rowmatch.background_matviews$$, 'in_background');
