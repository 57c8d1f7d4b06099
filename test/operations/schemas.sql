-- Views that read plain views and lookups, group their matches or have frozen ones.
SET ROLE alice;
CREATE TYPE sector AS ENUM ('retail', 'energy');
CREATE TABLE listings (gone int, symbol text PRIMARY KEY, sector sector, factor int);
ALTER TABLE listings DROP gone;
INSERT INTO listings SELECT DISTINCT symbol, 'energy'::sector, 1 FROM ticks;
CREATE TABLE history (LIKE feed INCLUDING INDEXES);
CREATE TABLE history_child (LIKE feed INCLUDING INDEXES) INHERITS (history);
SELECT rowmatch.declare_stream('history', 'append_only');
INSERT INTO history_child SELECT * FROM test.ticks(0, 100);
CREATE VIEW scaled AS SELECT symbol, n, price * factor AS price, sector FROM history JOIN listings USING (symbol);

SELECT rowmatch.create_matview('through_view', test.dips('scaled')),
       rowmatch.create_matview('final_lookup', test.dips('scaled'), emit => 'final'),
       rowmatch.create_matview('by_sector', format(
         'SELECT sector, count(*) FROM (%s) m JOIN listings USING (symbol) GROUP BY sector',
         test.dips('history')), freeze_after => 50),
       rowmatch.create_matview('by_own_sector', format(
         'SELECT sector, count(*) FROM (%s) m GROUP BY sector',
         replace(test.dips('scaled'), 'MEASURES', 'MEASURES FIRST(sector) AS sector,')), freeze_after => 50);
DELETE FROM history WHERE n < 100;
SELECT rowmatch.refresh('by_sector'), rowmatch.refresh('by_own_sector');
INSERT INTO history_child SELECT * FROM test.ticks(100, 10);
