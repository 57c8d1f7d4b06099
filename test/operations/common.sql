-- Helpers for the other files. They name everything in full, so that search_path does not matter.
CREATE SCHEMA test;
GRANT USAGE ON SCHEMA test TO PUBLIC;

CREATE PROCEDURE test.expect(query text, wanted text) LANGUAGE plpgsql AS $$
DECLARE got pg_catalog.text;
BEGIN
  EXECUTE query INTO STRICT got;
  IF (got OPERATOR(pg_catalog.=) wanted) IS NOT TRUE THEN
    RAISE '% gave %, not %', query, got, wanted;
  END IF;
END $$;

CREATE PROCEDURE test.expect_error(command text, wanted text) LANGUAGE plpgsql AS $$
BEGIN
  BEGIN
    EXECUTE command;
  EXCEPTION WHEN OTHERS THEN
    IF SQLSTATE OPERATOR(pg_catalog.=) wanted THEN RETURN; END IF;
    RAISE '% raised % (%), not %', command, SQLSTATE, SQLERRM, wanted;
  END;
  RAISE '% raised no error', command;
END $$;

-- Polls for a minute at most, with a new snapshot each time.
CREATE PROCEDURE test.await(condition text) LANGUAGE plpgsql AS $$
DECLARE holds boolean;
BEGIN
  FOR i IN 1 .. 3000 LOOP
    EXECUTE condition INTO holds;
    IF holds THEN RETURN; END IF;
    PERFORM pg_sleep(0.02);
    COMMIT;
  END LOOP;
  RAISE 'never became true: %', condition;
END $$;

-- Prices repeat 5 3 1 2 4 from n = 0 on, so each period of each symbol has one dip, down to 1.
CREATE FUNCTION test.ticks(first_period int, periods int)
RETURNS TABLE (symbol text, n int, price numeric) BEGIN ATOMIC
  SELECT symbol, n, (ARRAY[5, 3, 1, 2, 4])[n % 5 + 1]
  FROM generate_series(first_period * 5, (first_period + periods) * 5 - 1) n,
       unnest(ARRAY['a', 'b', 'c']) symbol;
END;

CREATE FUNCTION test.dips(source text) RETURNS text
RETURN format($$SELECT * FROM %s MATCH_RECOGNIZE (
  PARTITION BY symbol ORDER BY n
  MEASURES FIRST(n) AS began, min(down.price) AS bottom
  PATTERN (down+ up+) DEFINE down AS price < PREV(price), up AS price > PREV(price))$$, source);

-- The relation has a dip for each of these periods of test.ticks, and nothing else.
CREATE PROCEDURE test.expect_dips(relation text, periods int) SET search_path = pg_catalog, public
LANGUAGE plpgsql AS $$
BEGIN
  CALL test.expect(format(
    'WITH got AS (SELECT symbol, began, bottom FROM %s),
          wanted AS (SELECT symbol, n, 1 FROM test.ticks(0, %s) WHERE price = 3)
     SELECT count(*) FROM ((TABLE got EXCEPT ALL TABLE wanted) UNION ALL
                           (TABLE wanted EXCEPT ALL TABLE got)) difference', relation, periods), '0');
END $$;

-- What views have added to the database, besides their own tables.
CREATE VIEW test.leftovers AS
SELECT tgname AS name FROM pg_trigger WHERE tgname LIKE 'rowmatch%'
UNION ALL
SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE nspname IN ('rowmatch', 'rowmatch_state') AND relname ~ '_[0-9]+$';
