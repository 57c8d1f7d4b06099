\echo Use "ALTER EXTENSION rowmatch UPDATE" to load this file. \quit

-- A new installation runs the script of 0.1.0 and then this one, so it equals an updated one.

-- Queries.

-- Materialized views (docs/view-internals.md).
