# make bench [RUNS=5] [ONLY='group ...'] [SCALE=100] [REFERENCE=program] [RELEASE=program]: see docs/performance.md.
.PHONY: bench
bench:
	@scripts/install-packages.sh build test
	@$(MAKE) all
	@RUNS='$(RUNS)' SCALE='$(SCALE)' REFERENCE='$(REFERENCE)' RELEASE='$(RELEASE)' tests/bench/run.sh $(BUILD)/bin/agro $(BUILD)/bench $(ONLY)
