\echo Use "CREATE EXTENSION rowmatch" to load this file. \quit

GRANT USAGE ON SCHEMA rowmatch TO PUBLIC;

-- Queries. Their text has a type of its own so that reading a literal loads the library, whose hook
-- then replaces the call with a subquery.

CREATE TYPE rowmatch.query_text;

CREATE FUNCTION rowmatch._query_text_in(cstring) RETURNS rowmatch.query_text
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'rowmatch_query_text_in';
CREATE FUNCTION rowmatch._query_text_out(rowmatch.query_text) RETURNS cstring
    LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE AS 'textout';
CREATE FUNCTION rowmatch._query_text_recv(internal) RETURNS rowmatch.query_text
    LANGUAGE internal STABLE STRICT PARALLEL SAFE AS 'textrecv';
CREATE FUNCTION rowmatch._query_text_send(rowmatch.query_text) RETURNS bytea
    LANGUAGE internal STABLE STRICT PARALLEL SAFE AS 'textsend';

CREATE TYPE rowmatch.query_text (
    INPUT = rowmatch._query_text_in, OUTPUT = rowmatch._query_text_out,
    RECEIVE = rowmatch._query_text_recv, SEND = rowmatch._query_text_send,
    LIKE = pg_catalog.text);
CREATE CAST (pg_catalog.text AS rowmatch.query_text) WITHOUT FUNCTION AS IMPLICIT;
CREATE CAST (pg_catalog.varchar AS rowmatch.query_text) WITHOUT FUNCTION AS IMPLICIT;

COMMENT ON TYPE rowmatch.query_text IS 'text of a SELECT with MATCH_RECOGNIZE clauses';
COMMENT ON FUNCTION rowmatch._query_text_in(cstring) IS 'I/O';
COMMENT ON FUNCTION rowmatch._query_text_out(rowmatch.query_text) IS 'I/O';
COMMENT ON FUNCTION rowmatch._query_text_recv(internal) IS 'I/O';
COMMENT ON FUNCTION rowmatch._query_text_send(rowmatch.query_text) IS 'I/O';

CREATE FUNCTION rowmatch.query(sql rowmatch.query_text)
    RETURNS SETOF text LANGUAGE c VOLATILE AS 'MODULE_PATHNAME', 'rowmatch_query';
COMMENT ON FUNCTION rowmatch.query(rowmatch.query_text)
    IS 'runs a query, as SELECT * FROM rowmatch.query(...)';

CREATE FUNCTION rowmatch.query(sql rowmatch.query_text, VARIADIC arguments "any")
    RETURNS SETOF text LANGUAGE c VOLATILE AS 'MODULE_PATHNAME', 'rowmatch_query';
COMMENT ON FUNCTION rowmatch.query(rowmatch.query_text, "any")
    IS 'runs a query, as SELECT * FROM rowmatch.query(...), given values for $1, $2, ...';

CREATE FUNCTION rowmatch.match_recognize(sql rowmatch.query_text)
    RETURNS SETOF record LANGUAGE c VOLATILE AS 'MODULE_PATHNAME', 'rowmatch_match_recognize';
COMMENT ON FUNCTION rowmatch.match_recognize(rowmatch.query_text)
    IS 'runs a query in FROM, with a column definition list';

CREATE FUNCTION rowmatch.match_recognize(sql rowmatch.query_text, VARIADIC arguments "any")
    RETURNS SETOF record LANGUAGE c VOLATILE AS 'MODULE_PATHNAME', 'rowmatch_match_recognize';
COMMENT ON FUNCTION rowmatch.match_recognize(rowmatch.query_text, "any")
    IS 'runs a query in FROM, with a column definition list, given values for $1, $2, ...';

CREATE FUNCTION rowmatch.describe(sql rowmatch.query_text)
    RETURNS text LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'rowmatch_describe';
COMMENT ON FUNCTION rowmatch.describe(rowmatch.query_text)
    IS 'column definition list for a query';

CREATE FUNCTION rowmatch.describe(sql rowmatch.query_text, VARIADIC arguments "any")
    RETURNS text LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'rowmatch_describe';
COMMENT ON FUNCTION rowmatch.describe(rowmatch.query_text, "any")
    IS 'column definition list for a query, given values for $1, $2, ...';

-- Markers. A MATCH_RECOGNIZE clause is lowered to calls of these, and views store the calls, so
-- their signatures are a storage format (docs/lowering.md). The planner replaces them with a
-- RowMatch scan; any that is run raises an error.

CREATE FUNCTION rowmatch._support(internal) RETURNS internal
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'rowmatch_marker_support';
COMMENT ON FUNCTION rowmatch._support(internal) IS 'planner support for the markers';

CREATE FUNCTION rowmatch._matched(spec text, conditions boolean[], bounds bigint[]) RETURNS boolean
    LANGUAGE c WINDOW STABLE PARALLEL SAFE SUPPORT rowmatch._support
    AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._matched(text, boolean[], bigint[])
    IS 'marker for a MATCH_RECOGNIZE clause';

CREATE FUNCTION rowmatch._matched(spec text, conditions boolean[], bounds bigint[], within "any")
    RETURNS boolean
    LANGUAGE c WINDOW STABLE PARALLEL SAFE SUPPORT rowmatch._support
    AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._matched(text, boolean[], bigint[], "any")
    IS 'marker for a MATCH_RECOGNIZE clause with WITHIN';

CREATE FUNCTION rowmatch._measure(value anycompatible) RETURNS anycompatible
    LANGUAGE c WINDOW STABLE PARALLEL SAFE SUPPORT rowmatch._support
    AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._measure(anycompatible) IS 'marker for an item of MEASURES';

CREATE FUNCTION rowmatch._define(variable text, condition boolean) RETURNS boolean
    LANGUAGE c STABLE PARALLEL SAFE SUPPORT rowmatch._support
    AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._define(text, boolean) IS 'marker for an item of DEFINE';

CREATE FUNCTION rowmatch._navigate(how text, variable text, logical bigint, physical bigint,
                                   value anycompatible) RETURNS anycompatible
    LANGUAGE c STABLE PARALLEL SAFE SUPPORT rowmatch._support
    AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._navigate(text, text, bigint, bigint, anycompatible)
    IS 'marker for a column reference, FIRST, LAST, PREV or NEXT';

CREATE FUNCTION rowmatch._aggregate(how text, variable text, call anycompatible)
    RETURNS anycompatible
    LANGUAGE c STABLE PARALLEL SAFE SUPPORT rowmatch._support
    AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._aggregate(text, text, anycompatible)
    IS 'marker for an aggregate over the rows of a match';

CREATE FUNCTION rowmatch._classifier() RETURNS text
    LANGUAGE c STABLE PARALLEL SAFE SUPPORT rowmatch._support
    AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._classifier() IS 'marker for CLASSIFIER';

CREATE FUNCTION rowmatch._classifier(anchor "any") RETURNS text
    LANGUAGE c STABLE PARALLEL SAFE SUPPORT rowmatch._support
    AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._classifier("any") IS 'marker for CLASSIFIER';

CREATE FUNCTION rowmatch._match_number() RETURNS bigint
    LANGUAGE c STABLE PARALLEL SAFE SUPPORT rowmatch._support
    AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._match_number() IS 'marker for MATCH_NUMBER';

CREATE FUNCTION rowmatch._match_number(anchor "any") RETURNS bigint
    LANGUAGE c STABLE PARALLEL SAFE SUPPORT rowmatch._support
    AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._match_number("any") IS 'marker for MATCH_NUMBER';

-- These two appear only in plans. Their first argument keeps SQL from calling them.

CREATE FUNCTION rowmatch._planned_aggregate(internal, VARIADIC "any") RETURNS boolean
    LANGUAGE c STABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._planned_aggregate(internal, "any")
    IS 'planned form of an aggregate marker';

CREATE FUNCTION rowmatch._operand(internal) RETURNS boolean
    LANGUAGE c STABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'rowmatch_operand';
COMMENT ON FUNCTION rowmatch._operand(internal)
    IS 'reads a value of the current match for the expression evaluator';

-- Materialized views (docs/view-internals.md).

-- The tables that pg_dump reads hold no secret, and anyone may read them, or no ordinary role could
-- dump a database that has the extension. This keeps them unwritten whatever privileges there are.
CREATE FUNCTION rowmatch._guard_catalog() RETURNS trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_guard_catalog';
COMMENT ON FUNCTION rowmatch._guard_catalog()
    IS 'refuses a write to a table of the extension by anyone but its owner';

CREATE SEQUENCE rowmatch._matview_id AS integer;
COMMENT ON SEQUENCE rowmatch._matview_id IS 'numbers the materialized views';

-- src/views/store/catalog.cpp knows the order of the columns.
CREATE TABLE rowmatch._matview (
    id                   integer PRIMARY KEY,
    matview              regclass NOT NULL UNIQUE,
    query                text NOT NULL,
    incremental          boolean NOT NULL,
    emit                 text NOT NULL,
    settings             text[] NOT NULL,
    populated            boolean NOT NULL,
    generation           bigint NOT NULL,
    fingerprint          bigint NOT NULL,
    skip_degradations    bigint NOT NULL,
    last_refresh         timestamptz,
    rebuilding           boolean NOT NULL,
    rebuild_fingerprint  bigint NOT NULL,
    rebuild_estimate     bigint NOT NULL,
    rebuild_microseconds bigint NOT NULL,
    rebuild_pending      bigint NOT NULL
) USING heap;
CREATE TRIGGER guard BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON rowmatch._matview
    EXECUTE FUNCTION rowmatch._guard_catalog();
ALTER TABLE rowmatch._matview ENABLE ALWAYS TRIGGER guard;
COMMENT ON TABLE rowmatch._matview IS 'the state of each materialized view';

SELECT pg_catalog.pg_extension_config_dump('rowmatch._matview', '');
SELECT pg_catalog.pg_extension_config_dump('rowmatch._matview_id', '');
GRANT SELECT ON rowmatch._matview, rowmatch._matview_id TO PUBLIC;

CREATE UNLOGGED TABLE rowmatch._crash_token (token bigint NOT NULL) USING heap;
ALTER TABLE rowmatch._crash_token ENABLE ROW LEVEL SECURITY;
COMMENT ON TABLE rowmatch._crash_token IS 'shows whether a crash has emptied the unlogged tables';

CREATE FUNCTION rowmatch.create_matview(name text, query text, emit text DEFAULT 'updates',
                                        lateness text DEFAULT NULL, max_ahead text DEFAULT NULL,
                                        background boolean DEFAULT false,
                                        populate boolean DEFAULT true) RETURNS regclass
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_create_matview';
COMMENT ON FUNCTION rowmatch.create_matview(text, text, text, text, text, boolean, boolean)
    IS 'creates a table that rowmatch.refresh keeps equal to a query';

CREATE FUNCTION rowmatch.refresh(matview regclass, OUT partitions bigint, OUT rows_read bigint,
                                 OUT inserted bigint, OUT updated bigint, OUT deleted bigint)
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'rowmatch_refresh';
COMMENT ON FUNCTION rowmatch.refresh(regclass) IS 'brings a materialized view up to date';

CREATE FUNCTION rowmatch.verify(matview regclass) RETURNS TABLE (difference text, data text)
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'rowmatch_verify';
COMMENT ON FUNCTION rowmatch.verify(regclass)
    IS 'the rows by which a materialized view and its query differ';

CREATE PROCEDURE rowmatch.rebuild(matview regclass, batch_rows bigint DEFAULT 100000)
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_rebuild';
COMMENT ON PROCEDURE rowmatch.rebuild(regclass, bigint)
    IS 'computes a materialized view from scratch, in batches that survive an interruption';

CREATE FUNCTION rowmatch.abandon_rebuild(matview regclass) RETURNS boolean
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'rowmatch_abandon_rebuild';
COMMENT ON FUNCTION rowmatch.abandon_rebuild(regclass)
    IS 'discards an interrupted rebuild, and tells whether there was one';

CREATE FUNCTION rowmatch.declare_stream(source regclass, kind text) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_declare_stream';
COMMENT ON FUNCTION rowmatch.declare_stream(regclass, text)
    IS 'declares a table to be an append_only, retract or upsert stream';

CREATE FUNCTION rowmatch.stream_kind(sql text) RETURNS text
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'rowmatch_stream_kind';
COMMENT ON FUNCTION rowmatch.stream_kind(text) IS 'the stream kind of a query''s input';

CREATE FUNCTION rowmatch.advance_watermark(matview regclass, "to" text) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_advance_watermark';
COMMENT ON FUNCTION rowmatch.advance_watermark(regclass, text)
    IS 'refreshes a view that emits final matches, with its watermark at least this high';

CREATE FUNCTION rowmatch._clock(id integer) RETURNS TABLE (watermark text, late_rows bigint)
    LANGUAGE c STABLE STRICT ROWS 1 AS 'MODULE_PATHNAME', 'rowmatch_clock';
COMMENT ON FUNCTION rowmatch._clock(integer)
    IS 'the watermark and the late rows of a final view that the caller may read';

CREATE FUNCTION rowmatch._input_kind(id integer) RETURNS text
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'rowmatch_input_kind';
COMMENT ON FUNCTION rowmatch._input_kind(integer)
    IS 'the stream kind of a materialized view''s input';

CREATE FUNCTION rowmatch._stream() RETURNS trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_stream';
COMMENT ON FUNCTION rowmatch._stream()
    IS 'records the stream kind of a table, and refuses an UPDATE if it is append_only';

CREATE FUNCTION rowmatch._capture() RETURNS trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_capture';
COMMENT ON FUNCTION rowmatch._capture() IS 'logs a change to the source of a materialized view';

CREATE FUNCTION rowmatch._has_key(id integer, branch integer, VARIADIC columns "any") RETURNS boolean
    LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'rowmatch_has_key';
COMMENT ON FUNCTION rowmatch._has_key(integer, integer, "any")
    IS 'whether a materialized view can compute the partition key of a source row';

CREATE FUNCTION rowmatch._guard() RETURNS trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_guard';
COMMENT ON FUNCTION rowmatch._guard() IS 'refuses a write to a materialized view';

CREATE FUNCTION rowmatch._after_drop() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_after_drop';
COMMENT ON FUNCTION rowmatch._after_drop() IS 'drops what a dropped materialized view leaves';
CREATE EVENT TRIGGER rowmatch_after_drop ON sql_drop EXECUTE FUNCTION rowmatch._after_drop();
ALTER EVENT TRIGGER rowmatch_after_drop ENABLE ALWAYS;

CREATE FUNCTION rowmatch._before_drop_extension() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_before_drop_extension';
COMMENT ON FUNCTION rowmatch._before_drop_extension()
    IS 'makes the side tables of restored materialized views go with the extension';
CREATE EVENT TRIGGER rowmatch_before_drop_extension ON ddl_command_start
    WHEN TAG IN ('DROP EXTENSION') EXECUTE FUNCTION rowmatch._before_drop_extension();
ALTER EVENT TRIGGER rowmatch_before_drop_extension ENABLE ALWAYS;

CREATE FUNCTION rowmatch._after_alter() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_after_alter';
COMMENT ON FUNCTION rowmatch._after_alter()
    IS 'checks what ALTER TABLE has done to a materialized view or its source';
CREATE EVENT TRIGGER rowmatch_after_alter ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
    EXECUTE FUNCTION rowmatch._after_alter();
ALTER EVENT TRIGGER rowmatch_after_alter ENABLE ALWAYS;

CREATE FUNCTION rowmatch._owns(id integer) RETURNS boolean
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'rowmatch_owns';
COMMENT ON FUNCTION rowmatch._owns(integer) IS 'whether the caller owns a materialized view';

CREATE FUNCTION rowmatch._is_stale(id integer) RETURNS boolean
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'rowmatch_is_stale';
COMMENT ON FUNCTION rowmatch._is_stale(integer) IS 'whether a refresh would have work to do';

CREATE FUNCTION rowmatch._failures(id integer, generation bigint)
    RETURNS TABLE (partition_key text, sqlstate text, message text)
    LANGUAGE c STABLE STRICT ROWS 1 AS 'MODULE_PATHNAME', 'rowmatch_failures';
COMMENT ON FUNCTION rowmatch._failures(integer, bigint)
    IS 'the failed partitions of a materialized view that the caller owns';

CREATE FUNCTION rowmatch._load_progress(id integer)
    RETURNS TABLE (rows_done bigint, completed boolean)
    LANGUAGE c STABLE STRICT ROWS 1 AS 'MODULE_PATHNAME', 'rowmatch_load_progress';
COMMENT ON FUNCTION rowmatch._load_progress(integer)
    IS 'sums up the progress table of a materialized view that the caller owns';

CREATE VIEW rowmatch.matviews AS
SELECT matview, query,
       CASE WHEN incremental THEN 'incremental' ELSE 'rebuild' END AS maintenance,
       emit, rowmatch._input_kind(id) AS input_kind,
       CASE emit WHEN 'final' THEN 'append_only' ELSE 'retract' END AS output_kind,
       CASE WHEN rebuilding THEN 'rebuilding' WHEN populated THEN 'ready' ELSE 'unpopulated' END
           AS state,
       rowmatch._is_stale(id) AS stale,
       (SELECT watermark FROM rowmatch._clock(id)) AS watermark,
       CASE emit WHEN 'final' THEN (SELECT late_rows FROM rowmatch._clock(id)) ELSE 0 END
           AS late_rows,
       skip_degradations, last_refresh,
       pg_catalog.to_regclass('rowmatch.staging_' || id::text) AS staging_table,
       pg_catalog.to_regclass('rowmatch.progress_' || id::text) AS progress_table,
       pg_catalog.to_regclass('rowmatch.pending_' || id::text) AS pending_table
FROM rowmatch._matview;
COMMENT ON VIEW rowmatch.matviews IS 'the materialized views';

CREATE VIEW rowmatch.matview_errors AS
SELECT m.matview, f.partition_key, f.sqlstate, f.message
FROM rowmatch._matview m, rowmatch._failures(m.id, m.generation) f;
COMMENT ON VIEW rowmatch.matview_errors
    IS 'the partitions of the caller''s materialized views that could not be matched';

CREATE VIEW rowmatch.rebuild_progress AS
SELECT m.matview,
       (SELECT l.pid FROM pg_catalog.pg_locks l JOIN pg_catalog.pg_database d ON d.oid = l.database
        WHERE l.locktype = 'object' AND d.datname = pg_catalog.current_database()
          AND l.classid = 'rowmatch._matview'::regclass::oid AND l.objid = m.id::oid
          AND l.objsubid = 1 AND l.granted LIMIT 1) AS pid,
       CASE WHEN p.completed THEN 'merge' ELSE 'load' END AS phase,
       p.rows_done, t.rows_total,
       CASE WHEN p.completed THEN 100.0
            ELSE pg_catalog.round(100.0 * p.rows_done / GREATEST(t.rows_total, 1), 1) END AS percent,
       CASE WHEN NOT p.completed
            THEN interval '1 microsecond' * (m.rebuild_microseconds::float8
                 * (t.rows_total - p.rows_done)::float8 / NULLIF(p.rows_done, 0)::float8)
       END AS time_left
FROM rowmatch._matview m, rowmatch._load_progress(m.id) p,
     LATERAL (SELECT CASE WHEN p.completed THEN p.rows_done
                          ELSE GREATEST(m.rebuild_estimate, p.rows_done) END) t (rows_total)
WHERE m.rebuilding;
COMMENT ON VIEW rowmatch.rebuild_progress
    IS 'the unfinished rebuilds of the caller''s materialized views';

GRANT SELECT ON rowmatch.matviews, rowmatch.matview_errors, rowmatch.rebuild_progress TO PUBLIC;

-- Changelogs (docs/changelogs.md).

CREATE FUNCTION rowmatch.subscribe(matview regclass, consumer text, kind text) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_subscribe';
COMMENT ON FUNCTION rowmatch.subscribe(regclass, text, text)
    IS 'starts to keep the changes of a materialized view for a consumer';

CREATE FUNCTION rowmatch.unsubscribe(matview regclass, consumer text) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_unsubscribe';
COMMENT ON FUNCTION rowmatch.unsubscribe(regclass, text)
    IS 'forgets a consumer and the changes kept for it';

CREATE FUNCTION rowmatch.changes(matview anyelement, consumer text, max_rows bigint DEFAULT NULL)
    RETURNS TABLE (seq bigint, op text, data anyelement)
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_changes';
COMMENT ON FUNCTION rowmatch.changes(anyelement, text, bigint)
    IS 'returns and consumes the next changes of a materialized view';

CREATE FUNCTION rowmatch._consumers(id integer)
    RETURNS TABLE (consumer text, kind text, last_seq bigint, backlog bigint)
    LANGUAGE c STABLE STRICT ROWS 2 AS 'MODULE_PATHNAME', 'rowmatch_consumers';
COMMENT ON FUNCTION rowmatch._consumers(integer)
    IS 'the consumers of a materialized view that the caller may read';

CREATE VIEW rowmatch.consumers AS
SELECT m.matview, c.consumer, c.kind, c.last_seq, c.backlog
FROM rowmatch._matview m, rowmatch._consumers(m.id) c;
COMMENT ON VIEW rowmatch.consumers IS 'the consumers of changelogs, and their backlogs';
GRANT SELECT ON rowmatch.consumers TO PUBLIC;

CREATE FUNCTION rowmatch.to_retract(name text, log regclass, key name[], sequence name, op name)
    RETURNS regclass LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_to_retract';
COMMENT ON FUNCTION rowmatch.to_retract(text, regclass, name[], name, name)
    IS 'creates a materialized view of the latest row for each key of an upsert log';

CREATE FUNCTION rowmatch._is_upsert(op anyelement, lacks_sequence boolean) RETURNS boolean
    LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'rowmatch_is_upsert';
COMMENT ON FUNCTION rowmatch._is_upsert(anyelement, boolean)
    IS 'whether a record of an upsert log gives its key a row, rather than deleting it';

-- Apart from _matview, which every refresh updates, because committing writers read it.
CREATE TABLE rowmatch._background (id integer PRIMARY KEY) USING heap;
CREATE TRIGGER guard BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON rowmatch._background
    EXECUTE FUNCTION rowmatch._guard_catalog();
ALTER TABLE rowmatch._background ENABLE ALWAYS TRIGGER guard;
COMMENT ON TABLE rowmatch._background IS 'the materialized views that a worker refreshes';
SELECT pg_catalog.pg_extension_config_dump('rowmatch._background', '');
GRANT SELECT ON rowmatch._background TO PUBLIC;

CREATE VIEW rowmatch.background_matviews AS
SELECT m.matview, rowmatch._is_stale(id) AS stale, m.last_refresh
FROM rowmatch._matview m JOIN rowmatch._background USING (id);
COMMENT ON VIEW rowmatch.background_matviews IS 'the materialized views that a worker refreshes';
GRANT SELECT ON rowmatch.background_matviews TO PUBLIC;
