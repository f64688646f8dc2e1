#!/usr/bin/env bash
# A data folder that the release wrote under random play and left by SIGKILL replays to the same events today, opens
# with the same state, and goes on alike but for the corrections. There is one folder for every five SEEDS.
source tests/compat/release.sh

kinds=$(released_event_kinds)
# Today may print more keys than the release's manual names.
KEYS=$(grep -oE '[a-z_]+' "$RELEASE/docs/cli.md" | jq -Rsc 'split("\n") | unique')
build_released_client tests/compat/print_hash.c "$TMP/print-hash"

# The release asks for the hash. Its dump shows the cluster's side, and one by `$1` the printing too.
print_state() {
    LD_LIBRARY_PATH=$RELEASE_LIB "$TMP/print-hash"
    released agro dump all --json
    "$1" agro dump all --json | jq -c --argjson keys "$KEYS" 'walk(if type == "object" then with_entries(select(.key | IN($keys[]))) else . end)'
}

has_snapshot() {
    compgen -G "$TMP/data/snapshot-*" >/dev/null
}

# write_folder KILL_TICK: with snapshots at ticks 60 and 120.
write_folder() {
    rm -rf "$TMP/data"
    released cluster_start "$TMP/play.ini" --stepped --workers 2 --data "$TMP/data" --snapshot-every 6
    play_ticks 0 "$1"
    wait_until has_snapshot
    print_state released >"$TMP/left"
    cluster_kill
}

for ((seed = FIRST_SEED; seed < FIRST_SEED + (SEEDS + 4) / 5; seed++)); do
    kill_tick=$((130 + seed * 7 % 40))
    invent_play $seed every
    write_folder $kill_tick
    staging $seed
    cp "$TMP/play.ini" "$TMP/released.ini"
    cat "$TMP/play.ini" "$UNCORRECTED" >"$TMP/today.ini"

    for side in released today; do
        $side assert_exit 0 agro replay "$TMP/data" --events "$kinds" "${STAGING[@]}"
        mv "$TMP/run.out" "$TMP/$side.replayed"

        cp -r "$TMP/data" "$TMP/copy"
        $side cluster_start --stepped --data "$TMP/copy" "${STAGING[@]}"
        print_state $side >"$TMP/opened"
        assert_same "seed $seed: the state on opening ($side)" "$TMP/left" "$TMP/opened"
        cluster_kill
        $side cluster_start "$TMP/$side.ini" --stepped --data "$TMP/copy" "${STAGING[@]}"
        play_ticks $kill_tick $((kill_tick + 20))
        released agro step 100 >/dev/null
        print_state $side >"$TMP/$side.later"
        cluster_stop
        rm -r "$TMP/copy"
    done
    assert_same "seed $seed: the replay" "$TMP"/{released,today}.replayed
    assert_same "seed $seed: the state 120 ticks after opening" "$TMP"/{released,today}.later
done
