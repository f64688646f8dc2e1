# Random play and soaks on real clusters, on a debug build unless MODE=sanitize. A play that fails is saved in the build folder.
#   make play [SEEDS=200] [SEED=1]:  core-only plays, then plays of every command, then plays on maps; each with 1, 2 and 4
#                                    shuffled workers, and with workers killed
#   make soak [KILLS=1000] [SEED=1]: worlds in too little memory until KILLS workers were killed (tests/soak), and random
#                                    play with PLAY_KILLS more, a tenth as many coordinator kills and a hundredth as many
#                                    stopped workers; a tenth as many patches of a spawn table; TAKEOVERS by a standby, and
#                                    one at each crash point of the journal and of snapshots
SEED ?= 1
SEEDS ?= 20
KILLS ?= 1000
PLAY_KILLS ?= 1000
TAKEOVERS ?= $(PLAY_KILLS)
PLAY = $(BUILD)/bin/agro-play --seed $(SEED) --save $(BUILD)

# One world keeps about one core busy. Each lane has a million seeds to itself.
SOAK_LANES := run-soak-0 run-soak-1

.PHONY: play soak run-play run-soak run-soak-play run-soak-patches run-soak-standby $(SOAK_LANES)

play soak:
	@$(MAKE) MODE=$(patsubst release,debug,$(MODE)) run-$@

run-play: $(PROGRAMS) $(BUILD)/bin/agro-play
	$(PLAY) play --seeds $(SEEDS) --worker-stops 2 --core
	$(PLAY) play --seeds $(SEEDS) --worker-stops 2
	$(PLAY) play --seeds $(SEEDS) --worker-stops 2 --ground

run-soak: run-soak-play run-soak-patches run-soak-standby $(SOAK_LANES)

run-soak-play: $(PROGRAMS) $(BUILD)/bin/agro-play
	$(PLAY) soak --worker-kills $(PLAY_KILLS) --coordinator-kills $$(($(PLAY_KILLS) / 10)) --worker-stops $$(($(PLAY_KILLS) / 100))

# Those that only a start passes are left out: they would kill the standby, not the leader.
WRITERS_POINTS = $(shell grep -rhoP --include='*.c' 'CRASH_POINT."\K(journal|snapshot)_(?!replaying|repairing)[^"]+' coordinator)

run-soak-standby: $(PROGRAMS) $(BUILD)/bin/agro-play
	$(PLAY) standby --takeovers $$((($(TAKEOVERS) + 1) / 2))
	$(PLAY) standby --takeovers $$((($(TAKEOVERS) + 1) / 2)) --ground
	$(PLAY) crash $(sort $(WRITERS_POINTS)) --standby --crowd 10 --ticks 30

run-soak-patches: $(PROGRAMS)
	AGRO_BIN='$(abspath $(BUILD))/bin' tests/soak/patches.sh $(SEED) $$((($(KILLS) + 9) / 10))

$(SOAK_LANES): run-soak-%: $(PROGRAMS) $(BUILD)/bin/agro-soak
	$(BUILD)/bin/agro-soak --seed $$(($(SEED) + $* * 1000000)) --quiet-rounds 2 --worker-kills $$((($(KILLS) + 1) / 2))
