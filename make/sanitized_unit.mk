# The unit tests under AddressSanitizer, LeakSanitizer and UndefinedBehaviorSanitizer.

# The share of their cases that the property tests run.
PROPERTY_SCALE ?= 0.1
SANITIZED_CXXFLAGS = -std=c++20 -pthread -O1 -g1 -D_GLIBCXX_ASSERTIONS $(SANITIZERS)
SANITIZED_OBJS := $(addprefix build/sanitized/,$(UNIT_OBJS:build/%=%) $(CORE_OBJS))
SANITIZED_HEADERS = build/sanitized/standard_headers.pch

$(SANITIZED_HEADERS): make/standard_headers.h
	@mkdir -p $(@D)
	$(FUZZ_CXX) $(SANITIZED_CXXFLAGS) -fpch-instantiate-templates -x c++-header $< -o $@

build/sanitized/%.o: %.cpp $(SANITIZED_HEADERS)
	@mkdir -p $(@D)
	$(FUZZ_CXX) -Isrc -Itest $(SANITIZED_CXXFLAGS) -include-pch $(SANITIZED_HEADERS) -MMD -MP -c $< -o $@

build/sanitized/unit_tests: $(SANITIZED_OBJS)
	$(FUZZ_CXX) $(SANITIZED_CXXFLAGS) $^ $(GTEST_LIBS) -o $@

-include $(SANITIZED_OBJS:.o=.d)

.PHONY: test-unit-sanitizers

test-unit-sanitizers:
	@+$(BUILD) build/sanitized/unit_tests
	PROPERTY_SCALE=$(PROPERTY_SCALE) UBSAN_OPTIONS=print_stacktrace=1 build/sanitized/unit_tests $(GTEST_FLAGS)
