-- Conversion by plan and day, over daily partitions that pg_partman makes and drops.
-- The view keeps its history when the events are gone. See docs/incremental.md.
--
-- psql -v start=2026-01-01 -f dashboard.sql, where start is the day of the first partition.
CREATE SCHEMA partman;
CREATE EXTENSION pg_partman SCHEMA partman;

CREATE TABLE users (id int PRIMARY KEY, plan text NOT NULL);
CREATE TABLE events (user_id int NOT NULL, ts timestamptz NOT NULL, kind text NOT NULL)
PARTITION BY RANGE (ts);
CREATE INDEX ON events (user_id, ts);

-- pg_partman 5 renamed these two values.
SELECT partman.create_parent(
  p_parent_table => 'public.events', p_control => 'ts', p_start_partition => :'start',
  p_type => CASE WHEN extversion LIKE '4.%' THEN 'native' ELSE 'range' END,
  p_interval => CASE WHEN extversion LIKE '4.%' THEN 'daily' ELSE '1 day' END)
FROM pg_extension WHERE extname = 'pg_partman';

-- Longer than freeze_after, plus the longest match, plus the time between refreshes.
UPDATE partman.part_config SET retention = '35 days', retention_keep_table = false
WHERE parent_table = 'public.events';

SELECT rowmatch.create_matview('conversion', $$
  SELECT plan, signed_up::date AS day, count(*) AS signups, count(bought) AS buyers
  FROM events MATCH_RECOGNIZE (
    PARTITION BY user_id ORDER BY ts
    MEASURES signup.ts AS signed_up, buy.ts AS bought
    PATTERN (signup (other* buy)?) WITHIN interval '1 day'
    DEFINE signup AS kind = 'signup', other AS kind NOT IN ('signup', 'buy'), buy AS kind = 'buy')
  JOIN users ON users.id = user_id
  GROUP BY 1, 2 $$, freeze_after => '29 days');
