# make bindings: a wheel, an npm tarball and a C# project, in build/bindings. Or one: make bindings-python, -node, -csharp.
# make test-bindings [ONLY=word]: lints those, and tests them installed, against a debug build. See docs/bindings.md.
BINDINGS := build/bindings
BINDINGS_STAMP := $(BINDINGS)/generated.stamp
BINDINGS_CHECKS := $(wildcard $(foreach word,$(or $(ONLY),*),tests/bindings/*$(word)*_check.sh))
# Debian's own, which sees Debian's packages.
PYTHON ?= /usr/bin/python3
MCS := mcs -unsafe -optimize -warn:4 -warnaserror -nowarn:1591

.PHONY: bindings bindings-python bindings-node bindings-csharp test-bindings run-bindings-checks lint-bindings

bindings:
	@scripts/install-packages.sh python node csharp
	@$(MAKE) $(addprefix $(BINDINGS)/,python.stamp node.stamp csharp.stamp)

bindings-python bindings-node bindings-csharp: bindings-%:
	@scripts/install-packages.sh $*
	@$(MAKE) $(BINDINGS)/$*.stamp

# Folders are among the prerequisites so that a file's removal is noticed.
$(BINDINGS_STAMP): client/agro.h common/base/units.h $(wildcard common/model/*.h client/generator/*.py) Makefile \
		mk/bindings.mk $(shell find client/python client/node client/csharp)
	@CC='$(CC)' $(PYTHON) -B client/generator/generate.py $(VERSION) $(BINDINGS)
	@touch $@

$(BINDINGS)/python.stamp: $(BINDINGS_STAMP)
	@$(PYTHON) -m build --wheel --no-isolation --outdir $(BINDINGS) $(BINDINGS)/python >$(@:.stamp=.log) 2>&1 || \
		{ cat $(@:.stamp=.log); exit 1; }
	@echo "made $(BINDINGS)/agro-$(VERSION)-py3-none-any.whl"
	@touch $@

# tsc checks the types as it writes their declarations.
$(BINDINGS)/node.stamp: $(BINDINGS_STAMP)
	@cd $(BINDINGS)/node && npm install --loglevel=error --prefer-offline --ignore-scripts --no-package-lock --no-audit \
		--no-fund >/dev/null && tsc && npm pack --loglevel=error --pack-destination .. >/dev/null
	@echo "made $(BINDINGS)/agro-$(VERSION).tgz"
	@touch $@

$(BINDINGS)/csharp.stamp: $(BINDINGS_STAMP)
	@$(MCS) -target:library -doc:$(BINDINGS)/Agro.xml -out:$(BINDINGS)/Agro.dll $(BINDINGS)/csharp/*.cs
	@echo "made $(BINDINGS)/csharp/Agro.csproj and $(BINDINGS)/Agro.dll"
	@touch $@

# A second make does the work, because pkg-config's answers change with the install.
test-bindings:
	@scripts/install-packages.sh build python node csharp bindings-test
	@$(MAKE) MODE=debug lint-bindings run-bindings-checks

run-bindings-checks: installable $(addprefix $(BINDINGS)/,python.stamp node.stamp csharp.stamp)
	@AGRO_BIN='$(abspath $(BUILD))/bin' BINDINGS='$(abspath $(BINDINGS))' PYTHON='$(PYTHON)' MCS='$(MCS)' \
		tests/run.sh $(BUILD)/test-logs $(BINDINGS_CHECKS)

# mcs and tsc have had their say by now. Generated lines may be of any length.
ESLINT_BINDINGS := NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs eslint --format unix --max-warnings 0 --no-eslintrc \
	--config client/node/.eslintrc.json
lint-bindings: $(BINDINGS_STAMP)
	@flake8 --max-line-length 120 client/python client/generator tests/bindings
	@flake8 --extend-ignore E501 $(BINDINGS)/python/agro
	@mypy --strict --no-error-summary --cache-dir $(BINDINGS)/mypy $(BINDINGS)/python/agro
	@$(ESLINT_BINDINGS) client/node tests/bindings
	@$(ESLINT_BINDINGS) --rule 'max-len: off' --rule 'no-unused-vars: [error, {args: none}]' $(BINDINGS)/node/lib
	@clang-format --style=file:client/csharp/.clang-format --dry-run -Werror client/csharp/*.cs tests/bindings/*.cs
