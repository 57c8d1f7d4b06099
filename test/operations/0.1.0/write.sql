-- One more period reaches the sources of views that are not migrated.
SET ROLE alice;
INSERT INTO ticks SELECT * FROM test.ticks(22, 1);
INSERT INTO split SELECT * FROM test.ticks(22, 1);
INSERT INTO feed SELECT * FROM test.ticks(22, 1);
DELETE FROM feed;
INSERT INTO child (k, n, note, amount) VALUES (1, 3, 'three', 300);
INSERT INTO documents VALUES (1, 3, '"three"', 300);
