-- This library, under the catalog of 0.1.0.
SET ROLE alice;
CALL test.expect_dips('plain', 23);
CALL test.expect_dips(format('rowmatch.match_recognize(%L) m(symbol text, began int, bottom numeric)',
                             test.dips('split')), 23);
DO $$
DECLARE
  command text;
  hint text;
BEGIN
  FOREACH command IN ARRAY ARRAY[$q$refresh('alerts')$q$, $q$create_matview('v', 'TABLE ticks')$q$,
                                 $q$changes(NULL::alerts, 'mailer')$q$] LOOP
    BEGIN
      EXECUTE 'SELECT rowmatch.' || command;
      RAISE '% raised no error', command;
    EXCEPTION WHEN object_not_in_prerequisite_state THEN
      GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
      ASSERT hint = 'Run ALTER EXTENSION rowmatch UPDATE.';
    END;
  END LOOP;
END $$;
