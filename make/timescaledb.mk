# The tests on hypertables. They use a TimescaleDB that is installed for PG_CONFIG, and never build one.

TIMESCALEDB_CASES = queries chunks compression unsealed background restore update_from_0_1_0

# The order decides whose hooks run first, and whether rowmatch is loaded when a chunk is made.
PRELOADS ?= timescaledb timescaledb,rowmatch rowmatch,timescaledb

.PHONY: test-timescaledb
test-timescaledb:
ifeq ($(wildcard $(datadir)/extension/timescaledb.control),)
	@echo 'Skipped: TimescaleDB is not installed for $(PG_CONFIG).'
else
	@scripts/packages build test
	@+$(BUILD) all
	@+for libraries in $(PRELOADS); do \
		echo "# shared_preload_libraries = $$libraries"; \
		scripts/cluster run -c shared_preload_libraries=$$libraries -c timescaledb.max_background_workers=1 \
			-c timescaledb.telemetry_level=off \
			test/operations/run $(addprefix timescaledb_,$(or $(CASES),$(TIMESCALEDB_CASES))) || exit; \
	done
endif
