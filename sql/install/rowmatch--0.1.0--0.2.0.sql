\echo Use "ALTER EXTENSION rowmatch UPDATE" to load this file. \quit

-- A new installation runs the script of 0.1.0 and then this one, so it equals an updated one.

-- Queries.

CREATE FUNCTION rowmatch._match_row_number() RETURNS bigint
    LANGUAGE c STABLE PARALLEL SAFE SUPPORT rowmatch._support
    AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._match_row_number() IS 'marker for MATCH_ROW_NUMBER';

CREATE FUNCTION rowmatch._match_row_number(anchor "any") RETURNS bigint
    LANGUAGE c STABLE PARALLEL SAFE SUPPORT rowmatch._support
    AS 'MODULE_PATHNAME', 'rowmatch_marker';
COMMENT ON FUNCTION rowmatch._match_row_number("any") IS 'marker for MATCH_ROW_NUMBER';

CREATE FUNCTION rowmatch.trace(sql rowmatch.query_text, partition text DEFAULT NULL,
                               at anycompatible DEFAULT NULL::text)
    RETURNS TABLE (step integer, order_key text, variable text, passed boolean, detail text)
    LANGUAGE c VOLATILE AS 'MODULE_PATHNAME', 'rowmatch_trace';
COMMENT ON FUNCTION rowmatch.trace(rowmatch.query_text, text, anycompatible)
    IS 'the tests that a row pattern makes from one row, and their outcome';

CREATE FUNCTION rowmatch._trace(site internal, VARIADIC "any") RETURNS boolean
    LANGUAGE c VOLATILE AS 'MODULE_PATHNAME', 'rowmatch_trace_test';
COMMENT ON FUNCTION rowmatch._trace(internal, "any") IS 'records one test for rowmatch.trace';

-- Materialized views (docs/view-internals.md).

-- Side relations belong to their view's owner, who must be able to create them in a restore.
CREATE SCHEMA rowmatch_state;
COMMENT ON SCHEMA rowmatch_state IS 'the side tables of rowmatch''s materialized views';
GRANT USAGE, CREATE ON SCHEMA rowmatch_state TO PUBLIC;

-- These tables stay, so that a dump made by 0.1.0 restores. They are dumped only while they have
-- rows; see src/views/catalog/format_1.h.
UPDATE pg_catalog.pg_extension SET extconfig = NULL, extcondition = NULL WHERE extname = 'rowmatch';
COMMENT ON TABLE rowmatch._matview IS 'the materialized views of 0.1.0 that are not yet migrated';
COMMENT ON TABLE rowmatch._background IS 'those of them that a worker refreshes';

CREATE FUNCTION rowmatch._guard_side_table() RETURNS trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_guard_side_table';
COMMENT ON FUNCTION rowmatch._guard_side_table() IS 'refuses a write to a side table';

CREATE FUNCTION rowmatch._before_table_command() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_before_table_command';
COMMENT ON FUNCTION rowmatch._before_table_command()
    IS 'prepares a materialized view for ALTER TABLE or DROP TABLE';
CREATE EVENT TRIGGER rowmatch_before_table_command ON ddl_command_start
    WHEN TAG IN ('ALTER TABLE', 'DROP TABLE') EXECUTE FUNCTION rowmatch._before_table_command();
ALTER EVENT TRIGGER rowmatch_before_table_command ENABLE ALWAYS;

CREATE FUNCTION rowmatch._after_create() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_after_create';
COMMENT ON FUNCTION rowmatch._after_create()
    IS 'follows a restored materialized view, a new inheritance child or a replaced view';
CREATE EVENT TRIGGER rowmatch_after_create ON ddl_command_end
    WHEN TAG IN ('CREATE TRIGGER', 'CREATE TABLE', 'CREATE VIEW')
    EXECUTE FUNCTION rowmatch._after_create();
ALTER EVENT TRIGGER rowmatch_after_create ENABLE ALWAYS;

-- An option may be text or a value of its own type, and is read from its text either way. Unlike
-- "any", a type with casts also takes an untyped parameter.

CREATE TYPE rowmatch.argument;
CREATE FUNCTION rowmatch._argument_in(cstring) RETURNS rowmatch.argument
    LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE AS 'textin';
CREATE FUNCTION rowmatch._argument_out(rowmatch.argument) RETURNS cstring
    LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE AS 'textout';
CREATE FUNCTION rowmatch._argument_recv(internal) RETURNS rowmatch.argument
    LANGUAGE internal STABLE STRICT PARALLEL SAFE AS 'textrecv';
CREATE FUNCTION rowmatch._argument_send(rowmatch.argument) RETURNS bytea
    LANGUAGE internal STABLE STRICT PARALLEL SAFE AS 'textsend';
CREATE TYPE rowmatch.argument (
    INPUT = rowmatch._argument_in, OUTPUT = rowmatch._argument_out,
    RECEIVE = rowmatch._argument_recv, SEND = rowmatch._argument_send, LIKE = pg_catalog.text);
COMMENT ON TYPE rowmatch.argument IS 'an option of a materialized view, as text or as a typed value';
COMMENT ON FUNCTION rowmatch._argument_in(cstring) IS 'I/O';
COMMENT ON FUNCTION rowmatch._argument_out(rowmatch.argument) IS 'I/O';
COMMENT ON FUNCTION rowmatch._argument_recv(internal) IS 'I/O';
COMMENT ON FUNCTION rowmatch._argument_send(rowmatch.argument) IS 'I/O';

CREATE CAST (text AS rowmatch.argument) WITHOUT FUNCTION AS IMPLICIT;
CREATE CAST (varchar AS rowmatch.argument) WITHOUT FUNCTION AS IMPLICIT;
CREATE CAST (name AS rowmatch.argument) WITH INOUT AS IMPLICIT;
CREATE CAST (smallint AS rowmatch.argument) WITH INOUT AS IMPLICIT;
CREATE CAST (integer AS rowmatch.argument) WITH INOUT AS IMPLICIT;
CREATE CAST (bigint AS rowmatch.argument) WITH INOUT AS IMPLICIT;
CREATE CAST (numeric AS rowmatch.argument) WITH INOUT AS IMPLICIT;
CREATE CAST (real AS rowmatch.argument) WITH INOUT AS IMPLICIT;
CREATE CAST (double precision AS rowmatch.argument) WITH INOUT AS IMPLICIT;
CREATE CAST (interval AS rowmatch.argument) WITH INOUT AS IMPLICIT;
CREATE CAST (date AS rowmatch.argument) WITH INOUT AS IMPLICIT;
CREATE CAST (time AS rowmatch.argument) WITH INOUT AS IMPLICIT;
CREATE CAST (timestamp AS rowmatch.argument) WITH INOUT AS IMPLICIT;

-- Some date styles print a time zone's abbreviation, which may be read as another zone's.
CREATE FUNCTION rowmatch._argument(timestamptz) RETURNS rowmatch.argument
    STABLE STRICT PARALLEL SAFE SET DateStyle = ISO RETURN $1::text;
COMMENT ON FUNCTION rowmatch._argument(timestamptz) IS 'convert timestamptz to argument';
CREATE CAST (timestamptz AS rowmatch.argument) WITH FUNCTION rowmatch._argument AS IMPLICIT;

-- A call that the function of 0.1.0 can take still goes to that one, since its name is text.
CREATE FUNCTION rowmatch.create_matview(
    name rowmatch.argument, query text, emit text DEFAULT 'updates',
    lateness rowmatch.argument DEFAULT NULL, max_ahead rowmatch.argument DEFAULT NULL,
    background boolean DEFAULT false, populate boolean DEFAULT true,
    max_delay rowmatch.argument DEFAULT NULL, watermark_per text DEFAULT NULL,
    watermark rowmatch.argument DEFAULT NULL, freeze_after rowmatch.argument DEFAULT NULL,
    on_error text DEFAULT NULL, paused boolean DEFAULT NULL, replace boolean DEFAULT false)
    RETURNS regclass LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_create_matview';
COMMENT ON FUNCTION rowmatch.create_matview(
    rowmatch.argument, text, text, rowmatch.argument, rowmatch.argument, boolean, boolean,
    rowmatch.argument, text, rowmatch.argument, rowmatch.argument, text, boolean, boolean)
    IS 'creates or replaces a table that rowmatch.refresh keeps equal to a query';

CREATE FUNCTION rowmatch.alter_matview(
    matview regclass, query text DEFAULT NULL, lateness rowmatch.argument DEFAULT NULL,
    max_ahead rowmatch.argument DEFAULT NULL, max_delay rowmatch.argument DEFAULT NULL,
    watermark_per text DEFAULT NULL, watermark rowmatch.argument DEFAULT NULL,
    freeze_after rowmatch.argument DEFAULT NULL, on_error text DEFAULT NULL,
    background boolean DEFAULT NULL, paused boolean DEFAULT NULL)
    RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_alter_matview';
COMMENT ON FUNCTION rowmatch.alter_matview IS 'changes the query or the options of a materialized view';

CREATE FUNCTION rowmatch.subscribe(matview regclass, consumer rowmatch.argument, kind text,
                                   start text DEFAULT 'beginning', reader name DEFAULT NULL)
    RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_subscribe';
COMMENT ON FUNCTION rowmatch.subscribe(regclass, rowmatch.argument, text, text, name)
    IS 'starts to keep the changes of a materialized view for a consumer';

CREATE FUNCTION rowmatch.declare_stream(source regclass, kind rowmatch.argument,
                                        mutable name[] DEFAULT NULL)
    RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_declare_stream';
COMMENT ON FUNCTION rowmatch.declare_stream(regclass, rowmatch.argument, name[])
    IS 'declares a table to be an append_only, retract or upsert stream';

CREATE FUNCTION rowmatch.advance_watermark(matview regclass, "to" rowmatch.argument) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_advance_watermark';
COMMENT ON FUNCTION rowmatch.advance_watermark(regclass, rowmatch.argument)
    IS 'refreshes a view that emits final matches, with its watermark at least this high';

CREATE FUNCTION rowmatch.reset(matview regclass) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_reset';
COMMENT ON FUNCTION rowmatch.reset(regclass)
    IS 'mends a materialized view, and computes it from its sources as a new one would be';

CREATE FUNCTION rowmatch.rejected(matview regclass)
    RETURNS TABLE (at timestamptz, reason text, message text, data jsonb)
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'rowmatch_rejected';
COMMENT ON FUNCTION rowmatch.rejected(regclass)
    IS 'the latest rows that a view of final matches has left out, as late or for an error';

-- The status views.

CREATE FUNCTION rowmatch._matviews() RETURNS TABLE (id integer, matview regclass)
    LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'rowmatch_matviews';
COMMENT ON FUNCTION rowmatch._matviews() IS 'lists the materialized views';

CREATE FUNCTION rowmatch._options(id integer)
    RETURNS TABLE (maintenance text, emit text, staging_table regclass, progress_table regclass,
                   pending_table regclass, lateness text, max_ahead text, max_delay text,
                   watermark_per text, freeze_after text, on_error text, background boolean,
                   paused boolean)
    LANGUAGE c STABLE STRICT ROWS 1 AS 'MODULE_PATHNAME', 'rowmatch_options';
COMMENT ON FUNCTION rowmatch._options(integer) IS 'the options of a materialized view';

CREATE FUNCTION rowmatch._state(id integer)
    RETURNS TABLE (state text, skip_degradations bigint, last_refresh timestamptz, last_error text,
                   last_error_at timestamptz)
    LANGUAGE c STABLE STRICT ROWS 1 AS 'MODULE_PATHNAME', 'rowmatch_state';
COMMENT ON FUNCTION rowmatch._state(integer) IS 'whether a materialized view is whole, and ready';

CREATE FUNCTION rowmatch._backlog(id integer) RETURNS TABLE (pending_changes bigint, lag interval)
    LANGUAGE c STABLE STRICT ROWS 1 AS 'MODULE_PATHNAME', 'rowmatch_backlog';
COMMENT ON FUNCTION rowmatch._backlog(integer) IS 'how far behind a materialized view is';

CREATE FUNCTION rowmatch._query_of(id integer) RETURNS text
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'rowmatch_query_of';
COMMENT ON FUNCTION rowmatch._query_of(integer) IS 'the query of a materialized view';

CREATE FUNCTION rowmatch._state_bytes(id integer) RETURNS bigint
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'rowmatch_state_bytes';
COMMENT ON FUNCTION rowmatch._state_bytes(integer) IS 'the size of a materialized view''s side tables';

-- DISTINCT ON lets the planner leave out a join whose columns are not asked for.
CREATE OR REPLACE VIEW rowmatch.matviews AS
SELECT matview, rowmatch._query_of(id) AS query, maintenance, emit,
       rowmatch._input_kind(id) AS input_kind,
       CASE emit WHEN 'final' THEN 'append_only' WHEN 'updates' THEN 'retract' END AS output_kind,
       state, rowmatch._is_stale(id) AS stale, watermark,
       CASE emit WHEN 'final' THEN late_rows ELSE 0 END AS late_rows,
       skip_degradations, last_refresh, staging_table, progress_table, pending_table,
       lateness, max_ahead, max_delay, watermark_per, freeze_after, on_error, background, paused,
       pending_changes, lag, rowmatch._state_bytes(id) AS state_bytes, last_error, last_error_at
FROM rowmatch._matviews()
LEFT JOIN rowmatch._options(id) ON true
LEFT JOIN LATERAL (SELECT DISTINCT ON (id) id, * FROM rowmatch._state(id)) s USING (id)
LEFT JOIN LATERAL (SELECT DISTINCT ON (id) id, * FROM rowmatch._clock(id)) c USING (id)
LEFT JOIN LATERAL (SELECT DISTINCT ON (id) id, * FROM rowmatch._backlog(id)) b USING (id);

CREATE FUNCTION rowmatch._failures(id integer)
    RETURNS TABLE (partition_key text, sqlstate text, message text)
    LANGUAGE c STABLE STRICT ROWS 1 AS 'MODULE_PATHNAME', 'rowmatch_failures';
COMMENT ON FUNCTION rowmatch._failures(integer)
    IS 'the failed partitions of a materialized view that the caller owns';

CREATE OR REPLACE VIEW rowmatch.matview_errors AS
SELECT matview, partition_key, sqlstate, message FROM rowmatch._matviews(), rowmatch._failures(id);
DROP FUNCTION rowmatch._failures(integer, bigint);

CREATE FUNCTION rowmatch._rebuild_progress(id integer)
    RETURNS TABLE (rows_done bigint, completed boolean, estimate bigint, microseconds bigint)
    LANGUAGE c STABLE STRICT ROWS 1 AS 'MODULE_PATHNAME', 'rowmatch_load_progress';
COMMENT ON FUNCTION rowmatch._rebuild_progress(integer)
    IS 'sums up the unfinished rebuild of a materialized view that the caller owns';

CREATE OR REPLACE VIEW rowmatch.rebuild_progress AS
SELECT m.matview,
       (SELECT l.pid FROM pg_catalog.pg_locks l JOIN pg_catalog.pg_database d ON d.oid = l.database
        WHERE l.locktype = 'object' AND d.datname = pg_catalog.current_database()
          AND l.classid = 'pg_catalog.pg_class'::regclass::oid AND l.objid = m.matview::oid
          AND l.objsubid = 1 AND l.granted LIMIT 1) AS pid,
       CASE WHEN p.completed THEN 'merge' ELSE 'load' END AS phase,
       p.rows_done, t.rows_total,
       CASE WHEN p.completed THEN 100.0
            ELSE pg_catalog.round(100.0 * p.rows_done / GREATEST(t.rows_total, 1), 1) END AS percent,
       CASE WHEN NOT p.completed
            THEN interval '1 microsecond' * (p.microseconds::float8
                 * (t.rows_total - p.rows_done)::float8 / NULLIF(p.rows_done, 0)::float8)
       END AS time_left
FROM rowmatch._matviews() m, rowmatch._rebuild_progress(m.id) p,
     LATERAL (SELECT CASE WHEN p.completed THEN p.rows_done
                          ELSE GREATEST(p.estimate, p.rows_done) END) t (rows_total);

CREATE FUNCTION rowmatch._consumers_of(id integer)
    RETURNS TABLE (consumer text, kind text, last_seq bigint, backlog bigint, reader text)
    LANGUAGE c STABLE STRICT ROWS 2 AS 'MODULE_PATHNAME', 'rowmatch_consumers';
COMMENT ON FUNCTION rowmatch._consumers_of(integer)
    IS 'the consumers of a materialized view that the caller may read';

CREATE OR REPLACE VIEW rowmatch.consumers AS
SELECT matview, consumer, kind, last_seq, backlog, reader
FROM rowmatch._matviews(), rowmatch._consumers_of(id);
DROP FUNCTION rowmatch._consumers(integer);

CREATE OR REPLACE VIEW rowmatch.background_matviews AS
SELECT matview, stale, last_refresh FROM rowmatch.matviews WHERE background;

DROP FUNCTION rowmatch._load_progress(integer);

-- This comes last, since it needs all of the above.
CREATE FUNCTION rowmatch._migrate() RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_migrate';
SELECT rowmatch._migrate();
DROP FUNCTION rowmatch._migrate();
