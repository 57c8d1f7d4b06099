-- Other systems' functions and literals, and text as it is pasted.
\pset format unaligned
\pset footer off
CREATE TABLE tank (n int, litres int, ts timestamp, b int);
INSERT INTO tank SELECT n, litres, '2026-01-01'::date + n::int, -n FROM unnest('{40,35,31,38}'::int[]) WITH ORDINALITY u(litres, n);

-- A word is a variable's row only if it is no column. MATCH_ROW_NUMBER is NULL outside the match.
SELECT * FROM rowmatch.query($$SELECT n, a, b, rows, place, before, time FROM (SELECT n, ts, b AS other FROM tank) MATCH_RECOGNIZE (
    ORDER BY n + 10 DESC MEASURES (a).n AS a, to_json(FIRST(b))->'other' AS b, count(b) AS rows, MATCH_ROW_NUMBER() AS place,
        PREV(MATCH_ROW_NUMBER()) AS before, MATCH_ROWTIME() || ' ' || FINAL MATCH_ROWTIME(ts::date - '2026-01-01') AS time
    ALL ROWS PER MATCH PATTERN (a b+) DEFINE b AS MATCH_ROW_NUMBER() <= 3) ORDER BY n$$);
SELECT * FROM rowmatch.query($$SELECT * FROM tank MATCH_RECOGNIZE (ORDER BY n MEASURES b AS b PATTERN (b{4}))$$);

SELECT literal, m.* FROM unnest(ARRAY[
    $$INTERVAL '20' MINUTES$$, $$interval '1.5' hours$$, $$INTERVAL '100' DAY(3)$$, $$INTERVAL '2' WEEK$$,
    $$INTERVAL '-5' MILLISECOND$$, $$INTERVAL '1' QUARTER$$, $$INTERVAL '10 02:03:04.567' DAY(2) TO SECOND(1)$$,
    $$INTERVAL '1.26' SECOND(2, 1)$$, $$INTERVAL '1-2' YEARS TO MONTHS$$, $$INTERVAL 5 MINUTE$$, $$INTERVAL $1 DAYS$$,
    $$INTERVAL '1 day' hours$$]) literal,
    rowmatch.match_recognize('SELECT (' || 'SELECT ' || literal || ')::text', 3) AS m(value text);

CREATE FUNCTION outcome(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE hint text;
BEGIN
    RETURN (SELECT string_agg(x, ' ') FROM rowmatch.match_recognize(query) AS m(x text));
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
    RETURN concat_ws(' / ', SQLSTATE, SQLERRM, hint);
END $$;

-- Every space in the text can be any of Unicode's, but those in literals and quoted names stay.
SELECT DISTINCT outcome(replace($$ SELECT length(' ' || "a b") + 1 FROM tank MATCH_RECOGNIZE (ORDER BY n /* ( */
        MEASURES repeat('x', count(*)::int) AS "a b" PATTERN (fall+ rise $) DEFINE fall AS litres < 36 ) $$, ' ', chr(code)))
FROM unnest('{32,133,160,5760,8194,8201,8203,8232,8239,8287,8288,12288,65279}'::int[]) code;
-- Two anchors, and a dollar quote in a call.
CREATE FUNCTION pattern(text) RETURNS text LANGUAGE sql AS 'SELECT upper($1)';
SELECT outcome($q$SELECT pattern($$x$$) || x FROM tank MATCH_RECOGNIZE (ORDER BY n MEASURES pattern($$y$$) || n AS x
    PATTERN (a $$) DEFINE a AS $$)$$ <> '')$q$);

SELECT outcome('SELECT x FROM tank MATCH_RECOGNIZE (' || clause || ')') FROM unnest(ARRAY[
    'ORDER BY `n` PATTERN (a)',
    U&'PATTERN (a) DEFINE a AS n = \20181\2019',
    U&'MEASURES n AS \201Cx\201D PATTERN (a)',
    U&'PATTERN (a\FF5Cb)',
    U&'PATTERN (a) DEFINE a AS n \2265 1',
    'MEASURES n AS x ONE ROWS PER MATCH PATTERN (a)',
    'MEASURES DATEDIFF(day, FIRST(ts), ts) AS x PATTERN (a)',
    'MEASURES TIMESTAMP_DIFF(ts, FIRST(ts), SECOND) AS x PATTERN (a)',
    'MEASURES array_join(array_agg(n), '','') AS x PATTERN (a)',
    'MEASURES MATCH_ROWTIME() AS x PATTERN (a)']) clause;
SELECT outcome('SELECT * FROM (VALUES 1, 2) t(x)');

-- The list binds by position.
SELECT * FROM rowmatch.match_recognize('SELECT 1 AS low, 2 AS high') AS m(high int, low int);
SELECT * FROM rowmatch.match_recognize('SELECT 1 AS low, 2 AS high') AS m(high int, higher int);

DROP TABLE tank;
DROP FUNCTION outcome, pattern;
