# make test-failover [ONLY=word] [MODE=sanitize]: worlds in a stream, on real NATS servers on loopback.
FAILOVER_CHECKS := $(wildcard $(foreach word,$(or $(ONLY),*),tests/failover/*$(word)*_check.py))
.PHONY: test-failover run-failover-checks

# The tests' clients are in Python, which cannot load a library with sanitizers, so theirs is always the debug build's.
test-failover:
	@scripts/install-packages.sh build failover
	@scripts/unpack-nats-server.sh
	@$(MAKE) MODE=debug BUILD=build/debug all $(BINDINGS_STAMP)
	@$(MAKE) MODE=$(patsubst release,debug,$(MODE)) run-failover-checks

# They mostly wait, so all run at once.
run-failover-checks: $(PROGRAMS)
	@AGRO_BIN='$(abspath $(BUILD))/bin' PATH="$(abspath build/debug/bin):$$PATH" PYTHONDONTWRITEBYTECODE=1 \
		PYTHONPATH='tests/support:$(BINDINGS)/python' TEST_JOBS=$${TEST_JOBS:-5} TEST_SECONDS=$${TEST_SECONDS:-600} \
		tests/run.sh $(BUILD)/test-logs $(FAILOVER_CHECKS)
