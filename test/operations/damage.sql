-- Damages each side relation in each way, and takes that back. Sources stay writable, and the status
-- views and the other views work. The view itself raises a clear error or comes right.
SET client_min_messages = error;
SELECT rowmatch.subscribe('alerts', 'mailer', 'append_only');
SELECT rowmatch.abandon_rebuild('half_built');
DROP TABLE half_built, recomputed;
DELETE FROM ticks WHERE n >= 50;
DELETE FROM split WHERE n >= 50;
SELECT rowmatch.refresh('incremental'), rowmatch.refresh('partitioned');

CREATE FUNCTION nonsense(type regtype, required boolean) RETURNS text[]
RETURN CASE WHEN type IN ('int4', 'int8', 'numeric') THEN '{-7, 2147483647}'
            WHEN type = 'uuid[]'::regtype THEN $${"'{NULL}'"}$$
            WHEN type IN ('text', '"char"') THEN $${'?'}$$
       END::text[] || CASE WHEN NOT required THEN ARRAY['NULL'] END;

-- With its guard off, so that nothing is told of the write.
CREATE FUNCTION unseen(side regclass, command text) RETURNS text
RETURN format('ALTER TABLE %s DISABLE TRIGGER ALL; %s; ALTER TABLE %1$s ENABLE TRIGGER ALL', side, command);

CREATE VIEW damages AS
SELECT m.matview, c.relname, d.*
FROM rowmatch._matviews() m
JOIN pg_class c ON relnamespace = 'rowmatch_state'::regnamespace AND relname ~ ('^[a-z]+_' || m.id || '(_1)?$'),
LATERAL (VALUES (c.oid::regclass)) s (side),
LATERAL (
  SELECT format('DROP %s %s', CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END, side), true
  UNION ALL SELECT format('ALTER TABLE %s OWNER TO bob', side), true
  UNION ALL SELECT format('TRUNCATE %s', side), true WHERE relkind = 'r'
  UNION ALL SELECT format('ALTER TABLE %s ADD extra text', side), true WHERE relkind = 'r'
  UNION ALL SELECT unseen(side, format('DELETE FROM %s', side)), false WHERE relkind = 'r'
  UNION ALL SELECT coalesce(format('ALTER TABLE %s DROP CONSTRAINT ', side) || conname,
                            'DROP INDEX ' || indexrelid::regclass), true
            FROM pg_index LEFT JOIN pg_constraint ON conindid = indexrelid WHERE indrelid = side
  UNION ALL SELECT command, is_noticed FROM pg_attribute, LATERAL (
    VALUES (format('ALTER TABLE %s DROP %I', side, attname), true),
           (format('ALTER TABLE %s ALTER %I TYPE bytea USING uuid_send(gen_random_uuid())', side, attname), true)
    UNION ALL SELECT unseen(side, format('UPDATE %s SET %I = %s WHERE ctid = (SELECT max(ctid) FROM %1$s)',
                                         side, attname, value)), false
              FROM unnest(nonsense(atttypid, attnotnull)) value) x (command, is_noticed)
    WHERE attrelid = side AND attnum > 0 AND relkind = 'r' AND attname !~ '^(column|rebuild)_') d (command, is_noticed)
WHERE m.matview::text IN ('incremental', 'alerts');

-- Returns whether it succeeded.
CREATE FUNCTION works(command text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE command;
  RETURN true;
EXCEPTION WHEN object_not_in_prerequisite_state OR undefined_object OR invalid_parameter_value
            OR unique_violation THEN
  RETURN false;
END $$;

CREATE PROCEDURE survive(view regclass, side name, command text, is_noticed boolean) LANGUAGE plpgsql AS $$
DECLARE
  is_final CONSTANT boolean := view::text = 'alerts';
BEGIN
  EXECUTE command;
  IF is_final THEN
    INSERT INTO feed SELECT * FROM test.ticks(110, 1);
  ELSE
    INSERT INTO ticks SELECT * FROM test.ticks(10, 1);
  END IF;
  CALL test.expect($q$SELECT count(m) = 3 AND bool_or(state = 'ready' AND NOT stale)
                      FROM rowmatch.matviews m$q$, 'true');
  PERFORM FROM rowmatch.matview_errors, rowmatch.consumers;
  PERFORM FROM rowmatch.consumers UNION ALL SELECT FROM rowmatch.rebuild_progress;

  IF works(format('SELECT rowmatch.refresh(%L)', view)) AND (is_noticed OR NOT is_final) THEN
    IF (SELECT state FROM rowmatch.matviews WHERE matview = view) = 'ready' THEN
      CALL test.expect_dips(view::text, CASE WHEN is_final THEN 110 ELSE 11 END);
    END IF;
  END IF;
  PERFORM works(format('SELECT rowmatch.changes(NULL::%s, %L)', view,
                       CASE WHEN is_final THEN 'mailer' ELSE 'reader' END));

  IF side !~ '^(definition|options)_' AND command !~ 'OWNER' THEN
    PERFORM rowmatch.reset(view), rowmatch.refresh(view);
    CALL test.expect_dips(view::text, CASE WHEN is_final THEN 0 ELSE 11 END);
  END IF;
  EXECUTE format('DROP TABLE %s', view);
  CALL test.expect($q$SELECT count(*) FROM pg_trigger WHERE tgname ~ '^rowmatch_\d+_0_truncate$'$q$, '2');
END $$;

DO $$
DECLARE
  damage record;
BEGIN
  CALL test.expect('SELECT count(*) > 300 FROM damages', 'true');
  FOR damage IN TABLE damages LOOP
    BEGIN
      CALL survive(damage.matview, damage.relname, damage.command, damage.is_noticed);
      RAISE no_data_found;
    EXCEPTION
      WHEN no_data_found THEN NULL;
      WHEN OTHERS THEN RAISE 'after "%": %', damage.command, SQLERRM;
    END;
  END LOOP;
END $$;
