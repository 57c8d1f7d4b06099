-- Reading only the partitions that a query needs: those that a join asks for, and those that have
-- a rare row which every match needs.
CREATE SCHEMA selective;
SET search_path = selective, public;
SET max_parallel_workers_per_gather = 0;
SET random_page_cost = 1.1;

-- Each of 2,000 users has ten events, of which the last two are purchases. Users 7 and 8 begin with
-- a refund, and so does the null user. User 7's key is spelled 7.0 only in the refund.
CREATE TABLE events AS
SELECT CASE WHEN u = 7 AND ts = 0 THEN 7.0 ELSE nullif(u, 0) END AS who, u % 2 AS shop, ts,
       CASE WHEN ts = 0 AND u IN (0, 7, 8) THEN 'refund' WHEN ts = 0 AND u = 9 THEN 'fraud'
            WHEN ts >= 8 THEN 'buy' ELSE 'view' END::varchar AS kind
FROM generate_series(0, 1999) u, generate_series(0, 9) ts;
CREATE INDEX ON events (who, ts);
CREATE INDEX ON events (kind);
CREATE TABLE spread (LIKE events INCLUDING INDEXES) PARTITION BY RANGE (ts);
CREATE TABLE spread_early PARTITION OF spread FOR VALUES FROM (0) TO (5);
CREATE TABLE spread_late PARTITION OF spread FOR VALUES FROM (5) TO (10) PARTITION BY LIST (shop);
CREATE TABLE spread_late_0 PARTITION OF spread_late FOR VALUES IN (0);
CREATE TABLE spread_late_1 PARTITION OF spread_late FOR VALUES IN (1);
CREATE TABLE spread_empty PARTITION OF spread DEFAULT;
INSERT INTO spread SELECT * FROM events;
CREATE TABLE wanted AS SELECT * FROM (VALUES (1503::numeric, 1), (1504, 1), (NULL, 0)) v(who, shop);
ANALYZE events, spread, wanted;

-- The query's rows, and how many rows its clause read.
CREATE FUNCTION run(query text, OUT result text, OUT rows_read int) LANGUAGE plpgsql AS $$
DECLARE
    item record;
    items text[];
    plan jsonb;
BEGIN
    query := format('SELECT * FROM rowmatch.query(%L)', query);
    FOR item IN EXECUTE query LOOP
        items := items || item::text;
    END LOOP;
    result := string_agg(i, ' ' ORDER BY i COLLATE "C") FROM unnest(items) i;
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
    rows_read := jsonb_path_query_first(plan, 'strict $.**."Input Rows"');
END $$;

-- A rare variable, first or last, alone or in an alternation, in a table or its partitions.
\set measures 'ORDER BY ts MEASURES count(*) AS n, LAST(who) AS spelled'
\set defines 'DEFINE refund AS kind = \'refund\', buy AS kind = \'buy\''
SELECT source, pattern, run.*
FROM unnest('{events, spread}'::text[]) source,
     unnest(ARRAY['refund x*? buy', 'buy? refund']) pattern,
     run(format('SELECT n, spelled FROM %s MATCH_RECOGNIZE (PARTITION BY who %s PATTERN (%s) %s)',
                source, :'measures', pattern, :'defines'));
SELECT * FROM run($$SELECT * FROM events MATCH_RECOGNIZE (PARTITION BY shop, who ORDER BY ts
    MEASURES count(*) AS n PATTERN ((refund | fraud) x)
    DEFINE refund AS kind = 'refund', fraud AS fraud.kind = 'fraud' AND 1 / (1 - ts) = 1)
    WHERE who > 7$$);

-- Every partition is read if a match can do without the rare row, or if all rows are output.
SELECT pattern, run.*
FROM unnest(ARRAY['PATTERN (refund? buy{2})', 'PATTERN (refund | buy{2})',
                  'PATTERN (buy NOT refund) WITHIN 5',
                  'ALL ROWS PER MATCH WITH UNMATCHED ROWS PATTERN (refund buy)']) pattern,
     run(format('SELECT count(*) FROM events MATCH_RECOGNIZE (PARTITION BY who %s %s %s)',
                :'measures', pattern, :'defines'));
SET rowmatch.enable_prefilter = off;
SELECT * FROM run(format('SELECT n, spelled FROM events MATCH_RECOGNIZE (PARTITION BY who %s
                          PATTERN (refund x*? buy) %s)', :'measures', :'defines'));
RESET rowmatch.enable_prefilter;

-- A join on the key: inner, outer, to an expression, on two keys, as IN, and beside a filter.
\set clause 'MATCH_RECOGNIZE (PARTITION BY who, shop ORDER BY ts MEASURES count(*) AS n PATTERN (buy+) DEFINE buy AS kind = \'buy\') m'
SELECT source, run.*
FROM unnest('{events, spread}'::text[]) source,
     unnest(ARRAY['SELECT w.who, n FROM wanted w JOIN %s %s ON m.who = w.who',
                  'SELECT w.who, n FROM wanted w LEFT JOIN %s %s ON m.who = w.who',
                  'SELECT m.who, n FROM wanted w JOIN %s %s ON w.who + 10 = m.who',
                  'SELECT w.who, n FROM wanted w JOIN %s %s USING (who, shop)',
                  'SELECT who, n FROM %s %s WHERE who IN (SELECT who FROM wanted)',
                  'SELECT w.who, n FROM wanted w JOIN %s %s ON m.who = w.who WHERE m.shop = 0']) query,
     run(format(query, source, :'clause'));

-- A join on a measure, or on a key that has no index, needs every partition.
SELECT run.*
FROM unnest(ARRAY['m.n = w.who - 1501', 'm.shop = w.shop']) condition,
     run(format('SELECT count(*) FROM wanted w JOIN events %s ON %s', :'clause', condition));

-- Row security applies to both, and a view finds later refunds in partitions that had none.
CREATE ROLE regress_selective;
GRANT USAGE ON SCHEMA selective TO regress_selective;
GRANT SELECT ON events, wanted TO regress_selective;
ALTER TABLE events ENABLE ROW LEVEL SECURITY;
CREATE POLICY even ON events USING (shop = 0);
SET ROLE regress_selective;
SELECT result FROM run(format('SELECT n, spelled FROM events MATCH_RECOGNIZE (PARTITION BY who %s
                               PATTERN (refund x*? buy) %s)', :'measures', :'defines'));
SELECT result FROM run(format('SELECT w.who, n FROM wanted w JOIN events %s ON m.who = w.who', :'clause'));
RESET ROLE;
DROP POLICY even ON events;
ALTER TABLE events DISABLE ROW LEVEL SECURITY;
SET client_min_messages = error;
SELECT FROM rowmatch.create_matview('refunds', format('SELECT who, n FROM events MATCH_RECOGNIZE (
    PARTITION BY who %s PATTERN (refund x*? buy) %s)', :'measures', :'defines'));
UPDATE events SET kind = 'refund' WHERE who = 100 AND ts = 5;
SELECT FROM rowmatch.refresh('refunds');
SELECT who::int, n FROM refunds ORDER BY 1;

DROP SCHEMA selective CASCADE;
DROP ROLE regress_selective;
