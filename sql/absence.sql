-- NOT at the end of a pattern, and use_longest_match, in queries and in both kinds of view.
\pset format unaligned
\pset footer off
CREATE TABLE orders (id int, at int, kind text, amount int, PRIMARY KEY (id, at));
INSERT INTO orders VALUES
    (1, 0, 'ordered', 10), (1, 1, 'viewed', 0), (1, 15, 'paid', 10),  -- paid on the bound
    (2, 0, 'ordered', 10),
    (3, 0, 'ordered', 10), (3, 16, 'paid', 10),                       -- too late
    (4, 0, 'ordered', 10), (4, 2, 'viewed', 0), (4, 3, 'paid', 4);    -- too little
CREATE FUNCTION matches(rest text, VARIADIC argument boolean[] DEFAULT '{NULL}') RETURNS text
LANGUAGE sql AS $$
    SELECT string_agg(id || ':' || path, ' ' ORDER BY id, at) FROM rowmatch.match_recognize(
        'SELECT * FROM orders MATCH_RECOGNIZE (PARTITION BY id ORDER BY at
         MEASURES FIRST(at) AS at, string_agg(CLASSIFIER(), '''') AS path ' || rest || ')',
        argument[1]) AS m(id int, at int, path text) $$;

SELECT matches($$PATTERN (o NOT p) WITHIN 15 DEFINE o AS kind = 'ordered', p AS kind = 'paid'$$);
-- The tested row counts as the next one of the match. The rows between do not, but PREV sees them.
SELECT matches($$PATTERN (o NOT p) WITHIN 15 DEFINE o AS kind = 'ordered', p AS amount >= o.amount$$);
SELECT matches($$PATTERN (o NOT p) WITHIN 15 DEFINE o AS kind = 'ordered',
    p AS string_agg(CLASSIFIER(), '') = 'OP' AND PREV(kind) = 'viewed' AND PREV(CLASSIFIER()) IS NULL$$);
-- The last row before a silence; backtracking into a longer match.
SELECT matches($$PATTERN (beat NOT anything) WITHIN 13$$);
SELECT matches($$PATTERN (o x*? NOT v) WITHIN 15 DEFINE o AS kind = 'ordered', v AS kind = 'viewed'$$);
SELECT matches($$PATTERN ((v | p) NOT p) WITHIN 5 DEFINE v AS kind = 'viewed', p AS kind = 'paid'$$);
-- NOT is a variable if DEFINE has one, or in quotes.
SELECT matches($$PATTERN (o not p) DEFINE o AS kind = 'ordered', not AS kind = 'viewed'$$);
SELECT matches($$PATTERN (o "NOT" p) DEFINE o AS kind = 'ordered'$$);
SELECT * FROM rowmatch.query($$SELECT * FROM orders MATCH_RECOGNIZE (PARTITION BY id ORDER BY at
    MEASURES count(p.*) AS ps, p.at AS paid ALL ROWS PER MATCH
    PATTERN (o NOT p) WITHIN 15 DEFINE o AS kind = 'ordered', p AS kind = 'paid') ORDER BY id$$);

CREATE FUNCTION refusal(rest text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE hint text;
BEGIN
    RETURN matches(rest);
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
    RETURN concat_ws(' / ', SQLSTATE, SQLERRM, nullif(hint, ''));
END $$;
SELECT rest, refusal(rest) FROM unnest(ARRAY[
    'PATTERN (a NOT b)', 'PATTERN (a NOT b c) WITHIN 1', 'PATTERN (a NOT b+) WITHIN 1',
    'PATTERN ((a NOT b)) WITHIN 1', 'PATTERN (a | c NOT b) WITHIN 1', 'PATTERN (NOT b) WITHIN 1',
    'PATTERN (a NOT) WITHIN 1', 'PATTERN (a NOT b$) WITHIN 1',
    'PATTERN (a) OPTIONS (use_longest_match = $1)', 'PATTERN (a) OPTIONS (use_longest_match = at > 0)']) rest;

SELECT longest, matches($$PATTERN (o | o x+? | o y y) DEFINE o AS kind = 'ordered'
                          OPTIONS (use_longest_match = $1)$$, longest)
FROM unnest('{f,t}'::boolean[]) longest;

-- An updates view follows the rows that NOT tested, though they are in no match.
\set unpaid 'SELECT * FROM orders MATCH_RECOGNIZE (PARTITION BY id ORDER BY at MEASURES o.at AS at PATTERN (o NOT p) WITHIN 15 DEFINE o AS kind = ''ordered'', p AS kind = ''paid'')'
\set longest 'SELECT * FROM orders MATCH_RECOGNIZE (PARTITION BY id ORDER BY at MEASURES count(*) AS n PATTERN (o | o x p) WITHIN 15 DEFINE o AS kind = ''ordered'', p AS kind = ''paid'' OPTIONS (use_longest_match = TRUE))'
SELECT FROM rowmatch.create_matview('unpaid', :'unpaid'), rowmatch.create_matview('longest', :'longest') l;
INSERT INTO orders VALUES (2, 1, 'viewed', 0), (2, 14, 'paid', 10);
DELETE FROM orders WHERE id = 1 AND kind = 'paid';
SELECT FROM rowmatch.refresh('unpaid'), rowmatch.refresh('longest') l;
SELECT id, at FROM unpaid ORDER BY id;
SELECT id, n FROM longest ORDER BY id;
DROP TABLE unpaid, longest;

-- A final view waits until the watermark has passed the bound.
TRUNCATE orders;
SELECT rowmatch.declare_stream('orders', 'append_only');
SELECT FROM rowmatch.create_matview('unpaid', :'unpaid', emit => 'final'),
            rowmatch.create_matview('longest', :'longest', emit => 'final') l;
INSERT INTO orders VALUES (1, 0, 'ordered', 10), (2, 0, 'ordered', 10), (1, 1, 'viewed', 0);
SELECT FROM rowmatch.advance_watermark('unpaid', '15'), rowmatch.advance_watermark('longest', '15') l;
SELECT (SELECT count(*) FROM unpaid) AS unpaid, (SELECT count(*) FROM longest) AS longest;
INSERT INTO orders VALUES (1, 15, 'paid', 10);
SELECT FROM rowmatch.advance_watermark('unpaid', '16'), rowmatch.advance_watermark('longest', '16') l;
SELECT id, at FROM unpaid ORDER BY id;
SELECT id, n FROM longest ORDER BY id;

DROP TABLE unpaid, longest, orders;
DROP FUNCTION matches, refusal;
