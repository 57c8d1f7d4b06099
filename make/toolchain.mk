# Adapts PGXS, which describes the machine that built the server, to this one.

ifeq ($(shell command -v $(firstword $(CC))),)
CC = gcc
endif
ifeq ($(shell command -v $(firstword $(CXX))),)
CXX = g++
endif

# $(call rejected,COMPILER,LANGUAGE,FLAGS): those of the flags that the compiler does not take.
rejected = $(foreach flag,$(3),\
	$(shell $(1) -Werror $(flag) -fsyntax-only -x $(2) /dev/null 2>/dev/null || echo $(flag)))
NEWER_FLAGS = -Wmissing-variable-declarations -fexcess-precision=standard
REJECTED_CFLAGS := $(call rejected,$(CC),c,$(filter $(NEWER_FLAGS),$(CFLAGS)))
REJECTED_CXXFLAGS := $(call rejected,$(CXX),c++,$(filter $(NEWER_FLAGS),$(CXXFLAGS)))
STANDARD_HEADERS = build/standard_headers.h
# EXTRA_FLAGS come last, so that they can override the server's.
$(OBJS) $(shlib): override CFLAGS := $(filter-out $(REJECTED_CFLAGS),$(CFLAGS)) $(EXTRA_FLAGS)
$(OBJS) $(STANDARD_HEADERS).gch: override CXXFLAGS := $(filter-out $(REJECTED_CXXFLAGS),$(CXXFLAGS)) $(EXTRA_FLAGS)
# Except for CPPFLAGS, in which conda-forge's servers repeat their optimization level.
ifneq ($(filter -O%,$(EXTRA_FLAGS)),)
override CPPFLAGS := $(filter-out -O% -D_FORTIFY_SOURCE=%,$(CPPFLAGS))
endif

# Searched last, so only for what the system lacks.
override CPPFLAGS += -idirafter make/include

# Objects built for one server crash another, so a change of PG_CONFIG rebuilds them.
$(filter-out src/core/%,$(OBJS)): build/server
build/server: FORCE
	@mkdir -p $(@D)
	@echo '$(includedir_server) $(VERSION)' | cmp -s - $@ || echo '$(includedir_server) $(VERSION)' >$@

$(STANDARD_HEADERS).gch: make/standard_headers.h build/server
	cp $< $(STANDARD_HEADERS)
	$(CXX) $(CXXFLAGS) $(CFLAGS_SL) $(CPPFLAGS) -x c++-header $(STANDARD_HEADERS) -o $@

src/%.o: src/%.cpp | $(STANDARD_HEADERS).gch
	$(COMPILE.cc) -include $(STANDARD_HEADERS) -o $@ $<

.PHONY: FORCE
