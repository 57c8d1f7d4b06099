# The commands for a fresh machine. Each installs the packages that it lacks and only then reads
# the Makefile again, since PGXS may be among them.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
BUILD = $(MAKE) -s --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
LOAD_DEMO = psql -X -q -v ON_ERROR_STOP=1 -c 'CREATE EXTENSION rowmatch' -f docs/demo/weather.sql
SUITES = unit regress isolation operations client

.PHONY: demo psql test test-majors fuzz lint format extension

extension:
	@scripts/packages build
	@echo 'Building rowmatch.'
	@+$(BUILD) all

demo: extension
	@+scripts/cluster run $(LOAD_DEMO) -P pager=off -f docs/demo/demo.sql

psql: extension
	@+scripts/cluster run sh -c "$(LOAD_DEMO) && echo 'Try: TABLE weather LIMIT 5;' && psql"

test:
	@scripts/packages build test
	@echo 'Building rowmatch and its tests.'
	@+$(BUILD) all $(patsubst %,build/%_tests,$(filter unit client,$(SUITES)))
	@+scripts/test $(SUITES)

test-majors:
	$(if $(PG_CONFIGS),,$(error set PG_CONFIGS to the pg_config of each server))
	@+failed=; for config in $(PG_CONFIGS); do \
		echo "==== $$($$config --version)"; \
		$(MAKE) --no-print-directory \
			-C "$$(scripts/variant "$$($$config --version | tr -dc 0-9.)" src/core)" \
			test PG_CONFIG=$$config SUITES='$(filter-out unit,$(SUITES))' \
			|| failed="$$failed $$config"; \
	done; \
	[ -z "$$failed" ] || { echo "Failed with:$$failed"; exit 1; }

fuzz:
	@scripts/packages build fuzz
	@+$(BUILD) run-fuzzer

lint:
	@scripts/packages build test bench lint
	@scripts/lint $(FILES)

format:
	clang-format -i $$(find $(or $(FILES),src test bench) -name '*.[ch]' -o -name '*.cpp')
