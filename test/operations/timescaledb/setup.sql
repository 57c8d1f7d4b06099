-- Alice owns the hypertable "ticks", whose chunks hold 20 periods or 300 rows each. It has no key,
-- so a final view could not hide a row that it took in twice. Bob only writes to it.
CREATE EXTENSION timescaledb;
CREATE EXTENSION rowmatch;
GRANT CREATE ON SCHEMA public TO alice;
GRANT SELECT ON test.leftovers TO alice;
SET ROLE alice;
CREATE TABLE ticks (symbol text, n int NOT NULL, price numeric);
CREATE INDEX ON ticks (symbol, n);
SELECT create_hypertable('ticks', by_range('n', 100));
ALTER TABLE ticks SET (timescaledb.compress, timescaledb.compress_segmentby = 'symbol',
                       timescaledb.compress_orderby = 'n');
GRANT SELECT, INSERT ON ticks TO bob;
RESET ROLE;

CREATE FUNCTION test.chunk(source regclass, holding int) RETURNS regclass LANGUAGE plpgsql AS $$
BEGIN
  RETURN (SELECT format('%I.%I', chunk_schema, chunk_name) FROM timescaledb_information.chunks
          WHERE hypertable_name = source::text AND holding >= range_start_integer AND holding < range_end_integer);
END $$;

CREATE PROCEDURE test.expect_same(a text, b text) LANGUAGE plpgsql AS $$
BEGIN
  CALL test.expect(format('SELECT count(*) FROM (((%1$s) EXCEPT ALL (%2$s)) UNION ALL ((%2$s) EXCEPT ALL (%1$s))) d',
                          a, b), '0');
END $$;

-- A refresh reads at most so many rows, and leaves the dips of a plain copy of the source.
CREATE PROCEDURE test.expect_refresh(view text, source text, most_rows int) LANGUAGE plpgsql AS $$
DECLARE got bigint := (SELECT rows_read FROM rowmatch.refresh(view::regclass));
BEGIN
  ASSERT got <= most_rows, format('%s read %s rows', view, got);
  EXECUTE format('CREATE TEMP TABLE plain AS TABLE %s', source);
  CALL test.expect_same(format('SELECT symbol, began, bottom FROM %s', view), format(
    'SELECT * FROM rowmatch.match_recognize(%L) AS m (symbol text, began int, bottom numeric)', test.dips('plain')));
  DROP TABLE plain;
END $$;

-- A final view with a match for each row. Its rows wait until test.expect_taken asks for them.
CREATE PROCEDURE test.create_recorder(view text, source text) LANGUAGE plpgsql AS $$
BEGIN
  PERFORM rowmatch.declare_stream(source::regclass, 'append_only');
  PERFORM rowmatch.create_matview(view, format('SELECT * FROM %s MATCH_RECOGNIZE (PARTITION BY symbol ORDER BY n
    MEASURES r.n AS n, r.price AS price PATTERN (r) DEFINE r AS true)', source), emit => 'final', lateness => '100000');
END $$;

-- It has taken in each row of so many periods once.
CREATE PROCEDURE test.expect_taken(view text, periods int) LANGUAGE plpgsql AS $$
BEGIN
  PERFORM rowmatch.advance_watermark(view::regclass, (periods * 5)::text);
  CALL test.expect_same(format('SELECT symbol, n, price FROM %s', view), format('SELECT * FROM test.ticks(0, %s)', periods));
  CALL test.expect(format('SELECT late_rows FROM rowmatch.matviews WHERE matview = %L::regclass', view), '0');
END $$;

-- For COPY, which reads on the server.
CREATE PROCEDURE test.copy_ticks(target text, first_period int, periods int) SECURITY DEFINER LANGUAGE plpgsql AS $$
DECLARE file text := current_setting('data_directory') || '/ticks.copy';
BEGIN
  EXECUTE format('COPY (SELECT * FROM test.ticks(%s, %s)) TO %L', first_period, periods, file);
  EXECUTE format('COPY %s FROM %L', target, file);
END $$;
