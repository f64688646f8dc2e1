# make lint: format, static analysis and warnings as errors. Stamps under build/lint skip files that have passed.
# One C file alone: make build/lint/common/base/log.c.ok
LINT := $(BUILD)/lint
PRODUCT_FOLDERS := client common coordinator tools zoneworker
source_files = $(sort $(shell find $(wildcard $(PRODUCT_FOLDERS) examples tests scripts packaging .ci) \
	-type f $(1)))
C_FILES = $(call source_files,-name '*.[ch]' -o -name '*.cpp')
SHELL_FILES = $(call source_files,-name '*.sh' -o -name '*.bash' -o -path .ci/run -o -path 'packaging/debian/p*')
LUA_FILES = $(call source_files,-name '*.lua')
PYTHON_FILES = $(call source_files,-name '*.py')
# client/python is whole only with its generated files, so `make test-bindings` checks its types.
TYPED_PYTHON_FILES = $(filter-out tests/% client/python/%,$(PYTHON_FILES))
JS_FILES = $(wildcard tools/web/*.js)
# Examples include <agro.h>, as a game does.
LINT_FLAGS = $(INCLUDES) -Iclient $(WARNINGS)

.PHONY: lint lint-format lint-c lint-shell lint-lua lint-python lint-js lint-layers run-lint-layers format

lint:
	@scripts/install-packages.sh build test lint
	@$(MAKE) --keep-going --output-sync=target lint-format lint-shell lint-lua lint-python lint-js lint-layers lint-c
	@echo "lint: clean"

format:
	@clang-format -i $(C_FILES)

lint-format:
	@clang-format --dry-run -Werror $(C_FILES)

# What is in tests/compat/released compiles only in a release's tree.
lint-c: $(patsubst %,$(LINT)/%.ok,$(filter-out tests/compat/released/%,$(filter %.c %.cpp,$(C_FILES))))

# Compiled both ways, since AGRO_DEBUG changes the code; and optimised, since gcc finds some faults only then.
# Tests skip the analyzer, which cannot see that a failed cmocka assertion does not return.
$(LINT)/%.c.ok: %.c .clang-tidy mk/lint.mk $(FLAGS_STAMP) | $(GENERATED)
	@mkdir -p $(@D)
	@echo "lint $<"
	@$(CC) $(LINT_FLAGS) -Werror -O2 -DAGRO_DEBUG -MD -MP -MT $@ -MF $(@:.ok=.d) -S $< -o /dev/null
	@$(CC) $(LINT_FLAGS) -Werror -O2 -fsyntax-only $<
	@clang-tidy --quiet $(if $(filter tests/%,$<),'--checks=-clang-analyzer-*') $< -- $(LINT_FLAGS) -DAGRO_DEBUG \
		-fno-caret-diagnostics
	@touch $@

$(LINT)/%.cpp.ok: %.cpp .clang-tidy mk/lint.mk $(FLAGS_STAMP)
	@mkdir -p $(@D)
	@echo "lint $<"
	@$(CC) $(call as_cxx,$(LINT_FLAGS)) -Werror -O2 -MD -MP -MT $@ -MF $(@:.ok=.d) -S $< -o /dev/null
	@clang-tidy --quiet $< -- $(call as_cxx,$(LINT_FLAGS)) -fno-caret-diagnostics
	@touch $@

# Calls are read from the objects of a debug build, which makes all that a release does and more.
lint-layers:
	@$(MAKE) -s MODE=debug run-lint-layers

run-lint-layers: $(OBJECTS)
	@scripts/check_layers.py layers.ini $(BUILD)/obj $(PRODUCT_FOLDERS)

lint-shell:
	@shellcheck --external-sources $(SHELL_FILES)

lint-lua:
	@$(if $(LUA_FILES),luacheck --quiet --no-color $(LUA_FILES))

lint-python:
	@$(if $(PYTHON_FILES),flake8 --max-line-length 120 $(PYTHON_FILES))
	@$(if $(TYPED_PYTHON_FILES),mypy --strict --ignore-missing-imports --no-error-summary \
		--cache-dir $(LINT)/mypy $(TYPED_PYTHON_FILES))

lint-js:
	@$(if $(JS_FILES),NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs eslint --format unix --max-warnings 0 $(JS_FILES))
	@$(if $(JS_FILES),tsc --project tools/web)
