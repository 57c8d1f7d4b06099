-- Views with NULLs where a column's domain forbids them, and with columns that they do not read.
CREATE DOMAIN qty AS int NOT NULL;
CREATE TABLE stock (k int, ts int, n qty, note text COLLATE "C", PRIMARY KEY (k, ts));
CREATE TABLE shelves (k int, size qty, note text COLLATE "POSIX");
INSERT INTO stock VALUES (1, 1, 1), (1, 2, 2);
SELECT rowmatch.declare_stream('stock', 'append_only');
\set before ' MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES PREV(a.n) AS before PATTERN (a))'
SELECT rowmatch.create_matview('emitted', 'SELECT * FROM stock' || :'before', emit => 'final');
SELECT rowmatch.create_matview('padded', 'SELECT size FROM stock LEFT JOIN shelves USING (k)');
SELECT rowmatch.create_matview('blanked', 'WITH s AS (TABLE stock UNION ALL SELECT k, 0, size, note
                                           FROM shelves) SELECT * FROM s' || :'before');
SELECT rowmatch.subscribe(v, 'reader', 'retract') FROM unnest('{emitted, padded}'::regclass[]) v;
SELECT rowmatch.alter_matview('blanked', 'SELECT * FROM (TABLE stock) s' || :'before');
