-- The window form. Depths by hour: north 4 6 9 7 5 5 8 3, south 2 1 3.
\pset format unaligned
\pset footer off
\pset null -
CREATE TABLE river (name text, hr int, depth int, PRIMARY KEY (name, hr));
INSERT INTO river SELECT 'north', hr, depth FROM unnest('{4,6,9,7,5,5,8,3}'::int[]) WITH ORDINALITY u(depth, hr);
INSERT INTO river VALUES ('south', 1, 2), ('south', 2, 1), ('south', 3, 3);
CREATE TABLE gauges (name text, town text COLLATE "POSIX");
INSERT INTO gauges VALUES ('north', 'Aston'), ('south', 'Bray');

-- Each query runs as it stands, and then as a view that has been printed and parsed again.
CREATE FUNCTION rows_of(query text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE direct text[]; restored text[];
BEGIN
    EXECUTE format('CREATE VIEW v AS SELECT * FROM rowmatch.query(%L)', query);
    EXECUTE 'CREATE VIEW printed AS ' || pg_get_viewdef('v');
    EXECUTE 'SELECT array_agg(v::text) FROM v' INTO direct;
    EXECUTE 'SELECT array_agg(printed::text) FROM printed' INTO restored;
    EXECUTE 'EXPLAIN (VERBOSE) TABLE v';
    ASSERT direct IS NOT DISTINCT FROM restored;
    DROP VIEW v, printed;
    RETURN QUERY SELECT unnest(direct);
END $$;
\set rest 'ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING'
\set rise 'PATTERN (low up+) DEFINE up AS depth > PREV(depth)'

-- Functions that read the frame, and those that do not.
SELECT rows_of(format($$SELECT hr, count(*) OVER w, array_agg(depth) FILTER (WHERE depth > 4) OVER w,
    regr_count(hr, depth) OVER w, last_value(hr) OVER w, nth_value(depth, 3) OVER w, nth_value(depth, hr / 3 + 1) OVER w AS varying,
    row_number() OVER w, lag(depth) OVER w
    FROM river WHERE name = 'north' WINDOW w AS (ORDER BY hr %s %s) ORDER BY hr$$, :'rest', :'rise'));
-- Two patterns over a join, SUBSET, a measure in ORDER BY, DISTINCT and LIMIT.
SELECT rows_of(format($$SELECT DISTINCT town, gain OVER w, count(*) OVER (PARTITION BY g.name ORDER BY hr %1$s
        PATTERN (high down) DEFINE down AS r.depth < high.depth) AS fall
    FROM river r JOIN gauges g ON g.name = r.name
    WINDOW w AS (PARTITION BY r.name ORDER BY hr MEASURES max(ends.depth) - min(ends.depth) AS gain %1$s
                 PATTERN (low up+) SUBSET ends = (low, up) DEFINE up AS depth > PREV(depth))
    ORDER BY gain OVER w, fall DESC, town LIMIT 5$$, :'rest'));
-- Over groups: sums by hour are 6 7 12 7 5 5 8 3.
SELECT rows_of(format($$SELECT hr + 0, sum(depth), sum(sum(depth)) OVER w AS pair, grouping(hr) FROM river GROUP BY hr HAVING hr < 6
    WINDOW w AS (ORDER BY sum(depth), hr %s PATTERN (a b) DEFINE b AS hr < a.hr) ORDER BY 2, 1$$, :'rest'));
SELECT rows_of(format($$SELECT upper(name), count(*) OVER (ORDER BY upper(name) %s PATTERN (a+))
    FROM river JOIN gauges USING (name) GROUP BY upper(name) ORDER BY 1$$, :'rest'));
-- WITH, an outer query's column, a subquery, and a CASE that guards a division.
SELECT rows_of(format($$WITH least AS (SELECT 3 AS rise) SELECT town, m.* FROM gauges g, LATERAL (
      WITH own AS MATERIALIZED (SELECT * FROM river WHERE name = g.name)
      SELECT hr, (SELECT count(*) FROM own o WHERE o.depth > own.depth) AS deeper,
             CASE WHEN count(*) OVER w > 0 THEN 12 / (depth - 3) END AS ratio, place OVER w FROM own
      WINDOW w AS (ORDER BY hr MEASURES g.town || MATCH_ROWTIME() AS place %s PATTERN (low up)
                   DEFINE up AS depth >= low.depth + (SELECT rise FROM least))) m
    WHERE place IS NOT NULL ORDER BY 1, 2$$, :'rest'));
-- SEEK in a bounded frame, whose end hides the next row from NEXT; the longest match.
SELECT rows_of($$SELECT hr, peak OVER w FROM river WHERE name = 'north'
    WINDOW w AS (ORDER BY hr MEASURES top.hr AS peak ROWS BETWEEN CURRENT ROW AND 1 + 1 FOLLOWING
                 AFTER MATCH SKIP TO NEXT ROW SEEK PATTERN (top) DEFINE top AS depth > PREV(depth) AND depth > NEXT(depth))
    ORDER BY hr$$);
SELECT * FROM rowmatch.query($$SELECT hr, path OVER w FROM river WHERE name = 'north' AND hr < 6
    WINDOW w AS (ORDER BY hr MEASURES string_agg(CLASSIFIER(), '') AS path ROWS BETWEEN CURRENT ROW AND $1 FOLLOWING
                 AFTER MATCH SKIP TO LAST b PATTERN (a b+?) OPTIONS (use_longest_match = $2))
    ORDER BY hr$$, 2, true);
-- A correlated subquery under an aggregate.
SELECT rows_of(format($$SELECT max((SELECT town FROM gauges g WHERE g.name = r.name)) OVER (ORDER BY name, hr %s PATTERN (a{9}))
    FROM river r LIMIT 1$$, :'rest'));
-- A window that nothing uses; an explicit collation; a clause as the input.
SELECT rows_of(format($$SELECT count(*) FROM river WINDOW w AS (%s PATTERN (a))$$, :'rest'));
SELECT rows_of(format($$SELECT min(name COLLATE "C") OVER w < town AS less, first_value(name COLLATE "C") OVER w < town
    FROM gauges WINDOW w AS (ORDER BY name %s PATTERN (a))$$, :'rest'));
SELECT rows_of(format($$SELECT name, sum(n) OVER (ORDER BY name %s PATTERN (a+))
    FROM river MATCH_RECOGNIZE (PARTITION BY name MEASURES count(*) AS n PATTERN (a+)) ORDER BY name$$, :'rest'));

-- One scan serves windows that are written alike, and a filter on the key reaches the table.
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SET rowmatch.input_strategy = ordered;
EXPLAIN (COSTS OFF) SELECT * FROM rowmatch.query($$SELECT * FROM (SELECT name,
    count(*) OVER (PARTITION BY name ORDER BY hr ROWS BETWEEN CURRENT ROW AND 5 FOLLOWING SEEK PATTERN (a+)),
    max(hr) OVER (PARTITION BY name ORDER BY hr ROWS BETWEEN CURRENT ROW AND 5 FOLLOWING SEEK PATTERN (a+))
    FROM river) WHERE name > 'o'$$);
RESET ALL;

CREATE FUNCTION refusal(query text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM rows_of(replace(query, '...', 'ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING'));
    RETURN 'none';
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
SELECT refusal(query) FROM unnest(ARRAY[
    'SELECT count(*) OVER (ORDER BY hr PATTERN (a)) FROM river',
    'SELECT count(*) OVER (ORDER BY hr RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING PATTERN (a)) FROM river',
    'SELECT count(*) OVER (ROWS BETWEEN CURRENT ROW AND hr FOLLOWING PATTERN (a)) FROM river',
    'SELECT count(*) OVER (... EXCLUDE TIES PATTERN (a)) FROM river',
    'SELECT count(*) OVER (ORDER BY hr ... PATTERN (a) WITHIN 1) FROM river',
    'SELECT count(*) OVER (ORDER BY hr ... PATTERN (a NOT b)) FROM river',
    'SELECT count(*) OVER (... DEFINE a AS true) FROM river',
    'SELECT m OVER (MEASURES 1 AS n ... PATTERN (a)) FROM river',
    'SELECT m OVER (MEASURES 1 AS m, 2 AS m ... PATTERN (a)) FROM river',
    'SELECT hr FROM river WINDOW w AS (MEASURES nothing AS m ... PATTERN (a))',
    'SELECT (SELECT m OVER w) FROM river WINDOW w AS (MEASURES 1 AS m ... PATTERN (a))',
    'SELECT hr FROM river WHERE m OVER w = 1 WINDOW w AS (MEASURES 1 AS m ... PATTERN (a))',
    'SELECT count(*) OVER (w) FROM river WINDOW w AS (... PATTERN (a))',
    'SELECT count(*) OVER (... PATTERN (a) DEFINE a AS depth > 1) FROM river GROUP BY hr',
    'SELECT count(*) OVER (... PATTERN (a) DEFINE a AS rank() OVER () > 1) FROM river',
    'SELECT nth_value(hr, 0) OVER (... PATTERN (a)) FROM river',
    'WITH RECURSIVE r AS (SELECT 1::bigint UNION SELECT count(*) OVER (... PATTERN (a) DEFINE a AS EXISTS (TABLE r)) FROM river) TABLE r'
]) query;

DROP TABLE river, gauges;
DROP FUNCTION rows_of, refusal;
