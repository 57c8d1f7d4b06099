-- The matcher's shortcuts change the work, and never the answer.
CREATE SCHEMA shortcuts;
SET search_path = shortcuts, public;
SET max_parallel_workers_per_gather = 0;
SET TimeZone = 'America/New_York';

-- 400 rows, seven hours apart, across a change of the clocks and months of several lengths.
CREATE TABLE t AS
SELECT i, i::int2 AS small, date '2024-01-20' + i / 2 AS d, timestamp '2024-01-20' + i * interval '7 hours' AS ts,
       timestamptz '2024-01-20' + i * interval '7 hours' AS tz, i % 7 = 0 AS is_a, i % 23 IN (0, 1) AS is_b
FROM generate_series(1, 400) i;
INSERT INTO t VALUES (NULL, NULL, NULL, NULL, NULL, true, true);

CREATE FUNCTION run(query text, OUT result text, OUT steps bigint) LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    query := format('SELECT * FROM rowmatch.query(%L)', query);
    EXECUTE query INTO result;
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
    steps := jsonb_path_query_first(plan, 'strict $.**.Steps');
END $$;

-- Deadlines. IS TRUE hides one from the analysis, and x is tested by the server, a step for each row.
SET rowmatch.kernels = off;
SELECT ordering, condition, seen.result = hidden.result AS agrees, seen.steps < hidden.steps * 0.8 AS stops_early
FROM (VALUES ('i', 'i <= a.i + 9'), ('i', 'i - a.i < 9'), ('i', '9 + FIRST(i) >= i'), ('i', 'i - 9 = a.i'),
             ('i', 'i BETWEEN a.i + 2 AND PREV(a.i) + 9'), ('small', 'small <= a.small + 9::int8'),
             ('i DESC', 'a.i - i <= 9'), ('i DESC NULLS LAST', 'i >= a.i - 9'),
             ('d, i', 'd - a.d <= 4'), ('d, i', 'd < a.d + 4'), ('d, i', 'd <= a.d + interval ''100 hours'''),
             ('ts', 'ts - a.ts < interval ''63 hours'''), ('ts', 'ts <= interval ''63 hours'' + a.ts'),
             ('ts DESC', 'ts + interval ''63 hours'' >= a.ts'),
             ('tz', 'tz <= a.tz + interval ''2 days 16 hours'''), ('tz', 'tz - interval ''3 days'' <= a.tz'),
             ('tz DESC', 'tz >= a.tz - interval ''3 days'''), ('tz', 'tz < a.tz + interval ''1 month -27 days'''),
             ('tz', 'extract(epoch FROM tz - a.tz) <= 226800'), ('tz', '226800 > date_part(''epoch'', tz - a.tz)'),
             -- These are not deadlines.
             ('i', 'i >= a.i + 90'), ('i DESC', 'i <= a.i - 90'), ('i', 'small <= a.small + 9'),
             ('i', 'i + a.i < 90'), ('i', 'i <= NEXT(a.i) + 9'), ('i', 'i <= x.i + 1')) v(ordering, condition),
     format('SELECT string_agg(span, '' '') FROM t MATCH_RECOGNIZE (ORDER BY %s MEASURES a.i || ''-'' || b.i AS span
             AFTER MATCH SKIP TO NEXT ROW PATTERN (a x*? b) DEFINE a AS is_a, x AS count(*) > 0, b AS is_b AND %%s)',
            ordering) query,
     run(format(query, condition)) seen,
     run(format(query, '(' || condition || ') IS TRUE')) hidden;
RESET rowmatch.kernels;

-- Searches, against plain SQL: the first and the last later row that differs enough from this one.
CREATE TABLE walk AS
SELECT i, CASE WHEN i % 97 <> 0 THEN cents END AS n, (cents / 100.0)::numeric(8, 2) AS price,
       CASE WHEN i = 700 THEN 'NaN' ELSE (cents - 10000) / 8.0::float8 END AS f, (cents / 40)::text AS band
FROM (SELECT i, 10000 + sum((hashint4(i) & 255) % 11 - 5) OVER (ORDER BY i)::int AS cents
      FROM generate_series(1, 900) i) w;
CREATE FUNCTION by_join(condition text, OUT first text, OUT last text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT string_agg(i || ''-'' || first, '' '' ORDER BY i), string_agg(i || ''-'' || last, '' '' ORDER BY i)
                    FROM (SELECT a.i, min(b.i) AS first, max(b.i) AS last
                          FROM walk a JOIN walk b ON b.i > a.i AND (%s) GROUP BY a.i) s', condition)
    INTO first, last;
END $$;
SELECT condition, first_row.result = expected.first AND last_row.result = expected.last AS agrees,
       greatest(first_row.steps, last_row.steps) < 30 * 900 AS is_cheap
FROM unnest(ARRAY['b.price < a.price * 0.995', 'b.n > a.n + 60', '(b.price - a.price) / a.price < -0.005',
                  'abs(b.n - a.n) > 70', 'b.f - a.f >= 8', 'b.f < -a.f - 9', 'b.f / (a.f + 100) > 0.1',
                  'b.price > a.price + 0.6 OR b.n < a.n - 60', 'NOT (b.n BETWEEN a.n - 60 AND a.n + 60)',
                  'coalesce(b.n, 10000) - a.n > 50', 'b.n = a.n + 60', 'b.band <> a.band']) condition,
     format('SELECT string_agg(span, '' '') FROM walk MATCH_RECOGNIZE (ORDER BY i MEASURES a.i || ''-'' || b.i AS span
             AFTER MATCH SKIP TO NEXT ROW PATTERN (a %%s b) DEFINE b AS %s)', condition) query,
     run(format(query, 'x*?')) first_row,
     run(format(query, 'x*')) last_row,
     by_join(condition) expected;

-- Limits. Each largest bound is admitted, and so are groups that multiply to a million.
CREATE FUNCTION try(pattern text, padding int DEFAULT 0, bound int DEFAULT 1) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    matches text;
BEGIN
    EXECUTE format('SELECT * FROM rowmatch.query(%L, %s)',
                   format('SELECT count(*) FROM (SELECT * FROM t WHERE i <= 50) MATCH_RECOGNIZE (ORDER BY i MEASURES count(*) AS n
                           PATTERN (%s z) DEFINE z AS i < -$1) %s', pattern, repeat(' ', padding)), bound) INTO matches;
    RETURN matches;
EXCEPTION WHEN program_limit_exceeded THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
SELECT name, try(pattern)
FROM (VALUES ('one group', '(a b){1000000}'), ('two groups', '((a{1000000} b){1000}){1000}'),
             ('permutations', 'PERMUTE(a, b, c, d, e, f, g, h, i, j, k, l){1000}'),
             ('15 nested', repeat('(', 15) || 'a' || repeat('){1,2}', 15)),
             ('199 nested without counters', repeat('(', 199) || 'a' || repeat(')+', 199)),
             ('60 nested', repeat('(', 60) || 'a' || repeat('){1,2}', 60)),
             ('empty', '(((){1000000}){1000000}){1000000} a')) v(name, pattern);
SELECT try('((a b){$1}){$1}', bound => 3000) AS admitted, try('((a b){$1}){$1}', bound => 4000) AS refused;
SELECT try('a', padding => 4000000) AS admitted, try('a', padding => 4200000) AS refused;

SET client_min_messages = warning;
DROP SCHEMA shortcuts CASCADE;
