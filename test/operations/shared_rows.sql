-- Three final views share a log, and have different places in it. The table has no key by which
-- a view could recognize a row.
CREATE EXTENSION rowmatch;
CREATE TABLE feed (gone int, symbol text, n int, price numeric, twice numeric);
ALTER TABLE feed DROP gone;
SELECT rowmatch.declare_stream('feed', 'append_only');

-- A row that was taken twice would break the strict order of prices, and so a dip.
SELECT rowmatch.create_matview(name, test.dips(input), emit => 'final', lateness => 1000)
FROM (VALUES ('ahead', 'feed'), ('behind', 'feed'),
             ('halved', '(SELECT symbol, n, twice / 2 AS price FROM feed)')) v (name, input);

-- In a transaction for each period, so that the ids of different clusters overlap.
CREATE PROCEDURE append(first_period int, periods int) LANGUAGE plpgsql AS $$
BEGIN
  FOR period IN first_period .. first_period + periods - 1 LOOP
    INSERT INTO feed SELECT *, price * 2 FROM test.ticks(period, 1);
    COMMIT;
  END LOOP;
END $$;

-- The next period's second row ends the last dip.
CREATE PROCEDURE expect_periods(periods int) LANGUAGE plpgsql AS $$
DECLARE view text;
BEGIN
  CALL append(periods, 1);
  FOREACH view IN ARRAY '{ahead, behind, halved}'::text[] LOOP
    PERFORM rowmatch.advance_watermark(view::regclass, periods * 5 + 2);
    CALL test.expect_dips(view, periods);
  END LOOP;
  CALL test.expect('SELECT sum(late_rows) FROM rowmatch.matviews', '0');
END $$;

CALL append(0, 20);
SELECT rowmatch.refresh('ahead'), rowmatch.refresh('halved');
CALL append(20, 20);
SELECT rowmatch.refresh('ahead');
