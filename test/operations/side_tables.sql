-- Side relations belong to their view's owner, and to no one else.
ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO bob;
ALTER DEFAULT PRIVILEGES FOR ROLE alice GRANT ALL ON TABLES TO bob, PUBLIC;
SET ROLE alice;
CREATE FUNCTION difference(a int, b int) RETURNS float8 IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
  ASSERT current_user = 'alice', 'ran as ' || current_user;
  RETURN a - b;
END $$;
CREATE TYPE span AS RANGE (subtype = int, subtype_diff = difference);
SELECT rowmatch.create_matview('spans', replace(test.dips('ticks'), 'FIRST(n)', 'span(FIRST(n), n)'));
SELECT rowmatch.subscribe('spans', 'reader', 'retract');
RESET ROLE;
ANALYZE;

CREATE VIEW side_relations AS
SELECT oid::regclass AS name, relname, relowner::regrole AS owner FROM pg_class
WHERE relnamespace = 'rowmatch_state'::regnamespace AND relkind IN ('r', 'v');
CALL test.expect('SELECT array_agg(DISTINCT owner) FROM side_relations', '{alice}');
CALL test.expect($$SELECT count(*) FROM side_relations
                   WHERE has_table_privilege('bob', name, 'INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER')
                      OR has_table_privilege('bob', name, 'SELECT')
                         AND relname !~ '^(staging|pending|progress)_'$$, '0');
CALL test.expect($$SELECT has_schema_privilege('alice', 'rowmatch', 'CREATE')$$, 'false');
CALL test.expect($$SELECT count(*) FROM pg_proc WHERE pronamespace = 'rowmatch_state'::regnamespace$$, '0');

-- A reader does not run what the owner has put on them.
SET ROLE alice;
CREATE INDEX ON rowmatch_state.consumers_1 (difference(position::int, 0));
GRANT SELECT ON incremental TO bob;
SET ROLE bob;
CALL test.expect($$SELECT count(*) FROM rowmatch.changes(NULL::incremental, 'reader')$$, '200');

-- Another role's table cannot claim them, take them along or drop them.
CREATE TABLE impostor ();
CREATE TRIGGER rowmatch_guard_1 BEFORE INSERT ON impostor EXECUTE FUNCTION rowmatch._guard();
CALL test.expect_error($$SELECT rowmatch.refresh('impostor')$$, '42809');
RESET ROLE;
ALTER TABLE impostor OWNER TO pg_monitor;
DROP TABLE impostor;
CALL test.expect('SELECT array_agg(DISTINCT owner) FROM side_relations', '{alice}');
CALL test.expect($$SELECT inserted FROM rowmatch.refresh('incremental')$$, '30');

-- They follow a new owner, whose log gets no values that it may not see.
ALTER TABLE partitioned OWNER TO pg_monitor;
CALL test.expect($$SELECT array_agg(DISTINCT owner) FROM side_relations WHERE relname ~ '_2$'$$,
                 '{pg_monitor}');
INSERT INTO split VALUES ('secret', 0, 0);
CALL test.expect($$SELECT count(*) FROM rowmatch_state.log_2 l WHERE l::text ~ 'secret'$$, '0');
GRANT SELECT ON split TO pg_monitor;
SELECT rowmatch.refresh('partitioned');
CALL test.expect_dips('partitioned', 110);
