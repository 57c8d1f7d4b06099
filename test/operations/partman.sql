-- Runs examples/dashboard.sql through eight weeks. "archive" keeps every event. pg_partman counts
-- retention from today, so each day that passes is played by making retention a day shorter.
SELECT current_date - 60 AS start \gset
\ir ../../examples/dashboard.sql
CREATE TABLE archive (LIKE events);
INSERT INTO users SELECT i, 'plan ' || i % 3 FROM generate_series(0, 39) i;
SELECT format('CREATE VIEW expected AS SELECT * FROM rowmatch.match_recognize(%L)
               AS m (plan text, day date, signups bigint, buyers bigint)',
              replace(query, 'FROM events', 'FROM archive')) FROM rowmatch.matviews \gexec

CREATE PROCEDURE check_dashboard() LANGUAGE plpgsql AS $$
BEGIN
  PERFORM rowmatch.refresh('conversion');
  ASSERT array(SELECT (plan, day, signups, buyers)::text FROM conversion ORDER BY 1) =
         array(SELECT expected::text FROM expected ORDER BY 1);
END $$;

CREATE PROCEDURE live_through(ago int) LANGUAGE plpgsql AS $$
BEGIN
  WITH added AS (
    INSERT INTO events
    SELECT abs(hashint4(ago * 1000 + i) % 40), current_date - ago + i * interval '14 minutes',
           (ARRAY['signup', 'view', 'view', 'buy'])[abs(hashint4(-ago * 1000 - i) % 4) + 1]
    FROM generate_series(0, 99) i RETURNING *)
  INSERT INTO archive TABLE added;
  UPDATE users SET plan = 'plan ' || ago % 4 WHERE id = ago % 40;
  PERFORM rowmatch.refresh('conversion');
  COMMIT;
  UPDATE partman.part_config SET retention = (ago + 35) || ' days';
  PERFORM partman.run_maintenance('public.events', p_analyze => false);
  COMMIT;
  ASSERT (SELECT rows_read = 0 FROM rowmatch.refresh('conversion'));
END $$;

SELECT format('CALL live_through(%s)', ago) FROM generate_series(60, 4, -1) ago \gexec
DO $$ BEGIN ASSERT (SELECT count(*) FROM events) < 0.7 * (SELECT count(*) FROM archive); END $$;
CALL check_dashboard();
CALL rowmatch.rebuild('conversion');
CALL check_dashboard();
