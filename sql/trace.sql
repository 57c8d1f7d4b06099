-- rowmatch.trace
\pset format unaligned
\pset footer off
CREATE TABLE quotes (symbol text, venue int, day int, price numeric, note text);
INSERT INTO quotes SELECT 'acme, inc', 1, day, price, 'it''s' FROM unnest('{10,8,8,9,7,6,9,12}'::int[]) WITH ORDINALITY u(price, day);
INSERT INTO quotes VALUES ('acme, inc', NULL, 1, 5, NULL), ('zinc', 1, 1, 3, NULL), ('zinc', 1, 9, 2, NULL);
CREATE FUNCTION v(rest text) RETURNS text LANGUAGE sql AS $$
    SELECT format('WITH q AS MATERIALIZED (SELECT * FROM quotes) SELECT count(*) FROM q MATCH_RECOGNIZE (
        PARTITION BY symbol, venue ORDER BY day %s DEFINE down AS price < PREV(price),
        up AS (price BETWEEN 0 AND 99 AND price >   prev(price) /* a rise */ AND count(down.*) > 0))', rest) $$;
\set acme '''(acme, inc, 1)'''

-- A flat tick; a match; a row that it took; no such row.
SELECT * FROM rowmatch.trace(v('PATTERN (top down+ up+)'), :acme);
SELECT * FROM rowmatch.trace(v('ALL ROWS PER MATCH PATTERN ({- top -} down+ up+)'), :acme, at => 4);
SELECT * FROM rowmatch.trace(v('PATTERN (top down+ up+)'), :acme, at => '6');
SELECT * FROM rowmatch.trace(v('PATTERN (top down+ up+)'), :acme, at => 9);
SELECT * FROM rowmatch.trace(v('PATTERN (top down+ up+)'), 'nobody, 1');
-- What else can stop an attempt.
SELECT detail FROM (VALUES
    ('PATTERN (top down+ up+)', '(zinc, 1)', 1), ('PATTERN (top down+ up+) WITHIN 7', '(zinc,1)', 0),
    ('PATTERN (down | up)', '(acme, inc, null)', 1), ('PATTERN (top down $ | ^ up)', :acme, 4),
    ('PATTERN (^ down | ^ up)', :acme, 2), ('PATTERN (top down NOT up) WITHIN 3', :acme, 1),
    ('PATTERN (down* up*)', :acme, 3)) AS cases(rest, key, at), rowmatch.trace(v(rest), key, at)
WHERE variable IS NULL;
-- The window form; values of other types; a guarded division is not shown.
SELECT * FROM rowmatch.trace($$SELECT count(*) OVER (PARTITION BY symbol ORDER BY '2026-01-01'::date + day DESC
    ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING PATTERN (a b c | a d) DEFINE a AS note IS NOT NULL,
    d AS note = 'x' OR price > 50 AND LAST(1 / (price - 9)) > 0) FROM quotes$$, at => date '2026-01-09');
SELECT step, variable, passed, detail FROM rowmatch.trace(
    'SELECT * FROM generate_series(1, 12000) n MATCH_RECOGNIZE (PATTERN (a+ z) DEFINE z AS n < 0)') WHERE step >= 10000;

SELECT * FROM rowmatch.trace('SELECT 1');
SELECT * FROM rowmatch.trace(v('PATTERN (down up)'), 'zinc');
SELECT * FROM rowmatch.trace(v('PATTERN (down up)'), 'zinc, 1', 'noon');
SELECT * FROM rowmatch.trace('SELECT * FROM quotes o, LATERAL (SELECT * FROM quotes MATCH_RECOGNIZE (PATTERN (a) DEFINE a AS day = o.day))');

-- The caller sees only what the query would.
CREATE ROLE regress_tracer;
SET ROLE regress_tracer;
SELECT * FROM rowmatch.trace(v('PATTERN (down up)'), :acme);
RESET ROLE;
GRANT SELECT ON quotes TO regress_tracer;
ALTER TABLE quotes ENABLE ROW LEVEL SECURITY;
CREATE POLICY late ON quotes USING (day > 6);
SET ROLE regress_tracer;
SELECT * FROM rowmatch.trace(v('PATTERN (down up)'), :acme);
RESET ROLE;

-- From every row, under generated clauses, the trace finds just the match that the query does, and
-- no test passes that should not.
CREATE SEQUENCE draws;
CREATE FUNCTION pick(VARIADIC choices text[]) RETURNS text LANGUAGE sql AS $$
    SELECT choices[1 + ('x' || left(md5(nextval('draws')::text), 7))::bit(28)::int % cardinality(choices)] $$;
CREATE FUNCTION term() RETURNS text LANGUAGE sql AS $$
    SELECT pick('a', 'b', 'c', '(a | c)', '(b c?)', 'PERMUTE(a+, b)') || pick('', '', '+', '*', '?', '+?', '{2}', '{1,2}') $$;
CREATE TABLE series AS SELECT n, pick('0', '1', '2', '3', '4')::int AS x FROM generate_series(1, 12) n;
CREATE TABLE clauses AS SELECT format(
    'SELECT * FROM series MATCH_RECOGNIZE (ORDER BY n MEASURES FIRST(n) AS first, LAST(n) AS last, MATCH_NUMBER() AS number,
     string_agg(CLASSIFIER(), '''') AS labels AFTER MATCH SKIP %s PATTERN ((a | b | c) %s %s %s DEFINE a AS x > 0, b AS %s %s)',
    pick('PAST LAST ROW', 'TO NEXT ROW'), term(), term(), pick(')', ')', '$)', ') WITHIN 3', 'NOT b) WITHIN 4'),
    pick('x >= PREV(x)', 'x <> a.x', 'sum(x) < 9 AND x % 2 = 0', 'MATCH_NUMBER() % 2 = 1'),
    pick('', '', 'OPTIONS (use_longest_match = TRUE)')) AS query FROM generate_series(1, 60);
CREATE FUNCTION expand(runs text) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(repeat(run[1], coalesce(run[2], '1')::int), '') FROM regexp_matches(runs, '([ABC])(?:\{(\d+)\})?', 'g') run $$;
CREATE TABLE traced AS SELECT query, n, t.* FROM clauses, series, rowmatch.trace(query, at => n) t;
WITH found AS (SELECT query, m.* FROM clauses, rowmatch.match_recognize(query) AS m(first int, last int, number int, labels text)),
     told AS (SELECT query, part[2]::int, part[3]::int, part[4]::int, expand(part[1])
              FROM traced, regexp_match(detail, '^matched (.*) from (\d+) to (\d+) \(match (\d+)\)') part
              WHERE variable IS NULL AND passed)
SELECT (SELECT count(*) > 100 FROM found) AS enough,
       (SELECT count(*) FROM ((TABLE found EXCEPT TABLE told) UNION ALL (TABLE told EXCEPT TABLE found)) d) AS differences,
       (SELECT count(*) FROM traced t WHERE variable IS NULL AND (detail LIKE 'no attempt%') <>
            (query LIKE '%PAST LAST%' AND EXISTS (SELECT FROM found f WHERE f.query = t.query AND n > first AND n <= last))) AS wrong_skips,
       (SELECT count(*) FROM traced t JOIN series s ON s.n = t.order_key::int WHERE variable = 'A' AND passed <> (x > 0)) AS wrong_tests;

DROP TABLE quotes, series, clauses, traced;
DROP FUNCTION v, pick, term, expand;
DROP SEQUENCE draws;
DROP ROLE regress_tracer;
