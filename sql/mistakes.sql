-- Each mistake gets a SQLSTATE, and a position in the query text.
CREATE TABLE e (p int, id int, ts timestamp, v int, s text);
CREATE TABLE clauses (clause text, argument int, id serial);
INSERT INTO clauses (clause) VALUES
    ('MEASURES v + PATTERN (a)'),
    ('PATTERN (a b) DEFINE a AS v >, b AS true'),
    ('PARTITION BY p id PATTERN (a)'),
    ('MEASURES v AS x v AS y PATTERN (a)'),
    ('ORDER BY id LIMIT 1 PATTERN (a)'),
    ('ORDER BY 1 PATTERN (a)'),
    ('ORDER BY max(v) PATTERN (a)'),
    ('PARTITION BY rank() OVER () PATTERN (a)'),
    ('PARTITION BY s::json PATTERN (a)'),
    ('MEASURES ''é'' AS é, a.w PATTERN (a)'),
    ('MEASURES b.v PATTERN (a)'),
    ('MEASURES "a".v PATTERN (a)'),
    ('MEASURES count(b.*) PATTERN (a)'),
    ('MEASURES CLASSIFIER(b) PATTERN (a)'),
    ('MEASURES * PATTERN (a)'),
    ('MEASURES a.* PATTERN (a)'),
    ('MEASURES PREV() PATTERN (a)'),
    ('MEASURES LAST(DISTINCT v) PATTERN (a)'),
    ('MEASURES MATCH_NUMBER(1) PATTERN (a)'),
    ('MEASURES FINAL abs(v) PATTERN (a)'),
    ('MEASURES RUNNING PREV(v) PATTERN (a)'),
    ('MEASURES FINAL a.v PATTERN (a)'),
    ('PATTERN (a) DEFINE a AS FINAL count(*) > 0'),
    ('PATTERN (a) DEFINE a AS PREV(FINAL LAST(v)) > 0'),
    ('MEASURES LAST(a.v + v) PATTERN (a)'),
    ('MEASURES sum(v) FILTER (WHERE a.v > 0) PATTERN (a)'),
    ('MEASURES array_agg(a.v ORDER BY b.v) PATTERN (a b)'),
    ('MEASURES max(a.s || CLASSIFIER(b)) PATTERN (a b)'),
    ('MEASURES PREV(NEXT(v)) PATTERN (a)'),
    ('MEASURES PREV(LAST(v) + 1) PATTERN (a)'),
    ('MEASURES LAST(sum(v)) PATTERN (a)'),
    ('MEASURES sum(PREV(v)) PATTERN (a)'),
    ('MEASURES PREV(v, NULL) PATTERN (a)'),
    ('MEASURES FIRST(v, 1.5) PATTERN (a)'),
    ('MEASURES NEXT(v, MATCH_NUMBER()) PATTERN (a)'),
    ('MEASURES LAST(v, (SELECT id)) PATTERN (a)'),
    ('MEASURES rank(v) WITHIN GROUP (ORDER BY v) PATTERN (a)'),
    ('MEASURES GROUPING(v) PATTERN (a)'),
    ('MEASURES lag(v) OVER () PATTERN (a)'),
    ('MEASURES LAST(unnest(ARRAY[v])) PATTERN (a)'),
    ('PATTERN (a) DEFINE a AS EXISTS (SELECT WHERE a.v > 0)'),
    ('PATTERN (a) DEFINE a AS (SELECT max(v)) > 0'),
    ('PATTERN (a) DEFINE a AS s'),
    ('PATTERN (a) SUBSET u = (a) DEFINE u AS true'),
    ('ORDER BY s PATTERN (a) WITHIN 1'),
    ('ORDER BY ts PATTERN (a) WITHIN 5'),
    ('ORDER BY ts PATTERN (a) WITHIN INTERVAL ''-1'' DAY'),
    ('ORDER BY id PATTERN (a) WITHIN v'),
    ('PATTERN (a) OPTIONS (use_longest_match = 1)');
INSERT INTO clauses VALUES ('PATTERN (a{$1})', -1), ('PATTERN (a{$1})', NULL), ('PATTERN (a{$1})', 1000001),
                           ('MEASURES PREV(v, $1) PATTERN (a)', -1);
CREATE VIEW calls AS
SELECT id, clause, format('SELECT * FROM rowmatch.query(%L, %L::int)',
                          'SELECT FROM e MATCH_RECOGNIZE (' || clause || ')', argument) AS call
FROM clauses;
SELECT call FROM calls ORDER BY id \gexec

CREATE FUNCTION sqlstate_of(statement text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE statement;
    RETURN 'none';
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE;
END $$;
\pset format unaligned
SELECT sqlstate_of(call), clause FROM calls ORDER BY id;

-- Around the clause
SELECT * FROM rowmatch.query('');
SELECT * FROM rowmatch.query('SELECT 1; SELECT 2');
SELECT * FROM rowmatch.query('SELECT ''open');
SELECT * FROM rowmatch.query('WITH w AS (SELECT 1) DELETE FROM e');
SELECT * FROM rowmatch.query('WITH w AS (DELETE FROM e RETURNING *) TABLE w');
SELECT * FROM rowmatch.query('SELECT 1 INTO t');
SELECT * FROM rowmatch.query('SELECT FROM e MATCH_RECOGNIZE (PATTERN (a)) WHERE');
SELECT * FROM rowmatch.query('SELECT v FROM e MATCH_RECOGNIZE (PATTERN (a))');
SELECT * FROM rowmatch.query('SELECT _matched FROM e MATCH_RECOGNIZE (PATTERN (a))');
SELECT * FROM rowmatch.query('SELECT FROM e MATCH_RECOGNIZE (PATTERN (a)) m FOR UPDATE');
SELECT * FROM rowmatch.query('SELECT FROM e JOIN e f ON true MATCH_RECOGNIZE (PATTERN (a))');
SELECT * FROM rowmatch.query('SELECT FROM (e NATURAL JOIN e f) MATCH_RECOGNIZE (MEASURES to_json(a.*) PATTERN (a))');
SELECT * FROM rowmatch.query('SELECT (SELECT FROM e MATCH_RECOGNIZE (MEASURES sum(o.v) PATTERN (a))) FROM e o');
SELECT * FROM rowmatch.query($$SELECT FROM rowmatch.match_recognize('SELECT inner_name') AS (a int)$$);
SELECT * FROM rowmatch.query('SELECT * FROM e MATCH_RECOGNIZE (
    ORDER BY id  -- première ligne
    PATTERN (a) DEFINE a AS a.v > PREV(ts))');

-- Limits
SELECT sqlstate_of(format('SELECT * FROM rowmatch.query(%L)', query)) FROM (VALUES
    ('SELECT FROM e MATCH_RECOGNIZE (PATTERN (' || repeat('(', 100000) || repeat(')', 100000) || '))'),
    ('SELECT FROM e MATCH_RECOGNIZE (MEASURES v' || repeat(', v', 1700) || ' PATTERN (a))'),
    ('SELECT FROM e MATCH_RECOGNIZE (MEASURES v' || repeat(' + v', 100000) || ' PATTERN (a))'),
    ('SELECT FROM e' || repeat(' MATCH_RECOGNIZE (PATTERN (a))', 10000))) q (query);

DROP FUNCTION sqlstate_of;
DROP VIEW calls;
DROP TABLE e, clauses;
