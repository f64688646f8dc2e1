# make test [MODE=sanitize] [ONLY='word ...']: every tests/*/NAME_test.c and NAME_test.sh, or those whose path holds a word.
# Tests need crash points, so they never run on a release build.
TEST_MODE := $(patsubst release,debug,$(MODE))
TEST_SOURCES := $(sort $(wildcard tests/*/*_test.c tests/*/*_test.sh))
CHOSEN_TESTS := $(if $(ONLY),$(foreach t,$(TEST_SOURCES),$(if $(strip $(foreach w,$(ONLY),$(findstring $w,$t))),$t)),$(TEST_SOURCES))
TESTS := $(patsubst %.c,$(BUILD)/%,$(CHOSEN_TESTS))

# A folder of tests/ with a main.c is a tool for tests: tests/NAME/main.c becomes $(BUILD)/bin/agro-NAME, never installed.
TEST_TOOLS := $(patsubst tests/%/main.c,$(BUILD)/bin/agro-%,$(wildcard tests/*/main.c))
TEST_OBJECTS := $(call objects,$(filter-out tests/compat tests/fuzz,$(wildcard tests/*)))
TEST_LIBS := $(BAKE_LIBS) $(LIBS) $(call pkg_config,--libs cmocka)

.PHONY: test run-tests test-programs

# A second make does the work, because pkg-config's answers change with the install.
test:
	@scripts/install-packages.sh build test
	@scripts/unpack-promtool.sh
	@$(MAKE) MODE=$(TEST_MODE) run-tests

test-programs: $(PROGRAMS) $(TEST_TOOLS) $(TESTS)

run-tests: test-programs
	@AGRO_BIN='$(abspath $(BUILD))/bin' tests/run.sh $(BUILD)/test-logs $(TESTS)

$(BUILD)/obj/everything.a: $(filter-out %/main.o %_test.o,$(OBJECTS) $(TEST_OBJECTS)) $(SOURCES_STAMP)
	@$(ARCHIVE)

$(BUILD)/tests/%_test: $(BUILD)/obj/tests/%_test.o $(BUILD)/obj/everything.a
	@mkdir -p $(@D)
	@$(LINK) $^ $(TEST_LIBS) -o $@

$(TEST_TOOLS): $(BUILD)/bin/agro-%: $(BUILD)/obj/tests/%/main.o $(BUILD)/obj/everything.a
	@mkdir -p $(@D)
	@$(LINK) $^ $(TEST_LIBS) -o $@
