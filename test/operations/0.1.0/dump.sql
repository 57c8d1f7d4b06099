--
-- PostgreSQL database dump
--


-- Dumped from database version 15.20 (Debian 15.20-0+deb12u1)
-- Dumped by pg_dump version 15.20 (Debian 15.20-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: rowmatch; Type: SCHEMA; Schema: -; Owner: postgres
--

CREATE SCHEMA rowmatch;


ALTER SCHEMA rowmatch OWNER TO postgres;

--
-- Name: test; Type: SCHEMA; Schema: -; Owner: postgres
--

CREATE SCHEMA test;


ALTER SCHEMA test OWNER TO postgres;

--
-- Name: rowmatch; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS rowmatch WITH SCHEMA rowmatch;


--
-- Name: EXTENSION rowmatch; Type: COMMENT; Schema: -; Owner: 
--

COMMENT ON EXTENSION rowmatch IS 'SQL:2016 MATCH_RECOGNIZE';


--
-- Name: await(text); Type: PROCEDURE; Schema: test; Owner: postgres
--

CREATE PROCEDURE test.await(IN condition text)
    LANGUAGE plpgsql
    AS $$
DECLARE holds boolean;
BEGIN
  FOR i IN 1 .. 3000 LOOP
    EXECUTE condition INTO holds;
    IF holds THEN RETURN; END IF;
    PERFORM pg_sleep(0.02);
    COMMIT;
  END LOOP;
  RAISE 'never became true: %', condition;
END $$;


ALTER PROCEDURE test.await(IN condition text) OWNER TO postgres;

--
-- Name: dips(text); Type: FUNCTION; Schema: test; Owner: postgres
--

CREATE FUNCTION test.dips(source text) RETURNS text
    LANGUAGE sql
    RETURN format('SELECT * FROM %s MATCH_RECOGNIZE (
  PARTITION BY symbol ORDER BY n
  MEASURES FIRST(n) AS began, min(down.price) AS bottom
  PATTERN (down+ up+) DEFINE down AS price < PREV(price), up AS price > PREV(price))'::text, source);


ALTER FUNCTION test.dips(source text) OWNER TO postgres;

--
-- Name: expect(text, text); Type: PROCEDURE; Schema: test; Owner: postgres
--

CREATE PROCEDURE test.expect(IN query text, IN wanted text)
    LANGUAGE plpgsql
    AS $$
DECLARE got pg_catalog.text;
BEGIN
  EXECUTE query INTO STRICT got;
  IF (got OPERATOR(pg_catalog.=) wanted) IS NOT TRUE THEN
    RAISE '% gave %, not %', query, got, wanted;
  END IF;
END $$;


ALTER PROCEDURE test.expect(IN query text, IN wanted text) OWNER TO postgres;

--
-- Name: expect_dips(text, integer); Type: PROCEDURE; Schema: test; Owner: postgres
--

CREATE PROCEDURE test.expect_dips(IN relation text, IN periods integer)
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'public'
    AS $$
BEGIN
  CALL test.expect(format(
    'WITH got AS (SELECT symbol, began, bottom FROM %s),
          wanted AS (SELECT symbol, n, 1 FROM test.ticks(0, %s) WHERE price = 3)
     SELECT count(*) FROM ((TABLE got EXCEPT ALL TABLE wanted) UNION ALL
                           (TABLE wanted EXCEPT ALL TABLE got)) difference', relation, periods), '0');
END $$;


ALTER PROCEDURE test.expect_dips(IN relation text, IN periods integer) OWNER TO postgres;

--
-- Name: expect_error(text, text); Type: PROCEDURE; Schema: test; Owner: postgres
--

CREATE PROCEDURE test.expect_error(IN command text, IN wanted text)
    LANGUAGE plpgsql
    AS $$
BEGIN
  BEGIN
    EXECUTE command;
  EXCEPTION WHEN OTHERS THEN
    IF SQLSTATE OPERATOR(pg_catalog.=) wanted THEN RETURN; END IF;
    RAISE '% raised % (%), not %', command, SQLSTATE, SQLERRM, wanted;
  END;
  RAISE '% raised no error', command;
END $$;


ALTER PROCEDURE test.expect_error(IN command text, IN wanted text) OWNER TO postgres;

--
-- Name: ticks(integer, integer); Type: FUNCTION; Schema: test; Owner: postgres
--

CREATE FUNCTION test.ticks(first_period integer, periods integer) RETURNS TABLE(symbol text, n integer, price numeric)
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT symbol.symbol,
     n.n,
     (ARRAY[5, 3, 1, 2, 4])[((n.n % 5) + 1)] AS "array"
    FROM generate_series((ticks.first_period * 5), (((ticks.first_period + ticks.periods) * 5) - 1)) n(n),
     unnest(ARRAY['a'::text, 'b'::text, 'c'::text]) symbol(symbol);
END;


ALTER FUNCTION test.ticks(first_period integer, periods integer) OWNER TO postgres;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: feed; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.feed (
    symbol text NOT NULL,
    n integer NOT NULL,
    price numeric
);


ALTER TABLE public.feed OWNER TO alice;

--
-- Name: alerts; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.alerts (
    symbol text,
    began integer,
    bottom numeric,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE public.alerts OWNER TO alice;

--
-- Name: base; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.base (
    k integer,
    n integer,
    amount bigint
);


ALTER TABLE public.base OWNER TO alice;

--
-- Name: ticks; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.ticks (
    symbol text NOT NULL,
    n integer NOT NULL,
    price numeric
);


ALTER TABLE public.ticks OWNER TO alice;

--
-- Name: builtin; Type: MATERIALIZED VIEW; Schema: public; Owner: alice
--

CREATE MATERIALIZED VIEW public.builtin AS
 SELECT query.symbol,
    query.began,
    query.bottom
   FROM ( SELECT _input1.symbol,
            _input1.began,
            _input1.bottom
           FROM ( SELECT _matches.symbol,
                    _matches.began,
                    _matches.bottom
                   FROM ( SELECT ticks.symbol,
                            rowmatch._measure(rowmatch._navigate('first'::text, ''::text, '0'::bigint, '0'::bigint, ticks.n)) OVER w AS began,
                            rowmatch._measure(rowmatch._aggregate('running'::text, 'DOWN'::text, ( SELECT min(ticks.price) FILTER (WHERE _match._row) AS min
                                   FROM ( SELECT true AS _row) _match))) OVER w AS bottom,
                            rowmatch._matched('v1 PATTERN ("DOWN"+ "UP"+)'::text, ARRAY[rowmatch._define('DOWN'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, ticks.price) < rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, ticks.price))), rowmatch._define('UP'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, ticks.price) > rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, ticks.price)))], NULL::bigint[]) OVER w AS _matched
                           FROM public.ticks
                          WINDOW w AS (PARTITION BY ticks.symbol ORDER BY ticks.n)) _matches
                  WHERE (_matches._matched IS NOT NULL)) _input1) query(symbol, began, bottom)
  WITH NO DATA;


ALTER TABLE public.builtin OWNER TO alice;

--
-- Name: incremental; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.incremental (
    symbol text,
    began integer,
    bottom numeric,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE public.incremental OWNER TO alice;

--
-- Name: chained; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.chained (
    symbol text,
    dips bigint,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE public.chained OWNER TO alice;

--
-- Name: child; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.child (
    note text
)
INHERITS (public.base);


ALTER TABLE public.child OWNER TO alice;

--
-- Name: documents; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.documents (
    k integer,
    n integer,
    body json,
    amount bigint
);


ALTER TABLE public.documents OWNER TO alice;

--
-- Name: edits; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.edits (
    id integer NOT NULL,
    version integer NOT NULL,
    op text,
    name text
);


ALTER TABLE public.edits OWNER TO alice;

--
-- Name: shares; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.shares (
    k integer NOT NULL,
    n integer NOT NULL,
    divisor integer
);


ALTER TABLE public.shares OWNER TO alice;

--
-- Name: failing; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.failing (
    k integer,
    share integer,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE public.failing OWNER TO alice;

--
-- Name: half_built; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.half_built (
    symbol text,
    began integer,
    bottom numeric,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE public.half_built OWNER TO alice;

--
-- Name: quiet; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.quiet (
    symbol text,
    n integer,
    price numeric
);


ALTER TABLE public.quiet OWNER TO alice;

--
-- Name: in_background; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.in_background (
    symbol text,
    began integer,
    bottom numeric,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE public.in_background OWNER TO alice;

--
-- Name: latest; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.latest (
    id integer,
    version integer,
    name text,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE public.latest OWNER TO alice;

--
-- Name: merged; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.merged (
    k integer,
    body json,
    amount bigint,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE public.merged OWNER TO alice;

--
-- Name: split; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.split (
    symbol text NOT NULL,
    n integer NOT NULL,
    price numeric
)
PARTITION BY RANGE (n);


ALTER TABLE public.split OWNER TO alice;

--
-- Name: partitioned; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.partitioned (
    symbol text,
    began integer,
    bottom numeric,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE public.partitioned OWNER TO alice;

--
-- Name: plain; Type: VIEW; Schema: public; Owner: alice
--

CREATE VIEW public.plain AS
 SELECT query.symbol,
    query.began,
    query.bottom
   FROM ( SELECT _input1.symbol,
            _input1.began,
            _input1.bottom
           FROM ( SELECT _matches.symbol,
                    _matches.began,
                    _matches.bottom
                   FROM ( SELECT ticks.symbol,
                            rowmatch._measure(rowmatch._navigate('first'::text, ''::text, '0'::bigint, '0'::bigint, ticks.n)) OVER w AS began,
                            rowmatch._measure(rowmatch._aggregate('running'::text, 'DOWN'::text, ( SELECT min(ticks.price) FILTER (WHERE _match._row) AS min
                                   FROM ( SELECT true AS _row) _match))) OVER w AS bottom,
                            rowmatch._matched('v1 PATTERN ("DOWN"+ "UP"+)'::text, ARRAY[rowmatch._define('DOWN'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, ticks.price) < rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, ticks.price))), rowmatch._define('UP'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, ticks.price) > rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, ticks.price)))], NULL::bigint[]) OVER w AS _matched
                           FROM public.ticks
                          WINDOW w AS (PARTITION BY ticks.symbol ORDER BY ticks.n)) _matches
                  WHERE (_matches._matched IS NOT NULL)) _input1) query(symbol, began, bottom);


ALTER TABLE public.plain OWNER TO alice;

--
-- Name: recomputed; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.recomputed (
    symbol text,
    began integer,
    bottom numeric,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE public.recomputed OWNER TO alice;

--
-- Name: reordered; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.reordered (
    k integer,
    note text,
    amount bigint,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE public.reordered OWNER TO alice;

--
-- Name: split_early; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.split_early (
    symbol text NOT NULL,
    n integer NOT NULL,
    price numeric
);


ALTER TABLE public.split_early OWNER TO alice;

--
-- Name: split_late; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.split_late (
    symbol text NOT NULL,
    n integer NOT NULL,
    price numeric
);


ALTER TABLE public.split_late OWNER TO alice;

--
-- Name: unpopulated; Type: TABLE; Schema: public; Owner: alice
--

CREATE TABLE public.unpopulated (
    symbol text,
    began integer,
    bottom numeric,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE public.unpopulated OWNER TO alice;

--
-- Name: changelog_1; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.changelog_1 (
    seq bigint NOT NULL,
    op "char" NOT NULL,
    consumer text,
    column_1 text,
    column_2 integer,
    column_3 numeric,
    column_4 bigint NOT NULL,
    column_5 uuid NOT NULL
);


ALTER TABLE rowmatch.changelog_1 OWNER TO postgres;

--
-- Name: changelog_4; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.changelog_4 (
    seq bigint NOT NULL,
    op "char" NOT NULL,
    consumer text,
    column_1 text,
    column_2 integer,
    column_3 numeric,
    column_4 bigint NOT NULL,
    column_5 uuid NOT NULL
);


ALTER TABLE rowmatch.changelog_4 OWNER TO postgres;

--
-- Name: clock_11; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.clock_11 (
    lateness text,
    max_ahead text,
    highest integer,
    watermark integer,
    requested integer,
    late_rows bigint,
    emitted bigint
);


ALTER TABLE rowmatch.clock_11 OWNER TO postgres;

--
-- Name: clock_12; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.clock_12 (
    lateness text,
    max_ahead text,
    highest integer,
    watermark integer,
    requested integer,
    late_rows bigint,
    emitted bigint
);


ALTER TABLE rowmatch.clock_12 OWNER TO postgres;

--
-- Name: clock_4; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.clock_4 (
    lateness text,
    max_ahead text,
    highest integer,
    watermark integer,
    requested integer,
    late_rows bigint,
    emitted bigint
);


ALTER TABLE rowmatch.clock_4 OWNER TO postgres;

--
-- Name: consumers_1; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.consumers_1 (
    consumer text NOT NULL,
    kind text NOT NULL,
    "position" bigint NOT NULL
);


ALTER TABLE rowmatch.consumers_1 OWNER TO postgres;

--
-- Name: consumers_4; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.consumers_4 (
    consumer text NOT NULL,
    kind text NOT NULL,
    "position" bigint NOT NULL
);


ALTER TABLE rowmatch.consumers_4 OWNER TO postgres;

--
-- Name: definition_1; Type: VIEW; Schema: rowmatch; Owner: postgres
--

CREATE VIEW rowmatch.definition_1 WITH (security_invoker='true') AS
 SELECT _input1.symbol,
    _input1.began,
    _input1.bottom
   FROM ( SELECT _matches.symbol,
            _matches.began,
            _matches.bottom
           FROM ( SELECT ticks.symbol,
                    rowmatch._measure(rowmatch._navigate('first'::text, ''::text, '0'::bigint, '0'::bigint, ticks.n)) OVER w AS began,
                    rowmatch._measure(rowmatch._aggregate('running'::text, 'DOWN'::text, ( SELECT min(ticks.price) FILTER (WHERE _match._row) AS min
                           FROM ( SELECT true AS _row) _match))) OVER w AS bottom,
                    rowmatch._matched('v1 PATTERN ("DOWN"+ "UP"+)'::text, ARRAY[rowmatch._define('DOWN'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, ticks.price) < rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, ticks.price))), rowmatch._define('UP'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, ticks.price) > rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, ticks.price)))], NULL::bigint[]) OVER w AS _matched
                   FROM public.ticks
                  WINDOW w AS (PARTITION BY ticks.symbol ORDER BY ticks.n)) _matches
          WHERE (_matches._matched IS NOT NULL)) _input1;


ALTER TABLE rowmatch.definition_1 OWNER TO postgres;

--
-- Name: definition_10; Type: VIEW; Schema: rowmatch; Owner: postgres
--

CREATE VIEW rowmatch.definition_10 WITH (security_invoker='true') AS
 SELECT _input1.k,
    _input1.share
   FROM ( SELECT _matches.k,
            _matches.share
           FROM ( SELECT shares.k,
                    rowmatch._measure((10 / rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, shares.divisor))) OVER w AS share,
                    rowmatch._matched('v1 PATTERN ("A")'::text, NULL::boolean[], NULL::bigint[]) OVER w AS _matched
                   FROM public.shares
                  WINDOW w AS (PARTITION BY shares.k ORDER BY shares.n)) _matches
          WHERE (_matches._matched IS NOT NULL)) _input1;


ALTER TABLE rowmatch.definition_10 OWNER TO postgres;

--
-- Name: definition_11; Type: VIEW; Schema: rowmatch; Owner: postgres
--

CREATE VIEW rowmatch.definition_11 WITH (security_invoker='true') AS
 SELECT _input1.k,
    _input1.note,
    _input1.amount
   FROM ( SELECT _matches.k,
            _matches.note,
            _matches.amount
           FROM ( SELECT child.k,
                    rowmatch._measure(rowmatch._navigate('last'::text, 'A'::text, '0'::bigint, '0'::bigint, child.note)) OVER w AS note,
                    rowmatch._measure(rowmatch._navigate('last'::text, 'A'::text, '0'::bigint, '0'::bigint, child.amount)) OVER w AS amount,
                    rowmatch._matched('v1 PATTERN ("A")'::text, NULL::boolean[], NULL::bigint[]) OVER w AS _matched
                   FROM public.child
                  WINDOW w AS (PARTITION BY child.k ORDER BY child.n, child.note, child.amount)) _matches
          WHERE (_matches._matched IS NOT NULL)) _input1;


ALTER TABLE rowmatch.definition_11 OWNER TO postgres;

--
-- Name: definition_12; Type: VIEW; Schema: rowmatch; Owner: postgres
--

CREATE VIEW rowmatch.definition_12 WITH (security_invoker='true') AS
 SELECT _input1.k,
    _input1.body,
    _input1.amount
   FROM ( SELECT _matches.k,
            _matches.body,
            _matches.amount
           FROM ( SELECT documents.k,
                    rowmatch._measure(rowmatch._navigate('last'::text, 'A'::text, '0'::bigint, '0'::bigint, documents.body)) OVER w AS body,
                    rowmatch._measure(rowmatch._navigate('last'::text, 'A'::text, '0'::bigint, '0'::bigint, documents.amount)) OVER w AS amount,
                    rowmatch._matched('v1 PATTERN ("A")'::text, NULL::boolean[], NULL::bigint[]) OVER w AS _matched
                   FROM public.documents
                  WINDOW w AS (PARTITION BY documents.k ORDER BY documents.n, (documents.body)::text, (documents.body)::text, documents.amount)) _matches
          WHERE (_matches._matched IS NOT NULL)) _input1;


ALTER TABLE rowmatch.definition_12 OWNER TO postgres;

--
-- Name: definition_2; Type: VIEW; Schema: rowmatch; Owner: postgres
--

CREATE VIEW rowmatch.definition_2 WITH (security_invoker='true') AS
 SELECT _input1.symbol,
    _input1.began,
    _input1.bottom
   FROM ( SELECT _matches.symbol,
            _matches.began,
            _matches.bottom
           FROM ( SELECT split.symbol,
                    rowmatch._measure(rowmatch._navigate('first'::text, ''::text, '0'::bigint, '0'::bigint, split.n)) OVER w AS began,
                    rowmatch._measure(rowmatch._aggregate('running'::text, 'DOWN'::text, ( SELECT min(split.price) FILTER (WHERE _match._row) AS min
                           FROM ( SELECT true AS _row) _match))) OVER w AS bottom,
                    rowmatch._matched('v1 PATTERN ("DOWN"+ "UP"+)'::text, ARRAY[rowmatch._define('DOWN'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, split.price) < rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, split.price))), rowmatch._define('UP'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, split.price) > rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, split.price)))], NULL::bigint[]) OVER w AS _matched
                   FROM public.split
                  WINDOW w AS (PARTITION BY split.symbol ORDER BY split.n)) _matches
          WHERE (_matches._matched IS NOT NULL)) _input1;


ALTER TABLE rowmatch.definition_2 OWNER TO postgres;

--
-- Name: definition_3; Type: VIEW; Schema: rowmatch; Owner: postgres
--

CREATE VIEW rowmatch.definition_3 WITH (security_invoker='true') AS
 SELECT _input1.symbol,
    _input1.began,
    _input1.bottom
   FROM ( SELECT _matches.symbol,
            _matches.began,
            _matches.bottom
           FROM ( SELECT ticks.symbol,
                    rowmatch._measure(rowmatch._navigate('first'::text, ''::text, '0'::bigint, '0'::bigint, ticks.n)) OVER w AS began,
                    rowmatch._measure(rowmatch._aggregate('running'::text, 'DOWN'::text, ( SELECT min(ticks.price) FILTER (WHERE _match._row) AS min
                           FROM ( SELECT true AS _row) _match))) OVER w AS bottom,
                    rowmatch._matched('v1 PATTERN ("DOWN"+ "UP"+)'::text, ARRAY[rowmatch._define('DOWN'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, ticks.price) < rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, ticks.price))), rowmatch._define('UP'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, ticks.price) > rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, ticks.price)))], NULL::bigint[]) OVER w AS _matched
                   FROM public.ticks
                  WINDOW w AS (PARTITION BY ticks.symbol ORDER BY ticks.n)) _matches
          WHERE (_matches._matched IS NOT NULL)) _input1
 LIMIT 1000;


ALTER TABLE rowmatch.definition_3 OWNER TO postgres;

--
-- Name: definition_4; Type: VIEW; Schema: rowmatch; Owner: postgres
--

CREATE VIEW rowmatch.definition_4 WITH (security_invoker='true') AS
 SELECT _input1.symbol,
    _input1.began,
    _input1.bottom
   FROM ( SELECT _matches.symbol,
            _matches.began,
            _matches.bottom
           FROM ( SELECT feed.symbol,
                    rowmatch._measure(rowmatch._navigate('first'::text, ''::text, '0'::bigint, '0'::bigint, feed.n)) OVER w AS began,
                    rowmatch._measure(rowmatch._aggregate('running'::text, 'DOWN'::text, ( SELECT min(feed.price) FILTER (WHERE _match._row) AS min
                           FROM ( SELECT true AS _row) _match))) OVER w AS bottom,
                    rowmatch._matched('v1 PATTERN ("DOWN"+ "UP"+)'::text, ARRAY[rowmatch._define('DOWN'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, feed.price) < rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, feed.price))), rowmatch._define('UP'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, feed.price) > rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, feed.price)))], NULL::bigint[]) OVER w AS _matched
                   FROM public.feed
                  WINDOW w AS (PARTITION BY feed.symbol ORDER BY feed.n)) _matches
          WHERE (_matches._matched IS NOT NULL)) _input1;


ALTER TABLE rowmatch.definition_4 OWNER TO postgres;

--
-- Name: definition_5; Type: VIEW; Schema: rowmatch; Owner: postgres
--

CREATE VIEW rowmatch.definition_5 WITH (security_invoker='true') AS
 SELECT _input1.symbol,
    _input1.began,
    _input1.bottom
   FROM ( SELECT _matches.symbol,
            _matches.began,
            _matches.bottom
           FROM ( SELECT ticks.symbol,
                    rowmatch._measure(rowmatch._navigate('first'::text, ''::text, '0'::bigint, '0'::bigint, ticks.n)) OVER w AS began,
                    rowmatch._measure(rowmatch._aggregate('running'::text, 'DOWN'::text, ( SELECT min(ticks.price) FILTER (WHERE _match._row) AS min
                           FROM ( SELECT true AS _row) _match))) OVER w AS bottom,
                    rowmatch._matched('v1 PATTERN ("DOWN"+ "UP"+)'::text, ARRAY[rowmatch._define('DOWN'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, ticks.price) < rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, ticks.price))), rowmatch._define('UP'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, ticks.price) > rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, ticks.price)))], NULL::bigint[]) OVER w AS _matched
                   FROM public.ticks
                  WINDOW w AS (PARTITION BY ticks.symbol ORDER BY ticks.n)) _matches
          WHERE (_matches._matched IS NOT NULL)) _input1;


ALTER TABLE rowmatch.definition_5 OWNER TO postgres;

--
-- Name: definition_6; Type: VIEW; Schema: rowmatch; Owner: postgres
--

CREATE VIEW rowmatch.definition_6 WITH (security_invoker='true') AS
 SELECT _input1.symbol,
    _input1.began,
    _input1.bottom
   FROM ( SELECT _matches.symbol,
            _matches.began,
            _matches.bottom
           FROM ( SELECT ticks.symbol,
                    rowmatch._measure(rowmatch._navigate('first'::text, ''::text, '0'::bigint, '0'::bigint, ticks.n)) OVER w AS began,
                    rowmatch._measure(rowmatch._aggregate('running'::text, 'DOWN'::text, ( SELECT min(ticks.price) FILTER (WHERE _match._row) AS min
                           FROM ( SELECT true AS _row) _match))) OVER w AS bottom,
                    rowmatch._matched('v1 PATTERN ("DOWN"+ "UP"+)'::text, ARRAY[rowmatch._define('DOWN'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, ticks.price) < rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, ticks.price))), rowmatch._define('UP'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, ticks.price) > rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, ticks.price)))], NULL::bigint[]) OVER w AS _matched
                   FROM public.ticks
                  WINDOW w AS (PARTITION BY ticks.symbol ORDER BY ticks.n)) _matches
          WHERE (_matches._matched IS NOT NULL)) _input1;


ALTER TABLE rowmatch.definition_6 OWNER TO postgres;

--
-- Name: definition_7; Type: VIEW; Schema: rowmatch; Owner: postgres
--

CREATE VIEW rowmatch.definition_7 WITH (security_invoker='true') AS
 SELECT _input1.symbol,
    _input1.began,
    _input1.bottom
   FROM ( SELECT _matches.symbol,
            _matches.began,
            _matches.bottom
           FROM ( SELECT quiet.symbol,
                    rowmatch._measure(rowmatch._navigate('first'::text, ''::text, '0'::bigint, '0'::bigint, quiet.n)) OVER w AS began,
                    rowmatch._measure(rowmatch._aggregate('running'::text, 'DOWN'::text, ( SELECT min(quiet.price) FILTER (WHERE _match._row) AS min
                           FROM ( SELECT true AS _row) _match))) OVER w AS bottom,
                    rowmatch._matched('v1 PATTERN ("DOWN"+ "UP"+)'::text, ARRAY[rowmatch._define('DOWN'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, quiet.price) < rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, quiet.price))), rowmatch._define('UP'::text, (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, quiet.price) > rowmatch._navigate('prev last'::text, ''::text, '0'::bigint, '1'::bigint, quiet.price)))], NULL::bigint[]) OVER w AS _matched
                   FROM public.quiet
                  WINDOW w AS (PARTITION BY quiet.symbol ORDER BY quiet.n)) _matches
          WHERE (_matches._matched IS NOT NULL)) _input1;


ALTER TABLE rowmatch.definition_7 OWNER TO postgres;

--
-- Name: definition_8; Type: VIEW; Schema: rowmatch; Owner: postgres
--

CREATE VIEW rowmatch.definition_8 WITH (security_invoker='true') AS
 SELECT _input1.symbol,
    _input1.dips
   FROM ( SELECT _matches.symbol,
            _matches.dips
           FROM ( SELECT incremental.symbol,
                    rowmatch._measure(rowmatch._aggregate('running'::text, ''::text, ( SELECT count(*) FILTER (WHERE _match._row) AS count
                           FROM ( SELECT true AS _row,
                                    incremental.symbol AS _key) _match))) OVER w AS dips,
                    rowmatch._matched('v1 PATTERN ("DIP"+)'::text, NULL::boolean[], NULL::bigint[]) OVER w AS _matched
                   FROM public.incremental
                  WINDOW w AS (PARTITION BY incremental.symbol ORDER BY incremental.began)) _matches
          WHERE (_matches._matched IS NOT NULL)) _input1;


ALTER TABLE rowmatch.definition_8 OWNER TO postgres;

--
-- Name: definition_9; Type: VIEW; Schema: rowmatch; Owner: postgres
--

CREATE VIEW rowmatch.definition_9 WITH (security_invoker='true') AS
 SELECT _input1.id,
    _input1.version,
    _input1.name
   FROM ( SELECT _matches.id,
            _matches.version,
            _matches.op,
            _matches.name
           FROM ( SELECT edits.id,
                    edits.version,
                    edits.op,
                    edits.name,
                    rowmatch._matched('v1 ALL ROWS PER MATCH PATTERN (^ "LATEST")'::text, ARRAY[rowmatch._define('LATEST'::text, rowmatch._is_upsert(rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, edits.op), (rowmatch._navigate('last'::text, ''::text, '0'::bigint, '0'::bigint, edits.version) IS NULL)))], NULL::bigint[]) OVER w AS _matched
                   FROM public.edits
                  WINDOW w AS (PARTITION BY edits.id ORDER BY edits.version DESC)) _matches
          WHERE (_matches._matched IS NOT NULL)) _input1;


ALTER TABLE rowmatch.definition_9 OWNER TO postgres;

--
-- Name: failures_1; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.failures_1 (
    generation bigint,
    partition_1 text,
    partition_key text,
    sqlstate text,
    message text
);


ALTER TABLE rowmatch.failures_1 OWNER TO postgres;

--
-- Name: failures_10; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.failures_10 (
    generation bigint,
    partition_1 integer,
    partition_key text,
    sqlstate text,
    message text
);


ALTER TABLE rowmatch.failures_10 OWNER TO postgres;

--
-- Name: failures_11; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.failures_11 (
    generation bigint,
    partition_1 integer,
    partition_key text,
    sqlstate text,
    message text
);


ALTER TABLE rowmatch.failures_11 OWNER TO postgres;

--
-- Name: failures_12; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.failures_12 (
    generation bigint,
    partition_1 integer,
    partition_key text,
    sqlstate text,
    message text
);


ALTER TABLE rowmatch.failures_12 OWNER TO postgres;

--
-- Name: failures_2; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.failures_2 (
    generation bigint,
    partition_1 text,
    partition_key text,
    sqlstate text,
    message text
);


ALTER TABLE rowmatch.failures_2 OWNER TO postgres;

--
-- Name: failures_4; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.failures_4 (
    generation bigint,
    partition_1 text,
    partition_key text,
    sqlstate text,
    message text
);


ALTER TABLE rowmatch.failures_4 OWNER TO postgres;

--
-- Name: failures_5; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.failures_5 (
    generation bigint,
    partition_1 text,
    partition_key text,
    sqlstate text,
    message text
);


ALTER TABLE rowmatch.failures_5 OWNER TO postgres;

--
-- Name: failures_6; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.failures_6 (
    generation bigint,
    partition_1 text,
    partition_key text,
    sqlstate text,
    message text
);


ALTER TABLE rowmatch.failures_6 OWNER TO postgres;

--
-- Name: failures_7; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.failures_7 (
    generation bigint,
    partition_1 text,
    partition_key text,
    sqlstate text,
    message text
);


ALTER TABLE rowmatch.failures_7 OWNER TO postgres;

--
-- Name: failures_8; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.failures_8 (
    generation bigint,
    partition_1 text,
    partition_key text,
    sqlstate text,
    message text
);


ALTER TABLE rowmatch.failures_8 OWNER TO postgres;

--
-- Name: failures_9; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.failures_9 (
    generation bigint,
    partition_1 integer,
    partition_key text,
    sqlstate text,
    message text
);


ALTER TABLE rowmatch.failures_9 OWNER TO postgres;

--
-- Name: held_11; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.held_11 (
    value_1 integer,
    value_2 integer,
    value_3 text,
    value_4 bigint,
    row_number bigint
);


ALTER TABLE rowmatch.held_11 OWNER TO postgres;

--
-- Name: held_12; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.held_12 (
    value_1 integer,
    value_2 integer,
    value_3 text,
    value_4 text COLLATE pg_catalog."C",
    value_5 bigint,
    value_6 json,
    row_number bigint
);


ALTER TABLE rowmatch.held_12 OWNER TO postgres;

--
-- Name: held_4; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.held_4 (
    value_1 text,
    value_2 integer,
    value_3 numeric,
    row_number bigint
);


ALTER TABLE rowmatch.held_4 OWNER TO postgres;

--
-- Name: log_1; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.log_1 (
    branch integer,
    value_0_0 text,
    value_0_1 integer,
    value_0_2 integer,
    partition_1 text,
    low integer,
    high integer
);


ALTER TABLE rowmatch.log_1 OWNER TO postgres;

--
-- Name: log_10; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.log_10 (
    branch integer,
    value_0_0 integer,
    value_0_1 integer,
    value_0_2 integer,
    partition_1 integer,
    low integer,
    high integer
);


ALTER TABLE rowmatch.log_10 OWNER TO postgres;

--
-- Name: log_11; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.log_11 (
    branch integer,
    value_1 integer,
    value_2 integer,
    value_3 text,
    value_4 bigint
);


ALTER TABLE rowmatch.log_11 OWNER TO postgres;

--
-- Name: log_12; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.log_12 (
    branch integer,
    value_1 integer,
    value_2 integer,
    value_3 json,
    value_4 bigint
);


ALTER TABLE rowmatch.log_12 OWNER TO postgres;

--
-- Name: log_2; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.log_2 (
    branch integer,
    value_0_0 text,
    value_0_1 integer,
    value_0_2 integer,
    partition_1 text,
    low integer,
    high integer
);


ALTER TABLE rowmatch.log_2 OWNER TO postgres;

--
-- Name: log_4; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.log_4 (
    branch integer,
    value_1 text,
    value_2 integer,
    value_3 numeric
);


ALTER TABLE rowmatch.log_4 OWNER TO postgres;

--
-- Name: log_5; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.log_5 (
    branch integer,
    value_0_0 text,
    value_0_1 integer,
    value_0_2 integer,
    partition_1 text,
    low integer,
    high integer
);


ALTER TABLE rowmatch.log_5 OWNER TO postgres;

--
-- Name: log_6; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.log_6 (
    branch integer,
    value_0_0 text,
    value_0_1 integer,
    value_0_2 integer,
    partition_1 text,
    low integer,
    high integer
);


ALTER TABLE rowmatch.log_6 OWNER TO postgres;

--
-- Name: log_7; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.log_7 (
    branch integer,
    value_0_0 text,
    value_0_1 integer,
    value_0_2 integer,
    partition_1 text,
    low integer,
    high integer
);


ALTER TABLE rowmatch.log_7 OWNER TO postgres;

--
-- Name: log_8; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.log_8 (
    branch integer,
    value_0_0 text,
    value_0_1 integer,
    value_0_2 integer,
    partition_1 text,
    low integer,
    high integer
);


ALTER TABLE rowmatch.log_8 OWNER TO postgres;

--
-- Name: log_9; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.log_9 (
    branch integer,
    value_0_0 integer,
    value_0_1 integer,
    value_0_2 integer,
    partition_1 integer,
    low integer,
    high integer
);


ALTER TABLE rowmatch.log_9 OWNER TO postgres;

--
-- Name: partitions_11; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.partitions_11 (
    partition_1 integer,
    opened integer,
    next_row bigint,
    matches bigint,
    covered bigint
);


ALTER TABLE rowmatch.partitions_11 OWNER TO postgres;

--
-- Name: partitions_12; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.partitions_12 (
    partition_1 integer,
    opened integer,
    next_row bigint,
    matches bigint,
    covered bigint
);


ALTER TABLE rowmatch.partitions_12 OWNER TO postgres;

--
-- Name: partitions_4; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.partitions_4 (
    partition_1 text,
    opened integer,
    next_row bigint,
    matches bigint,
    covered bigint
);


ALTER TABLE rowmatch.partitions_4 OWNER TO postgres;

--
-- Name: pending_1; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.pending_1 (
    symbol text,
    began integer,
    bottom numeric,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.pending_1 OWNER TO postgres;

--
-- Name: pending_10; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.pending_10 (
    k integer,
    share integer,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.pending_10 OWNER TO postgres;

--
-- Name: pending_2; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.pending_2 (
    symbol text,
    began integer,
    bottom numeric,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.pending_2 OWNER TO postgres;

--
-- Name: pending_5; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.pending_5 (
    symbol text,
    began integer,
    bottom numeric,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.pending_5 OWNER TO postgres;

--
-- Name: pending_6; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.pending_6 (
    symbol text,
    began integer,
    bottom numeric,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.pending_6 OWNER TO postgres;

--
-- Name: pending_7; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.pending_7 (
    symbol text,
    began integer,
    bottom numeric,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.pending_7 OWNER TO postgres;

--
-- Name: pending_8; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.pending_8 (
    symbol text,
    dips bigint,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.pending_8 OWNER TO postgres;

--
-- Name: pending_9; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.pending_9 (
    id integer,
    version integer,
    name text,
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.pending_9 OWNER TO postgres;

--
-- Name: progress_1; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.progress_1 (
    vnode integer NOT NULL,
    partition_1 text,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    is_completed boolean NOT NULL,
    processed_rows bigint NOT NULL
);


ALTER TABLE rowmatch.progress_1 OWNER TO postgres;

--
-- Name: progress_10; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.progress_10 (
    vnode integer NOT NULL,
    partition_1 integer,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    is_completed boolean NOT NULL,
    processed_rows bigint NOT NULL
);


ALTER TABLE rowmatch.progress_10 OWNER TO postgres;

--
-- Name: progress_2; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.progress_2 (
    vnode integer NOT NULL,
    partition_1 text,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    is_completed boolean NOT NULL,
    processed_rows bigint NOT NULL
);


ALTER TABLE rowmatch.progress_2 OWNER TO postgres;

--
-- Name: progress_5; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.progress_5 (
    vnode integer NOT NULL,
    partition_1 text,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    is_completed boolean NOT NULL,
    processed_rows bigint NOT NULL
);


ALTER TABLE rowmatch.progress_5 OWNER TO postgres;

--
-- Name: progress_6; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.progress_6 (
    vnode integer NOT NULL,
    partition_1 text,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    is_completed boolean NOT NULL,
    processed_rows bigint NOT NULL
);


ALTER TABLE rowmatch.progress_6 OWNER TO postgres;

--
-- Name: progress_7; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.progress_7 (
    vnode integer NOT NULL,
    partition_1 text,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    is_completed boolean NOT NULL,
    processed_rows bigint NOT NULL
);


ALTER TABLE rowmatch.progress_7 OWNER TO postgres;

--
-- Name: progress_8; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.progress_8 (
    vnode integer NOT NULL,
    partition_1 text,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    is_completed boolean NOT NULL,
    processed_rows bigint NOT NULL
);


ALTER TABLE rowmatch.progress_8 OWNER TO postgres;

--
-- Name: progress_9; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.progress_9 (
    vnode integer NOT NULL,
    partition_1 integer,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    is_completed boolean NOT NULL,
    processed_rows bigint NOT NULL
);


ALTER TABLE rowmatch.progress_9 OWNER TO postgres;

--
-- Name: segments_1; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.segments_1 (
    generation bigint,
    partition_1 text,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    partition_hash bigint,
    keys uuid[],
    source_rows bigint,
    checksum bigint,
    skip_degradations bigint
);


ALTER TABLE rowmatch.segments_1 OWNER TO postgres;

--
-- Name: segments_10; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.segments_10 (
    generation bigint,
    partition_1 integer,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    partition_hash bigint,
    keys uuid[],
    source_rows bigint,
    checksum bigint,
    skip_degradations bigint
);


ALTER TABLE rowmatch.segments_10 OWNER TO postgres;

--
-- Name: segments_2; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.segments_2 (
    generation bigint,
    partition_1 text,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    partition_hash bigint,
    keys uuid[],
    source_rows bigint,
    checksum bigint,
    skip_degradations bigint
);


ALTER TABLE rowmatch.segments_2 OWNER TO postgres;

--
-- Name: segments_5; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.segments_5 (
    generation bigint,
    partition_1 text,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    partition_hash bigint,
    keys uuid[],
    source_rows bigint,
    checksum bigint,
    skip_degradations bigint
);


ALTER TABLE rowmatch.segments_5 OWNER TO postgres;

--
-- Name: segments_6; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.segments_6 (
    generation bigint,
    partition_1 text,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    partition_hash bigint,
    keys uuid[],
    source_rows bigint,
    checksum bigint,
    skip_degradations bigint
);


ALTER TABLE rowmatch.segments_6 OWNER TO postgres;

--
-- Name: segments_7; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.segments_7 (
    generation bigint,
    partition_1 text,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    partition_hash bigint,
    keys uuid[],
    source_rows bigint,
    checksum bigint,
    skip_degradations bigint
);


ALTER TABLE rowmatch.segments_7 OWNER TO postgres;

--
-- Name: segments_8; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.segments_8 (
    generation bigint,
    partition_1 text,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    partition_hash bigint,
    keys uuid[],
    source_rows bigint,
    checksum bigint,
    skip_degradations bigint
);


ALTER TABLE rowmatch.segments_8 OWNER TO postgres;

--
-- Name: segments_9; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.segments_9 (
    generation bigint,
    partition_1 integer,
    order_key integer,
    look_behind integer,
    reach integer,
    row_digest bigint,
    matches bigint,
    partition_hash bigint,
    keys uuid[],
    source_rows bigint,
    checksum bigint,
    skip_degradations bigint
);


ALTER TABLE rowmatch.segments_9 OWNER TO postgres;

--
-- Name: staging_1; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.staging_1 (
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.staging_1 OWNER TO postgres;

--
-- Name: staging_10; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.staging_10 (
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.staging_10 OWNER TO postgres;

--
-- Name: staging_2; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.staging_2 (
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.staging_2 OWNER TO postgres;

--
-- Name: staging_5; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.staging_5 (
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.staging_5 OWNER TO postgres;

--
-- Name: staging_6; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.staging_6 (
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.staging_6 OWNER TO postgres;

--
-- Name: staging_7; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.staging_7 (
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.staging_7 OWNER TO postgres;

--
-- Name: staging_8; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.staging_8 (
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.staging_8 OWNER TO postgres;

--
-- Name: staging_9; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.staging_9 (
    _partition bigint NOT NULL,
    _match uuid NOT NULL
);


ALTER TABLE rowmatch.staging_9 OWNER TO postgres;

--
-- Name: waiting_11; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.waiting_11 (
    value_1 integer,
    value_2 integer,
    value_3 text,
    value_4 bigint
);


ALTER TABLE rowmatch.waiting_11 OWNER TO postgres;

--
-- Name: waiting_12; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.waiting_12 (
    value_1 integer,
    value_2 integer,
    value_3 text,
    value_4 text COLLATE pg_catalog."C",
    value_5 bigint,
    value_6 json
);


ALTER TABLE rowmatch.waiting_12 OWNER TO postgres;

--
-- Name: waiting_4; Type: TABLE; Schema: rowmatch; Owner: postgres
--

CREATE TABLE rowmatch.waiting_4 (
    value_1 text,
    value_2 integer,
    value_3 numeric
);


ALTER TABLE rowmatch.waiting_4 OWNER TO postgres;

--
-- Name: leftovers; Type: VIEW; Schema: test; Owner: postgres
--

CREATE VIEW test.leftovers AS
 SELECT pg_trigger.tgname AS name
   FROM pg_trigger
  WHERE (pg_trigger.tgname ~~ 'rowmatch%'::text)
UNION ALL
 SELECT c.relname AS name
   FROM (pg_class c
     JOIN pg_namespace n ON ((n.oid = c.relnamespace)))
  WHERE ((n.nspname = 'rowmatch'::name) AND (c.relname ~ '_[0-9]+$'::text));


ALTER TABLE test.leftovers OWNER TO postgres;

--
-- Name: split_early; Type: TABLE ATTACH; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.split ATTACH PARTITION public.split_early FOR VALUES FROM (0) TO (52);


--
-- Name: split_late; Type: TABLE ATTACH; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.split ATTACH PARTITION public.split_late DEFAULT;


--
-- Data for Name: alerts; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.alerts (symbol, began, bottom, _partition, _match) FROM stdin;
a	1	1	0	00000000-0000-0000-0000-000000000001
a	6	1	0	00000000-0000-0000-0000-000000000002
a	11	1	0	00000000-0000-0000-0000-000000000003
a	16	1	0	00000000-0000-0000-0000-000000000004
a	21	1	0	00000000-0000-0000-0000-000000000005
a	26	1	0	00000000-0000-0000-0000-000000000006
a	31	1	0	00000000-0000-0000-0000-000000000007
a	36	1	0	00000000-0000-0000-0000-000000000008
a	41	1	0	00000000-0000-0000-0000-000000000009
a	46	1	0	00000000-0000-0000-0000-00000000000a
a	51	1	0	00000000-0000-0000-0000-00000000000b
a	56	1	0	00000000-0000-0000-0000-00000000000c
a	61	1	0	00000000-0000-0000-0000-00000000000d
a	66	1	0	00000000-0000-0000-0000-00000000000e
a	71	1	0	00000000-0000-0000-0000-00000000000f
a	76	1	0	00000000-0000-0000-0000-000000000010
a	81	1	0	00000000-0000-0000-0000-000000000011
a	86	1	0	00000000-0000-0000-0000-000000000012
b	1	1	0	00000000-0000-0000-0000-000000000013
b	6	1	0	00000000-0000-0000-0000-000000000014
b	11	1	0	00000000-0000-0000-0000-000000000015
b	16	1	0	00000000-0000-0000-0000-000000000016
b	21	1	0	00000000-0000-0000-0000-000000000017
b	26	1	0	00000000-0000-0000-0000-000000000018
b	31	1	0	00000000-0000-0000-0000-000000000019
b	36	1	0	00000000-0000-0000-0000-00000000001a
b	41	1	0	00000000-0000-0000-0000-00000000001b
b	46	1	0	00000000-0000-0000-0000-00000000001c
b	51	1	0	00000000-0000-0000-0000-00000000001d
b	56	1	0	00000000-0000-0000-0000-00000000001e
b	61	1	0	00000000-0000-0000-0000-00000000001f
b	66	1	0	00000000-0000-0000-0000-000000000020
b	71	1	0	00000000-0000-0000-0000-000000000021
b	76	1	0	00000000-0000-0000-0000-000000000022
b	81	1	0	00000000-0000-0000-0000-000000000023
b	86	1	0	00000000-0000-0000-0000-000000000024
c	1	1	0	00000000-0000-0000-0000-000000000025
c	6	1	0	00000000-0000-0000-0000-000000000026
c	11	1	0	00000000-0000-0000-0000-000000000027
c	16	1	0	00000000-0000-0000-0000-000000000028
c	21	1	0	00000000-0000-0000-0000-000000000029
c	26	1	0	00000000-0000-0000-0000-00000000002a
c	31	1	0	00000000-0000-0000-0000-00000000002b
c	36	1	0	00000000-0000-0000-0000-00000000002c
c	41	1	0	00000000-0000-0000-0000-00000000002d
c	46	1	0	00000000-0000-0000-0000-00000000002e
c	51	1	0	00000000-0000-0000-0000-00000000002f
c	56	1	0	00000000-0000-0000-0000-000000000030
c	61	1	0	00000000-0000-0000-0000-000000000031
c	66	1	0	00000000-0000-0000-0000-000000000032
c	71	1	0	00000000-0000-0000-0000-000000000033
c	76	1	0	00000000-0000-0000-0000-000000000034
c	81	1	0	00000000-0000-0000-0000-000000000035
c	86	1	0	00000000-0000-0000-0000-000000000036
\.


--
-- Data for Name: base; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.base (k, n, amount) FROM stdin;
\.


--
-- Data for Name: chained; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.chained (symbol, dips, _partition, _match) FROM stdin;
a	20	-4502504100709719366	80000000-0000-0001-c5af-880ed41e9693
b	20	1411325530364287535	80000000-0000-0001-1a92-0ead5e114d70
c	20	-5777614012459256800	80000000-0000-0001-4cc2-a7a10d5158a1
\.


--
-- Data for Name: child; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.child (k, n, note, amount) FROM stdin;
1	1	one	100
1	2	two	200
\.


--
-- Data for Name: documents; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.documents (k, n, body, amount) FROM stdin;
1	1	"one"	100
1	2	"two"	200
\.


--
-- Data for Name: edits; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.edits (id, version, op, name) FROM stdin;
1	1	insert	one
2	1	insert	two
1	2	insert	uno
2	2	delete	\N
\.


--
-- Data for Name: failing; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.failing (k, share, _partition, _match) FROM stdin;
1	5	-8236013544403093389	80000000-0000-0001-3eb8-0cf723102a64
2	2	-219973539077209467	80000000-0000-0001-3eb8-0cf723102a64
\.


--
-- Data for Name: feed; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.feed (symbol, n, price) FROM stdin;
\.


--
-- Data for Name: half_built; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.half_built (symbol, began, bottom, _partition, _match) FROM stdin;
\.


--
-- Data for Name: in_background; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.in_background (symbol, began, bottom, _partition, _match) FROM stdin;
a	1	1	-4502504100709719366	80000000-0000-0001-1350-eb3098335825
a	6	1	-4502504100709719366	80000000-0000-0006-24ac-06b7cfa284a1
a	11	1	-4502504100709719366	80000000-0000-000b-af99-ca392be1d757
a	16	1	-4502504100709719366	80000000-0000-0010-0fdd-2d61208aaf68
a	21	1	-4502504100709719366	80000000-0000-0015-44e6-1c0064858717
a	26	1	-4502504100709719366	80000000-0000-001a-783c-bf835060caac
a	31	1	-4502504100709719366	80000000-0000-001f-85e4-9eded6bc9b0c
a	36	1	-4502504100709719366	80000000-0000-0024-62d9-16df13107255
a	41	1	-4502504100709719366	80000000-0000-0029-0654-68bd7e98e820
a	46	1	-4502504100709719366	80000000-0000-002e-eb05-0563c03d0126
a	51	1	-4502504100709719366	80000000-0000-0033-ad80-a6f2aa651557
a	56	1	-4502504100709719366	80000000-0000-0038-462c-90cf4abccc60
a	61	1	-4502504100709719366	80000000-0000-003d-b397-16796bbffe33
a	66	1	-4502504100709719366	80000000-0000-0042-6c5c-f308b3e4395d
a	71	1	-4502504100709719366	80000000-0000-0047-0fb4-b53ae1cf44e4
a	76	1	-4502504100709719366	80000000-0000-004c-4de8-7857b396ac3a
a	81	1	-4502504100709719366	80000000-0000-0051-1957-42655a0f4230
a	86	1	-4502504100709719366	80000000-0000-0056-a5d4-316345add070
a	91	1	-4502504100709719366	80000000-0000-005b-025f-97578d000a53
a	96	1	-4502504100709719366	80000000-0000-0060-1e1b-38891a35b561
b	1	1	1411325530364287535	80000000-0000-0001-1350-eb3098335825
b	6	1	1411325530364287535	80000000-0000-0006-24ac-06b7cfa284a1
b	11	1	1411325530364287535	80000000-0000-000b-af99-ca392be1d757
b	16	1	1411325530364287535	80000000-0000-0010-0fdd-2d61208aaf68
b	21	1	1411325530364287535	80000000-0000-0015-44e6-1c0064858717
b	26	1	1411325530364287535	80000000-0000-001a-783c-bf835060caac
b	31	1	1411325530364287535	80000000-0000-001f-85e4-9eded6bc9b0c
b	36	1	1411325530364287535	80000000-0000-0024-62d9-16df13107255
b	41	1	1411325530364287535	80000000-0000-0029-0654-68bd7e98e820
b	46	1	1411325530364287535	80000000-0000-002e-eb05-0563c03d0126
b	51	1	1411325530364287535	80000000-0000-0033-ad80-a6f2aa651557
b	56	1	1411325530364287535	80000000-0000-0038-462c-90cf4abccc60
b	61	1	1411325530364287535	80000000-0000-003d-b397-16796bbffe33
b	66	1	1411325530364287535	80000000-0000-0042-6c5c-f308b3e4395d
b	71	1	1411325530364287535	80000000-0000-0047-0fb4-b53ae1cf44e4
b	76	1	1411325530364287535	80000000-0000-004c-4de8-7857b396ac3a
b	81	1	1411325530364287535	80000000-0000-0051-1957-42655a0f4230
b	86	1	1411325530364287535	80000000-0000-0056-a5d4-316345add070
b	91	1	1411325530364287535	80000000-0000-005b-025f-97578d000a53
b	96	1	1411325530364287535	80000000-0000-0060-1e1b-38891a35b561
c	1	1	-5777614012459256800	80000000-0000-0001-1350-eb3098335825
c	6	1	-5777614012459256800	80000000-0000-0006-24ac-06b7cfa284a1
c	11	1	-5777614012459256800	80000000-0000-000b-af99-ca392be1d757
c	16	1	-5777614012459256800	80000000-0000-0010-0fdd-2d61208aaf68
c	21	1	-5777614012459256800	80000000-0000-0015-44e6-1c0064858717
c	26	1	-5777614012459256800	80000000-0000-001a-783c-bf835060caac
c	31	1	-5777614012459256800	80000000-0000-001f-85e4-9eded6bc9b0c
c	36	1	-5777614012459256800	80000000-0000-0024-62d9-16df13107255
c	41	1	-5777614012459256800	80000000-0000-0029-0654-68bd7e98e820
c	46	1	-5777614012459256800	80000000-0000-002e-eb05-0563c03d0126
c	51	1	-5777614012459256800	80000000-0000-0033-ad80-a6f2aa651557
c	56	1	-5777614012459256800	80000000-0000-0038-462c-90cf4abccc60
c	61	1	-5777614012459256800	80000000-0000-003d-b397-16796bbffe33
c	66	1	-5777614012459256800	80000000-0000-0042-6c5c-f308b3e4395d
c	71	1	-5777614012459256800	80000000-0000-0047-0fb4-b53ae1cf44e4
c	76	1	-5777614012459256800	80000000-0000-004c-4de8-7857b396ac3a
c	81	1	-5777614012459256800	80000000-0000-0051-1957-42655a0f4230
c	86	1	-5777614012459256800	80000000-0000-0056-a5d4-316345add070
c	91	1	-5777614012459256800	80000000-0000-005b-025f-97578d000a53
c	96	1	-5777614012459256800	80000000-0000-0060-1e1b-38891a35b561
\.


--
-- Data for Name: incremental; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.incremental (symbol, began, bottom, _partition, _match) FROM stdin;
a	1	1	-4502504100709719366	80000000-0000-0001-3eb8-0cf723102a64
a	6	1	-4502504100709719366	80000000-0000-0006-75ec-2d5ebf64a558
a	11	1	-4502504100709719366	80000000-0000-000b-aafc-c2f03e4c322d
a	16	1	-4502504100709719366	80000000-0000-0010-991c-42f540f63ba4
a	21	1	-4502504100709719366	80000000-0000-0015-0f6a-481a42ebe69b
a	26	1	-4502504100709719366	80000000-0000-001a-1b08-03ed96d18388
a	31	1	-4502504100709719366	80000000-0000-001f-d95c-3f77d54a4b98
a	36	1	-4502504100709719366	80000000-0000-0024-ddfa-7881d7723f9f
a	41	1	-4502504100709719366	80000000-0000-0029-e906-bf68b22edf07
a	46	1	-4502504100709719366	80000000-0000-002e-7de0-e7d3dafdfe7e
a	51	1	-4502504100709719366	80000000-0000-0033-240c-20ccaadcf71d
a	56	1	-4502504100709719366	80000000-0000-0038-a071-fca9f8b846f1
a	61	1	-4502504100709719366	80000000-0000-003d-a7b2-a9a47d3c66d9
a	66	1	-4502504100709719366	80000000-0000-0042-bca8-25e08dc0880b
a	71	1	-4502504100709719366	80000000-0000-0047-0c74-77e46fb43ec6
a	76	1	-4502504100709719366	80000000-0000-004c-8263-4f2f7d647d69
a	81	1	-4502504100709719366	80000000-0000-0051-1fc3-3c187d86fba6
a	86	1	-4502504100709719366	80000000-0000-0056-8a41-5f32ab8a9c1d
a	91	1	-4502504100709719366	80000000-0000-005b-0560-b36d88eadb31
a	96	1	-4502504100709719366	80000000-0000-0060-29e8-57760688a00c
b	1	1	1411325530364287535	80000000-0000-0001-3eb8-0cf723102a64
b	6	1	1411325530364287535	80000000-0000-0006-75ec-2d5ebf64a558
b	11	1	1411325530364287535	80000000-0000-000b-aafc-c2f03e4c322d
b	16	1	1411325530364287535	80000000-0000-0010-991c-42f540f63ba4
b	21	1	1411325530364287535	80000000-0000-0015-0f6a-481a42ebe69b
b	26	1	1411325530364287535	80000000-0000-001a-1b08-03ed96d18388
b	31	1	1411325530364287535	80000000-0000-001f-d95c-3f77d54a4b98
b	36	1	1411325530364287535	80000000-0000-0024-ddfa-7881d7723f9f
b	41	1	1411325530364287535	80000000-0000-0029-e906-bf68b22edf07
b	46	1	1411325530364287535	80000000-0000-002e-7de0-e7d3dafdfe7e
b	51	1	1411325530364287535	80000000-0000-0033-240c-20ccaadcf71d
b	56	1	1411325530364287535	80000000-0000-0038-a071-fca9f8b846f1
b	61	1	1411325530364287535	80000000-0000-003d-a7b2-a9a47d3c66d9
b	66	1	1411325530364287535	80000000-0000-0042-bca8-25e08dc0880b
b	71	1	1411325530364287535	80000000-0000-0047-0c74-77e46fb43ec6
b	76	1	1411325530364287535	80000000-0000-004c-8263-4f2f7d647d69
b	81	1	1411325530364287535	80000000-0000-0051-1fc3-3c187d86fba6
b	86	1	1411325530364287535	80000000-0000-0056-8a41-5f32ab8a9c1d
b	91	1	1411325530364287535	80000000-0000-005b-0560-b36d88eadb31
b	96	1	1411325530364287535	80000000-0000-0060-29e8-57760688a00c
c	1	1	-5777614012459256800	80000000-0000-0001-3eb8-0cf723102a64
c	6	1	-5777614012459256800	80000000-0000-0006-75ec-2d5ebf64a558
c	11	1	-5777614012459256800	80000000-0000-000b-aafc-c2f03e4c322d
c	16	1	-5777614012459256800	80000000-0000-0010-991c-42f540f63ba4
c	21	1	-5777614012459256800	80000000-0000-0015-0f6a-481a42ebe69b
c	26	1	-5777614012459256800	80000000-0000-001a-1b08-03ed96d18388
c	31	1	-5777614012459256800	80000000-0000-001f-d95c-3f77d54a4b98
c	36	1	-5777614012459256800	80000000-0000-0024-ddfa-7881d7723f9f
c	41	1	-5777614012459256800	80000000-0000-0029-e906-bf68b22edf07
c	46	1	-5777614012459256800	80000000-0000-002e-7de0-e7d3dafdfe7e
c	51	1	-5777614012459256800	80000000-0000-0033-240c-20ccaadcf71d
c	56	1	-5777614012459256800	80000000-0000-0038-a071-fca9f8b846f1
c	61	1	-5777614012459256800	80000000-0000-003d-a7b2-a9a47d3c66d9
c	66	1	-5777614012459256800	80000000-0000-0042-bca8-25e08dc0880b
c	71	1	-5777614012459256800	80000000-0000-0047-0c74-77e46fb43ec6
c	76	1	-5777614012459256800	80000000-0000-004c-8263-4f2f7d647d69
c	81	1	-5777614012459256800	80000000-0000-0051-1fc3-3c187d86fba6
c	86	1	-5777614012459256800	80000000-0000-0056-8a41-5f32ab8a9c1d
c	91	1	-5777614012459256800	80000000-0000-005b-0560-b36d88eadb31
c	96	1	-5777614012459256800	80000000-0000-0060-29e8-57760688a00c
\.


--
-- Data for Name: latest; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.latest (id, version, name, _partition, _match) FROM stdin;
1	1	one	-8236013544403093389	1dbdd0e5-9b36-c89c-3eb8-0cf723102a64
2	1	two	-219973539077209467	dabb4578-5c9e-b417-79cf-363a5f81b673
\.


--
-- Data for Name: merged; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.merged (k, body, amount, _partition, _match) FROM stdin;
\.


--
-- Data for Name: partitioned; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.partitioned (symbol, began, bottom, _partition, _match) FROM stdin;
a	1	1	-4502504100709719366	80000000-0000-0001-1350-eb3098335825
a	6	1	-4502504100709719366	80000000-0000-0006-24ac-06b7cfa284a1
a	11	1	-4502504100709719366	80000000-0000-000b-af99-ca392be1d757
a	16	1	-4502504100709719366	80000000-0000-0010-0fdd-2d61208aaf68
a	21	1	-4502504100709719366	80000000-0000-0015-44e6-1c0064858717
a	26	1	-4502504100709719366	80000000-0000-001a-783c-bf835060caac
a	31	1	-4502504100709719366	80000000-0000-001f-85e4-9eded6bc9b0c
a	36	1	-4502504100709719366	80000000-0000-0024-62d9-16df13107255
a	41	1	-4502504100709719366	80000000-0000-0029-0654-68bd7e98e820
a	46	1	-4502504100709719366	80000000-0000-002e-eb05-0563c03d0126
a	51	1	-4502504100709719366	80000000-0000-0033-ad80-a6f2aa651557
a	56	1	-4502504100709719366	80000000-0000-0038-462c-90cf4abccc60
a	61	1	-4502504100709719366	80000000-0000-003d-b397-16796bbffe33
a	66	1	-4502504100709719366	80000000-0000-0042-6c5c-f308b3e4395d
a	71	1	-4502504100709719366	80000000-0000-0047-0fb4-b53ae1cf44e4
a	76	1	-4502504100709719366	80000000-0000-004c-4de8-7857b396ac3a
a	81	1	-4502504100709719366	80000000-0000-0051-1957-42655a0f4230
a	86	1	-4502504100709719366	80000000-0000-0056-a5d4-316345add070
a	91	1	-4502504100709719366	80000000-0000-005b-025f-97578d000a53
a	96	1	-4502504100709719366	80000000-0000-0060-1e1b-38891a35b561
b	1	1	1411325530364287535	80000000-0000-0001-1350-eb3098335825
b	6	1	1411325530364287535	80000000-0000-0006-24ac-06b7cfa284a1
b	11	1	1411325530364287535	80000000-0000-000b-af99-ca392be1d757
b	16	1	1411325530364287535	80000000-0000-0010-0fdd-2d61208aaf68
b	21	1	1411325530364287535	80000000-0000-0015-44e6-1c0064858717
b	26	1	1411325530364287535	80000000-0000-001a-783c-bf835060caac
b	31	1	1411325530364287535	80000000-0000-001f-85e4-9eded6bc9b0c
b	36	1	1411325530364287535	80000000-0000-0024-62d9-16df13107255
b	41	1	1411325530364287535	80000000-0000-0029-0654-68bd7e98e820
b	46	1	1411325530364287535	80000000-0000-002e-eb05-0563c03d0126
b	51	1	1411325530364287535	80000000-0000-0033-ad80-a6f2aa651557
b	56	1	1411325530364287535	80000000-0000-0038-462c-90cf4abccc60
b	61	1	1411325530364287535	80000000-0000-003d-b397-16796bbffe33
b	66	1	1411325530364287535	80000000-0000-0042-6c5c-f308b3e4395d
b	71	1	1411325530364287535	80000000-0000-0047-0fb4-b53ae1cf44e4
b	76	1	1411325530364287535	80000000-0000-004c-4de8-7857b396ac3a
b	81	1	1411325530364287535	80000000-0000-0051-1957-42655a0f4230
b	86	1	1411325530364287535	80000000-0000-0056-a5d4-316345add070
b	91	1	1411325530364287535	80000000-0000-005b-025f-97578d000a53
b	96	1	1411325530364287535	80000000-0000-0060-1e1b-38891a35b561
c	1	1	-5777614012459256800	80000000-0000-0001-1350-eb3098335825
c	6	1	-5777614012459256800	80000000-0000-0006-24ac-06b7cfa284a1
c	11	1	-5777614012459256800	80000000-0000-000b-af99-ca392be1d757
c	16	1	-5777614012459256800	80000000-0000-0010-0fdd-2d61208aaf68
c	21	1	-5777614012459256800	80000000-0000-0015-44e6-1c0064858717
c	26	1	-5777614012459256800	80000000-0000-001a-783c-bf835060caac
c	31	1	-5777614012459256800	80000000-0000-001f-85e4-9eded6bc9b0c
c	36	1	-5777614012459256800	80000000-0000-0024-62d9-16df13107255
c	41	1	-5777614012459256800	80000000-0000-0029-0654-68bd7e98e820
c	46	1	-5777614012459256800	80000000-0000-002e-eb05-0563c03d0126
c	51	1	-5777614012459256800	80000000-0000-0033-ad80-a6f2aa651557
c	56	1	-5777614012459256800	80000000-0000-0038-462c-90cf4abccc60
c	61	1	-5777614012459256800	80000000-0000-003d-b397-16796bbffe33
c	66	1	-5777614012459256800	80000000-0000-0042-6c5c-f308b3e4395d
c	71	1	-5777614012459256800	80000000-0000-0047-0fb4-b53ae1cf44e4
c	76	1	-5777614012459256800	80000000-0000-004c-4de8-7857b396ac3a
c	81	1	-5777614012459256800	80000000-0000-0051-1957-42655a0f4230
c	86	1	-5777614012459256800	80000000-0000-0056-a5d4-316345add070
c	91	1	-5777614012459256800	80000000-0000-005b-025f-97578d000a53
c	96	1	-5777614012459256800	80000000-0000-0060-1e1b-38891a35b561
\.


--
-- Data for Name: quiet; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.quiet (symbol, n, price) FROM stdin;
a	0	5
a	1	3
a	2	1
a	3	2
a	4	4
a	5	5
a	6	3
a	7	1
a	8	2
a	9	4
a	10	5
a	11	3
a	12	1
a	13	2
a	14	4
a	15	5
a	16	3
a	17	1
a	18	2
a	19	4
a	20	5
a	21	3
a	22	1
a	23	2
a	24	4
a	25	5
a	26	3
a	27	1
a	28	2
a	29	4
a	30	5
a	31	3
a	32	1
a	33	2
a	34	4
a	35	5
a	36	3
a	37	1
a	38	2
a	39	4
a	40	5
a	41	3
a	42	1
a	43	2
a	44	4
a	45	5
a	46	3
a	47	1
a	48	2
a	49	4
a	50	5
a	51	3
a	52	1
a	53	2
a	54	4
a	55	5
a	56	3
a	57	1
a	58	2
a	59	4
a	60	5
a	61	3
a	62	1
a	63	2
a	64	4
a	65	5
a	66	3
a	67	1
a	68	2
a	69	4
a	70	5
a	71	3
a	72	1
a	73	2
a	74	4
a	75	5
a	76	3
a	77	1
a	78	2
a	79	4
a	80	5
a	81	3
a	82	1
a	83	2
a	84	4
a	85	5
a	86	3
a	87	1
a	88	2
a	89	4
a	90	5
a	91	3
a	92	1
a	93	2
a	94	4
a	95	5
a	96	3
a	97	1
a	98	2
a	99	4
b	0	5
b	1	3
b	2	1
b	3	2
b	4	4
b	5	5
b	6	3
b	7	1
b	8	2
b	9	4
b	10	5
b	11	3
b	12	1
b	13	2
b	14	4
b	15	5
b	16	3
b	17	1
b	18	2
b	19	4
b	20	5
b	21	3
b	22	1
b	23	2
b	24	4
b	25	5
b	26	3
b	27	1
b	28	2
b	29	4
b	30	5
b	31	3
b	32	1
b	33	2
b	34	4
b	35	5
b	36	3
b	37	1
b	38	2
b	39	4
b	40	5
b	41	3
b	42	1
b	43	2
b	44	4
b	45	5
b	46	3
b	47	1
b	48	2
b	49	4
b	50	5
b	51	3
b	52	1
b	53	2
b	54	4
b	55	5
b	56	3
b	57	1
b	58	2
b	59	4
b	60	5
b	61	3
b	62	1
b	63	2
b	64	4
b	65	5
b	66	3
b	67	1
b	68	2
b	69	4
b	70	5
b	71	3
b	72	1
b	73	2
b	74	4
b	75	5
b	76	3
b	77	1
b	78	2
b	79	4
b	80	5
b	81	3
b	82	1
b	83	2
b	84	4
b	85	5
b	86	3
b	87	1
b	88	2
b	89	4
b	90	5
b	91	3
b	92	1
b	93	2
b	94	4
b	95	5
b	96	3
b	97	1
b	98	2
b	99	4
c	0	5
c	1	3
c	2	1
c	3	2
c	4	4
c	5	5
c	6	3
c	7	1
c	8	2
c	9	4
c	10	5
c	11	3
c	12	1
c	13	2
c	14	4
c	15	5
c	16	3
c	17	1
c	18	2
c	19	4
c	20	5
c	21	3
c	22	1
c	23	2
c	24	4
c	25	5
c	26	3
c	27	1
c	28	2
c	29	4
c	30	5
c	31	3
c	32	1
c	33	2
c	34	4
c	35	5
c	36	3
c	37	1
c	38	2
c	39	4
c	40	5
c	41	3
c	42	1
c	43	2
c	44	4
c	45	5
c	46	3
c	47	1
c	48	2
c	49	4
c	50	5
c	51	3
c	52	1
c	53	2
c	54	4
c	55	5
c	56	3
c	57	1
c	58	2
c	59	4
c	60	5
c	61	3
c	62	1
c	63	2
c	64	4
c	65	5
c	66	3
c	67	1
c	68	2
c	69	4
c	70	5
c	71	3
c	72	1
c	73	2
c	74	4
c	75	5
c	76	3
c	77	1
c	78	2
c	79	4
c	80	5
c	81	3
c	82	1
c	83	2
c	84	4
c	85	5
c	86	3
c	87	1
c	88	2
c	89	4
c	90	5
c	91	3
c	92	1
c	93	2
c	94	4
c	95	5
c	96	3
c	97	1
c	98	2
c	99	4
\.


--
-- Data for Name: recomputed; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.recomputed (symbol, began, bottom, _partition, _match) FROM stdin;
c	66	1	-9152140852440721389	e046d4cc-4257-dea0-0000-000000000000
a	51	1	-8915799663346602777	0f98bb61-185f-4f41-0000-000000000000
c	31	1	-7722771095743261380	5558f92b-8567-26cf-0000-000000000000
c	11	1	-7198426662746745874	43a6951c-50e7-a803-0000-000000000000
a	76	1	-6773535122681717584	225b046d-2ec1-206d-0000-000000000000
c	41	1	-6733085683354951140	222ad64b-df61-58ed-0000-000000000000
b	11	1	-6038516397799892210	77afe023-f3c5-dcf7-0000-000000000000
c	36	1	-5799345605386766307	7b37f26b-6e05-87dc-0000-000000000000
c	26	1	-5646840750386916438	1e674d3c-fe80-bfa8-0000-000000000000
a	16	1	-5638954605589801254	a73ae4ce-0438-976a-0000-000000000000
b	46	1	-5003861265733733879	1d1a273e-8293-6792-0000-000000000000
b	81	1	-4916409537163841603	01486da8-ec91-94ba-0000-000000000000
c	91	1	-4867914961492215774	4e966687-485b-091b-0000-000000000000
a	46	1	-4086271499174219908	1771f0c5-37b1-61db-0000-000000000000
c	81	1	-4037105562888495294	27a42a54-459c-4959-0000-000000000000
b	66	1	-3801721441549129317	09d3e157-7378-8647-0000-000000000000
b	26	1	-3399641152052147074	34d136ea-7edd-d38c-0000-000000000000
c	16	1	-3150486574491438132	452375cc-b684-ca9e-0000-000000000000
c	1	1	-2591479850068534884	69ee4819-1006-6521-0000-000000000000
a	26	1	-2541198345941220194	4fed2a1f-7199-97c7-0000-000000000000
a	96	1	-2513833193252324703	00855880-a54c-551a-0000-000000000000
c	96	1	-1132270157469883375	39bd1b4e-2ab9-5fbc-0000-000000000000
a	41	1	-740826137786006866	116c7e3e-9b96-f298-0000-000000000000
b	36	1	-629813671117865000	2c9e087d-d686-a181-0000-000000000000
c	6	1	-170100953463439863	488a1f88-25f6-1170-0000-000000000000
c	76	1	-37316833945480003	3c880219-47e0-d580-0000-000000000000
a	81	1	321594734131181254	64d4850c-0591-c34c-0000-000000000000
b	96	1	728591184389257575	13994fa9-7d5b-5d49-0000-000000000000
b	71	1	808073302581488558	3376dff4-970b-43ad-0000-000000000000
a	56	1	834672154459172218	3bf9965c-1fdb-3d30-0000-000000000000
b	86	1	1021277783098884565	7c40d75c-b273-073b-0000-000000000000
b	21	1	1236323470669527262	cf140f35-e1bf-d3a9-0000-000000000000
b	51	1	1291637856991303516	e00f8d2d-0d19-8409-0000-000000000000
c	46	1	1490084157204288252	90ce247b-3a80-ab44-0000-000000000000
c	86	1	1572282321647865530	a27e1e54-a498-62b8-0000-000000000000
a	36	1	2372230032861708855	53a7897f-fd33-03a9-0000-000000000000
b	56	1	2391912110899540948	5142f436-31cd-4e13-0000-000000000000
c	51	1	2450093408500815972	24bfcd80-fd04-08e4-0000-000000000000
c	21	1	2968791012667742150	6ee161fe-573d-ef84-0000-000000000000
a	86	1	3005326049746018007	cde1a369-bee9-af93-0000-000000000000
a	71	1	3016788605670004688	6fbf65f8-a573-a0b1-0000-000000000000
a	21	1	3063682062570402997	bcd7b053-7a01-cc17-0000-000000000000
b	16	1	3591079272947729128	f040527b-edf5-7c59-0000-000000000000
a	91	1	4765776311089567820	3553e8cd-2ef1-0ff3-0000-000000000000
a	11	1	5236739454639702101	0dbcdef1-abc6-3a1b-0000-000000000000
a	1	1	5793821804570151564	d1088902-96e3-302b-0000-000000000000
c	61	1	5879608943214000243	18075b07-4ea4-7b5c-0000-000000000000
a	61	1	6026773580040779383	ada1cd1c-88ec-cf9f-0000-000000000000
b	91	1	6163830143306940624	f47cb688-e055-7a60-0000-000000000000
c	56	1	6440432824610200328	a1d5c61b-e306-013d-0000-000000000000
b	41	1	6448671759658541924	761f5bb3-050d-bba0-0000-000000000000
c	71	1	6507261255530433478	6cc78ac2-8276-e0de-0000-000000000000
b	76	1	6709852958351662233	314719cc-eb3f-da01-0000-000000000000
b	31	1	7069861880376287169	2af8a13d-aa86-1dc4-0000-000000000000
a	31	1	7111448234068986858	9476f05c-c811-67e4-0000-000000000000
b	61	1	7755765708325865748	20dc94bf-0fe0-2d3b-0000-000000000000
b	6	1	7839899744919719151	5c114664-572c-0e88-0000-000000000000
a	66	1	7884271280850732453	0410a22b-2f18-966a-0000-000000000000
a	6	1	9018321125601990016	18dbacc1-b812-ecbb-0000-000000000000
b	1	1	9138293479706066306	65ff3c77-bc03-1e3b-0000-000000000000
\.


--
-- Data for Name: reordered; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.reordered (k, note, amount, _partition, _match) FROM stdin;
\.


--
-- Data for Name: shares; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.shares (k, n, divisor) FROM stdin;
2	1	5
1	1	0
\.


--
-- Data for Name: split_early; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.split_early (symbol, n, price) FROM stdin;
a	0	5
a	1	3
a	2	1
a	3	2
a	4	4
a	5	5
a	6	3
a	7	1
a	8	2
a	9	4
a	10	5
a	11	3
a	12	1
a	13	2
a	14	4
a	15	5
a	16	3
a	17	1
a	18	2
a	19	4
a	20	5
a	21	3
a	22	1
a	23	2
a	24	4
a	25	5
a	26	3
a	27	1
a	28	2
a	29	4
a	30	5
a	31	3
a	32	1
a	33	2
a	34	4
a	35	5
a	36	3
a	37	1
a	38	2
a	39	4
a	40	5
a	41	3
a	42	1
a	43	2
a	44	4
a	45	5
a	46	3
a	47	1
a	48	2
a	49	4
a	50	5
a	51	3
b	0	5
b	1	3
b	2	1
b	3	2
b	4	4
b	5	5
b	6	3
b	7	1
b	8	2
b	9	4
b	10	5
b	11	3
b	12	1
b	13	2
b	14	4
b	15	5
b	16	3
b	17	1
b	18	2
b	19	4
b	20	5
b	21	3
b	22	1
b	23	2
b	24	4
b	25	5
b	26	3
b	27	1
b	28	2
b	29	4
b	30	5
b	31	3
b	32	1
b	33	2
b	34	4
b	35	5
b	36	3
b	37	1
b	38	2
b	39	4
b	40	5
b	41	3
b	42	1
b	43	2
b	44	4
b	45	5
b	46	3
b	47	1
b	48	2
b	49	4
b	50	5
b	51	3
c	0	5
c	1	3
c	2	1
c	3	2
c	4	4
c	5	5
c	6	3
c	7	1
c	8	2
c	9	4
c	10	5
c	11	3
c	12	1
c	13	2
c	14	4
c	15	5
c	16	3
c	17	1
c	18	2
c	19	4
c	20	5
c	21	3
c	22	1
c	23	2
c	24	4
c	25	5
c	26	3
c	27	1
c	28	2
c	29	4
c	30	5
c	31	3
c	32	1
c	33	2
c	34	4
c	35	5
c	36	3
c	37	1
c	38	2
c	39	4
c	40	5
c	41	3
c	42	1
c	43	2
c	44	4
c	45	5
c	46	3
c	47	1
c	48	2
c	49	4
c	50	5
c	51	3
\.


--
-- Data for Name: split_late; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.split_late (symbol, n, price) FROM stdin;
a	52	1
a	53	2
a	54	4
a	55	5
a	56	3
a	57	1
a	58	2
a	59	4
a	60	5
a	61	3
a	62	1
a	63	2
a	64	4
a	65	5
a	66	3
a	67	1
a	68	2
a	69	4
a	70	5
a	71	3
a	72	1
a	73	2
a	74	4
a	75	5
a	76	3
a	77	1
a	78	2
a	79	4
a	80	5
a	81	3
a	82	1
a	83	2
a	84	4
a	85	5
a	86	3
a	87	1
a	88	2
a	89	4
a	90	5
a	91	3
a	92	1
a	93	2
a	94	4
a	95	5
a	96	3
a	97	1
a	98	2
a	99	4
b	52	1
b	53	2
b	54	4
b	55	5
b	56	3
b	57	1
b	58	2
b	59	4
b	60	5
b	61	3
b	62	1
b	63	2
b	64	4
b	65	5
b	66	3
b	67	1
b	68	2
b	69	4
b	70	5
b	71	3
b	72	1
b	73	2
b	74	4
b	75	5
b	76	3
b	77	1
b	78	2
b	79	4
b	80	5
b	81	3
b	82	1
b	83	2
b	84	4
b	85	5
b	86	3
b	87	1
b	88	2
b	89	4
b	90	5
b	91	3
b	92	1
b	93	2
b	94	4
b	95	5
b	96	3
b	97	1
b	98	2
b	99	4
c	52	1
c	53	2
c	54	4
c	55	5
c	56	3
c	57	1
c	58	2
c	59	4
c	60	5
c	61	3
c	62	1
c	63	2
c	64	4
c	65	5
c	66	3
c	67	1
c	68	2
c	69	4
c	70	5
c	71	3
c	72	1
c	73	2
c	74	4
c	75	5
c	76	3
c	77	1
c	78	2
c	79	4
c	80	5
c	81	3
c	82	1
c	83	2
c	84	4
c	85	5
c	86	3
c	87	1
c	88	2
c	89	4
c	90	5
c	91	3
c	92	1
c	93	2
c	94	4
c	95	5
c	96	3
c	97	1
c	98	2
c	99	4
a	100	5
a	101	3
a	102	1
a	103	2
a	104	4
a	105	5
a	106	3
a	107	1
a	108	2
a	109	4
b	100	5
b	101	3
b	102	1
b	103	2
b	104	4
b	105	5
b	106	3
b	107	1
b	108	2
b	109	4
c	100	5
c	101	3
c	102	1
c	103	2
c	104	4
c	105	5
c	106	3
c	107	1
c	108	2
c	109	4
\.


--
-- Data for Name: ticks; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.ticks (symbol, n, price) FROM stdin;
a	0	5
a	1	3
a	2	1
a	3	2
a	4	4
a	5	5
a	6	3
a	7	1
a	8	2
a	9	4
a	10	5
a	11	3
a	12	1
a	13	2
a	14	4
a	15	5
a	16	3
a	17	1
a	18	2
a	19	4
a	20	5
a	21	3
a	22	1
a	23	2
a	24	4
a	25	5
a	26	3
a	27	1
a	28	2
a	29	4
a	30	5
a	31	3
a	32	1
a	33	2
a	34	4
a	35	5
a	36	3
a	37	1
a	38	2
a	39	4
a	40	5
a	41	3
a	42	1
a	43	2
a	44	4
a	45	5
a	46	3
a	47	1
a	48	2
a	49	4
a	50	5
a	51	3
a	52	1
a	53	2
a	54	4
a	55	5
a	56	3
a	57	1
a	58	2
a	59	4
a	60	5
a	61	3
a	62	1
a	63	2
a	64	4
a	65	5
a	66	3
a	67	1
a	68	2
a	69	4
a	70	5
a	71	3
a	72	1
a	73	2
a	74	4
a	75	5
a	76	3
a	77	1
a	78	2
a	79	4
a	80	5
a	81	3
a	82	1
a	83	2
a	84	4
a	85	5
a	86	3
a	87	1
a	88	2
a	89	4
a	90	5
a	91	3
a	92	1
a	93	2
a	94	4
a	95	5
a	96	3
a	97	1
a	98	2
a	99	4
b	0	5
b	1	3
b	2	1
b	3	2
b	4	4
b	5	5
b	6	3
b	7	1
b	8	2
b	9	4
b	10	5
b	11	3
b	12	1
b	13	2
b	14	4
b	15	5
b	16	3
b	17	1
b	18	2
b	19	4
b	20	5
b	21	3
b	22	1
b	23	2
b	24	4
b	25	5
b	26	3
b	27	1
b	28	2
b	29	4
b	30	5
b	31	3
b	32	1
b	33	2
b	34	4
b	35	5
b	36	3
b	37	1
b	38	2
b	39	4
b	40	5
b	41	3
b	42	1
b	43	2
b	44	4
b	45	5
b	46	3
b	47	1
b	48	2
b	49	4
b	50	5
b	51	3
b	52	1
b	53	2
b	54	4
b	55	5
b	56	3
b	57	1
b	58	2
b	59	4
b	60	5
b	61	3
b	62	1
b	63	2
b	64	4
b	65	5
b	66	3
b	67	1
b	68	2
b	69	4
b	70	5
b	71	3
b	72	1
b	73	2
b	74	4
b	75	5
b	76	3
b	77	1
b	78	2
b	79	4
b	80	5
b	81	3
b	82	1
b	83	2
b	84	4
b	85	5
b	86	3
b	87	1
b	88	2
b	89	4
b	90	5
b	91	3
b	92	1
b	93	2
b	94	4
b	95	5
b	96	3
b	97	1
b	98	2
b	99	4
c	0	5
c	1	3
c	2	1
c	3	2
c	4	4
c	5	5
c	6	3
c	7	1
c	8	2
c	9	4
c	10	5
c	11	3
c	12	1
c	13	2
c	14	4
c	15	5
c	16	3
c	17	1
c	18	2
c	19	4
c	20	5
c	21	3
c	22	1
c	23	2
c	24	4
c	25	5
c	26	3
c	27	1
c	28	2
c	29	4
c	30	5
c	31	3
c	32	1
c	33	2
c	34	4
c	35	5
c	36	3
c	37	1
c	38	2
c	39	4
c	40	5
c	41	3
c	42	1
c	43	2
c	44	4
c	45	5
c	46	3
c	47	1
c	48	2
c	49	4
c	50	5
c	51	3
c	52	1
c	53	2
c	54	4
c	55	5
c	56	3
c	57	1
c	58	2
c	59	4
c	60	5
c	61	3
c	62	1
c	63	2
c	64	4
c	65	5
c	66	3
c	67	1
c	68	2
c	69	4
c	70	5
c	71	3
c	72	1
c	73	2
c	74	4
c	75	5
c	76	3
c	77	1
c	78	2
c	79	4
c	80	5
c	81	3
c	82	1
c	83	2
c	84	4
c	85	5
c	86	3
c	87	1
c	88	2
c	89	4
c	90	5
c	91	3
c	92	1
c	93	2
c	94	4
c	95	5
c	96	3
c	97	1
c	98	2
c	99	4
a	100	5
a	101	3
a	102	1
a	103	2
a	104	4
a	105	5
a	106	3
a	107	1
a	108	2
a	109	4
b	100	5
b	101	3
b	102	1
b	103	2
b	104	4
b	105	5
b	106	3
b	107	1
b	108	2
b	109	4
c	100	5
c	101	3
c	102	1
c	103	2
c	104	4
c	105	5
c	106	3
c	107	1
c	108	2
c	109	4
\.


--
-- Data for Name: unpopulated; Type: TABLE DATA; Schema: public; Owner: alice
--

COPY public.unpopulated (symbol, began, bottom, _partition, _match) FROM stdin;
\.


--
-- Data for Name: _background; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch._background (id) FROM stdin;
7
\.


--
-- Data for Name: _matview; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch._matview (id, matview, query, incremental, emit, settings, populated, generation, fingerprint, skip_degradations, last_refresh, rebuilding, rebuild_fingerprint, rebuild_estimate, rebuild_microseconds, rebuild_pending) FROM stdin;
1	public.incremental	SELECT * FROM ticks MATCH_RECOGNIZE (\n  PARTITION BY symbol ORDER BY n\n  MEASURES FIRST(n) AS began, min(down.price) AS bottom\n  PATTERN (down+ up+) DEFINE down AS price < PREV(price), up AS price > PREV(price))	t	updates	{"search_path=public, pg_temp",TimeZone=UTC,"DateStyle=ISO, MDY",IntervalStyle=postgres,timezone_abbreviations=Default,bytea_output=hex,extra_float_digits=1,array_nulls=on,default_text_search_config=pg_catalog.english,lc_monetary=C,lc_numeric=C,lc_time=C,quote_all_identifiers=off,xmlbinary=base64,xmloption=content}	t	1	1271311296619968691	0	2026-12-27 05:27:55.271487+00	f	0	0	0	0
2	public.partitioned	SELECT * FROM split MATCH_RECOGNIZE (\n  PARTITION BY symbol ORDER BY n\n  MEASURES FIRST(n) AS began, min(down.price) AS bottom\n  PATTERN (down+ up+) DEFINE down AS price < PREV(price), up AS price > PREV(price))	t	updates	{"search_path=public, pg_temp",TimeZone=UTC,"DateStyle=ISO, MDY",IntervalStyle=postgres,timezone_abbreviations=Default,bytea_output=hex,extra_float_digits=1,array_nulls=on,default_text_search_config=pg_catalog.english,lc_monetary=C,lc_numeric=C,lc_time=C,quote_all_identifiers=off,xmlbinary=base64,xmloption=content}	t	1	5084173392386026991	0	2026-12-27 05:27:55.278768+00	f	0	0	0	0
3	public.recomputed	SELECT * FROM ticks MATCH_RECOGNIZE (\n  PARTITION BY symbol ORDER BY n\n  MEASURES FIRST(n) AS began, min(down.price) AS bottom\n  PATTERN (down+ up+) DEFINE down AS price < PREV(price), up AS price > PREV(price)) LIMIT 1000	f	updates	{"search_path=public, pg_temp",TimeZone=UTC,"DateStyle=ISO, MDY",IntervalStyle=postgres,timezone_abbreviations=Default,bytea_output=hex,extra_float_digits=1,array_nulls=on,default_text_search_config=pg_catalog.english,lc_monetary=C,lc_numeric=C,lc_time=C,quote_all_identifiers=off,xmlbinary=base64,xmloption=content}	t	0	0	0	2026-12-27 05:27:55.282153+00	f	0	0	0	0
5	public.unpopulated	SELECT * FROM ticks MATCH_RECOGNIZE (\n  PARTITION BY symbol ORDER BY n\n  MEASURES FIRST(n) AS began, min(down.price) AS bottom\n  PATTERN (down+ up+) DEFINE down AS price < PREV(price), up AS price > PREV(price))	t	updates	{"search_path=public, pg_temp",TimeZone=UTC,"DateStyle=ISO, MDY",IntervalStyle=postgres,timezone_abbreviations=Default,bytea_output=hex,extra_float_digits=1,array_nulls=on,default_text_search_config=pg_catalog.english,lc_monetary=C,lc_numeric=C,lc_time=C,quote_all_identifiers=off,xmlbinary=base64,xmloption=content}	f	0	0	0	\N	f	0	0	0	0
6	public.half_built	SELECT * FROM ticks MATCH_RECOGNIZE (\n  PARTITION BY symbol ORDER BY n\n  MEASURES FIRST(n) AS began, min(down.price) AS bottom\n  PATTERN (down+ up+) DEFINE down AS price < PREV(price), up AS price > PREV(price))	t	updates	{"search_path=public, pg_temp",TimeZone=UTC,"DateStyle=ISO, MDY",IntervalStyle=postgres,timezone_abbreviations=Default,bytea_output=hex,extra_float_digits=1,array_nulls=on,default_text_search_config=pg_catalog.english,lc_monetary=C,lc_numeric=C,lc_time=C,quote_all_identifiers=off,xmlbinary=base64,xmloption=content}	f	0	0	0	\N	t	-6835679406931539803	850	3558	27
4	public.alerts	SELECT * FROM feed MATCH_RECOGNIZE (\n  PARTITION BY symbol ORDER BY n\n  MEASURES FIRST(n) AS began, min(down.price) AS bottom\n  PATTERN (down+ up+) DEFINE down AS price < PREV(price), up AS price > PREV(price))	t	final	{"search_path=public, pg_temp",TimeZone=UTC,"DateStyle=ISO, MDY",IntervalStyle=postgres,timezone_abbreviations=Default,bytea_output=hex,extra_float_digits=1,array_nulls=on,default_text_search_config=pg_catalog.english,lc_monetary=C,lc_numeric=C,lc_time=C,quote_all_identifiers=off,xmlbinary=base64,xmloption=content}	t	0	0	0	2026-12-27 05:27:55.376522+00	f	0	0	0	0
7	public.in_background	SELECT * FROM quiet MATCH_RECOGNIZE (\n  PARTITION BY symbol ORDER BY n\n  MEASURES FIRST(n) AS began, min(down.price) AS bottom\n  PATTERN (down+ up+) DEFINE down AS price < PREV(price), up AS price > PREV(price))	t	updates	{"search_path=public, pg_temp",TimeZone=UTC,"DateStyle=ISO, MDY",IntervalStyle=postgres,timezone_abbreviations=Default,bytea_output=hex,extra_float_digits=1,array_nulls=on,default_text_search_config=pg_catalog.english,lc_monetary=C,lc_numeric=C,lc_time=C,quote_all_identifiers=off,xmlbinary=base64,xmloption=content}	t	1	4702564383047827959	0	2026-12-27 05:27:55.309308+00	f	0	0	0	0
8	public.chained	SELECT * FROM incremental MATCH_RECOGNIZE (\n  PARTITION BY symbol ORDER BY began MEASURES count(*) AS dips PATTERN (dip+))	t	updates	{"search_path=public, pg_temp",TimeZone=UTC,"DateStyle=ISO, MDY",IntervalStyle=postgres,timezone_abbreviations=Default,bytea_output=hex,extra_float_digits=1,array_nulls=on,default_text_search_config=pg_catalog.english,lc_monetary=C,lc_numeric=C,lc_time=C,quote_all_identifiers=off,xmlbinary=base64,xmloption=content}	t	1	2776077379037919877	0	2026-12-27 05:27:55.322002+00	f	0	0	0	0
9	public.latest	SELECT "id", "version", "name" FROM "public"."edits" MATCH_RECOGNIZE (PARTITION BY "id" ORDER BY "version" DESC ALL ROWS PER MATCH PATTERN (^ latest) DEFINE latest AS rowmatch._is_upsert("op", "version" IS NULL))	t	updates	{"search_path=public, pg_temp",TimeZone=UTC,"DateStyle=ISO, MDY",IntervalStyle=postgres,timezone_abbreviations=Default,bytea_output=hex,extra_float_digits=1,array_nulls=on,default_text_search_config=pg_catalog.english,lc_monetary=C,lc_numeric=C,lc_time=C,quote_all_identifiers=off,xmlbinary=base64,xmloption=content}	t	1	8400045249293106779	0	2026-12-27 05:27:55.336675+00	f	0	0	0	0
10	public.failing	SELECT * FROM shares MATCH_RECOGNIZE (\n  PARTITION BY k ORDER BY n MEASURES 10 / divisor AS share PATTERN (a))	t	updates	{"search_path=public, pg_temp",TimeZone=UTC,"DateStyle=ISO, MDY",IntervalStyle=postgres,timezone_abbreviations=Default,bytea_output=hex,extra_float_digits=1,array_nulls=on,default_text_search_config=pg_catalog.english,lc_monetary=C,lc_numeric=C,lc_time=C,quote_all_identifiers=off,xmlbinary=base64,xmloption=content}	t	1	-4698995483493738419	0	2026-12-27 05:27:55.346335+00	f	0	0	0	0
11	public.reordered	SELECT * FROM child MATCH_RECOGNIZE (\n  PARTITION BY k ORDER BY n MEASURES a.note AS note, a.amount AS amount PATTERN (a))	t	final	{"search_path=public, pg_temp",TimeZone=UTC,"DateStyle=ISO, MDY",IntervalStyle=postgres,timezone_abbreviations=Default,bytea_output=hex,extra_float_digits=1,array_nulls=on,default_text_search_config=pg_catalog.english,lc_monetary=C,lc_numeric=C,lc_time=C,quote_all_identifiers=off,xmlbinary=base64,xmloption=content}	t	0	0	0	2026-12-27 05:27:55.356641+00	f	0	0	0	0
12	public.merged	SELECT * FROM documents MATCH_RECOGNIZE (\n  PARTITION BY k ORDER BY n, body::text MEASURES a.body AS body, a.amount AS amount\n  PATTERN (a))	t	final	{"search_path=public, pg_temp",TimeZone=UTC,"DateStyle=ISO, MDY",IntervalStyle=postgres,timezone_abbreviations=Default,bytea_output=hex,extra_float_digits=1,array_nulls=on,default_text_search_config=pg_catalog.english,lc_monetary=C,lc_numeric=C,lc_time=C,quote_all_identifiers=off,xmlbinary=base64,xmloption=content}	t	0	0	0	2026-12-27 05:27:55.363431+00	f	0	0	0	0
\.


--
-- Data for Name: changelog_1; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.changelog_1 (seq, op, consumer, column_1, column_2, column_3, column_4, column_5) FROM stdin;
26	i	reader	b	26	1	1411325530364287535	80000000-0000-001a-1b08-03ed96d18388
27	i	reader	b	31	1	1411325530364287535	80000000-0000-001f-d95c-3f77d54a4b98
28	i	reader	b	36	1	1411325530364287535	80000000-0000-0024-ddfa-7881d7723f9f
29	i	reader	b	41	1	1411325530364287535	80000000-0000-0029-e906-bf68b22edf07
30	i	reader	b	46	1	1411325530364287535	80000000-0000-002e-7de0-e7d3dafdfe7e
31	i	reader	b	51	1	1411325530364287535	80000000-0000-0033-240c-20ccaadcf71d
32	i	reader	b	56	1	1411325530364287535	80000000-0000-0038-a071-fca9f8b846f1
33	i	reader	b	61	1	1411325530364287535	80000000-0000-003d-a7b2-a9a47d3c66d9
34	i	reader	b	66	1	1411325530364287535	80000000-0000-0042-bca8-25e08dc0880b
35	i	reader	b	71	1	1411325530364287535	80000000-0000-0047-0c74-77e46fb43ec6
36	i	reader	b	76	1	1411325530364287535	80000000-0000-004c-8263-4f2f7d647d69
37	i	reader	b	81	1	1411325530364287535	80000000-0000-0051-1fc3-3c187d86fba6
38	i	reader	b	86	1	1411325530364287535	80000000-0000-0056-8a41-5f32ab8a9c1d
39	i	reader	b	91	1	1411325530364287535	80000000-0000-005b-0560-b36d88eadb31
40	i	reader	b	96	1	1411325530364287535	80000000-0000-0060-29e8-57760688a00c
41	i	reader	c	1	1	-5777614012459256800	80000000-0000-0001-3eb8-0cf723102a64
42	i	reader	c	6	1	-5777614012459256800	80000000-0000-0006-75ec-2d5ebf64a558
43	i	reader	c	11	1	-5777614012459256800	80000000-0000-000b-aafc-c2f03e4c322d
44	i	reader	c	16	1	-5777614012459256800	80000000-0000-0010-991c-42f540f63ba4
45	i	reader	c	21	1	-5777614012459256800	80000000-0000-0015-0f6a-481a42ebe69b
46	i	reader	c	26	1	-5777614012459256800	80000000-0000-001a-1b08-03ed96d18388
47	i	reader	c	31	1	-5777614012459256800	80000000-0000-001f-d95c-3f77d54a4b98
48	i	reader	c	36	1	-5777614012459256800	80000000-0000-0024-ddfa-7881d7723f9f
49	i	reader	c	41	1	-5777614012459256800	80000000-0000-0029-e906-bf68b22edf07
50	i	reader	c	46	1	-5777614012459256800	80000000-0000-002e-7de0-e7d3dafdfe7e
51	i	reader	c	51	1	-5777614012459256800	80000000-0000-0033-240c-20ccaadcf71d
52	i	reader	c	56	1	-5777614012459256800	80000000-0000-0038-a071-fca9f8b846f1
53	i	reader	c	61	1	-5777614012459256800	80000000-0000-003d-a7b2-a9a47d3c66d9
54	i	reader	c	66	1	-5777614012459256800	80000000-0000-0042-bca8-25e08dc0880b
55	i	reader	c	71	1	-5777614012459256800	80000000-0000-0047-0c74-77e46fb43ec6
56	i	reader	c	76	1	-5777614012459256800	80000000-0000-004c-8263-4f2f7d647d69
57	i	reader	c	81	1	-5777614012459256800	80000000-0000-0051-1fc3-3c187d86fba6
58	i	reader	c	86	1	-5777614012459256800	80000000-0000-0056-8a41-5f32ab8a9c1d
59	i	reader	c	91	1	-5777614012459256800	80000000-0000-005b-0560-b36d88eadb31
60	i	reader	c	96	1	-5777614012459256800	80000000-0000-0060-29e8-57760688a00c
\.


--
-- Data for Name: changelog_4; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.changelog_4 (seq, op, consumer, column_1, column_2, column_3, column_4, column_5) FROM stdin;
51	i	mailer	c	71	1	0	00000000-0000-0000-0000-000000000033
52	i	mailer	c	76	1	0	00000000-0000-0000-0000-000000000034
53	i	mailer	c	81	1	0	00000000-0000-0000-0000-000000000035
54	i	mailer	c	86	1	0	00000000-0000-0000-0000-000000000036
\.


--
-- Data for Name: clock_11; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.clock_11 (lateness, max_ahead, highest, watermark, requested, late_rows, emitted) FROM stdin;
\N	\N	1	1	\N	0	0
\.


--
-- Data for Name: clock_12; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.clock_12 (lateness, max_ahead, highest, watermark, requested, late_rows, emitted) FROM stdin;
\N	\N	1	1	\N	0	0
\.


--
-- Data for Name: clock_4; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.clock_4 (lateness, max_ahead, highest, watermark, requested, late_rows, emitted) FROM stdin;
3	1000	99	96	\N	1	54
\.


--
-- Data for Name: consumers_1; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.consumers_1 (consumer, kind, "position") FROM stdin;
reader	retract	25
\.


--
-- Data for Name: consumers_4; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.consumers_4 (consumer, kind, "position") FROM stdin;
mailer	append_only	50
\.


--
-- Data for Name: failures_1; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.failures_1 (generation, partition_1, partition_key, sqlstate, message) FROM stdin;
\.


--
-- Data for Name: failures_10; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.failures_10 (generation, partition_1, partition_key, sqlstate, message) FROM stdin;
1	1	(1)	22012	division by zero
\.


--
-- Data for Name: failures_11; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.failures_11 (generation, partition_1, partition_key, sqlstate, message) FROM stdin;
\.


--
-- Data for Name: failures_12; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.failures_12 (generation, partition_1, partition_key, sqlstate, message) FROM stdin;
\.


--
-- Data for Name: failures_2; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.failures_2 (generation, partition_1, partition_key, sqlstate, message) FROM stdin;
\.


--
-- Data for Name: failures_4; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.failures_4 (generation, partition_1, partition_key, sqlstate, message) FROM stdin;
\.


--
-- Data for Name: failures_5; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.failures_5 (generation, partition_1, partition_key, sqlstate, message) FROM stdin;
\.


--
-- Data for Name: failures_6; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.failures_6 (generation, partition_1, partition_key, sqlstate, message) FROM stdin;
\.


--
-- Data for Name: failures_7; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.failures_7 (generation, partition_1, partition_key, sqlstate, message) FROM stdin;
\.


--
-- Data for Name: failures_8; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.failures_8 (generation, partition_1, partition_key, sqlstate, message) FROM stdin;
\.


--
-- Data for Name: failures_9; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.failures_9 (generation, partition_1, partition_key, sqlstate, message) FROM stdin;
\.


--
-- Data for Name: held_11; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.held_11 (value_1, value_2, value_3, value_4, row_number) FROM stdin;
\.


--
-- Data for Name: held_12; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.held_12 (value_1, value_2, value_3, value_4, value_5, value_6, row_number) FROM stdin;
\.


--
-- Data for Name: held_4; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.held_4 (value_1, value_2, value_3, row_number) FROM stdin;
a	90	5	90
a	91	3	91
a	92	1	92
a	93	2	93
a	94	4	94
a	95	5	95
b	90	5	90
b	91	3	91
b	92	1	92
b	93	2	93
b	94	4	94
b	95	5	95
c	90	5	90
c	91	3	91
c	92	1	92
c	93	2	93
c	94	4	94
c	95	5	95
\.


--
-- Data for Name: log_1; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.log_1 (branch, value_0_0, value_0_1, value_0_2, partition_1, low, high) FROM stdin;
0	a	100	100	\N	\N	\N
0	a	101	101	\N	\N	\N
0	a	102	102	\N	\N	\N
0	a	103	103	\N	\N	\N
0	a	104	104	\N	\N	\N
0	a	105	105	\N	\N	\N
0	a	106	106	\N	\N	\N
0	a	107	107	\N	\N	\N
0	a	108	108	\N	\N	\N
0	a	109	109	\N	\N	\N
0	b	100	100	\N	\N	\N
0	b	101	101	\N	\N	\N
0	b	102	102	\N	\N	\N
0	b	103	103	\N	\N	\N
0	b	104	104	\N	\N	\N
0	b	105	105	\N	\N	\N
0	b	106	106	\N	\N	\N
0	b	107	107	\N	\N	\N
0	b	108	108	\N	\N	\N
0	b	109	109	\N	\N	\N
0	c	100	100	\N	\N	\N
0	c	101	101	\N	\N	\N
0	c	102	102	\N	\N	\N
0	c	103	103	\N	\N	\N
0	c	104	104	\N	\N	\N
0	c	105	105	\N	\N	\N
0	c	106	106	\N	\N	\N
0	c	107	107	\N	\N	\N
0	c	108	108	\N	\N	\N
0	c	109	109	\N	\N	\N
\.


--
-- Data for Name: log_10; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.log_10 (branch, value_0_0, value_0_1, value_0_2, partition_1, low, high) FROM stdin;
\.


--
-- Data for Name: log_11; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.log_11 (branch, value_1, value_2, value_3, value_4) FROM stdin;
0	1	2	two	200
\.


--
-- Data for Name: log_12; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.log_12 (branch, value_1, value_2, value_3, value_4) FROM stdin;
0	1	2	"two"	200
\.


--
-- Data for Name: log_2; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.log_2 (branch, value_0_0, value_0_1, value_0_2, partition_1, low, high) FROM stdin;
0	a	100	100	\N	\N	\N
0	a	101	101	\N	\N	\N
0	a	102	102	\N	\N	\N
0	a	103	103	\N	\N	\N
0	a	104	104	\N	\N	\N
0	a	105	105	\N	\N	\N
0	a	106	106	\N	\N	\N
0	a	107	107	\N	\N	\N
0	a	108	108	\N	\N	\N
0	a	109	109	\N	\N	\N
0	b	100	100	\N	\N	\N
0	b	101	101	\N	\N	\N
0	b	102	102	\N	\N	\N
0	b	103	103	\N	\N	\N
0	b	104	104	\N	\N	\N
0	b	105	105	\N	\N	\N
0	b	106	106	\N	\N	\N
0	b	107	107	\N	\N	\N
0	b	108	108	\N	\N	\N
0	b	109	109	\N	\N	\N
0	c	100	100	\N	\N	\N
0	c	101	101	\N	\N	\N
0	c	102	102	\N	\N	\N
0	c	103	103	\N	\N	\N
0	c	104	104	\N	\N	\N
0	c	105	105	\N	\N	\N
0	c	106	106	\N	\N	\N
0	c	107	107	\N	\N	\N
0	c	108	108	\N	\N	\N
0	c	109	109	\N	\N	\N
\.


--
-- Data for Name: log_4; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.log_4 (branch, value_1, value_2, value_3) FROM stdin;
0	a	100	5
0	a	101	3
0	a	102	1
0	a	103	2
0	a	104	4
0	a	105	5
0	a	106	3
0	a	107	1
0	a	108	2
0	a	109	4
0	b	100	5
0	b	101	3
0	b	102	1
0	b	103	2
0	b	104	4
0	b	105	5
0	b	106	3
0	b	107	1
0	b	108	2
0	b	109	4
0	c	100	5
0	c	101	3
0	c	102	1
0	c	103	2
0	c	104	4
0	c	105	5
0	c	106	3
0	c	107	1
0	c	108	2
0	c	109	4
\.


--
-- Data for Name: log_5; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.log_5 (branch, value_0_0, value_0_1, value_0_2, partition_1, low, high) FROM stdin;
0	a	100	100	\N	\N	\N
0	a	101	101	\N	\N	\N
0	a	102	102	\N	\N	\N
0	a	103	103	\N	\N	\N
0	a	104	104	\N	\N	\N
0	a	105	105	\N	\N	\N
0	a	106	106	\N	\N	\N
0	a	107	107	\N	\N	\N
0	a	108	108	\N	\N	\N
0	a	109	109	\N	\N	\N
0	b	100	100	\N	\N	\N
0	b	101	101	\N	\N	\N
0	b	102	102	\N	\N	\N
0	b	103	103	\N	\N	\N
0	b	104	104	\N	\N	\N
0	b	105	105	\N	\N	\N
0	b	106	106	\N	\N	\N
0	b	107	107	\N	\N	\N
0	b	108	108	\N	\N	\N
0	b	109	109	\N	\N	\N
0	c	100	100	\N	\N	\N
0	c	101	101	\N	\N	\N
0	c	102	102	\N	\N	\N
0	c	103	103	\N	\N	\N
0	c	104	104	\N	\N	\N
0	c	105	105	\N	\N	\N
0	c	106	106	\N	\N	\N
0	c	107	107	\N	\N	\N
0	c	108	108	\N	\N	\N
0	c	109	109	\N	\N	\N
\.


--
-- Data for Name: log_6; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.log_6 (branch, value_0_0, value_0_1, value_0_2, partition_1, low, high) FROM stdin;
0	a	100	100	\N	\N	\N
0	a	101	101	\N	\N	\N
0	a	102	102	\N	\N	\N
0	a	103	103	\N	\N	\N
0	a	104	104	\N	\N	\N
0	a	105	105	\N	\N	\N
0	a	106	106	\N	\N	\N
0	a	107	107	\N	\N	\N
0	a	108	108	\N	\N	\N
0	a	109	109	\N	\N	\N
0	b	100	100	\N	\N	\N
0	b	101	101	\N	\N	\N
0	b	102	102	\N	\N	\N
0	b	103	103	\N	\N	\N
0	b	104	104	\N	\N	\N
0	b	105	105	\N	\N	\N
0	b	106	106	\N	\N	\N
0	b	107	107	\N	\N	\N
0	b	108	108	\N	\N	\N
0	b	109	109	\N	\N	\N
0	c	100	100	\N	\N	\N
0	c	101	101	\N	\N	\N
0	c	102	102	\N	\N	\N
0	c	103	103	\N	\N	\N
0	c	104	104	\N	\N	\N
0	c	105	105	\N	\N	\N
0	c	106	106	\N	\N	\N
0	c	107	107	\N	\N	\N
0	c	108	108	\N	\N	\N
0	c	109	109	\N	\N	\N
\.


--
-- Data for Name: log_7; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.log_7 (branch, value_0_0, value_0_1, value_0_2, partition_1, low, high) FROM stdin;
\.


--
-- Data for Name: log_8; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.log_8 (branch, value_0_0, value_0_1, value_0_2, partition_1, low, high) FROM stdin;
\.


--
-- Data for Name: log_9; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.log_9 (branch, value_0_0, value_0_1, value_0_2, partition_1, low, high) FROM stdin;
0	1	2	2	\N	\N	\N
0	2	2	2	\N	\N	\N
\.


--
-- Data for Name: partitions_11; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.partitions_11 (partition_1, opened, next_row, matches, covered) FROM stdin;
\.


--
-- Data for Name: partitions_12; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.partitions_12 (partition_1, opened, next_row, matches, covered) FROM stdin;
\.


--
-- Data for Name: partitions_4; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.partitions_4 (partition_1, opened, next_row, matches, covered) FROM stdin;
a	\N	91	18	91
b	\N	91	18	91
c	\N	91	18	91
\.


--
-- Data for Name: pending_1; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.pending_1 (symbol, began, bottom, _partition, _match) FROM stdin;
\.


--
-- Data for Name: pending_10; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.pending_10 (k, share, _partition, _match) FROM stdin;
\.


--
-- Data for Name: pending_2; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.pending_2 (symbol, began, bottom, _partition, _match) FROM stdin;
\.


--
-- Data for Name: pending_5; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.pending_5 (symbol, began, bottom, _partition, _match) FROM stdin;
\.


--
-- Data for Name: pending_6; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.pending_6 (symbol, began, bottom, _partition, _match) FROM stdin;
a	1	1	-4502504100709719366	80000000-0000-0001-3eb8-0cf723102a64
a	6	1	-4502504100709719366	80000000-0000-0006-75ec-2d5ebf64a558
a	11	1	-4502504100709719366	80000000-0000-000b-aafc-c2f03e4c322d
a	16	1	-4502504100709719366	80000000-0000-0010-991c-42f540f63ba4
a	21	1	-4502504100709719366	80000000-0000-0015-0f6a-481a42ebe69b
a	26	1	-4502504100709719366	80000000-0000-001a-1b08-03ed96d18388
a	31	1	-4502504100709719366	80000000-0000-001f-d95c-3f77d54a4b98
a	36	1	-4502504100709719366	80000000-0000-0024-ddfa-7881d7723f9f
a	41	1	-4502504100709719366	80000000-0000-0029-e906-bf68b22edf07
a	46	1	-4502504100709719366	80000000-0000-002e-7de0-e7d3dafdfe7e
a	51	1	-4502504100709719366	80000000-0000-0033-240c-20ccaadcf71d
a	56	1	-4502504100709719366	80000000-0000-0038-a071-fca9f8b846f1
a	61	1	-4502504100709719366	80000000-0000-003d-a7b2-a9a47d3c66d9
a	66	1	-4502504100709719366	80000000-0000-0042-bca8-25e08dc0880b
a	71	1	-4502504100709719366	80000000-0000-0047-0c74-77e46fb43ec6
a	76	1	-4502504100709719366	80000000-0000-004c-8263-4f2f7d647d69
a	81	1	-4502504100709719366	80000000-0000-0051-1fc3-3c187d86fba6
a	86	1	-4502504100709719366	80000000-0000-0056-8a41-5f32ab8a9c1d
a	91	1	-4502504100709719366	80000000-0000-005b-0560-b36d88eadb31
a	96	1	-4502504100709719366	80000000-0000-0060-29e8-57760688a00c
b	1	1	1411325530364287535	80000000-0000-0001-3eb8-0cf723102a64
b	6	1	1411325530364287535	80000000-0000-0006-75ec-2d5ebf64a558
b	11	1	1411325530364287535	80000000-0000-000b-aafc-c2f03e4c322d
b	16	1	1411325530364287535	80000000-0000-0010-991c-42f540f63ba4
b	21	1	1411325530364287535	80000000-0000-0015-0f6a-481a42ebe69b
b	26	1	1411325530364287535	80000000-0000-001a-1b08-03ed96d18388
b	31	1	1411325530364287535	80000000-0000-001f-d95c-3f77d54a4b98
\.


--
-- Data for Name: pending_7; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.pending_7 (symbol, began, bottom, _partition, _match) FROM stdin;
\.


--
-- Data for Name: pending_8; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.pending_8 (symbol, dips, _partition, _match) FROM stdin;
\.


--
-- Data for Name: pending_9; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.pending_9 (id, version, name, _partition, _match) FROM stdin;
\.


--
-- Data for Name: progress_1; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.progress_1 (vnode, partition_1, order_key, look_behind, reach, row_digest, matches, is_completed, processed_rows) FROM stdin;
\.


--
-- Data for Name: progress_10; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.progress_10 (vnode, partition_1, order_key, look_behind, reach, row_digest, matches, is_completed, processed_rows) FROM stdin;
\.


--
-- Data for Name: progress_2; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.progress_2 (vnode, partition_1, order_key, look_behind, reach, row_digest, matches, is_completed, processed_rows) FROM stdin;
\.


--
-- Data for Name: progress_5; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.progress_5 (vnode, partition_1, order_key, look_behind, reach, row_digest, matches, is_completed, processed_rows) FROM stdin;
\.


--
-- Data for Name: progress_6; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.progress_6 (vnode, partition_1, order_key, look_behind, reach, row_digest, matches, is_completed, processed_rows) FROM stdin;
0	b	36	35	36	-7007030215043873176	7	f	0
1	b	36	35	36	-7007030215043873176	7	f	0
2	b	36	35	36	-7007030215043873176	7	f	0
3	b	36	35	36	-7007030215043873176	7	f	0
4	b	36	35	36	-7007030215043873176	7	f	0
5	b	36	35	36	-7007030215043873176	7	f	0
6	b	36	35	36	-7007030215043873176	7	f	0
7	b	36	35	36	-7007030215043873176	7	f	0
8	b	36	35	36	-7007030215043873176	7	f	0
9	b	36	35	36	-7007030215043873176	7	f	0
10	b	36	35	36	-7007030215043873176	7	f	0
11	b	36	35	36	-7007030215043873176	7	f	0
12	b	36	35	36	-7007030215043873176	7	f	0
13	b	36	35	36	-7007030215043873176	7	f	0
14	b	36	35	36	-7007030215043873176	7	f	0
15	b	36	35	36	-7007030215043873176	7	f	0
16	b	36	35	36	-7007030215043873176	7	f	0
17	b	36	35	36	-7007030215043873176	7	f	0
18	b	36	35	36	-7007030215043873176	7	f	0
19	b	36	35	36	-7007030215043873176	7	f	0
20	b	36	35	36	-7007030215043873176	7	f	0
21	b	36	35	36	-7007030215043873176	7	f	0
22	b	36	35	36	-7007030215043873176	7	f	0
23	b	36	35	36	-7007030215043873176	7	f	0
24	b	36	35	36	-7007030215043873176	7	f	0
25	b	36	35	36	-7007030215043873176	7	f	0
26	b	36	35	36	-7007030215043873176	7	f	0
27	b	36	35	36	-7007030215043873176	7	f	0
28	b	36	35	36	-7007030215043873176	7	f	0
29	b	36	35	36	-7007030215043873176	7	f	0
30	b	36	35	36	-7007030215043873176	7	f	0
31	b	36	35	36	-7007030215043873176	7	f	0
32	b	36	35	36	-7007030215043873176	7	f	0
33	b	36	35	36	-7007030215043873176	7	f	0
34	b	36	35	36	-7007030215043873176	7	f	0
35	b	36	35	36	-7007030215043873176	7	f	0
36	b	36	35	36	-7007030215043873176	7	f	0
37	b	36	35	36	-7007030215043873176	7	f	0
38	b	36	35	36	-7007030215043873176	7	f	0
39	b	36	35	36	-7007030215043873176	7	f	0
40	b	36	35	36	-7007030215043873176	7	f	0
41	b	36	35	36	-7007030215043873176	7	f	0
42	b	36	35	36	-7007030215043873176	7	f	0
43	b	36	35	36	-7007030215043873176	7	f	0
44	b	36	35	36	-7007030215043873176	7	f	0
45	b	36	35	36	-7007030215043873176	7	f	0
46	b	36	35	36	-7007030215043873176	7	f	0
47	b	36	35	36	-7007030215043873176	7	f	36
48	b	36	35	36	-7007030215043873176	7	f	0
49	b	36	35	36	-7007030215043873176	7	f	0
50	b	36	35	36	-7007030215043873176	7	f	0
51	b	36	35	36	-7007030215043873176	7	f	0
52	b	36	35	36	-7007030215043873176	7	f	0
53	b	36	35	36	-7007030215043873176	7	f	0
54	b	36	35	36	-7007030215043873176	7	f	0
55	b	36	35	36	-7007030215043873176	7	f	0
56	b	36	35	36	-7007030215043873176	7	f	0
57	b	36	35	36	-7007030215043873176	7	f	0
58	b	36	35	36	-7007030215043873176	7	f	0
59	b	36	35	36	-7007030215043873176	7	f	0
60	b	36	35	36	-7007030215043873176	7	f	0
61	b	36	35	36	-7007030215043873176	7	f	0
62	b	36	35	36	-7007030215043873176	7	f	0
63	b	36	35	36	-7007030215043873176	7	f	0
64	b	36	35	36	-7007030215043873176	7	f	0
65	b	36	35	36	-7007030215043873176	7	f	0
66	b	36	35	36	-7007030215043873176	7	f	0
67	b	36	35	36	-7007030215043873176	7	f	0
68	b	36	35	36	-7007030215043873176	7	f	0
69	b	36	35	36	-7007030215043873176	7	f	0
70	b	36	35	36	-7007030215043873176	7	f	0
71	b	36	35	36	-7007030215043873176	7	f	0
72	b	36	35	36	-7007030215043873176	7	f	0
73	b	36	35	36	-7007030215043873176	7	f	0
74	b	36	35	36	-7007030215043873176	7	f	0
75	b	36	35	36	-7007030215043873176	7	f	0
76	b	36	35	36	-7007030215043873176	7	f	0
77	b	36	35	36	-7007030215043873176	7	f	0
78	b	36	35	36	-7007030215043873176	7	f	0
79	b	36	35	36	-7007030215043873176	7	f	0
80	b	36	35	36	-7007030215043873176	7	f	0
81	b	36	35	36	-7007030215043873176	7	f	0
82	b	36	35	36	-7007030215043873176	7	f	0
83	b	36	35	36	-7007030215043873176	7	f	0
84	b	36	35	36	-7007030215043873176	7	f	0
85	b	36	35	36	-7007030215043873176	7	f	0
86	b	36	35	36	-7007030215043873176	7	f	0
87	b	36	35	36	-7007030215043873176	7	f	0
88	b	36	35	36	-7007030215043873176	7	f	0
89	b	36	35	36	-7007030215043873176	7	f	0
90	b	36	35	36	-7007030215043873176	7	f	0
91	b	36	35	36	-7007030215043873176	7	f	0
92	b	36	35	36	-7007030215043873176	7	f	0
93	b	36	35	36	-7007030215043873176	7	f	0
94	b	36	35	36	-7007030215043873176	7	f	0
95	b	36	35	36	-7007030215043873176	7	f	0
96	b	36	35	36	-7007030215043873176	7	f	0
97	b	36	35	36	-7007030215043873176	7	f	0
98	b	36	35	36	-7007030215043873176	7	f	0
99	b	36	35	36	-7007030215043873176	7	f	0
100	b	36	35	36	-7007030215043873176	7	f	0
101	b	36	35	36	-7007030215043873176	7	f	0
102	b	36	35	36	-7007030215043873176	7	f	0
103	b	36	35	36	-7007030215043873176	7	f	0
104	b	36	35	36	-7007030215043873176	7	f	0
105	b	36	35	36	-7007030215043873176	7	f	0
106	b	36	35	36	-7007030215043873176	7	f	0
107	b	36	35	36	-7007030215043873176	7	f	0
108	b	36	35	36	-7007030215043873176	7	f	0
109	b	36	35	36	-7007030215043873176	7	f	0
110	b	36	35	36	-7007030215043873176	7	f	0
111	b	36	35	36	-7007030215043873176	7	f	0
112	b	36	35	36	-7007030215043873176	7	f	0
113	b	36	35	36	-7007030215043873176	7	f	0
114	b	36	35	36	-7007030215043873176	7	f	0
115	b	36	35	36	-7007030215043873176	7	f	0
116	b	36	35	36	-7007030215043873176	7	f	0
117	b	36	35	36	-7007030215043873176	7	f	0
118	b	36	35	36	-7007030215043873176	7	f	0
119	b	36	35	36	-7007030215043873176	7	f	0
120	b	36	35	36	-7007030215043873176	7	f	0
121	b	36	35	36	-7007030215043873176	7	f	0
122	b	36	35	36	-7007030215043873176	7	f	0
123	b	36	35	36	-7007030215043873176	7	f	0
124	b	36	35	36	-7007030215043873176	7	f	0
125	b	36	35	36	-7007030215043873176	7	f	0
126	b	36	35	36	-7007030215043873176	7	f	0
127	b	36	35	36	-7007030215043873176	7	f	0
128	b	36	35	36	-7007030215043873176	7	f	0
129	b	36	35	36	-7007030215043873176	7	f	0
130	b	36	35	36	-7007030215043873176	7	f	0
131	b	36	35	36	-7007030215043873176	7	f	0
132	b	36	35	36	-7007030215043873176	7	f	0
133	b	36	35	36	-7007030215043873176	7	f	0
134	b	36	35	36	-7007030215043873176	7	f	0
135	b	36	35	36	-7007030215043873176	7	f	0
136	b	36	35	36	-7007030215043873176	7	f	0
137	b	36	35	36	-7007030215043873176	7	f	0
138	b	36	35	36	-7007030215043873176	7	f	0
139	b	36	35	36	-7007030215043873176	7	f	0
140	b	36	35	36	-7007030215043873176	7	f	0
141	b	36	35	36	-7007030215043873176	7	f	0
142	b	36	35	36	-7007030215043873176	7	f	0
143	b	36	35	36	-7007030215043873176	7	f	0
144	b	36	35	36	-7007030215043873176	7	f	0
145	b	36	35	36	-7007030215043873176	7	f	0
146	b	36	35	36	-7007030215043873176	7	f	0
147	b	36	35	36	-7007030215043873176	7	f	0
148	b	36	35	36	-7007030215043873176	7	f	0
149	b	36	35	36	-7007030215043873176	7	f	0
150	b	36	35	36	-7007030215043873176	7	f	0
151	b	36	35	36	-7007030215043873176	7	f	0
152	b	36	35	36	-7007030215043873176	7	f	0
153	b	36	35	36	-7007030215043873176	7	f	0
154	b	36	35	36	-7007030215043873176	7	f	0
155	b	36	35	36	-7007030215043873176	7	f	0
156	b	36	35	36	-7007030215043873176	7	f	0
157	b	36	35	36	-7007030215043873176	7	f	0
158	b	36	35	36	-7007030215043873176	7	f	0
159	b	36	35	36	-7007030215043873176	7	f	0
160	b	36	35	36	-7007030215043873176	7	f	0
161	b	36	35	36	-7007030215043873176	7	f	0
162	b	36	35	36	-7007030215043873176	7	f	0
163	b	36	35	36	-7007030215043873176	7	f	0
164	b	36	35	36	-7007030215043873176	7	f	0
165	b	36	35	36	-7007030215043873176	7	f	0
166	b	36	35	36	-7007030215043873176	7	f	0
167	b	36	35	36	-7007030215043873176	7	f	0
168	b	36	35	36	-7007030215043873176	7	f	0
169	b	36	35	36	-7007030215043873176	7	f	0
170	b	36	35	36	-7007030215043873176	7	f	0
171	b	36	35	36	-7007030215043873176	7	f	0
172	b	36	35	36	-7007030215043873176	7	f	0
173	b	36	35	36	-7007030215043873176	7	f	0
174	b	36	35	36	-7007030215043873176	7	f	0
175	b	36	35	36	-7007030215043873176	7	f	0
176	b	36	35	36	-7007030215043873176	7	f	0
177	b	36	35	36	-7007030215043873176	7	f	0
178	b	36	35	36	-7007030215043873176	7	f	0
179	b	36	35	36	-7007030215043873176	7	f	0
180	b	36	35	36	-7007030215043873176	7	f	0
181	b	36	35	36	-7007030215043873176	7	f	0
182	b	36	35	36	-7007030215043873176	7	f	0
183	b	36	35	36	-7007030215043873176	7	f	0
184	b	36	35	36	-7007030215043873176	7	f	0
185	b	36	35	36	-7007030215043873176	7	f	0
186	b	36	35	36	-7007030215043873176	7	f	100
187	b	36	35	36	-7007030215043873176	7	f	0
188	b	36	35	36	-7007030215043873176	7	f	0
189	b	36	35	36	-7007030215043873176	7	f	0
190	b	36	35	36	-7007030215043873176	7	f	0
191	b	36	35	36	-7007030215043873176	7	f	0
192	b	36	35	36	-7007030215043873176	7	f	0
193	b	36	35	36	-7007030215043873176	7	f	0
194	b	36	35	36	-7007030215043873176	7	f	0
195	b	36	35	36	-7007030215043873176	7	f	0
196	b	36	35	36	-7007030215043873176	7	f	0
197	b	36	35	36	-7007030215043873176	7	f	0
198	b	36	35	36	-7007030215043873176	7	f	0
199	b	36	35	36	-7007030215043873176	7	f	0
200	b	36	35	36	-7007030215043873176	7	f	0
201	b	36	35	36	-7007030215043873176	7	f	0
202	b	36	35	36	-7007030215043873176	7	f	0
203	b	36	35	36	-7007030215043873176	7	f	0
204	b	36	35	36	-7007030215043873176	7	f	0
205	b	36	35	36	-7007030215043873176	7	f	0
206	b	36	35	36	-7007030215043873176	7	f	0
207	b	36	35	36	-7007030215043873176	7	f	0
208	b	36	35	36	-7007030215043873176	7	f	0
209	b	36	35	36	-7007030215043873176	7	f	0
210	b	36	35	36	-7007030215043873176	7	f	0
211	b	36	35	36	-7007030215043873176	7	f	0
212	b	36	35	36	-7007030215043873176	7	f	0
213	b	36	35	36	-7007030215043873176	7	f	0
214	b	36	35	36	-7007030215043873176	7	f	0
215	b	36	35	36	-7007030215043873176	7	f	0
216	b	36	35	36	-7007030215043873176	7	f	0
217	b	36	35	36	-7007030215043873176	7	f	0
218	b	36	35	36	-7007030215043873176	7	f	0
219	b	36	35	36	-7007030215043873176	7	f	0
220	b	36	35	36	-7007030215043873176	7	f	0
221	b	36	35	36	-7007030215043873176	7	f	0
222	b	36	35	36	-7007030215043873176	7	f	0
223	b	36	35	36	-7007030215043873176	7	f	0
224	b	36	35	36	-7007030215043873176	7	f	0
225	b	36	35	36	-7007030215043873176	7	f	0
226	b	36	35	36	-7007030215043873176	7	f	0
227	b	36	35	36	-7007030215043873176	7	f	0
228	b	36	35	36	-7007030215043873176	7	f	0
229	b	36	35	36	-7007030215043873176	7	f	0
230	b	36	35	36	-7007030215043873176	7	f	0
231	b	36	35	36	-7007030215043873176	7	f	0
232	b	36	35	36	-7007030215043873176	7	f	0
233	b	36	35	36	-7007030215043873176	7	f	0
234	b	36	35	36	-7007030215043873176	7	f	0
235	b	36	35	36	-7007030215043873176	7	f	0
236	b	36	35	36	-7007030215043873176	7	f	0
237	b	36	35	36	-7007030215043873176	7	f	0
238	b	36	35	36	-7007030215043873176	7	f	0
239	b	36	35	36	-7007030215043873176	7	f	0
240	b	36	35	36	-7007030215043873176	7	f	0
241	b	36	35	36	-7007030215043873176	7	f	0
242	b	36	35	36	-7007030215043873176	7	f	0
243	b	36	35	36	-7007030215043873176	7	f	0
244	b	36	35	36	-7007030215043873176	7	f	0
245	b	36	35	36	-7007030215043873176	7	f	0
246	b	36	35	36	-7007030215043873176	7	f	0
247	b	36	35	36	-7007030215043873176	7	f	0
248	b	36	35	36	-7007030215043873176	7	f	0
249	b	36	35	36	-7007030215043873176	7	f	0
250	b	36	35	36	-7007030215043873176	7	f	0
251	b	36	35	36	-7007030215043873176	7	f	0
252	b	36	35	36	-7007030215043873176	7	f	0
253	b	36	35	36	-7007030215043873176	7	f	0
254	b	36	35	36	-7007030215043873176	7	f	0
255	b	36	35	36	-7007030215043873176	7	f	0
\.


--
-- Data for Name: progress_7; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.progress_7 (vnode, partition_1, order_key, look_behind, reach, row_digest, matches, is_completed, processed_rows) FROM stdin;
\.


--
-- Data for Name: progress_8; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.progress_8 (vnode, partition_1, order_key, look_behind, reach, row_digest, matches, is_completed, processed_rows) FROM stdin;
\.


--
-- Data for Name: progress_9; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.progress_9 (vnode, partition_1, order_key, look_behind, reach, row_digest, matches, is_completed, processed_rows) FROM stdin;
\.


--
-- Data for Name: segments_1; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.segments_1 (generation, partition_1, order_key, look_behind, reach, row_digest, matches, partition_hash, keys, source_rows, checksum, skip_degradations) FROM stdin;
1	a	\N	\N	\N	0	0	-4502504100709719366	{80000000-0000-0001-3eb8-0cf723102a64,80000000-0000-0006-75ec-2d5ebf64a558,80000000-0000-000b-aafc-c2f03e4c322d,80000000-0000-0010-991c-42f540f63ba4,80000000-0000-0015-0f6a-481a42ebe69b,80000000-0000-001a-1b08-03ed96d18388,80000000-0000-001f-d95c-3f77d54a4b98}	36	0	0
1	a	36	35	36	-7007030215043873176	7	-4502504100709719366	{80000000-0000-0024-ddfa-7881d7723f9f,80000000-0000-0029-e906-bf68b22edf07,80000000-0000-002e-7de0-e7d3dafdfe7e,80000000-0000-0033-240c-20ccaadcf71d,80000000-0000-0038-a071-fca9f8b846f1,80000000-0000-003d-a7b2-a9a47d3c66d9,80000000-0000-0042-bca8-25e08dc0880b}	35	0	0
1	a	71	70	71	4787896634813858466	14	-4502504100709719366	{80000000-0000-0047-0c74-77e46fb43ec6,80000000-0000-004c-8263-4f2f7d647d69,80000000-0000-0051-1fc3-3c187d86fba6,80000000-0000-0056-8a41-5f32ab8a9c1d,80000000-0000-005b-0560-b36d88eadb31,80000000-0000-0060-29e8-57760688a00c}	29	0	0
1	b	\N	\N	\N	0	0	1411325530364287535	{80000000-0000-0001-3eb8-0cf723102a64,80000000-0000-0006-75ec-2d5ebf64a558,80000000-0000-000b-aafc-c2f03e4c322d,80000000-0000-0010-991c-42f540f63ba4,80000000-0000-0015-0f6a-481a42ebe69b,80000000-0000-001a-1b08-03ed96d18388,80000000-0000-001f-d95c-3f77d54a4b98}	36	0	0
1	b	36	35	36	-7007030215043873176	7	1411325530364287535	{80000000-0000-0024-ddfa-7881d7723f9f,80000000-0000-0029-e906-bf68b22edf07,80000000-0000-002e-7de0-e7d3dafdfe7e,80000000-0000-0033-240c-20ccaadcf71d,80000000-0000-0038-a071-fca9f8b846f1,80000000-0000-003d-a7b2-a9a47d3c66d9,80000000-0000-0042-bca8-25e08dc0880b}	35	0	0
1	b	71	70	71	4787896634813858466	14	1411325530364287535	{80000000-0000-0047-0c74-77e46fb43ec6,80000000-0000-004c-8263-4f2f7d647d69,80000000-0000-0051-1fc3-3c187d86fba6,80000000-0000-0056-8a41-5f32ab8a9c1d,80000000-0000-005b-0560-b36d88eadb31,80000000-0000-0060-29e8-57760688a00c}	29	0	0
1	c	\N	\N	\N	0	0	-5777614012459256800	{80000000-0000-0001-3eb8-0cf723102a64,80000000-0000-0006-75ec-2d5ebf64a558,80000000-0000-000b-aafc-c2f03e4c322d,80000000-0000-0010-991c-42f540f63ba4,80000000-0000-0015-0f6a-481a42ebe69b,80000000-0000-001a-1b08-03ed96d18388,80000000-0000-001f-d95c-3f77d54a4b98}	36	0	0
1	c	36	35	36	-7007030215043873176	7	-5777614012459256800	{80000000-0000-0024-ddfa-7881d7723f9f,80000000-0000-0029-e906-bf68b22edf07,80000000-0000-002e-7de0-e7d3dafdfe7e,80000000-0000-0033-240c-20ccaadcf71d,80000000-0000-0038-a071-fca9f8b846f1,80000000-0000-003d-a7b2-a9a47d3c66d9,80000000-0000-0042-bca8-25e08dc0880b}	35	0	0
1	c	71	70	71	4787896634813858466	14	-5777614012459256800	{80000000-0000-0047-0c74-77e46fb43ec6,80000000-0000-004c-8263-4f2f7d647d69,80000000-0000-0051-1fc3-3c187d86fba6,80000000-0000-0056-8a41-5f32ab8a9c1d,80000000-0000-005b-0560-b36d88eadb31,80000000-0000-0060-29e8-57760688a00c}	29	0	0
\.


--
-- Data for Name: segments_10; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.segments_10 (generation, partition_1, order_key, look_behind, reach, row_digest, matches, partition_hash, keys, source_rows, checksum, skip_degradations) FROM stdin;
1	1	\N	\N	\N	0	0	-8236013544403093389	{80000000-0000-0001-3eb8-0cf723102a64}	1	0	0
1	2	\N	\N	\N	0	0	-219973539077209467	{80000000-0000-0001-3eb8-0cf723102a64}	1	0	0
\.


--
-- Data for Name: segments_2; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.segments_2 (generation, partition_1, order_key, look_behind, reach, row_digest, matches, partition_hash, keys, source_rows, checksum, skip_degradations) FROM stdin;
1	a	\N	\N	\N	0	0	-4502504100709719366	{80000000-0000-0001-1350-eb3098335825,80000000-0000-0006-24ac-06b7cfa284a1,80000000-0000-000b-af99-ca392be1d757,80000000-0000-0010-0fdd-2d61208aaf68,80000000-0000-0015-44e6-1c0064858717,80000000-0000-001a-783c-bf835060caac,80000000-0000-001f-85e4-9eded6bc9b0c}	36	0	0
1	a	36	35	36	-8722237869057030104	7	-4502504100709719366	{80000000-0000-0024-62d9-16df13107255,80000000-0000-0029-0654-68bd7e98e820,80000000-0000-002e-eb05-0563c03d0126,80000000-0000-0033-ad80-a6f2aa651557,80000000-0000-0038-462c-90cf4abccc60,80000000-0000-003d-b397-16796bbffe33,80000000-0000-0042-6c5c-f308b3e4395d}	35	0	0
1	a	71	70	71	907328090481070416	14	-4502504100709719366	{80000000-0000-0047-0fb4-b53ae1cf44e4,80000000-0000-004c-4de8-7857b396ac3a,80000000-0000-0051-1957-42655a0f4230,80000000-0000-0056-a5d4-316345add070,80000000-0000-005b-025f-97578d000a53,80000000-0000-0060-1e1b-38891a35b561}	29	0	0
1	b	\N	\N	\N	0	0	1411325530364287535	{80000000-0000-0001-1350-eb3098335825,80000000-0000-0006-24ac-06b7cfa284a1,80000000-0000-000b-af99-ca392be1d757,80000000-0000-0010-0fdd-2d61208aaf68,80000000-0000-0015-44e6-1c0064858717,80000000-0000-001a-783c-bf835060caac,80000000-0000-001f-85e4-9eded6bc9b0c}	36	0	0
1	b	36	35	36	-8722237869057030104	7	1411325530364287535	{80000000-0000-0024-62d9-16df13107255,80000000-0000-0029-0654-68bd7e98e820,80000000-0000-002e-eb05-0563c03d0126,80000000-0000-0033-ad80-a6f2aa651557,80000000-0000-0038-462c-90cf4abccc60,80000000-0000-003d-b397-16796bbffe33,80000000-0000-0042-6c5c-f308b3e4395d}	35	0	0
1	b	71	70	71	907328090481070416	14	1411325530364287535	{80000000-0000-0047-0fb4-b53ae1cf44e4,80000000-0000-004c-4de8-7857b396ac3a,80000000-0000-0051-1957-42655a0f4230,80000000-0000-0056-a5d4-316345add070,80000000-0000-005b-025f-97578d000a53,80000000-0000-0060-1e1b-38891a35b561}	29	0	0
1	c	\N	\N	\N	0	0	-5777614012459256800	{80000000-0000-0001-1350-eb3098335825,80000000-0000-0006-24ac-06b7cfa284a1,80000000-0000-000b-af99-ca392be1d757,80000000-0000-0010-0fdd-2d61208aaf68,80000000-0000-0015-44e6-1c0064858717,80000000-0000-001a-783c-bf835060caac,80000000-0000-001f-85e4-9eded6bc9b0c}	36	0	0
1	c	36	35	36	-8722237869057030104	7	-5777614012459256800	{80000000-0000-0024-62d9-16df13107255,80000000-0000-0029-0654-68bd7e98e820,80000000-0000-002e-eb05-0563c03d0126,80000000-0000-0033-ad80-a6f2aa651557,80000000-0000-0038-462c-90cf4abccc60,80000000-0000-003d-b397-16796bbffe33,80000000-0000-0042-6c5c-f308b3e4395d}	35	0	0
1	c	71	70	71	907328090481070416	14	-5777614012459256800	{80000000-0000-0047-0fb4-b53ae1cf44e4,80000000-0000-004c-4de8-7857b396ac3a,80000000-0000-0051-1957-42655a0f4230,80000000-0000-0056-a5d4-316345add070,80000000-0000-005b-025f-97578d000a53,80000000-0000-0060-1e1b-38891a35b561}	29	0	0
\.


--
-- Data for Name: segments_5; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.segments_5 (generation, partition_1, order_key, look_behind, reach, row_digest, matches, partition_hash, keys, source_rows, checksum, skip_degradations) FROM stdin;
\.


--
-- Data for Name: segments_6; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.segments_6 (generation, partition_1, order_key, look_behind, reach, row_digest, matches, partition_hash, keys, source_rows, checksum, skip_degradations) FROM stdin;
1	a	\N	\N	\N	0	0	-4502504100709719366	{80000000-0000-0001-3eb8-0cf723102a64,80000000-0000-0006-75ec-2d5ebf64a558,80000000-0000-000b-aafc-c2f03e4c322d,80000000-0000-0010-991c-42f540f63ba4,80000000-0000-0015-0f6a-481a42ebe69b,80000000-0000-001a-1b08-03ed96d18388,80000000-0000-001f-d95c-3f77d54a4b98}	36	-769275947608678849	0
1	a	36	35	36	-7007030215043873176	7	-4502504100709719366	{80000000-0000-0024-ddfa-7881d7723f9f,80000000-0000-0029-e906-bf68b22edf07,80000000-0000-002e-7de0-e7d3dafdfe7e,80000000-0000-0033-240c-20ccaadcf71d,80000000-0000-0038-a071-fca9f8b846f1,80000000-0000-003d-a7b2-a9a47d3c66d9,80000000-0000-0042-bca8-25e08dc0880b}	35	-7050435676739242253	0
1	a	71	70	71	4787896634813858466	14	-4502504100709719366	{80000000-0000-0047-0c74-77e46fb43ec6,80000000-0000-004c-8263-4f2f7d647d69,80000000-0000-0051-1fc3-3c187d86fba6,80000000-0000-0056-8a41-5f32ab8a9c1d,80000000-0000-005b-0560-b36d88eadb31,80000000-0000-0060-29e8-57760688a00c}	29	-615482121798627353	0
1	b	\N	\N	\N	0	0	1411325530364287535	{80000000-0000-0001-3eb8-0cf723102a64,80000000-0000-0006-75ec-2d5ebf64a558,80000000-0000-000b-aafc-c2f03e4c322d,80000000-0000-0010-991c-42f540f63ba4,80000000-0000-0015-0f6a-481a42ebe69b,80000000-0000-001a-1b08-03ed96d18388,80000000-0000-001f-d95c-3f77d54a4b98}	36	-7545822119998516897	0
\.


--
-- Data for Name: segments_7; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.segments_7 (generation, partition_1, order_key, look_behind, reach, row_digest, matches, partition_hash, keys, source_rows, checksum, skip_degradations) FROM stdin;
1	a	\N	\N	\N	0	0	-4502504100709719366	{80000000-0000-0001-1350-eb3098335825,80000000-0000-0006-24ac-06b7cfa284a1,80000000-0000-000b-af99-ca392be1d757,80000000-0000-0010-0fdd-2d61208aaf68,80000000-0000-0015-44e6-1c0064858717,80000000-0000-001a-783c-bf835060caac,80000000-0000-001f-85e4-9eded6bc9b0c}	36	0	0
1	a	36	35	36	-8722237869057030104	7	-4502504100709719366	{80000000-0000-0024-62d9-16df13107255,80000000-0000-0029-0654-68bd7e98e820,80000000-0000-002e-eb05-0563c03d0126,80000000-0000-0033-ad80-a6f2aa651557,80000000-0000-0038-462c-90cf4abccc60,80000000-0000-003d-b397-16796bbffe33,80000000-0000-0042-6c5c-f308b3e4395d}	35	0	0
1	a	71	70	71	907328090481070416	14	-4502504100709719366	{80000000-0000-0047-0fb4-b53ae1cf44e4,80000000-0000-004c-4de8-7857b396ac3a,80000000-0000-0051-1957-42655a0f4230,80000000-0000-0056-a5d4-316345add070,80000000-0000-005b-025f-97578d000a53,80000000-0000-0060-1e1b-38891a35b561}	29	0	0
1	b	\N	\N	\N	0	0	1411325530364287535	{80000000-0000-0001-1350-eb3098335825,80000000-0000-0006-24ac-06b7cfa284a1,80000000-0000-000b-af99-ca392be1d757,80000000-0000-0010-0fdd-2d61208aaf68,80000000-0000-0015-44e6-1c0064858717,80000000-0000-001a-783c-bf835060caac,80000000-0000-001f-85e4-9eded6bc9b0c}	36	0	0
1	b	36	35	36	-8722237869057030104	7	1411325530364287535	{80000000-0000-0024-62d9-16df13107255,80000000-0000-0029-0654-68bd7e98e820,80000000-0000-002e-eb05-0563c03d0126,80000000-0000-0033-ad80-a6f2aa651557,80000000-0000-0038-462c-90cf4abccc60,80000000-0000-003d-b397-16796bbffe33,80000000-0000-0042-6c5c-f308b3e4395d}	35	0	0
1	b	71	70	71	907328090481070416	14	1411325530364287535	{80000000-0000-0047-0fb4-b53ae1cf44e4,80000000-0000-004c-4de8-7857b396ac3a,80000000-0000-0051-1957-42655a0f4230,80000000-0000-0056-a5d4-316345add070,80000000-0000-005b-025f-97578d000a53,80000000-0000-0060-1e1b-38891a35b561}	29	0	0
1	c	\N	\N	\N	0	0	-5777614012459256800	{80000000-0000-0001-1350-eb3098335825,80000000-0000-0006-24ac-06b7cfa284a1,80000000-0000-000b-af99-ca392be1d757,80000000-0000-0010-0fdd-2d61208aaf68,80000000-0000-0015-44e6-1c0064858717,80000000-0000-001a-783c-bf835060caac,80000000-0000-001f-85e4-9eded6bc9b0c}	36	0	0
1	c	36	35	36	-8722237869057030104	7	-5777614012459256800	{80000000-0000-0024-62d9-16df13107255,80000000-0000-0029-0654-68bd7e98e820,80000000-0000-002e-eb05-0563c03d0126,80000000-0000-0033-ad80-a6f2aa651557,80000000-0000-0038-462c-90cf4abccc60,80000000-0000-003d-b397-16796bbffe33,80000000-0000-0042-6c5c-f308b3e4395d}	35	0	0
1	c	71	70	71	907328090481070416	14	-5777614012459256800	{80000000-0000-0047-0fb4-b53ae1cf44e4,80000000-0000-004c-4de8-7857b396ac3a,80000000-0000-0051-1957-42655a0f4230,80000000-0000-0056-a5d4-316345add070,80000000-0000-005b-025f-97578d000a53,80000000-0000-0060-1e1b-38891a35b561}	29	0	0
\.


--
-- Data for Name: segments_8; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.segments_8 (generation, partition_1, order_key, look_behind, reach, row_digest, matches, partition_hash, keys, source_rows, checksum, skip_degradations) FROM stdin;
1	a	\N	\N	\N	0	0	-4502504100709719366	{80000000-0000-0001-c5af-880ed41e9693}	20	0	0
1	b	\N	\N	\N	0	0	1411325530364287535	{80000000-0000-0001-1a92-0ead5e114d70}	20	0	0
1	c	\N	\N	\N	0	0	-5777614012459256800	{80000000-0000-0001-4cc2-a7a10d5158a1}	20	0	0
\.


--
-- Data for Name: segments_9; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.segments_9 (generation, partition_1, order_key, look_behind, reach, row_digest, matches, partition_hash, keys, source_rows, checksum, skip_degradations) FROM stdin;
1	1	\N	\N	\N	0	0	-8236013544403093389	{1dbdd0e5-9b36-c89c-3eb8-0cf723102a64}	1	0	0
1	2	\N	\N	\N	0	0	-219973539077209467	{dabb4578-5c9e-b417-79cf-363a5f81b673}	1	0	0
\.


--
-- Data for Name: staging_1; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.staging_1 (_partition, _match) FROM stdin;
\.


--
-- Data for Name: staging_10; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.staging_10 (_partition, _match) FROM stdin;
\.


--
-- Data for Name: staging_2; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.staging_2 (_partition, _match) FROM stdin;
\.


--
-- Data for Name: staging_5; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.staging_5 (_partition, _match) FROM stdin;
\.


--
-- Data for Name: staging_6; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.staging_6 (_partition, _match) FROM stdin;
-4502504100709719366	80000000-0000-0001-3eb8-0cf723102a64
-4502504100709719366	80000000-0000-0006-75ec-2d5ebf64a558
-4502504100709719366	80000000-0000-000b-aafc-c2f03e4c322d
-4502504100709719366	80000000-0000-0010-991c-42f540f63ba4
-4502504100709719366	80000000-0000-0015-0f6a-481a42ebe69b
-4502504100709719366	80000000-0000-001a-1b08-03ed96d18388
-4502504100709719366	80000000-0000-001f-d95c-3f77d54a4b98
-4502504100709719366	80000000-0000-0024-ddfa-7881d7723f9f
-4502504100709719366	80000000-0000-0029-e906-bf68b22edf07
-4502504100709719366	80000000-0000-002e-7de0-e7d3dafdfe7e
-4502504100709719366	80000000-0000-0033-240c-20ccaadcf71d
-4502504100709719366	80000000-0000-0038-a071-fca9f8b846f1
-4502504100709719366	80000000-0000-003d-a7b2-a9a47d3c66d9
-4502504100709719366	80000000-0000-0042-bca8-25e08dc0880b
-4502504100709719366	80000000-0000-0047-0c74-77e46fb43ec6
-4502504100709719366	80000000-0000-004c-8263-4f2f7d647d69
-4502504100709719366	80000000-0000-0051-1fc3-3c187d86fba6
-4502504100709719366	80000000-0000-0056-8a41-5f32ab8a9c1d
-4502504100709719366	80000000-0000-005b-0560-b36d88eadb31
-4502504100709719366	80000000-0000-0060-29e8-57760688a00c
1411325530364287535	80000000-0000-0001-3eb8-0cf723102a64
1411325530364287535	80000000-0000-0006-75ec-2d5ebf64a558
1411325530364287535	80000000-0000-000b-aafc-c2f03e4c322d
1411325530364287535	80000000-0000-0010-991c-42f540f63ba4
1411325530364287535	80000000-0000-0015-0f6a-481a42ebe69b
1411325530364287535	80000000-0000-001a-1b08-03ed96d18388
1411325530364287535	80000000-0000-001f-d95c-3f77d54a4b98
\.


--
-- Data for Name: staging_7; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.staging_7 (_partition, _match) FROM stdin;
\.


--
-- Data for Name: staging_8; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.staging_8 (_partition, _match) FROM stdin;
\.


--
-- Data for Name: staging_9; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.staging_9 (_partition, _match) FROM stdin;
\.


--
-- Data for Name: waiting_11; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.waiting_11 (value_1, value_2, value_3, value_4) FROM stdin;
1	1	one	100
\.


--
-- Data for Name: waiting_12; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.waiting_12 (value_1, value_2, value_3, value_4, value_5, value_6) FROM stdin;
1	1	"one"	"one"	100	"one"
\.


--
-- Data for Name: waiting_4; Type: TABLE DATA; Schema: rowmatch; Owner: postgres
--

COPY rowmatch.waiting_4 (value_1, value_2, value_3) FROM stdin;
a	96	3
a	97	1
a	98	2
a	99	4
b	96	3
b	97	1
b	98	2
b	99	4
c	96	3
c	97	1
c	98	2
c	99	4
\.


--
-- Name: _matview_id; Type: SEQUENCE SET; Schema: rowmatch; Owner: postgres
--

SELECT pg_catalog.setval('rowmatch._matview_id', 12, true);


--
-- Name: alerts alerts_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (_partition, _match);


--
-- Name: chained chained_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.chained
    ADD CONSTRAINT chained_pkey PRIMARY KEY (_partition, _match);


--
-- Name: edits edits_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.edits
    ADD CONSTRAINT edits_pkey PRIMARY KEY (id, version);


--
-- Name: failing failing_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.failing
    ADD CONSTRAINT failing_pkey PRIMARY KEY (_partition, _match);


--
-- Name: feed feed_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (symbol, n);


--
-- Name: half_built half_built_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.half_built
    ADD CONSTRAINT half_built_pkey PRIMARY KEY (_partition, _match);


--
-- Name: in_background in_background_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.in_background
    ADD CONSTRAINT in_background_pkey PRIMARY KEY (_partition, _match);


--
-- Name: incremental incremental_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.incremental
    ADD CONSTRAINT incremental_pkey PRIMARY KEY (_partition, _match);


--
-- Name: latest latest_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.latest
    ADD CONSTRAINT latest_pkey PRIMARY KEY (_partition, _match);


--
-- Name: merged merged_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.merged
    ADD CONSTRAINT merged_pkey PRIMARY KEY (_partition, _match);


--
-- Name: partitioned partitioned_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.partitioned
    ADD CONSTRAINT partitioned_pkey PRIMARY KEY (_partition, _match);


--
-- Name: recomputed recomputed_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.recomputed
    ADD CONSTRAINT recomputed_pkey PRIMARY KEY (_partition, _match);


--
-- Name: reordered reordered_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.reordered
    ADD CONSTRAINT reordered_pkey PRIMARY KEY (_partition, _match);


--
-- Name: shares shares_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.shares
    ADD CONSTRAINT shares_pkey PRIMARY KEY (k, n);


--
-- Name: ticks ticks_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.ticks
    ADD CONSTRAINT ticks_pkey PRIMARY KEY (symbol, n);


--
-- Name: unpopulated unpopulated_pkey; Type: CONSTRAINT; Schema: public; Owner: alice
--

ALTER TABLE ONLY public.unpopulated
    ADD CONSTRAINT unpopulated_pkey PRIMARY KEY (_partition, _match);


--
-- Name: changelog_1 changelog_1_pkey; Type: CONSTRAINT; Schema: rowmatch; Owner: postgres
--

ALTER TABLE ONLY rowmatch.changelog_1
    ADD CONSTRAINT changelog_1_pkey PRIMARY KEY (seq);


--
-- Name: changelog_4 changelog_4_pkey; Type: CONSTRAINT; Schema: rowmatch; Owner: postgres
--

ALTER TABLE ONLY rowmatch.changelog_4
    ADD CONSTRAINT changelog_4_pkey PRIMARY KEY (seq);


--
-- Name: consumers_1 consumers_1_pkey; Type: CONSTRAINT; Schema: rowmatch; Owner: postgres
--

ALTER TABLE ONLY rowmatch.consumers_1
    ADD CONSTRAINT consumers_1_pkey PRIMARY KEY (consumer);


--
-- Name: consumers_4 consumers_4_pkey; Type: CONSTRAINT; Schema: rowmatch; Owner: postgres
--

ALTER TABLE ONLY rowmatch.consumers_4
    ADD CONSTRAINT consumers_4_pkey PRIMARY KEY (consumer);


--
-- Name: progress_10 progress_10_pkey; Type: CONSTRAINT; Schema: rowmatch; Owner: postgres
--

ALTER TABLE ONLY rowmatch.progress_10
    ADD CONSTRAINT progress_10_pkey PRIMARY KEY (vnode);


--
-- Name: progress_1 progress_1_pkey; Type: CONSTRAINT; Schema: rowmatch; Owner: postgres
--

ALTER TABLE ONLY rowmatch.progress_1
    ADD CONSTRAINT progress_1_pkey PRIMARY KEY (vnode);


--
-- Name: progress_2 progress_2_pkey; Type: CONSTRAINT; Schema: rowmatch; Owner: postgres
--

ALTER TABLE ONLY rowmatch.progress_2
    ADD CONSTRAINT progress_2_pkey PRIMARY KEY (vnode);


--
-- Name: progress_5 progress_5_pkey; Type: CONSTRAINT; Schema: rowmatch; Owner: postgres
--

ALTER TABLE ONLY rowmatch.progress_5
    ADD CONSTRAINT progress_5_pkey PRIMARY KEY (vnode);


--
-- Name: progress_6 progress_6_pkey; Type: CONSTRAINT; Schema: rowmatch; Owner: postgres
--

ALTER TABLE ONLY rowmatch.progress_6
    ADD CONSTRAINT progress_6_pkey PRIMARY KEY (vnode);


--
-- Name: progress_7 progress_7_pkey; Type: CONSTRAINT; Schema: rowmatch; Owner: postgres
--

ALTER TABLE ONLY rowmatch.progress_7
    ADD CONSTRAINT progress_7_pkey PRIMARY KEY (vnode);


--
-- Name: progress_8 progress_8_pkey; Type: CONSTRAINT; Schema: rowmatch; Owner: postgres
--

ALTER TABLE ONLY rowmatch.progress_8
    ADD CONSTRAINT progress_8_pkey PRIMARY KEY (vnode);


--
-- Name: progress_9 progress_9_pkey; Type: CONSTRAINT; Schema: rowmatch; Owner: postgres
--

ALTER TABLE ONLY rowmatch.progress_9
    ADD CONSTRAINT progress_9_pkey PRIMARY KEY (vnode);


--
-- Name: quiet_symbol_n_idx; Type: INDEX; Schema: public; Owner: alice
--

CREATE INDEX quiet_symbol_n_idx ON public.quiet USING btree (symbol, n);


--
-- Name: split_symbol_n_idx; Type: INDEX; Schema: public; Owner: alice
--

CREATE INDEX split_symbol_n_idx ON ONLY public.split USING btree (symbol, n);


--
-- Name: split_early_symbol_n_idx; Type: INDEX; Schema: public; Owner: alice
--

CREATE INDEX split_early_symbol_n_idx ON public.split_early USING btree (symbol, n);


--
-- Name: split_late_symbol_n_idx; Type: INDEX; Schema: public; Owner: alice
--

CREATE INDEX split_late_symbol_n_idx ON public.split_late USING btree (symbol, n);


--
-- Name: held_11_key; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX held_11_key ON rowmatch.held_11 USING btree (value_1, row_number);


--
-- Name: held_12_key; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX held_12_key ON rowmatch.held_12 USING btree (value_1, row_number);


--
-- Name: held_4_key; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX held_4_key ON rowmatch.held_4 USING btree (value_1, row_number);


--
-- Name: partitions_11_age; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX partitions_11_age ON rowmatch.partitions_11 USING btree (opened) WHERE (opened IS NOT NULL);


--
-- Name: partitions_11_key; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX partitions_11_key ON rowmatch.partitions_11 USING btree (partition_1, next_row);


--
-- Name: partitions_12_age; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX partitions_12_age ON rowmatch.partitions_12 USING btree (opened) WHERE (opened IS NOT NULL);


--
-- Name: partitions_12_key; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX partitions_12_key ON rowmatch.partitions_12 USING btree (partition_1, next_row);


--
-- Name: partitions_4_age; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX partitions_4_age ON rowmatch.partitions_4 USING btree (opened) WHERE (opened IS NOT NULL);


--
-- Name: partitions_4_key; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX partitions_4_key ON rowmatch.partitions_4 USING btree (partition_1, next_row);


--
-- Name: segments_10_order; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX segments_10_order ON rowmatch.segments_10 USING btree (generation, partition_1, order_key NULLS FIRST);


--
-- Name: segments_1_order; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX segments_1_order ON rowmatch.segments_1 USING btree (generation, partition_1, order_key NULLS FIRST);


--
-- Name: segments_2_order; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX segments_2_order ON rowmatch.segments_2 USING btree (generation, partition_1, order_key NULLS FIRST);


--
-- Name: segments_5_order; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX segments_5_order ON rowmatch.segments_5 USING btree (generation, partition_1, order_key NULLS FIRST);


--
-- Name: segments_6_order; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX segments_6_order ON rowmatch.segments_6 USING btree (generation, partition_1, order_key NULLS FIRST);


--
-- Name: segments_7_order; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX segments_7_order ON rowmatch.segments_7 USING btree (generation, partition_1, order_key NULLS FIRST);


--
-- Name: segments_8_order; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX segments_8_order ON rowmatch.segments_8 USING btree (generation, partition_1, order_key NULLS FIRST);


--
-- Name: segments_9_order; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX segments_9_order ON rowmatch.segments_9 USING btree (generation, partition_1, order_key DESC);


--
-- Name: waiting_11_order; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX waiting_11_order ON rowmatch.waiting_11 USING btree (value_2);


--
-- Name: waiting_12_order; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX waiting_12_order ON rowmatch.waiting_12 USING btree (value_2);


--
-- Name: waiting_4_order; Type: INDEX; Schema: rowmatch; Owner: postgres
--

CREATE INDEX waiting_4_order ON rowmatch.waiting_4 USING btree (value_2);


--
-- Name: split_early_symbol_n_idx; Type: INDEX ATTACH; Schema: public; Owner: alice
--

ALTER INDEX public.split_symbol_n_idx ATTACH PARTITION public.split_early_symbol_n_idx;


--
-- Name: split_late_symbol_n_idx; Type: INDEX ATTACH; Schema: public; Owner: alice
--

ALTER INDEX public.split_symbol_n_idx ATTACH PARTITION public.split_late_symbol_n_idx;


--
-- Name: shares rowmatch_10_0; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_10_0 AFTER INSERT OR DELETE OR UPDATE ON public.shares FOR EACH ROW EXECUTE FUNCTION rowmatch._capture('10', '0');

ALTER TABLE public.shares ENABLE ALWAYS TRIGGER rowmatch_10_0;


--
-- Name: shares rowmatch_10_0_truncate; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_10_0_truncate BEFORE TRUNCATE ON public.shares FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._capture('10', '0');

ALTER TABLE public.shares ENABLE ALWAYS TRIGGER rowmatch_10_0_truncate;


--
-- Name: child rowmatch_11_0; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_11_0 AFTER INSERT OR DELETE OR UPDATE ON public.child FOR EACH ROW EXECUTE FUNCTION rowmatch._capture('11', '0');

ALTER TABLE public.child ENABLE ALWAYS TRIGGER rowmatch_11_0;


--
-- Name: child rowmatch_11_0_truncate; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_11_0_truncate BEFORE TRUNCATE ON public.child FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._capture('11', '0');

ALTER TABLE public.child ENABLE ALWAYS TRIGGER rowmatch_11_0_truncate;


--
-- Name: documents rowmatch_12_0; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_12_0 AFTER INSERT OR DELETE OR UPDATE ON public.documents FOR EACH ROW EXECUTE FUNCTION rowmatch._capture('12', '0');

ALTER TABLE public.documents ENABLE ALWAYS TRIGGER rowmatch_12_0;


--
-- Name: documents rowmatch_12_0_truncate; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_12_0_truncate BEFORE TRUNCATE ON public.documents FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._capture('12', '0');

ALTER TABLE public.documents ENABLE ALWAYS TRIGGER rowmatch_12_0_truncate;


--
-- Name: ticks rowmatch_1_0; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_1_0 AFTER INSERT OR DELETE OR UPDATE ON public.ticks FOR EACH ROW EXECUTE FUNCTION rowmatch._capture('1', '0');

ALTER TABLE public.ticks ENABLE ALWAYS TRIGGER rowmatch_1_0;


--
-- Name: ticks rowmatch_1_0_truncate; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_1_0_truncate BEFORE TRUNCATE ON public.ticks FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._capture('1', '0');

ALTER TABLE public.ticks ENABLE ALWAYS TRIGGER rowmatch_1_0_truncate;


--
-- Name: split rowmatch_2_0; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_2_0 AFTER INSERT OR DELETE OR UPDATE ON public.split FOR EACH ROW EXECUTE FUNCTION rowmatch._capture('2', '0');

ALTER TABLE public.split ENABLE ALWAYS TRIGGER rowmatch_2_0;


--
-- Name: split rowmatch_2_0_truncate; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_2_0_truncate BEFORE TRUNCATE ON public.split FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._capture('2', '0');

ALTER TABLE public.split ENABLE ALWAYS TRIGGER rowmatch_2_0_truncate;


--
-- Name: feed rowmatch_4_0; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_4_0 AFTER INSERT OR DELETE OR UPDATE ON public.feed FOR EACH ROW EXECUTE FUNCTION rowmatch._capture('4', '0');

ALTER TABLE public.feed ENABLE ALWAYS TRIGGER rowmatch_4_0;


--
-- Name: feed rowmatch_4_0_truncate; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_4_0_truncate BEFORE TRUNCATE ON public.feed FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._capture('4', '0');

ALTER TABLE public.feed ENABLE ALWAYS TRIGGER rowmatch_4_0_truncate;


--
-- Name: ticks rowmatch_5_0; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_5_0 AFTER INSERT OR DELETE OR UPDATE ON public.ticks FOR EACH ROW EXECUTE FUNCTION rowmatch._capture('5', '0');

ALTER TABLE public.ticks ENABLE ALWAYS TRIGGER rowmatch_5_0;


--
-- Name: ticks rowmatch_5_0_truncate; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_5_0_truncate BEFORE TRUNCATE ON public.ticks FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._capture('5', '0');

ALTER TABLE public.ticks ENABLE ALWAYS TRIGGER rowmatch_5_0_truncate;


--
-- Name: ticks rowmatch_6_0; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_6_0 AFTER INSERT OR DELETE OR UPDATE ON public.ticks FOR EACH ROW EXECUTE FUNCTION rowmatch._capture('6', '0');

ALTER TABLE public.ticks ENABLE ALWAYS TRIGGER rowmatch_6_0;


--
-- Name: ticks rowmatch_6_0_truncate; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_6_0_truncate BEFORE TRUNCATE ON public.ticks FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._capture('6', '0');

ALTER TABLE public.ticks ENABLE ALWAYS TRIGGER rowmatch_6_0_truncate;


--
-- Name: quiet rowmatch_7_0; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_7_0 AFTER INSERT OR DELETE OR UPDATE ON public.quiet FOR EACH ROW EXECUTE FUNCTION rowmatch._capture('7', '0');

ALTER TABLE public.quiet ENABLE ALWAYS TRIGGER rowmatch_7_0;


--
-- Name: quiet rowmatch_7_0_truncate; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_7_0_truncate BEFORE TRUNCATE ON public.quiet FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._capture('7', '0');

ALTER TABLE public.quiet ENABLE ALWAYS TRIGGER rowmatch_7_0_truncate;


--
-- Name: incremental rowmatch_8_0; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_8_0 AFTER INSERT OR DELETE OR UPDATE ON public.incremental FOR EACH ROW EXECUTE FUNCTION rowmatch._capture('8', '0');

ALTER TABLE public.incremental ENABLE ALWAYS TRIGGER rowmatch_8_0;


--
-- Name: incremental rowmatch_8_0_truncate; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_8_0_truncate BEFORE TRUNCATE ON public.incremental FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._capture('8', '0');

ALTER TABLE public.incremental ENABLE ALWAYS TRIGGER rowmatch_8_0_truncate;


--
-- Name: edits rowmatch_9_0; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_9_0 AFTER INSERT OR DELETE OR UPDATE ON public.edits FOR EACH ROW EXECUTE FUNCTION rowmatch._capture('9', '0');

ALTER TABLE public.edits ENABLE ALWAYS TRIGGER rowmatch_9_0;


--
-- Name: edits rowmatch_9_0_truncate; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_9_0_truncate BEFORE TRUNCATE ON public.edits FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._capture('9', '0');

ALTER TABLE public.edits ENABLE ALWAYS TRIGGER rowmatch_9_0_truncate;


--
-- Name: alerts rowmatch_guard; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_guard BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.alerts FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._guard();

ALTER TABLE public.alerts ENABLE ALWAYS TRIGGER rowmatch_guard;


--
-- Name: chained rowmatch_guard; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_guard BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.chained FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._guard();

ALTER TABLE public.chained ENABLE ALWAYS TRIGGER rowmatch_guard;


--
-- Name: failing rowmatch_guard; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_guard BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.failing FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._guard();

ALTER TABLE public.failing ENABLE ALWAYS TRIGGER rowmatch_guard;


--
-- Name: half_built rowmatch_guard; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_guard BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.half_built FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._guard();

ALTER TABLE public.half_built ENABLE ALWAYS TRIGGER rowmatch_guard;


--
-- Name: in_background rowmatch_guard; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_guard BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.in_background FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._guard();

ALTER TABLE public.in_background ENABLE ALWAYS TRIGGER rowmatch_guard;


--
-- Name: incremental rowmatch_guard; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_guard BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.incremental FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._guard();

ALTER TABLE public.incremental ENABLE ALWAYS TRIGGER rowmatch_guard;


--
-- Name: latest rowmatch_guard; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_guard BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.latest FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._guard();

ALTER TABLE public.latest ENABLE ALWAYS TRIGGER rowmatch_guard;


--
-- Name: merged rowmatch_guard; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_guard BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.merged FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._guard();

ALTER TABLE public.merged ENABLE ALWAYS TRIGGER rowmatch_guard;


--
-- Name: partitioned rowmatch_guard; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_guard BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.partitioned FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._guard();

ALTER TABLE public.partitioned ENABLE ALWAYS TRIGGER rowmatch_guard;


--
-- Name: recomputed rowmatch_guard; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_guard BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.recomputed FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._guard();

ALTER TABLE public.recomputed ENABLE ALWAYS TRIGGER rowmatch_guard;


--
-- Name: reordered rowmatch_guard; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_guard BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.reordered FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._guard();

ALTER TABLE public.reordered ENABLE ALWAYS TRIGGER rowmatch_guard;


--
-- Name: unpopulated rowmatch_guard; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_guard BEFORE INSERT OR DELETE OR UPDATE OR TRUNCATE ON public.unpopulated FOR EACH STATEMENT EXECUTE FUNCTION rowmatch._guard();

ALTER TABLE public.unpopulated ENABLE ALWAYS TRIGGER rowmatch_guard;


--
-- Name: child rowmatch_stream; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_stream BEFORE UPDATE ON public.child FOR EACH ROW EXECUTE FUNCTION rowmatch._stream('append_only');

ALTER TABLE public.child ENABLE ALWAYS TRIGGER rowmatch_stream;


--
-- Name: documents rowmatch_stream; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_stream BEFORE UPDATE ON public.documents FOR EACH ROW EXECUTE FUNCTION rowmatch._stream('append_only');

ALTER TABLE public.documents ENABLE ALWAYS TRIGGER rowmatch_stream;


--
-- Name: edits rowmatch_stream; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_stream BEFORE UPDATE ON public.edits FOR EACH ROW EXECUTE FUNCTION rowmatch._stream('upsert');

ALTER TABLE public.edits ENABLE ALWAYS TRIGGER rowmatch_stream;


--
-- Name: feed rowmatch_stream; Type: TRIGGER; Schema: public; Owner: alice
--

CREATE TRIGGER rowmatch_stream BEFORE UPDATE ON public.feed FOR EACH ROW EXECUTE FUNCTION rowmatch._stream('append_only');

ALTER TABLE public.feed ENABLE ALWAYS TRIGGER rowmatch_stream;


--
-- Name: changelog_1; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.changelog_1 ENABLE ROW LEVEL SECURITY;

--
-- Name: changelog_4; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.changelog_4 ENABLE ROW LEVEL SECURITY;

--
-- Name: clock_11; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.clock_11 ENABLE ROW LEVEL SECURITY;

--
-- Name: clock_12; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.clock_12 ENABLE ROW LEVEL SECURITY;

--
-- Name: clock_4; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.clock_4 ENABLE ROW LEVEL SECURITY;

--
-- Name: consumers_1; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.consumers_1 ENABLE ROW LEVEL SECURITY;

--
-- Name: consumers_4; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.consumers_4 ENABLE ROW LEVEL SECURITY;

--
-- Name: failures_1; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.failures_1 ENABLE ROW LEVEL SECURITY;

--
-- Name: failures_10; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.failures_10 ENABLE ROW LEVEL SECURITY;

--
-- Name: failures_11; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.failures_11 ENABLE ROW LEVEL SECURITY;

--
-- Name: failures_12; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.failures_12 ENABLE ROW LEVEL SECURITY;

--
-- Name: failures_2; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.failures_2 ENABLE ROW LEVEL SECURITY;

--
-- Name: failures_4; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.failures_4 ENABLE ROW LEVEL SECURITY;

--
-- Name: failures_5; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.failures_5 ENABLE ROW LEVEL SECURITY;

--
-- Name: failures_6; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.failures_6 ENABLE ROW LEVEL SECURITY;

--
-- Name: failures_7; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.failures_7 ENABLE ROW LEVEL SECURITY;

--
-- Name: failures_8; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.failures_8 ENABLE ROW LEVEL SECURITY;

--
-- Name: failures_9; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.failures_9 ENABLE ROW LEVEL SECURITY;

--
-- Name: held_11; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.held_11 ENABLE ROW LEVEL SECURITY;

--
-- Name: held_12; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.held_12 ENABLE ROW LEVEL SECURITY;

--
-- Name: held_4; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.held_4 ENABLE ROW LEVEL SECURITY;

--
-- Name: log_1; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.log_1 ENABLE ROW LEVEL SECURITY;

--
-- Name: log_10; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.log_10 ENABLE ROW LEVEL SECURITY;

--
-- Name: log_11; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.log_11 ENABLE ROW LEVEL SECURITY;

--
-- Name: log_12; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.log_12 ENABLE ROW LEVEL SECURITY;

--
-- Name: log_2; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.log_2 ENABLE ROW LEVEL SECURITY;

--
-- Name: log_4; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.log_4 ENABLE ROW LEVEL SECURITY;

--
-- Name: log_5; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.log_5 ENABLE ROW LEVEL SECURITY;

--
-- Name: log_6; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.log_6 ENABLE ROW LEVEL SECURITY;

--
-- Name: log_7; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.log_7 ENABLE ROW LEVEL SECURITY;

--
-- Name: log_8; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.log_8 ENABLE ROW LEVEL SECURITY;

--
-- Name: log_9; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.log_9 ENABLE ROW LEVEL SECURITY;

--
-- Name: pending_1 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.pending_1 FOR SELECT USING (( SELECT rowmatch._owns(1) AS _owns));


--
-- Name: pending_10 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.pending_10 FOR SELECT USING (( SELECT rowmatch._owns(10) AS _owns));


--
-- Name: pending_2 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.pending_2 FOR SELECT USING (( SELECT rowmatch._owns(2) AS _owns));


--
-- Name: pending_5 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.pending_5 FOR SELECT USING (( SELECT rowmatch._owns(5) AS _owns));


--
-- Name: pending_6 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.pending_6 FOR SELECT USING (( SELECT rowmatch._owns(6) AS _owns));


--
-- Name: pending_7 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.pending_7 FOR SELECT USING (( SELECT rowmatch._owns(7) AS _owns));


--
-- Name: pending_8 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.pending_8 FOR SELECT USING (( SELECT rowmatch._owns(8) AS _owns));


--
-- Name: pending_9 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.pending_9 FOR SELECT USING (( SELECT rowmatch._owns(9) AS _owns));


--
-- Name: progress_1 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.progress_1 FOR SELECT USING (( SELECT rowmatch._owns(1) AS _owns));


--
-- Name: progress_10 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.progress_10 FOR SELECT USING (( SELECT rowmatch._owns(10) AS _owns));


--
-- Name: progress_2 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.progress_2 FOR SELECT USING (( SELECT rowmatch._owns(2) AS _owns));


--
-- Name: progress_5 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.progress_5 FOR SELECT USING (( SELECT rowmatch._owns(5) AS _owns));


--
-- Name: progress_6 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.progress_6 FOR SELECT USING (( SELECT rowmatch._owns(6) AS _owns));


--
-- Name: progress_7 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.progress_7 FOR SELECT USING (( SELECT rowmatch._owns(7) AS _owns));


--
-- Name: progress_8 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.progress_8 FOR SELECT USING (( SELECT rowmatch._owns(8) AS _owns));


--
-- Name: progress_9 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.progress_9 FOR SELECT USING (( SELECT rowmatch._owns(9) AS _owns));


--
-- Name: staging_1 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.staging_1 FOR SELECT USING (( SELECT rowmatch._owns(1) AS _owns));


--
-- Name: staging_10 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.staging_10 FOR SELECT USING (( SELECT rowmatch._owns(10) AS _owns));


--
-- Name: staging_2 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.staging_2 FOR SELECT USING (( SELECT rowmatch._owns(2) AS _owns));


--
-- Name: staging_5 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.staging_5 FOR SELECT USING (( SELECT rowmatch._owns(5) AS _owns));


--
-- Name: staging_6 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.staging_6 FOR SELECT USING (( SELECT rowmatch._owns(6) AS _owns));


--
-- Name: staging_7 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.staging_7 FOR SELECT USING (( SELECT rowmatch._owns(7) AS _owns));


--
-- Name: staging_8 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.staging_8 FOR SELECT USING (( SELECT rowmatch._owns(8) AS _owns));


--
-- Name: staging_9 owner; Type: POLICY; Schema: rowmatch; Owner: postgres
--

CREATE POLICY owner ON rowmatch.staging_9 FOR SELECT USING (( SELECT rowmatch._owns(9) AS _owns));


--
-- Name: partitions_11; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.partitions_11 ENABLE ROW LEVEL SECURITY;

--
-- Name: partitions_12; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.partitions_12 ENABLE ROW LEVEL SECURITY;

--
-- Name: partitions_4; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.partitions_4 ENABLE ROW LEVEL SECURITY;

--
-- Name: pending_1; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.pending_1 ENABLE ROW LEVEL SECURITY;

--
-- Name: pending_10; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.pending_10 ENABLE ROW LEVEL SECURITY;

--
-- Name: pending_2; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.pending_2 ENABLE ROW LEVEL SECURITY;

--
-- Name: pending_5; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.pending_5 ENABLE ROW LEVEL SECURITY;

--
-- Name: pending_6; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.pending_6 ENABLE ROW LEVEL SECURITY;

--
-- Name: pending_7; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.pending_7 ENABLE ROW LEVEL SECURITY;

--
-- Name: pending_8; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.pending_8 ENABLE ROW LEVEL SECURITY;

--
-- Name: pending_9; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.pending_9 ENABLE ROW LEVEL SECURITY;

--
-- Name: progress_1; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.progress_1 ENABLE ROW LEVEL SECURITY;

--
-- Name: progress_10; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.progress_10 ENABLE ROW LEVEL SECURITY;

--
-- Name: progress_2; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.progress_2 ENABLE ROW LEVEL SECURITY;

--
-- Name: progress_5; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.progress_5 ENABLE ROW LEVEL SECURITY;

--
-- Name: progress_6; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.progress_6 ENABLE ROW LEVEL SECURITY;

--
-- Name: progress_7; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.progress_7 ENABLE ROW LEVEL SECURITY;

--
-- Name: progress_8; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.progress_8 ENABLE ROW LEVEL SECURITY;

--
-- Name: progress_9; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.progress_9 ENABLE ROW LEVEL SECURITY;

--
-- Name: segments_1; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.segments_1 ENABLE ROW LEVEL SECURITY;

--
-- Name: segments_10; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.segments_10 ENABLE ROW LEVEL SECURITY;

--
-- Name: segments_2; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.segments_2 ENABLE ROW LEVEL SECURITY;

--
-- Name: segments_5; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.segments_5 ENABLE ROW LEVEL SECURITY;

--
-- Name: segments_6; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.segments_6 ENABLE ROW LEVEL SECURITY;

--
-- Name: segments_7; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.segments_7 ENABLE ROW LEVEL SECURITY;

--
-- Name: segments_8; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.segments_8 ENABLE ROW LEVEL SECURITY;

--
-- Name: segments_9; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.segments_9 ENABLE ROW LEVEL SECURITY;

--
-- Name: staging_1; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.staging_1 ENABLE ROW LEVEL SECURITY;

--
-- Name: staging_10; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.staging_10 ENABLE ROW LEVEL SECURITY;

--
-- Name: staging_2; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.staging_2 ENABLE ROW LEVEL SECURITY;

--
-- Name: staging_5; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.staging_5 ENABLE ROW LEVEL SECURITY;

--
-- Name: staging_6; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.staging_6 ENABLE ROW LEVEL SECURITY;

--
-- Name: staging_7; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.staging_7 ENABLE ROW LEVEL SECURITY;

--
-- Name: staging_8; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.staging_8 ENABLE ROW LEVEL SECURITY;

--
-- Name: staging_9; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.staging_9 ENABLE ROW LEVEL SECURITY;

--
-- Name: waiting_11; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.waiting_11 ENABLE ROW LEVEL SECURITY;

--
-- Name: waiting_12; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.waiting_12 ENABLE ROW LEVEL SECURITY;

--
-- Name: waiting_4; Type: ROW SECURITY; Schema: rowmatch; Owner: postgres
--

ALTER TABLE rowmatch.waiting_4 ENABLE ROW LEVEL SECURITY;

--
-- Name: SCHEMA public; Type: ACL; Schema: -; Owner: pg_database_owner
--

GRANT CREATE ON SCHEMA public TO alice;


--
-- Name: SCHEMA test; Type: ACL; Schema: -; Owner: postgres
--

GRANT USAGE ON SCHEMA test TO PUBLIC;


--
-- Name: TABLE pending_1; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.pending_1 TO PUBLIC;


--
-- Name: TABLE pending_10; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.pending_10 TO PUBLIC;


--
-- Name: TABLE pending_2; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.pending_2 TO PUBLIC;


--
-- Name: TABLE pending_5; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.pending_5 TO PUBLIC;


--
-- Name: TABLE pending_6; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.pending_6 TO PUBLIC;


--
-- Name: TABLE pending_7; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.pending_7 TO PUBLIC;


--
-- Name: TABLE pending_8; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.pending_8 TO PUBLIC;


--
-- Name: TABLE pending_9; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.pending_9 TO PUBLIC;


--
-- Name: TABLE progress_1; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.progress_1 TO PUBLIC;


--
-- Name: TABLE progress_10; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.progress_10 TO PUBLIC;


--
-- Name: TABLE progress_2; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.progress_2 TO PUBLIC;


--
-- Name: TABLE progress_5; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.progress_5 TO PUBLIC;


--
-- Name: TABLE progress_6; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.progress_6 TO PUBLIC;


--
-- Name: TABLE progress_7; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.progress_7 TO PUBLIC;


--
-- Name: TABLE progress_8; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.progress_8 TO PUBLIC;


--
-- Name: TABLE progress_9; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.progress_9 TO PUBLIC;


--
-- Name: TABLE staging_1; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.staging_1 TO PUBLIC;


--
-- Name: TABLE staging_10; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.staging_10 TO PUBLIC;


--
-- Name: TABLE staging_2; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.staging_2 TO PUBLIC;


--
-- Name: TABLE staging_5; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.staging_5 TO PUBLIC;


--
-- Name: TABLE staging_6; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.staging_6 TO PUBLIC;


--
-- Name: TABLE staging_7; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.staging_7 TO PUBLIC;


--
-- Name: TABLE staging_8; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.staging_8 TO PUBLIC;


--
-- Name: TABLE staging_9; Type: ACL; Schema: rowmatch; Owner: postgres
--

GRANT SELECT ON TABLE rowmatch.staging_9 TO PUBLIC;


--
-- Name: builtin; Type: MATERIALIZED VIEW DATA; Schema: public; Owner: alice
--

REFRESH MATERIALIZED VIEW public.builtin;


--
-- PostgreSQL database dump complete
--


