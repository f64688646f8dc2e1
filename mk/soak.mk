# Random play on real clusters, on a debug build unless MODE=sanitize. A play that fails is saved in the build folder.
#   make play [SEEDS=200] [SEED=1]: core-only plays, then plays of every command; each with 1, 2 and 4 shuffled workers,
#                                   and with workers killed
#   make soak [SEED=1]:             1,000 worker kills, 10 stopped workers and 100 coordinator kills
SEED ?= 1
SEEDS ?= 20
PLAY = $(BUILD)/bin/agro-play --seed $(SEED) --save $(BUILD)

.PHONY: play soak run-play run-soak

play soak:
	@$(MAKE) MODE=$(patsubst release,debug,$(MODE)) run-$@

run-play: $(PROGRAMS) $(BUILD)/bin/agro-play
	$(PLAY) play --seeds $(SEEDS) --worker-stops 2 --core
	$(PLAY) play --seeds $(SEEDS) --worker-stops 2

run-soak: $(PROGRAMS) $(BUILD)/bin/agro-play
	$(PLAY) soak --worker-kills 1000 --worker-stops 10 --coordinator-kills 100
