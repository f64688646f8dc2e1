#!/usr/bin/env bash
# Under the release's random play, today's standby follows a leader of the release, and takes over when that is killed or
# stopped. The release's client goes on without a gap, and sees what it would have seen. So does a restored backup.
source tests/compat/release.sh
source tests/support/standby.sh

kinds=$(released_event_kinds)
build_released_client tests/compat/print_hash.c "$TMP/print-hash"

hash_now() {
    LD_LIBRARY_PATH=$RELEASE_LIB "$TMP/print-hash"
}

start_released() {
    rm -rf "$TMP/data"
    released leader_start "$TMP/play.ini" --stepped --snapshot-every 2
    : >"$TMP/watch.err" # or the wait below could read what the last watcher wrote
    "$RELEASE/build/bin/agro" watch --events "$kinds" --until 6.9 >"$TMP/watched" 2>"$TMP/watch.err" &
    WATCHER=$!
    wait_until grep -q 'watching from' "$TMP/watch.err"
}

has_played() {
    [[ $(agro stats --standby --json | jq .tick) == "$1" ]]
}

# events_of FROM UNTIL: those lines of standard input, by their seconds.
events_of() {
    awk -v from="$1" -v until="$2" '$1 ~ /^[0-9.]+$/ && $1 >= from && $1 <= until'
}

# take_over_after SIGNAL: at tick 61. The successor takes up today's corrections, so later events are held to its replay.
# The watcher is frozen meanwhile, and so resumes in the past.
take_over_after() {
    start_released
    play_ticks 0 25
    standby_start "$TMP/play.ini" --stepped "${STAGING[@]}"
    for tick in 25 35 45; do
        play_ticks $tick $((tick + 10))
        wait_until has_played $((tick + 10))
    done
    freeze "$WATCHER"
    play_ticks 55 61
    local before id
    before=$(hash_now)
    id=$(stats .world_id)
    stop "$CLUSTER_PID" "$1"
    standby_takes_over
    assert_equal "$(hash_now) $(stats .world_id)" "$before $id"
    released assert_exit 0 agro watch --events "$kinds" --from 3 --until 6
    assert_lacks "$ERR" gap
    assert_equal "$OUT" "$(events_of 3 6 <"$TMP/undisturbed")"
    play_ticks 61 70
    kill -CONT "$WATCHER"
    await_exit "$WATCHER" 0
    refute grep -E 'gap|new world' "$TMP/watch.err"
    cluster_kill
    assert_exit 0 agro replay "$TMP/data" --events "$kinds"
    { events_of 0 6 <"$TMP/undisturbed" && events_of 6.1 6.9 <<<"$OUT"; } >"$TMP/wanted"
    assert_same "seed $seed: the events around SIG$1" "$TMP/wanted" "$TMP/watched"
}

assert_restores_to() {
    rm -rf "$TMP/restored"
    assert_exit 0 agro backup "$TMP/data" "$TMP/world.backup"
    assert_exit 0 agro restore "$TMP/world.backup" "$TMP/restored"
    (
        export AGRO_DIR=$TMP/other
        cluster_start --stepped --data "$TMP/restored" "${STAGING[@]}"
        found=$(hash_now)
        cluster_stop
        assert_equal "$found" "$1"
    )
}

for ((seed = FIRST_SEED; seed < FIRST_SEED + (SEEDS + 9) / 10; seed++)); do
    invent_play $seed every
    staging $seed
    start_released
    play_ticks 0 70
    await_exit "$WATCHER" 0
    mv "$TMP/watched" "$TMP/undisturbed"
    hash=$(hash_now)
    assert_restores_to "$hash"
    cluster_kill
    assert_restores_to "$hash"

    take_over_after KILL
    take_over_after TERM
done
