# Rows that are read a page at a time obey snapshots, serializable checks and row locks. The rows that
# change are in the middle of their page.

setup
{
  CREATE TABLE t AS SELECT i AS id, 1 AS v FROM generate_series(1, 100) i;
  CREATE VIEW runs AS SELECT * FROM rowmatch.query($$
    SELECT * FROM t MATCH_RECOGNIZE (
      ORDER BY id MEASURES FIRST(id) AS began, count(*) AS n PATTERN (a+) DEFINE a AS v = 1)$$);
}

teardown { DROP VIEW runs; DROP TABLE t; }

session one
setup { SET rowmatch.input_strategy = hash; }
step repeatable_1 { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS snapshot; }
step serializable_1 { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step read_1 { SELECT * FROM runs; }
step write_1 { UPDATE t SET v = 0 WHERE id = 30; }
step lock_1 { SELECT id, v, n FROM t JOIN runs ON id = began + 59 FOR UPDATE OF t; }
step commit_1 { COMMIT; }

session two
setup { SET rowmatch.input_strategy = hash; }
step begin_2 { BEGIN; }
step serializable_2 { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step read_2 { SELECT * FROM runs; }
step write_2 { UPDATE t SET v = 0 WHERE id = 60; }
step commit_2 { COMMIT; }

# The write is seen only after the commit: one run of 100 rows, and then runs of 59 and 40.
permutation repeatable_1 write_2 read_1 commit_1 read_1

# Each reads what the other writes, so one must fail, whichever comes first.
permutation serializable_1 serializable_2 read_1 read_2 write_1 write_2 commit_1 commit_2
permutation serializable_1 serializable_2 write_2 write_1 read_1 read_2 commit_1 commit_2

# The locked row is checked again against the match that it was joined to.
permutation begin_2 write_2 lock_1 commit_2
