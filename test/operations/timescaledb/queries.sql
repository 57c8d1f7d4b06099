-- A query over a hypertable gives the answer that it gives over a plain table, whatever the plan.
SET jit = off;
CREATE TABLE plain AS SELECT symbol, n, abs(hashtext(symbol || n) % 9)::numeric AS price FROM test.ticks(0, 120);
INSERT INTO ticks TABLE plain;
ANALYZE ticks;

CREATE PROCEDURE compare() LANGUAGE plpgsql AS $$
DECLARE query text; setting text;
BEGIN
  FOREACH query IN ARRAY ARRAY[
    test.dips('%s'), test.dips('%s') || ' WHERE symbol = ''b''', test.dips('(SELECT * FROM %s WHERE n > 250) t'),
    replace(test.dips('%s'), 'ORDER BY n', 'ORDER BY n DESC'),
    replace(test.dips('%s'), 'PARTITION BY symbol ORDER BY n', 'PARTITION BY symbol ORDER BY -n'),
    replace(replace(test.dips('%s'), 'PARTITION BY symbol ORDER BY n', 'ORDER BY n, symbol'), '*', '''all'', *'),
    replace(test.dips('%s'), 'down AS price < PREV(price)', 'down AS price = 0'),
    test.dips('%s') || ' ORDER BY 1, 2 LIMIT 7'] LOOP
    query := 'SELECT * FROM rowmatch.match_recognize($q$' || query || '$q$) AS m (symbol text, began int, bottom numeric)';
    FOREACH setting IN ARRAY ARRAY['', 'enable_seqscan', 'enable_indexscan', 'enable_sort', 'enable_hashagg',
                                   'timescaledb.enable_chunk_append', 'timescaledb.enable_optimizations'] LOOP
      IF setting <> '' THEN PERFORM set_config(setting, 'off', true); END IF;
      CALL test.expect(format('SELECT count(*) > 0 FROM (%s) m', format(query, 'plain')), 'true');
      CALL test.expect_same(format(query, 'ticks'), format(query, 'plain'));
      ROLLBACK;
    END LOOP;
  END LOOP;
END $$;

CALL compare();
SELECT compress_chunk(c) FROM show_chunks('ticks', older_than => 300) c;
CALL compare();
SELECT compress_chunk(c) FROM show_chunks('ticks', newer_than => 300) c;
CALL compare();

-- Some chunks now have both kinds of rows.
WITH added AS (INSERT INTO ticks SELECT 'd', n, price FROM plain WHERE symbol = 'a' AND n % 300 < 50 RETURNING *)
INSERT INTO plain TABLE added;
CALL compare();
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET min_parallel_index_scan_size = 0;
CALL compare();
