# make bench [RUNS=7] [ONLY='group ...'] [SCALE=100] [REFERENCE=program] [RELEASE=program]: see docs/performance.md.
.PHONY: bench
bench:
	@scripts/install-packages.sh build test failover
	@scripts/unpack-nats-server.sh
	@$(MAKE) all $(BUILD)/bench/detour
	@RUNS='$(RUNS)' SCALE='$(SCALE)' REFERENCE='$(REFERENCE)' RELEASE='$(RELEASE)' DETOUR=$(BUILD)/bench/detour \
		tests/bench/run.sh $(BUILD)/bin/agro $(BUILD)/bench $(ONLY)

$(BUILD)/bench/detour: tests/bench/detour.cpp $(BUILD)/obj/common.a
	@mkdir -p $(@D)
	@$(CXX) -I. -isystem /usr/include/recastnavigation $(MODE_FLAGS_$(MODE)) $^ -lRecast -lDetour $(LIBS) -o $@
