#!/usr/bin/env bash
# SEEDS of the release's random plays, of the core rules and of every command, print the same bytes today, but
# for the corrections.
source tests/compat/release.sh

kinds=$(released_event_kinds)
events=0
for ((seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++)); do
    for commands in core every; do
        invent_play $seed $commands
        staging $seed
        released assert_exit 0 agro sim "$TMP/play.agro" --events "$kinds"
        mv "$TMP/run.out" "$TMP/released"
        assert grep -qE '^hash [0-9a-f]{16}$' "$TMP/released"
        run agro sim "$TMP/play.agro" --world "$UNCORRECTED" --events "$kinds" "${STAGING[@]}"
        if ((STATUS != 0)) || ! cmp -s "$TMP/released" "$TMP/run.out"; then
            saved=${AGRO_BIN%/bin}/compat-$seed-$commands.agro
            cp "$TMP/play.agro" "$saved"
            assert_same "$saved (${STAGING[*]})" "$TMP/released" "$TMP/run.out"
            fail "$saved fails today: $ERR"
        fi
        events=$((events + $(wc -l <"$TMP/released") - 1))
    done
done
echo "$((2 * SEEDS)) plays, $events events"
