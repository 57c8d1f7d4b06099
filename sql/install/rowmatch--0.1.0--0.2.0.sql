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
