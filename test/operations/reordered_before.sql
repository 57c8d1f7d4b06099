-- Final views whose columns a restore could number differently: an inheritance child's come in
-- another order, and a tie-breaker looks like a key. Each has a waiting row and a logged one.
CREATE TABLE base (k int, n int);
CREATE TABLE child (note text, low int) INHERITS (base);
ALTER TABLE base ADD amount bigint, ADD high int;
CREATE TABLE documents (k int, n int, body json, place point);
SELECT rowmatch.declare_stream('child', 'append_only'), rowmatch.declare_stream('documents', 'append_only');
INSERT INTO child (k, n, note, amount, low, high) VALUES (1, 1, 'one', 100, 1, 9);
INSERT INTO documents VALUES (1, 1, '"one"', '(1,1)');
SELECT rowmatch.create_matview('reordered', $$SELECT * FROM child MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY n MEASURES concat_ws(' ', note, amount, low, high) AS data PATTERN (a))$$, 'final');
SELECT rowmatch.create_matview('merged', $$SELECT * FROM documents MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY n, body::text MEASURES concat_ws(' ', body, place) AS data PATTERN (a))$$, 'final');
INSERT INTO child (k, n, note, amount, low, high) VALUES (1, 2, 'two', 200, 2, 8);
INSERT INTO documents VALUES (1, 2, '"two"', '(2,2)');
