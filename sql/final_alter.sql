-- Changing the query of a view that emits final matches, and pruning and watching it.
CREATE SCHEMA final_alter;
SET search_path = final_alter;
\set VERBOSITY terse
\pset null -
CREATE TABLE logins (id serial PRIMARY KEY, who text, at int, ok bool DEFAULT false, ip text, note text);
SELECT rowmatch.declare_stream('logins', 'append_only', mutable => '{note}');
CREATE FUNCTION rule(times int, more text DEFAULT '', input text DEFAULT 'logins',
                     keys text DEFAULT 'PARTITION BY who ORDER BY at') RETURNS text
RETURN format('SELECT * FROM %s MATCH_RECOGNIZE (%s MEASURES array_agg(at) AS ats %s '
              'PATTERN (bad{%s}) DEFINE bad AS NOT ok)', input, keys, more, times);
\set news 'SELECT seq, op, to_jsonb(data) - ''{_partition,_match}''::text[] AS data FROM rowmatch.changes(NULL::alerts, ''mailer'')'

INSERT INTO logins (who, at, ip) VALUES ('ann', 1, 'a1'), ('ann', 2, 'a2'), ('ann', 3, 'a3'), ('ann', 4, 'a4'),
                                        ('ann', 5, 'a5'), ('bob', 5, 'b5'), ('bob', 6, 'b6');
SELECT rowmatch.create_matview('alerts', rule(3), 'final');
SELECT rowmatch.subscribe('alerts', 'mailer', 'append_only');
:news;

-- The undecided attempt at 4 is tried under the new rule. Nothing is emitted twice.
SELECT rowmatch.alter_matview('alerts', rule(2));
:news;

-- A held row (5), a waiting one (6), a late one (0) and logged ones get the new column by key.
INSERT INTO logins (who, at, ip) VALUES ('cy', 0, 'c0');
SELECT FROM rowmatch.refresh('alerts');
INSERT INTO logins (who, at, ip) VALUES ('ann', 7, 'a7'), ('ann', 8, 'a8');
\set ips ', array_agg(ip) AS ips'
SELECT rowmatch.create_matview('alerts', rule(2, :'ips'), 'final', replace => true);
:news;
INSERT INTO logins (who, at, ip) VALUES ('cy', 1, 'c1');
SELECT FROM rowmatch.refresh('alerts');
SELECT rowmatch.alter_matview('alerts', watermark => 0);
SELECT rowmatch.advance_watermark('alerts', 10);
:news;
SELECT who, ats, ips FROM alerts ORDER BY _match;

-- A tighter filter applies to the rows that are held, and a looser one only to new rows.
\set filtered '(SELECT * FROM logins WHERE ip <> ''office'') l'
SELECT rowmatch.alter_matview('alerts', rule(4, :'ips'));
INSERT INTO logins (who, at, ip) VALUES ('dee', 11, 'office'), ('dee', 12, 'd12'), ('dee', 13, 'office'),
                                        ('eve', 13, 'office'), ('dee', 14, 'd14'), ('eve', 14, 'office'),
                                        ('fay', 1, 'office');
SELECT FROM rowmatch.refresh('alerts');
SELECT rowmatch.alter_matview('alerts', rule(4, :'ips', :'filtered'));
INSERT INTO logins (who, at, ip) VALUES ('dee', 15, 'office'), ('dee', 16, 'd16');
SELECT FROM rowmatch.refresh('alerts');
SELECT rowmatch.alter_matview('alerts', rule(4, :'ips'));
INSERT INTO logins (who, at, ip) VALUES ('dee', 17, 'office');
SELECT rowmatch.advance_watermark('alerts', 20);
:news;
SELECT reason, data FROM rowmatch.rejected('alerts');

-- What is refused leaves the view as it was.
CREATE TABLE others (LIKE logins INCLUDING ALL);
SELECT rowmatch.declare_stream('others', 'append_only');
SELECT rowmatch.alter_matview('alerts', rule(4, :'ips', 'others'));
SELECT rowmatch.alter_matview('alerts', rule(4, :'ips', '(SELECT id, lower(who) AS who, at, ok, ip FROM logins) l'));
SELECT rowmatch.alter_matview('alerts', rule(4, :'ips', keys => 'PARTITION BY who ORDER BY id'));
SELECT rowmatch.alter_matview('alerts', rule(4, :'ips', keys => 'PARTITION BY who ORDER BY at, ok DESC'));
SELECT rowmatch.alter_matview('alerts', rule(4, :'ips' || ', max(note) AS note'));
UPDATE logins SET note = 'seen' WHERE at = 1;
UPDATE logins SET ip = 'other' WHERE at = 1;
SELECT rowmatch.declare_stream('logins', 'append_only', mutable => '{note, ip}');
ALTER TABLE logins ADD port int DEFAULT 22;
INSERT INTO logins (who, at, ip) VALUES ('gus', 21, 'g21');
SELECT FROM rowmatch.refresh('alerts');
DELETE FROM logins WHERE who = 'gus';
\set VERBOSITY default
SELECT rowmatch.alter_matview('alerts', rule(1, :'ips' || ', max(port) AS port'));
\set VERBOSITY terse
SELECT rowmatch.alter_matview('alerts', rule(1, :'ips'));
SELECT rowmatch.advance_watermark('alerts', 22);
:news;

-- Without a primary key, a new value can only be computed from what the rows have.
CREATE TABLE web (who text, at int, ok bool DEFAULT false, ip text, port int);
CREATE TABLE app (LIKE web INCLUDING ALL);
SELECT rowmatch.declare_stream(t, 'append_only') FROM unnest('{web, app}'::regclass[]) t;
\set both '(SELECT *, upper(ip) AS up FROM web WHERE port > 0 UNION ALL SELECT *, ''app'' FROM app) l'
INSERT INTO web VALUES ('ann', 1, false, 'w1', 80), ('ann', 2, false, 'w2', 0), ('ann', 4, false, 'w4', 80);
INSERT INTO app VALUES ('ann', 3, false, 'p3', 0);
SELECT rowmatch.create_matview('mixed', rule(4, :'ips', :'both'), 'final');
INSERT INTO app VALUES ('ann', 5, false, 'p5', 0);
\set VERBOSITY default
SELECT rowmatch.alter_matview('mixed', rule(4, :'ips' || ', sum(port) AS ports', :'both'));
\set VERBOSITY terse
SELECT rowmatch.alter_matview('mixed', rule(4, ', array_agg(up) AS ips', :'both'));
SELECT rowmatch.advance_watermark('mixed', 9);
SELECT who, ats, ips FROM mixed;

-- A lookup is made for the held rows when the new query first reads it. Replacing a plain view that
-- the query reads is a new query too.
CREATE TABLE people (who text PRIMARY KEY, team text);
INSERT INTO people VALUES ('kim', 'red'), ('lee', 'blue');
CREATE VIEW staff AS SELECT * FROM others;
SELECT rowmatch.create_matview('by_team', rule(3, input => 'staff'), 'final');
INSERT INTO others (id, who, at, ip) VALUES (1, 'kim', 1, 'k1'), (2, 'kim', 2, 'office'), (3, 'kim', 3, 'k3'),
                                            (4, 'lee', 3, 'l3'), (5, 'kim', 4, 'k4');
SELECT FROM rowmatch.alter_matview('by_team', rule(4, input => 'staff'));
SELECT rowmatch.alter_matview('by_team', rule(3, ', array_agg(team) AS teams',
                                              '(SELECT * FROM staff JOIN people USING (who) WHERE at <> 3) s'));
CREATE OR REPLACE VIEW staff AS SELECT * FROM others WHERE ip <> 'office';
INSERT INTO others (id, who, at, ip) VALUES (6, 'kim', 5, 'k5'), (7, 'nobody', 5, 'n5');
SELECT rowmatch.advance_watermark('by_team', 9);
SELECT who, ats, teams FROM by_team;
DROP TABLE by_team;

-- A new rule is a way out of an error.
INSERT INTO logins (who, at, ip) VALUES ('hal', 30, 'oops'), ('hal', 31, '7'), ('ivy', 32, '8');
SELECT rowmatch.alter_matview('alerts', rule(1, ', array_agg(ip::int::text) AS ips'));
SELECT partition_key, sqlstate FROM rowmatch.matview_errors;
SELECT rowmatch.alter_matview('alerts', rule(1, :'ips'));
SELECT count(*) AS errors FROM rowmatch.matview_errors;
:news;

-- The owner may prune it. No consumer hears of that, and nothing comes back.
DELETE FROM alerts WHERE who <> 'hal';
UPDATE alerts SET who = 'x';
SELECT rowmatch.advance_watermark('alerts', 40);
SELECT who, ats FROM alerts ORDER BY _match;
TRUNCATE alerts;
:news;
SELECT FROM rowmatch.refresh('alerts');
SELECT count(*) FROM alerts;

-- A new rule decides at once what is below a key's own watermark, or below its watermark upstream.
CREATE TABLE beats (k int, at int);
SELECT rowmatch.declare_stream('beats', 'append_only');
INSERT INTO beats VALUES (1, 1), (1, 2), (1, 10), (2, 0);
\set run 'SELECT * FROM %s MATCH_RECOGNIZE (PARTITION BY k ORDER BY at MEASURES LAST(at) AS at PATTERN (a{%s}))'
SELECT rowmatch.create_matview('singles', format(:'run', 'beats', 1), 'final', watermark_per => 'partition'),
       rowmatch.create_matview('by_key', format(:'run', 'beats', 3), 'final', watermark_per => 'partition'),
       rowmatch.create_matview('chained', format(:'run', 'singles', 3), 'final');
SELECT FROM rowmatch.alter_matview('by_key', format(:'run', 'beats', 2)),
            rowmatch.alter_matview('chained', format(:'run', 'singles', 2)) c;
SELECT k, at FROM by_key UNION ALL SELECT k, at FROM chained;
SELECT stale FROM rowmatch.matviews WHERE matview = 'chained'::regclass;
DROP TABLE chained, by_key, singles;

-- pg_monitor sees that a view is behind, and no value.
CREATE ROLE regress_watcher IN ROLE pg_monitor;
INSERT INTO logins (who, at, ip) VALUES ('jo', 41, 'j41');
SET ROLE regress_watcher;
SELECT matview, state, pending_changes, lag > '0' AS lags, state_bytes > 0 AS has_state, watermark, late_rows
FROM rowmatch.matviews ORDER BY matview::text;
RESET ROLE;
DROP ROLE regress_watcher;

SET client_min_messages = warning;
DROP SCHEMA final_alter CASCADE;
