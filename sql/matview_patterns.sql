-- Absence, the longest match and the window form in materialized views, under seeded changes.
\pset format unaligned
\pset footer off
SET client_min_messages = warning;
CREATE FUNCTION draw(seed int, below int) RETURNS int LANGUAGE sql IMMUTABLE AS $$
    SELECT ('x' || left(md5(seed::text), 7))::bit(28)::int % below $$;
CREATE TABLE readings (k int, ts int, x int, PRIMARY KEY (k, ts));
CREATE TABLE arrivals (LIKE readings INCLUDING ALL);
SELECT FROM rowmatch.declare_stream('arrivals', 'append_only');
INSERT INTO readings SELECT n % 2, n, draw(n, 6) FROM generate_series(1, 600) n WHERE draw(-n, 5) > 0;

CREATE TABLE rules AS SELECT row_number() OVER () AS id, query FROM (
    SELECT format('SELECT * FROM %%I MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES FIRST(ts) AS ts, count(*) AS n %s)', rest)
    FROM unnest(ARRAY[
        'PATTERN (a b* NOT c) WITHIN 9 DEFINE a AS x = 0, b AS x > PREV(x), c AS x = 5',
        'AFTER MATCH SKIP TO NEXT ROW PATTERN (a NOT c) WITHIN 12 DEFINE c AS x = a.x AND NEXT(x) > 1',
        'PATTERN (a | a b+? c) DEFINE a AS x < 2, b AS x > 0, c AS x = 3 OPTIONS (use_longest_match = TRUE)']) rest
    UNION ALL
    SELECT format('SELECT k, ts, count(*) OVER w AS n, last OVER w, first_value(x) OVER w FROM %%I WHERE x <> 4
                   WINDOW w AS (PARTITION BY k ORDER BY ts MEASURES LAST(ts) AS last ROWS BETWEEN CURRENT ROW AND %s)', rest)
    FROM unnest(ARRAY[
        'UNBOUNDED FOLLOWING PATTERN (a b+ c+) DEFINE b AS x < PREV(x), c AS x > PREV(x)',
        'UNBOUNDED FOLLOWING SEEK PATTERN (a b) DEFINE a AS x > PREV(x, 2), b AS x = 0',
        'UNBOUNDED FOLLOWING AFTER MATCH SKIP TO NEXT ROW SEEK PATTERN (a{2}) DEFINE a AS x < 3',
        'UNBOUNDED FOLLOWING SEEK PATTERN (a b) DEFINE a AS x < 2, b AS ts <= a.ts + 2',
        'UNBOUNDED FOLLOWING PATTERN (a b+) DEFINE b AS ts <= PREV(ts) + 2',
        '3 FOLLOWING AFTER MATCH SKIP TO LAST b SEEK PATTERN (a b+) DEFINE b AS x > 1 AND NEXT(x) IS DISTINCT FROM 0']) rest
    ) AS q(query);
SELECT count(*) FROM rules, rowmatch.create_matview('updates' || id, format(query, 'readings')) u,
    rowmatch.create_matview('final' || id, format(query, 'arrivals'), emit => 'final', lateness => '20') f;
SELECT DISTINCT maintenance FROM rowmatch.matviews WHERE matview::text LIKE 'updates%';

-- How many rows a view has that its query does not give, and how many it lacks.
CREATE FUNCTION compare(view text, query text, OUT extra bigint, OUT lacking bigint) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TEMP VIEW wanted AS SELECT * FROM rowmatch.query(%L)', query);
    EXECUTE format($q$WITH v AS (SELECT to_jsonb(v) - '{_partition,_match}'::text[] FROM %I v), w AS (SELECT to_jsonb(w) FROM wanted w)
        SELECT (SELECT count(*) FROM (TABLE v EXCEPT ALL TABLE w) e), (SELECT count(*) FROM (TABLE w EXCEPT ALL TABLE v) l)$q$, view)
    INTO extra, lacking;
    DROP VIEW wanted;
END $$;

CREATE TABLE outcomes (id int, rows_read bigint, wrong bigint);
DO $$ BEGIN
    FOR round IN 1..15 LOOP
        DELETE FROM readings WHERE ts = draw(1000 + round, 600);
        INSERT INTO readings SELECT n % 2, n, draw(2000 + n + round, 6) FROM (VALUES (draw(3000 + round, 600)), (600 + round)) v(n)
            ON CONFLICT (k, ts) DO UPDATE SET x = excluded.x;
        INSERT INTO outcomes SELECT id, rows_read FROM rules, rowmatch.refresh('updates' || id);
        INSERT INTO outcomes SELECT id, NULL, extra + lacking FROM rules, compare('updates' || id, format(query, 'readings'));
    END LOOP;
END $$;
SELECT id, sum(wrong) AS wrong, avg(rows_read) < 200 AS reads_little FROM outcomes GROUP BY id ORDER BY id;

-- Rows arrive out of order. What a final view has emitted is in the answer over all the rows to come.
DO $$ BEGIN
    FOR round IN 0..20 LOOP
        INSERT INTO arrivals SELECT * FROM readings WHERE (ts + draw(ts, 20)) / 32 = round;
        PERFORM FROM rules, rowmatch.refresh('final' || id);
    END LOOP;
END $$;
SELECT id, extra, lacking < 40 AS keeps_up FROM rules, compare('final' || id, format(query, 'readings')) ORDER BY id;

-- A deadline closes a window's last session, though no row follows it. Under SEEK a later row could still start a match.
INSERT INTO arrivals VALUES (2, 1000, 5), (2, 1002, 5);
SELECT count(*) FROM rules, rowmatch.advance_watermark('final' || id, '1005') WHERE id IN (7, 8);
SELECT 'session' AS view, ts, n FROM final8 WHERE k = 2 UNION ALL SELECT 'seek', ts, n FROM final7 WHERE k = 2 ORDER BY 1, 2;

SELECT format('DROP TABLE updates%s, final%1$s', id) FROM rules ORDER BY id \gexec
DROP TABLE readings, arrivals, rules, outcomes;
DROP FUNCTION draw, compare;
