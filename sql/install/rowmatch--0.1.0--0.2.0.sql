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

CREATE FUNCTION rowmatch._after_create_trigger() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_after_create_trigger';
COMMENT ON FUNCTION rowmatch._after_create_trigger()
    IS 'ties a restored materialized view to its side tables';
CREATE EVENT TRIGGER rowmatch_after_create_trigger ON ddl_command_end
    WHEN TAG IN ('CREATE TRIGGER') EXECUTE FUNCTION rowmatch._after_create_trigger();
ALTER EVENT TRIGGER rowmatch_after_create_trigger ENABLE ALWAYS;

CREATE FUNCTION rowmatch.reset(matview regclass) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_reset';
COMMENT ON FUNCTION rowmatch.reset(regclass)
    IS 'mends a materialized view, and computes it from its sources as a new one would be';

-- The status views.

CREATE FUNCTION rowmatch._matviews() RETURNS TABLE (id integer, matview regclass)
    LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'rowmatch_matviews';
COMMENT ON FUNCTION rowmatch._matviews() IS 'lists the materialized views';

CREATE FUNCTION rowmatch._status(id integer)
    RETURNS TABLE (query text, maintenance text, emit text, state text, skip_degradations bigint,
                   last_refresh timestamptz, staging_table regclass, progress_table regclass,
                   pending_table regclass, background boolean, last_error text)
    LANGUAGE c STABLE STRICT ROWS 1 AS 'MODULE_PATHNAME', 'rowmatch_status';
COMMENT ON FUNCTION rowmatch._status(integer) IS 'the options and the state of a materialized view';

CREATE OR REPLACE VIEW rowmatch.matviews AS
SELECT matview, query, maintenance, emit, rowmatch._input_kind(id) AS input_kind,
       CASE emit WHEN 'final' THEN 'append_only' WHEN 'updates' THEN 'retract' END AS output_kind,
       state, rowmatch._is_stale(id) AS stale,
       (SELECT watermark FROM rowmatch._clock(id)) AS watermark,
       CASE emit WHEN 'final' THEN (SELECT late_rows FROM rowmatch._clock(id)) ELSE 0 END
           AS late_rows,
       skip_degradations, last_refresh, staging_table, progress_table, pending_table, background,
       last_error
FROM rowmatch._matviews(), rowmatch._status(id);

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

CREATE OR REPLACE VIEW rowmatch.consumers AS
SELECT matview, consumer, kind, last_seq, backlog FROM rowmatch._matviews(), rowmatch._consumers(id);

CREATE OR REPLACE VIEW rowmatch.background_matviews AS
SELECT matview, stale, last_refresh FROM rowmatch.matviews WHERE background;

-- This comes last, since it needs all of the above.
CREATE FUNCTION rowmatch._migrate() RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'rowmatch_migrate';
SELECT rowmatch._migrate();
DROP FUNCTION rowmatch._migrate();
