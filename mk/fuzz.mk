# make fuzz [SECONDS=300] [ONLY='journal ...']: runs each libFuzzer target, tests/fuzz/NAME_fuzz.c, for that long under
# ASan and UBSan. What it learns stays in build/fuzz/corpus, and an input that fails goes to build/fuzz/found.
SECONDS ?= 300
MODE_FLAGS_fuzz := $(MODE_FLAGS_sanitize) -fsanitize=fuzzer-no-link
FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_SUPPORT := $(filter-out %_fuzz.o,$(call objects,tests/fuzz))

# Beside tests/fuzz/seeds/NAME.
FUZZ_SEEDS_scenario := tests/scenarios
FUZZ_SEEDS_backup := tests/fixtures/backup-v1
FUZZ_SEEDS_journal := tests/fixtures/data-v1
FUZZ_SEEDS_snapshot := tests/fixtures/data-v1

.PHONY: fuzz run-fuzzers

fuzz:
	@scripts/install-packages.sh build fuzz
	@$(MAKE) MODE=fuzz CC=clang --keep-going run-fuzzers

run-fuzzers: $(addprefix run-fuzzer-,$(or $(ONLY),$(FUZZERS)))

$(BUILD)/obj/fuzzed.a: $(filter-out %/main.o,$(OBJECTS)) $(FUZZ_SUPPORT) $(SOURCES_STAMP)
	@$(ARCHIVE)

$(FUZZERS:%=$(BUILD)/bin/fuzz-%): $(BUILD)/bin/fuzz-%: $(BUILD)/obj/tests/fuzz/%_fuzz.o $(BUILD)/obj/fuzzed.a
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer $^ $(BAKE_LIBS) $(LIBS) -o $@

run-fuzzer-%: $(BUILD)/bin/fuzz-% $(BUILD)/bin/agro-zoneworker
	@mkdir -p $(BUILD)/corpus/$* $(BUILD)/found
	@$< -max_total_time=$(SECONDS) -max_len=16384 -timeout=20 -artifact_prefix=$(BUILD)/found/$*- $(BUILD)/corpus/$* \
		$(wildcard tests/fuzz/seeds/$* $(FUZZ_SEEDS_$*)) >$(BUILD)/$*.log 2>&1 || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "fuzz $*: $$(tail -n 1 $(BUILD)/$*.log)"
