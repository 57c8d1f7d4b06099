CALL test.expect($$SELECT coalesce(string_agg(proname, ' '), '') FROM pg_proc
                   WHERE pronamespace = 'rowmatch'::regnamespace
                     AND obj_description(oid, 'pg_proc') IS NULL$$, '');

-- Calls every function of the extension with each mix of odd arguments. Any may raise an error,
-- but not an internal one, and none may crash.
CREATE FUNCTION odd_values(type regtype) RETURNS text[] RETURN 'NULL'::text || CASE
  WHEN type IN ('int4', 'int8') THEN '{-1, 0, 1, 2147483647}'
  WHEN type = 'regclass'::regtype THEN $${0, 4000000000, 'pg_class', 'ticks', 'plain', 'incremental'}$$
  WHEN type IN ('text', 'name', 'rowmatch.query_text', 'rowmatch.argument') THEN $${'', 'ticks'}$$
  WHEN type = 'bool'::regtype THEN '{true}'
  WHEN type::text LIKE '%[]' THEN $${"'{}'", "'{NULL}'"}$$
  WHEN type::text LIKE '%any%' THEN '{1, NULL::ticks, NULL::incremental}'
  ELSE '{}' END::text[];

CREATE FUNCTION odd_calls() RETURNS SETOF text BEGIN ATOMIC
  WITH RECURSIVE calls AS (
    SELECT oid, 0 AS given, '{}'::text[] AS arguments FROM pg_proc
    WHERE pronamespace = 'rowmatch'::regnamespace AND prokind <> 'p' AND pronargs < 8
    UNION ALL
    SELECT oid, given + 1,
           arguments || (value || CASE WHEN type::text ~ 'any|internal' THEN '' ELSE '::' || type END)
    FROM calls JOIN pg_proc USING (oid), LATERAL (SELECT proargtypes[given]::regtype AS type) t,
         unnest(odd_values(type)) value
    WHERE given < pronargs)
  SELECT format('SELECT rowmatch.%I(%s) %s', proname, array_to_string(arguments, ', '),
                CASE prokind WHEN 'w' THEN 'OVER ()' END)
  FROM calls JOIN pg_proc USING (oid) WHERE given = pronargs;
END;

CREATE PROCEDURE make_odd_calls() LANGUAGE plpgsql AS $$
DECLARE command text;
BEGIN
  FOR command IN SELECT odd_calls() LOOP
    BEGIN
      EXECUTE command;
    EXCEPTION
      WHEN internal_error THEN RAISE '% raised "%"', command, SQLERRM;
      WHEN OTHERS THEN NULL;
    END;
  END LOOP;
END $$;

CALL test.expect('SELECT count(*) > 1000 FROM odd_calls()', 'true');
SET ROLE bob;
CALL make_odd_calls();
\ir unchanged.sql
BEGIN;
CALL make_odd_calls();
ROLLBACK;

-- A stranger learns nothing from a view's number.
SET ROLE bob;
CALL test.expect($$SELECT count(*) FROM generate_series(1, 9) id
                   WHERE rowmatch._owns(id) OR rowmatch._is_stale(id) IS NOT NULL
                      OR EXISTS (SELECT FROM rowmatch._rebuild_progress(id))$$, '0');

-- Nor can the trigger functions be turned on another table.
CREATE TABLE decoy (x point);
CREATE PROCEDURE fire(definition text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE 'CREATE OR REPLACE TRIGGER forged ' || definition;
  INSERT INTO decoy VALUES ('(1,1)');
END $$;
CALL fire('AFTER INSERT ON decoy FOR EACH ROW EXECUTE FUNCTION rowmatch._capture()');
CALL fire('AFTER INSERT ON decoy FOR EACH ROW EXECUTE FUNCTION rowmatch._capture(1, 0)');
CALL fire('AFTER INSERT ON decoy FOR EACH ROW EXECUTE FUNCTION rowmatch._capture(1, 99)');
CALL fire('AFTER INSERT ON decoy FOR EACH ROW EXECUTE FUNCTION rowmatch._capture(99, 0)');
CALL test.expect_error($$CALL fire('AFTER INSERT ON decoy FOR EACH ROW
                                    EXECUTE FUNCTION rowmatch._capture(x, y)')$$, '22P02');
CALL test.expect_error($$CALL fire('BEFORE INSERT ON decoy
                                    EXECUTE FUNCTION rowmatch._capture(1, 0)')$$, '39P01');
RESET ROLE;
\ir carry_on.sql
