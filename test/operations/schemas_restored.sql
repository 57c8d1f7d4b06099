-- After a restore of what schemas.sql made. Each of 3 symbols has a dip in each period.
SET ROLE alice;
SELECT count(*) FROM unnest('{through_view, final_lookup, by_sector, by_own_sector}'::regclass[]) v,
                     rowmatch.refresh(v);
CALL test.expect_dips('final_lookup', 109);
CALL test.expect('SELECT array_agg((sector, count)) FROM by_sector', '{"(energy,330)"}');
CALL test.expect('SELECT array_agg((sector, count)) FROM by_own_sector', '{"(energy,330)"}');

UPDATE listings SET sector = 'retail' WHERE symbol = (SELECT min(symbol) FROM listings);
CALL test.expect($$SELECT (rows_read, inserted, updated) FROM rowmatch.refresh('by_sector')$$, '(0,1,1)');
CALL test.expect($$SELECT count FROM by_sector WHERE sector = 'retail'$$, '110');

CREATE OR REPLACE VIEW scaled AS
  SELECT symbol, n, price * factor AS price, sector FROM history JOIN listings USING (symbol) WHERE sector = 'retail';
SELECT rowmatch.refresh('through_view');
CALL test.expect('SELECT count(DISTINCT symbol) FROM through_view', '1');
CALL test.expect($$SELECT count(*) FROM rowmatch.verify('through_view')$$, '0');
