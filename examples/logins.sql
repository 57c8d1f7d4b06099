CREATE EXTENSION IF NOT EXISTS rowmatch;

-- An alert for three failed logins and then a success, within five minutes.
CREATE TABLE logins (account text, ts timestamptz, success boolean);
SELECT FROM rowmatch.declare_stream('logins', 'append_only');

SELECT FROM rowmatch.create_matview('break_ins', $$
  SELECT * FROM logins MATCH_RECOGNIZE (
    PARTITION BY account ORDER BY ts
    MEASURES FIRST(failed.ts) AS began, entered.ts AS entered
    PATTERN (failed{3} entered) WITHIN interval '5 minutes'
    DEFINE failed AS NOT success, entered AS success)
$$, emit => 'final', max_delay => '500 ms', background => true);

SELECT FROM rowmatch.subscribe('break_ins', 'listener', 'append_only');

-- An alert for a second without a heartbeat. No row arrives to raise it, so max_delay has the
-- server's clock do that.
CREATE TABLE heartbeats (ts timestamptz);
SELECT FROM rowmatch.declare_stream('heartbeats', 'append_only');

SELECT FROM rowmatch.create_matview('silences', $$
  SELECT * FROM heartbeats MATCH_RECOGNIZE (
    ORDER BY ts
    MEASURES beat.ts AS last_beat
    PATTERN (beat NOT another) WITHIN interval '1 second')
$$, emit => 'final', max_delay => '500 ms', background => true);

SELECT FROM rowmatch.subscribe('silences', 'listener', 'append_only');

-- A made-up feed: a hundred logins and heartbeats a second. Three logins in ten fail.
CREATE PROCEDURE feed_logins(seconds integer) LANGUAGE plpgsql AS $$
DECLARE
    stop timestamptz := clock_timestamp() + seconds * interval '1 second';
BEGIN
    WHILE clock_timestamp() < stop LOOP
        INSERT INTO logins
        VALUES ('user' || floor(random() * 20), clock_timestamp(), random() >= 0.3);
        INSERT INTO heartbeats VALUES (clock_timestamp());
        COMMIT;
        PERFORM pg_sleep(0.01);
    END LOOP;
END $$;
