# Backups, upgrades, faults and sanitizers; docs/development.md describes each target.

SQL_SUITES = regress isolation operations
ROUNDS ?= 20
SEED ?= 1
SCENARIOS ?= 10000

# The server is not instrumented, so the runtimes have to be loaded ahead of it. It frees nothing at
# exit, and measures the depth of its stack by the addresses of locals.
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
runtime = $(shell $(CXX) -print-file-name=lib$(1).so)
RUNTIMES = $(call runtime,asan):$(call runtime,ubsan):$(call runtime,stdc++)
SANITIZER_ENV = \
	ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=0:abort_on_error=1 \
	UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1
JIT_SETTINGS = -c jit=on -c jit_above_cost=0

.PHONY: test-operations test-upgrade test-sanitizers test-jit faults soak

test-operations: all
	+scripts/cluster run test/operations/run $(CASES)

# From PG_CONFIG's server to the last of PG_CONFIGS.
test-upgrade: all
	$(if $(PG_CONFIGS),,$(error set PG_CONFIGS to the pg_config of the newer server))
	+export old_config="$$(command -v '$(PG_CONFIG)')" old_checkout='$(CURDIR)'; \
	export PG_CONFIG='$(lastword $(PG_CONFIGS))'; \
	cd "$$(scripts/variant "$$($$PG_CONFIG --version | tr -dc 0-9.)")" && \
	$(BUILD) all PG_CONFIG="$$PG_CONFIG" && \
	scripts/cluster run sh -c 'cd "$$old_checkout" && NEW_CLUSTER=$$ROWMATCH_CLUSTER \
		PG_CONFIG=$$old_config scripts/cluster run test/operations/run upgrade'

# The empty library starts ASan before any other library's constructor runs. If one of those started
# it, from inside a locale function, the server would deadlock in the C library.
test-sanitizers:
	+cd "$$(scripts/variant sanitizers)" && \
	export EXTRA_FLAGS='-O1 -g1 -D_GLIBCXX_ASSERTIONS $(SANITIZERS) $(EXTRA_FLAGS)' && \
	$(BUILD) all && \
	first=$$(mktemp /tmp/rowmatch-asan.XXXXXX) && trap 'rm -f $$first' EXIT && \
	$(CXX) -shared -fPIC -fsanitize=address -Wl,-z,initfirst -x c++ /dev/null -o $$first && \
	chmod a+r $$first && \
	SERVER_ENV="LD_PRELOAD=$(RUNTIMES):$$first $(SANITIZER_ENV)" scripts/test $(SQL_SUITES)

test-jit: all
	+scripts/cluster run sh -c 'test "$$(psql -XAtc "SELECT pg_jit_available()")" = t' || \
		{ echo 'This server has no JIT.'; exit 1; }
	+PGOPTIONS='$(JIT_SETTINGS)' scripts/test regress isolation

faults: all build/client_tests
	+FAULT_ROUNDS=$(ROUNDS) FAULT_SEED=$(SEED) scripts/cluster run build/client_tests --gtest_filter='*Faults.*'

soak: all build/client_tests
	+SOAK_QUERIES=100000 SEED=$(SEED) SCENARIOS=$(SCENARIOS) \
		scripts/cluster run build/client_tests --gtest_filter='Soak.*:Everything.*'
