-- A refresh writes to a view as one SQL statement would.
CREATE SCHEMA writes;
SET search_path = writes;
\pset format unaligned
\pset tuples_only on

CREATE TABLE q (k int, ts int, p int, PRIMARY KEY (k, ts));
INSERT INTO q VALUES (1, 10, 1), (1, 20, 2), (1, 30, 3);
SELECT rowmatch.create_matview('v', $$SELECT * FROM q MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES MATCH_NUMBER() AS n, a.ts AS at, a.p AS p PATTERN (a))$$);
\set refresh 'SELECT inserted, updated, deleted FROM rowmatch.refresh(''v'')'
\set show 'SELECT string_agg(n || '':'' || at, '' '' ORDER BY n) FROM v'

-- Constraints that hold before and after, though not after each row.
CREATE UNIQUE INDEX by_number ON v (k, n);
CREATE UNIQUE INDEX ON v ((n + 100)) WHERE k = 1;
ALTER TABLE v ADD EXCLUDE USING gist (int8range(n, n + 1) WITH &&);
INSERT INTO q VALUES (1, 5, 0);
:refresh;
:show;
INSERT INTO q VALUES (1, 1, -1), (1, 25, 9);
CALL rowmatch.rebuild('v', batch_rows => 2);
:show;
DELETE FROM q WHERE ts IN (1, 25);
SELECT rowmatch.reset('v');
SET enable_seqscan = off;
SELECT at FROM v WHERE k = 1 AND n = 3;
RESET enable_seqscan;

-- One that does not hold afterwards stops the refresh, and nothing is lost.
CREATE UNIQUE INDEX by_price ON v (p);
UPDATE q SET p = 2 WHERE ts = 30;
:refresh;
CALL rowmatch.rebuild('v');
SELECT state, last_error FROM rowmatch.matviews WHERE matview = 'v'::regclass;
:refresh;
DROP INDEX by_price;
CALL rowmatch.rebuild('v');
ALTER TABLE v ADD CONSTRAINT apart EXCLUDE USING gist (int4range(at, at + 3) WITH &&) INITIALLY DEFERRED;
INSERT INTO q VALUES (1, 31, 4);
:refresh;
ALTER TABLE v DROP CONSTRAINT apart;
:refresh;
SELECT count(*) FROM rowmatch.verify('v');

-- Triggers with a column list fire if one of those columns changes.
CREATE FUNCTION say() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE NOTICE '% % %', TG_NAME, TG_WHEN, TG_OP; RETURN coalesce(NEW, OLD); END $$;
CREATE TRIGGER any_column AFTER UPDATE ON v FOR EACH ROW EXECUTE FUNCTION say();
CREATE TRIGGER of_p AFTER UPDATE OF p ON v FOR EACH ROW EXECUTE FUNCTION say();
CREATE TRIGGER early_of_p BEFORE UPDATE OF p ON v FOR EACH ROW EXECUTE FUNCTION say();
CREATE TRIGGER of_n AFTER UPDATE OF n ON v FOR EACH ROW EXECUTE FUNCTION say();
UPDATE q SET p = 7 WHERE ts = 10;
:refresh;
DROP FUNCTION say CASCADE;

-- Transition tables, for rows and for statements. A statement trigger fires once if it has rows.
CREATE FUNCTION list() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE NOTICE '% %: %', TG_LEVEL, TG_OP, (SELECT array_agg(p ORDER BY p) FROM changed);
  RETURN NULL;
END $$;
CREATE TRIGGER i AFTER INSERT ON v REFERENCING NEW TABLE changed EXECUTE FUNCTION list();
CREATE TRIGGER u AFTER UPDATE ON v REFERENCING OLD TABLE changed EXECUTE FUNCTION list();
CREATE TRIGGER r AFTER UPDATE ON v REFERENCING NEW TABLE changed FOR EACH ROW EXECUTE FUNCTION list();
CREATE TRIGGER d AFTER DELETE ON v REFERENCING OLD TABLE changed EXECUTE FUNCTION list();
UPDATE q SET p = p + 10 WHERE ts IN (5, 10);
DELETE FROM q WHERE ts = 31;
INSERT INTO q VALUES (1, 40, 40), (1, 50, 50);
:refresh;
INSERT INTO q VALUES (1, 60, 60);
:refresh;
:refresh;
DROP FUNCTION list CASCADE;

-- Deferred triggers and foreign keys fire before the refresh returns.
CREATE FUNCTION count_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE NOTICE 'the view has % rows', (SELECT count(*) FROM v); RETURN NULL; END $$;
CREATE CONSTRAINT TRIGGER deferred AFTER DELETE ON v INITIALLY DEFERRED
  FOR EACH ROW EXECUTE FUNCTION count_rows();
CREATE TABLE keys (k int PRIMARY KEY);
INSERT INTO keys VALUES (1);
ALTER TABLE v ADD FOREIGN KEY (k) REFERENCES keys INITIALLY DEFERRED;
CREATE TABLE notes (k int, n bigint, FOREIGN KEY (k, n) REFERENCES v (k, n) INITIALLY DEFERRED);
INSERT INTO notes VALUES (1, 6);
BEGIN;
DELETE FROM q WHERE ts = 5;
:refresh;
COMMIT;
DELETE FROM q WHERE ts = 10;
:refresh;
DROP TABLE notes;
:refresh;
ALTER TABLE v DROP CONSTRAINT v_int8range_excl;
INSERT INTO q VALUES (2, 1, 1);
:refresh;
INSERT INTO keys VALUES (2);
:refresh;
DROP FUNCTION count_rows CASCADE;

-- A check on another table cannot be left to the commit, when the view's owner is no longer acting.
CREATE TABLE audit (k int CONSTRAINT known REFERENCES keys INITIALLY DEFERRED);
CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN SET CONSTRAINTS known IMMEDIATE; INSERT INTO audit VALUES (NEW.k); RETURN NULL; END $$;
CREATE TRIGGER audit AFTER UPDATE ON v FOR EACH ROW EXECUTE FUNCTION audit();
UPDATE q SET p = 2 WHERE k = 2;
:refresh;
TABLE audit;

-- A trigger that overrules the refresh does not go unnoticed.
CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
CREATE TRIGGER keep BEFORE DELETE ON v FOR EACH ROW EXECUTE FUNCTION keep();
DELETE FROM q WHERE k = 2;
:refresh;
DROP TRIGGER keep ON v;
SELECT rowmatch.reset('v');
SELECT count(*) FROM rowmatch.verify('v');

SET client_min_messages = warning;
DROP SCHEMA writes CASCADE;
