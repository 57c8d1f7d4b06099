EXTENSION = rowmatch
EXTVERSION = 0.2.0
MODULE_big = rowmatch

SOURCES := $(sort $(shell find src -name '*.c' -o -name '*.cpp'))
OBJS = $(addsuffix .o,$(basename $(SOURCES)))
DATA = $(wildcard sql/install/*.sql)
REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --load-extension=rowmatch --encoding=UTF8 --no-locale
ISOLATION = $(sort $(basename $(notdir $(wildcard test/isolation/specs/*.spec))))
ISOLATION_OPTS = --load-extension=rowmatch --encoding=UTF8 --no-locale --inputdir=test/isolation
EXTRA_CLEAN = rowmatch.control $(OBJS:.o=.d) build

PG_CONFIG ?= pg_config
export PG_CONFIG

# WERROR=-Werror is the project's type check; a user's newer compiler may warn without failing.
PG_CPPFLAGS = -Isrc -isystem $(includedir_server) -MMD -MP
PG_CFLAGS = -Wall -Wextra $(WERROR)
PG_CXXFLAGS = -std=c++20 -Wall -Wextra $(WERROR) -fvisibility=hidden -fvisibility-inlines-hidden
SHLIB_LINK = -lstdc++

# The server's JIT has nothing to gain from inlining this library.
override with_llvm = no

PGXS := $(shell $(PG_CONFIG) --pgxs 2>/dev/null)
ifneq ($(wildcard $(PGXS)),)
include $(PGXS)
include make/toolchain.mk
else
all install installcheck clean:
	$(error found no PGXS through "$(PG_CONFIG)": set PG_CONFIG, or let "make demo" install PostgreSQL)
endif

all: rowmatch.control

rowmatch.control: extension.control
	cp $< $@

-include $(OBJS:.o=.d)

include make/commands.mk make/suites.mk make/fuzz.mk make/bench.mk make/citus.mk make/timescaledb.mk \
	make/examples.mk
include make/operations.mk make/packages.mk make/sanitized_unit.mk
