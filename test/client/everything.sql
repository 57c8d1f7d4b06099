-- The model behind everything_test.cpp. It lives in the database, so that it goes through dumps and
-- crashes along with the views, and so that a failing scenario is a script of a few lines.
--
-- Every source and every view has the columns (k, ts, v), and no two rows with one (k, ts). So any
-- view can read any other, and the plain query has one right answer.
SET client_min_messages = warning;
CREATE EXTENSION IF NOT EXISTS rowmatch;
DO $$ BEGIN CREATE ROLE ann; CREATE ROLE ben; EXCEPTION WHEN duplicate_object THEN END $$;
CREATE SCHEMA model;
CREATE SCHEMA app;
GRANT ALL ON SCHEMA app, model TO PUBLIC;
SET search_path = app;

-- A view's query is its template, with its source in place of %1$s.
CREATE TABLE model.views (name text PRIMARY KEY, template text, source text, is_final bool);

-- What a final view over the table "feed" has been given, and what its owner has deleted from it.
CREATE TABLE model.given (matview text, k int, ts int, v int);
CREATE TABLE model.pruned (LIKE model.given);

-- What each consumer has made of its records.
CREATE TABLE model.copies (matview text, consumer text, key text, k int, ts int, v int);

CREATE PROCEDURE model.give_feed(view text) LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM model.given WHERE matview = view;
  DELETE FROM model.pruned WHERE matview = view;
  INSERT INTO model.given SELECT view, k, ts, v FROM feed WHERE ts IS NOT NULL;
END $$;

CREATE PROCEDURE model.create(view text, owner text, template text, source text, options text)
LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('SET LOCAL ROLE %I', owner);
  EXECUTE format('SELECT rowmatch.create_matview(%L, %L%s)', view, format(template, source), options);
  RESET ROLE;
  EXECUTE format('GRANT SELECT, TRIGGER ON %I TO PUBLIC', view);
  INSERT INTO model.views VALUES (view, template, source, options LIKE '%final%');
  CALL model.give_feed(view);
END $$;

CREATE PROCEDURE model.change(view text, new_template text, new_source text) LANGUAGE plpgsql AS $$
BEGIN
  PERFORM rowmatch.alter_matview(view::regclass, format(new_template, new_source));
  UPDATE model.views SET template = new_template, source = new_source WHERE name = view;
END $$;

CREATE PROCEDURE model.drop(view text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('DROP TABLE %I', view);
  DELETE FROM model.views WHERE name = view;
  DELETE FROM model.copies WHERE matview = view;
END $$;

CREATE PROCEDURE model.reset(view text) LANGUAGE plpgsql AS $$
BEGIN
  PERFORM rowmatch.reset(view::regclass);
  CALL model.give_feed(view);
END $$;

-- Rows with ts from `first` to `last`, about one in `rarity` of those that are not there yet.
CREATE PROCEDURE model.append(first int, last int, rarity int, salt int) LANGUAGE plpgsql AS $$
BEGIN
  WITH new AS (
    INSERT INTO feed (k, ts, v, w)
    SELECT k, ts, v, 5 - v
    FROM generate_series(0, 2) k, generate_series(first, last) ts,
         abs(hashint4(k * 7919 + ts * 31 + salt) % 6) v
    WHERE hashint4(k + ts * 131 + salt) % rarity = 0 AND (k, ts) NOT IN (SELECT k, ts FROM feed)
    RETURNING k, ts, v)
  INSERT INTO model.given SELECT name, new.* FROM new, model.views WHERE is_final;
END $$;

CREATE PROCEDURE model.attach(key int, first int) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('CREATE TABLE feed_%s (LIKE feed);
    INSERT INTO feed_%1$s SELECT %1$s, %2$s + g, g * g %% 5, 5 - g * g %% 5 FROM generate_series(0, 5) g;
    ALTER TABLE feed ATTACH PARTITION feed_%1$s FOR VALUES IN (%1$s)', key, first);
  INSERT INTO model.given SELECT name, k, ts, v FROM feed, model.views WHERE is_final AND k = key;
END $$;

CREATE PROCEDURE model.consume(view text, name text, max_rows int) LANGUAGE plpgsql AS $$
DECLARE
  r record;
  is_upsert bool := name = 'upsert';
BEGIN
  FOR r IN EXECUTE format('SELECT op, (data)._partition || (data)._match::text AS key, (data).k,
    (data).ts, (data).v FROM rowmatch.changes(NULL::%I, %L, %L)', view, name, max_rows)
  LOOP
    DELETE FROM model.copies c WHERE (matview, consumer, key) = (view, name, r.key)
      AND (is_upsert OR r.op LIKE '%insert' OR (c.k, c.ts, c.v) IS NOT DISTINCT FROM (r.k, r.ts, r.v));
    IF FOUND = (r.op LIKE '%insert') AND NOT (is_upsert AND r.op = 'insert') THEN
      RAISE 'a consumer got a record that does not fit' USING DETAIL = format('%s %s %s', view, name, r);
    ELSIF r.op LIKE '%insert' THEN
      INSERT INTO model.copies VALUES (view, name, r.key, r.k, r.ts, r.v);
    END IF;
  END LOOP;
END $$;

-- Retention on a final view. Its consumers do likewise, since they do not hear of it.
CREATE PROCEDURE model.prune(view text, before int) LANGUAGE plpgsql AS $$
DECLARE name text;
BEGIN
  EXECUTE format('WITH gone AS (DELETE FROM %I WHERE ts < %s RETURNING k, ts, v)
                  INSERT INTO model.pruned SELECT %1$L, * FROM gone', view, before);
  FOR name IN SELECT consumer FROM rowmatch.consumers WHERE matview = view::regclass LOOP
    CALL model.consume(view, name, NULL);
  END LOOP;
  DELETE FROM model.copies c USING model.pruned p WHERE (c.matview, c.k, c.ts) = (p.matview, p.k, p.ts);
END $$;

-- Makes the next rebuild of the view fail after a batch or so.
CREATE FUNCTION model.trip() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('model.trip', true) = 'on' THEN RAISE SQLSTATE 'TRIP0'; END IF;
  RETURN NEW;
END $$;
CREATE PROCEDURE model.arm(view text) LANGUAGE plpgsql AS $$
DECLARE progress regclass := (SELECT progress_table FROM rowmatch.matviews WHERE matview = view::regclass);
BEGIN
  IF progress IS NOT NULL THEN
    EXECUTE format('CREATE OR REPLACE TRIGGER trip BEFORE UPDATE ON %s FOR EACH ROW
                    WHEN (OLD IS DISTINCT FROM NEW) EXECUTE FUNCTION model.trip()', progress);
  END IF;
  SET model.trip = on;
END $$;

CREATE PROCEDURE model.expect_within(problem text, view text, some_rows text, all_rows text)
LANGUAGE plpgsql AS $$
DECLARE strays text;
BEGIN
  EXECUTE format('SELECT string_agg(d::text, '' '') FROM ((%s) EXCEPT ALL (%s)) d', some_rows, all_rows)
    INTO strays;
  IF strays IS NOT NULL THEN
    RAISE '%', problem USING DETAIL = view || ': ' || strays;
  END IF;
END $$;

-- A final view lacks some matches until the watermark has passed them all.
CREATE PROCEDURE model.compare(view text, has_all bool, moment text) LANGUAGE plpgsql AS $$
DECLARE
  m model.views := (SELECT views FROM model.views WHERE name = view);
  query text := format(m.template, CASE WHEN m.is_final AND m.source = 'feed'
    THEN format('(SELECT *, 5 - v AS w FROM model.given WHERE matview = %L)', view) ELSE m.source END);
  wanted text := format('SELECT * FROM rowmatch.match_recognize(%L) AS m (k int, ts int, v int)',
                        format('SELECT k, ts, v FROM (%s) q', query));
  got text := format('SELECT k, ts, v FROM %I UNION ALL
                      SELECT k, ts, v FROM model.pruned WHERE matview = %1$L', view);
BEGIN
  CALL model.expect_within('a view has extra rows ' || moment, view, got, wanted);
  IF has_all OR NOT m.is_final THEN
    CALL model.expect_within('a view lacks rows ' || moment, view, wanted, got);
  END IF;
END $$;

CREATE FUNCTION model.is_stale(view text) RETURNS bool LANGUAGE plpgsql AS $$
BEGIN RETURN (SELECT stale FROM rowmatch.matviews WHERE matview = view::regclass); END $$;

CREATE PROCEDURE model.check(view text, has_all bool DEFAULT false) LANGUAGE plpgsql AS $$
DECLARE
  name text;
  got text := format('SELECT k, ts, v FROM %I', view);
  copy text;
BEGIN
  PERFORM rowmatch.abandon_rebuild(matview) FROM rowmatch.matviews
  WHERE state = 'rebuilding' AND matview::text IN (SELECT views.name FROM model.views);
  IF NOT model.is_stale(view) THEN
    CALL model.compare(view, false, 'and is not stale');
  END IF;
  PERFORM rowmatch.refresh(view::regclass);
  CALL model.compare(view, has_all, 'after a refresh');
  IF model.is_stale(view) THEN
    RAISE 'a view is stale after a refresh' USING DETAIL = view;
  END IF;
  FOR name IN SELECT consumer FROM rowmatch.consumers WHERE matview = view::regclass LOOP
    CALL model.consume(view, name, NULL);
    copy := format('SELECT k, ts, v FROM model.copies WHERE (matview, consumer) = (%L, %L)', view, name);
    CALL model.expect_within('a consumer has extra rows', view, copy, got);
    CALL model.expect_within('a consumer lacks rows', view, got, copy);
  END LOOP;
END $$;

CREATE PROCEDURE model.await_worker(view text) LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN 1 .. 2000 LOOP
    IF NOT EXISTS (SELECT FROM rowmatch.matviews WHERE matview = view::regclass
                   AND background AND NOT paused AND state = 'ready' AND stale) THEN
      RETURN;
    END IF;
    PERFORM pg_sleep(0.01);
    COMMIT;
  END LOOP;
  RAISE 'no worker refreshed a view' USING DETAIL = view;
END $$;

CREATE PROCEDURE model.drop_all() LANGUAGE plpgsql AS $$
DECLARE
  ids text := (SELECT '_(' || string_agg(substr(tgname, 16), '|') || ')$' FROM pg_trigger
               WHERE tgname ~ '^rowmatch_guard_[0-9]+$' AND tgrelid::regclass::text IN (SELECT name FROM model.views));
  left_over text;
BEGIN
  DROP SCHEMA app CASCADE;
  SELECT string_agg(relname, ' ') INTO left_over FROM pg_class
  WHERE relnamespace = 'rowmatch_state'::regnamespace AND relname ~ ids;
  IF left_over IS NOT NULL THEN
    RAISE 'side tables are left over' USING DETAIL = left_over;
  END IF;
END $$;
