-- A view stores lowered SQL, and a dump prints it. It must parse again to the same answer.
\pset format unaligned
\pset footer off
CREATE TYPE mood AS ENUM ('low', 'high');
CREATE TYPE spot AS (x int, label text COLLATE "C");
CREATE DOMAIN required AS int NOT NULL;
CREATE DOMAIN checked AS varchar(4) COLLATE "POSIX" CHECK (VALUE IS NOT NULL);
CREATE DOMAIN above_zero AS int CHECK (VALUE > 0);
CREATE TABLE sample (n int, big bigint, num numeric(5,2), f float4, flag boolean, ts timestamp(0), span interval hour,
    t text, c text COLLATE "C", p text COLLATE "POSIX", vc varchar(3), pad char(3), nm name, bits bit(2), e mood,
    at spot, list text[] COLLATE "C", doc jsonb, req required, chk checked, pos above_zero, "Odd name" int, _row int);
INSERT INTO sample
SELECT n, n % 2, n / 3.0, n / 7.0, n % 3 = 0, '2026-01-01'::date + n, n * interval '1 hour', w, w, upper(w), w, w, w,
       n::bit(2), (enum_range(NULL::mood))[n % 2 + 1], (n, w)::spot, ARRAY[w, 'x'], to_jsonb(n), n, coalesce(w, '-'), n, -n, n
FROM unnest('{a,B,NULL,a,Ab}'::text[]) WITH ORDINALITY AS u(w, position), CAST(position AS int) n;

-- The rows of a view, or the SQLSTATE that reading it raises. Each row is read back from its text, as COPY would.
CREATE FUNCTION answer(view text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE rows text;
BEGIN
    EXECUTE format('SELECT array_agg(v::text::%1$I::text ORDER BY v::text) FROM %1$I v', view) INTO rows;
    RETURN rows || (SELECT string_agg(format_type(atttypid, atttypmod) || ' ' || attcollation::regcollation, ',' ORDER BY attnum)
                    FROM pg_attribute WHERE attrelid = view::regclass);
EXCEPTION WHEN indeterminate_collation OR feature_not_supported OR data_exception OR datatype_mismatch THEN
    RETURN SQLSTATE;
END $$;

-- NULL if the query is refused, 'same', or else what went wrong.
CREATE FUNCTION round_trip(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE verdict text;
BEGIN
    EXECUTE format('CREATE VIEW original AS SELECT * FROM rowmatch.query(%L)', query);
    verdict := 'created';
    EXECUTE 'CREATE VIEW printed AS ' || pg_get_viewdef('original');
    RAISE SQLSTATE 'UNDO1' USING MESSAGE = CASE WHEN answer('original') IS NOT DISTINCT FROM answer('printed') THEN 'same'
                                                ELSE answer('original') || ' but then ' || answer('printed') END;
EXCEPTION WHEN OTHERS THEN
    RETURN CASE WHEN verdict IS NOT NULL OR SQLSTATE = 'XX000' THEN SQLERRM END;
END $$;

CREATE SEQUENCE draws;
CREATE FUNCTION pick(VARIADIC choices text[]) RETURNS text LANGUAGE sql AS $$
    SELECT choices[1 + ('x' || left(md5(nextval('draws')::text), 7))::bit(28)::int % cardinality(choices)] $$;

-- Half of the choices are text, since collations are what printing loses most easily.
CREATE FUNCTION any_column() RETURNS text LANGUAGE sql AS $$
    SELECT pick(pick('t', 'c', 'p', 'vc', 'pad', 'nm', 'chk'),
                pick(VARIADIC (SELECT array_agg(quote_ident(attname) ORDER BY attnum) FROM pg_attribute
                               WHERE attrelid = 'sample'::regclass AND attnum > 0))) $$;

CREATE FUNCTION operand(name text) RETURNS text LANGUAGE sql AS $$
    SELECT format(pick('%s', 'a.%s', 'b.%s', 'PREV(%s)', 'FIRST(b.%s, 1)', 'NEXT(LAST(a.%s), 2)', 'LAG(%1$s, 1, %1$s)',
        'max(%s)', 'min(%s COLLATE "C")', 'LAST(%s COLLATE "POSIX")', 'array_agg(DISTINCT b.%1$s ORDER BY b.%1$s)',
        '(array_agg(%s) FILTER (WHERE n > 1))[1]', 'mode() WITHIN GROUP (ORDER BY %s)', 'string_agg(%s::text, CLASSIFIER())',
        pick('CLASSIFIER()', 'min(CLASSIFIER())', 'count(b.*)', 'MATCH_NUMBER()', 'max(MATCH_ROW_NUMBER())', '(b).%s', '(b.rec).f2',
             '(SELECT max(%s) FROM sample)', 'FINAL last(%s)', 'MATCH_ROWTIME()'),
        -- The second choices are for servers before 16.
        pick(VARIADIC CASE WHEN current_setting('server_version_num')::int >= 160000
             THEN ARRAY['JSON_ARRAYAGG(%s)::text', 'JSON_ARRAYAGG(b.%s ORDER BY n DESC NULL ON NULL RETURNING text)',
                        'JSON_OBJECTAGG(n: %s RETURNING jsonb)', 'JSON_ARRAYAGG(to_json(%s)::text FORMAT JSON RETURNING varchar(99))']
             ELSE ARRAY['json_agg(%s)::text', 'jsonb_object_agg(n, %s)'] END)), name) $$;

CREATE FUNCTION expression(x text, y text) RETURNS text LANGUAGE sql AS $$
    SELECT format(pick('%s', '%s', '%s < %s', '%s = %s', '%s IS NULL', '%s IS DISTINCT FROM %s', '%s || %s', 'coalesce(%s, %s)',
        'greatest(%s, %s)', 'nullif(%s, %s)', 'CASE %1$s WHEN %2$s THEN %1$s END', 'ARRAY[%s, %s]', 'ROW(%s, %s)::text',
        '%s::text COLLATE "C"', '%s LIKE ''A%%''', '%1$s IN (%2$s, %1$s)', '%1$s BETWEEN %2$s AND %1$s', '%s = ANY (ARRAY[%s])',
        '(%s, 1) < (%s, 2)', 'COLLATION FOR (%s || %s)', 'pg_typeof(%s)::text', 'to_jsonb(%s)', '%s::varchar(2)',
        '%1$s IN (SELECT %1$L::text)', '(%s).label', '(%s)[1]'), x, y) $$;

CREATE FUNCTION generate() RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    x text := any_column();
    keys text := pick('', format('PARTITION BY %s', any_column()), format('PARTITION BY %s IS NULL', any_column()))
                 || pick(' ORDER BY n', format(' ORDER BY %s DESC, n', any_column()));
    measure text := expression(operand(x), operand(pick(x, x, any_column())));
    rest text := 'PATTERN (a b*) ' || pick('', format('DEFINE b AS (%s) IS NOT NULL',
                                                      replace(expression(operand(x), operand(x)), 'FINAL', '')));
    input text := pick('sample', 'sample AS _match', '(SELECT *, (n, c) AS rec FROM sample WHERE n > 1) s');
BEGIN
    RETURN pick(
        format('SELECT m FROM %s MATCH_RECOGNIZE (%s MEASURES %s AS m %s)', input, keys, measure, rest),
        format('SELECT * FROM %s MATCH_RECOGNIZE (%s MEASURES %s AS m ALL ROWS PER MATCH %s)', input, keys, measure, rest),
        format('SELECT n, m OVER w, %s AS f FROM %s WINDOW w AS (%s MEASURES %s AS m ROWS BETWEEN CURRENT ROW AND 2 FOLLOWING %s)',
               expression(format(pick('count(%s)', 'max(%s)', 'first_value(%s::text COLLATE "C")', 'array_agg(%s::text)',
                                      'nth_value(%s::text, n)'), x) || ' OVER w', x || '::text'),
               input, keys, measure, rest));
END $$;

CREATE TABLE verdicts AS SELECT query, round_trip(query) FROM (SELECT generate() AS query FROM generate_series(1, 1000) OFFSET 0) q;
SELECT * FROM verdicts WHERE round_trip <> 'same';
SELECT count(round_trip) > 400 AS enough_were_accepted FROM verdicts;

-- A key's collation does not reach CLASSIFIER, and an explicit one leaves an aggregate.
SELECT round_trip(query), m.* FROM unnest(ARRAY[
    'SELECT x FROM sample MATCH_RECOGNIZE (ORDER BY p, n MEASURES COLLATION FOR (CLASSIFIER() || c) AS x PATTERN (a+))',
    'SELECT x::text FROM sample MATCH_RECOGNIZE (ORDER BY n MEASURES min(p COLLATE "C") < p AS x PATTERN (a+))']) query,
    rowmatch.match_recognize(query) AS m(x text);
-- A measure can be NULL, so it leaves a domain that forbids that.
SELECT rowmatch.describe('SELECT * FROM sample MATCH_RECOGNIZE (
    MEASURES PREV(req) AS req, b.chk AS chk, ARRAY[b.req] AS reqs, b.pos AS pos PATTERN (a b?))');
-- Each call of a volatile function is its own, though a key is written the same.
SELECT * FROM rowmatch.query('SELECT * FROM sample MATCH_RECOGNIZE (
    ORDER BY random() MEASURES count(*) AS n, count(DISTINCT random()) AS draws PATTERN (a+) DEFINE a AS random() < 2)');

DROP TABLE verdicts, sample;
DROP FUNCTION answer, round_trip, pick, any_column, operand, expression, generate;
DROP SEQUENCE draws;
DROP TYPE mood, spot;
DROP DOMAIN required, checked, above_zero;
