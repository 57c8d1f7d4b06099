-- After write.sql, each view goes on where 0.1.0 left it. No record is lost or repeated.
GRANT SELECT ON alerts TO bob;
SET ROLE bob;
CALL test.expect($$SELECT array_agg(seq) FROM rowmatch.changes(NULL::alerts, 'mailer')$$, '{51,52,53,54}');
SET ROLE alice;
CALL test.expect($$SELECT (inserted, updated, deleted) FROM rowmatch.refresh('alerts')$$, '(9,0,0)');
CALL test.expect_dips('alerts', 21);
CALL test.expect($$SELECT (min(seq), count(*)) FROM rowmatch.changes(NULL::alerts, 'mailer')$$, '(55,9)');
CALL test.expect($$SELECT (watermark, late_rows) FROM rowmatch.matviews WHERE matview = 'alerts'::regclass$$,
                 '(111,1)');
INSERT INTO feed VALUES ('a', 5000, 1);  -- past max_ahead
CALL test.expect($$SELECT inserted FROM rowmatch.refresh('alerts')$$, '0');

CALL test.expect($$SELECT (inserted, updated, deleted) FROM rowmatch.refresh('chained')$$, '(0,3,0)');
CALL test.expect('SELECT array_agg(dips) FROM chained', '{23,23,23}');
CALL test.expect($$SELECT (min(seq), count(*), min(op), max(op))
                   FROM rowmatch.changes(NULL::incremental, 'reader')$$, '(26,44,insert,insert)');
CALL rowmatch.rebuild('half_built');
SELECT rowmatch.refresh(matview) FROM rowmatch.matviews;
CALL test.expect_dips('incremental', 23);
CALL test.expect_dips('partitioned', 23);
CALL test.expect_dips('recomputed', 23);
CALL test.expect_dips('half_built', 23);
CALL test.expect_dips('unpopulated', 23);
CALL test.expect($$SELECT (id, name) FROM latest$$, '(1,uno)');
CALL test.expect($$SELECT array_agg(share ORDER BY k) FROM failing$$, '{5,2}');
CALL test.expect($$SELECT matview FROM rowmatch.matview_errors$$, 'failing');
CALL test.expect($$SELECT matview FROM rowmatch.background_matviews$$, 'in_background');
SELECT rowmatch.advance_watermark('reordered', '9'), rowmatch.advance_watermark(matview => 'merged', "to" => '9');
CALL test.expect($$SELECT string_agg(note || amount, ' ' ORDER BY _match) FROM reordered$$,
                 'one100 two200 three300');
CALL test.expect($$SELECT string_agg(body::text || amount, ' ' ORDER BY _match) FROM merged$$,
                 '"one"100 "two"200 "three"300');

-- Changes are repaired without reading the rest.
INSERT INTO ticks SELECT * FROM test.ticks(23, 1);
CALL test.expect($$SELECT inserted = 3 AND rows_read < 200 FROM rowmatch.refresh('incremental')$$, 'true');

-- Each call resolves as it did, by position and by name.
SELECT rowmatch.create_matview('by_position', test.dips('feed'), 'final', '1', '100', false, true),
       rowmatch.create_matview(populate => true, background => false, max_ahead => NULL, lateness => '1',
                               emit => 'final', query => test.dips('feed'), name => 'by_name');
SELECT rowmatch.subscribe(matview => 'by_name', consumer => 'c', kind => 'retract'),
       rowmatch.declare_stream(source => 'feed', kind => 'append_only');
PREPARE untyped AS SELECT rowmatch.advance_watermark($1, $2), rowmatch.create_matview($3, $4, $5, $6, $7);
EXECUTE untyped('by_name', '7', 'by_parameters', test.dips('feed'), 'final', '1', NULL);

RESET ROLE;
CALL test.expect($$SELECT array_agg(DISTINCT (relnamespace::regnamespace, relowner::regrole)) FROM pg_class
                   WHERE relnamespace::regnamespace::text ~ '^rowmatch' AND relname ~ '_[0-9]'$$,
                 '{"(rowmatch_state,alice)"}');
CALL test.expect($$SELECT extconfig IS NULL FROM pg_extension WHERE extname = 'rowmatch'$$, 'true');
DROP OWNED BY alice CASCADE;
CALL test.expect($$SELECT count(*) FROM pg_class WHERE relnamespace = 'rowmatch_state'::regnamespace$$, '0');
