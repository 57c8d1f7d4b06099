# The alert listener, run in a throwaway cluster against a live feed, and for a little longer.

FEED_SECONDS ?= 10
EXAMPLE_PSQL = psql -X -q -o /dev/null -v ON_ERROR_STOP=1

build/alert_listener: examples/alert_listener.cpp
	@mkdir -p $(@D)
	$(CXX) $(TOOL_CXXFLAGS) -Wno-deprecated-declarations $< $(PQXX_LIBS) -o $@

.PHONY: example
example:
	@scripts/packages build test
	@echo 'Building rowmatch and the alert listener.'
	@+$(BUILD) all build/alert_listener
	@+scripts/cluster run -c shared_preload_libraries=rowmatch sh -ec \
		"$(EXAMPLE_PSQL) -f examples/logins.sql; \
		$(EXAMPLE_PSQL) -c 'CALL feed_logins($(FEED_SECONDS))' & \
		build/alert_listener $$(($(FEED_SECONDS) + 3)); wait \$$!"
