INSERT INTO child (k, n, note, amount, low, high) VALUES (1, 3, 'three', 300, 3, 7);
INSERT INTO documents VALUES (1, 3, '"three"', '(3,3)');
SELECT rowmatch.advance_watermark('reordered', '9'), rowmatch.advance_watermark('merged', '9');
CALL test.expect($$SELECT string_agg(data, ', ' ORDER BY _match) FROM reordered$$,
                 'one 100 1 9, two 200 2 8, three 300 3 7');
CALL test.expect($$SELECT string_agg(data, ', ' ORDER BY _match) FROM merged$$,
                 '"one" (1,1), "two" (2,2), "three" (3,3)');
