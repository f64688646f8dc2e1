#!/usr/bin/env bash
# What a cluster does when its workers keep dying, its coordinator dies, or its shared memory runs out.
source tests/support/cluster.sh
ulimit -c 0

hp_of() {
    agro dump "$1" --json | jq -r .hp
}

start_fight() {
    agro send --step 'spawn 1 npc 0 0' 'spawn 101 player 1 0'
}

passes() {
    stat -c %s "$TMP/$1"
}

# poisons POINT TIMES: that many deaths on one tick cost its input, and one fewer costs nothing.
poisons() {
    local times=$2
    rm -f "$TMP/passes"
    AGRO_CRASH="$1:0:$((times - 1)):$TMP/passes" cluster_start --stepped --workers 1
    start_fight
    assert_exit 0 agro send --step 'damage 101 1 10'
    assert stats_show ".recoveries == $((times - 1)) and .poisoned_ticks == 0"
    cluster_stop

    rm -rf "$TMP/passes" "$TMP/data"
    AGRO_CRASH="$1:1:$times:$TMP/passes" cluster_start --stepped --workers 1 --data "$TMP/data"
    start_fight
    agro send --step 'damage 101 1 10'
    assert_exit 1 agro send --step 'despawn 101' 'spawn 102 player 2 0' 'damage 102 1 20'
    assert_contains "$ERR" poisoned
    assert stats_show ".recoveries == $times and .poisoned_ticks == 1 and .entities == 2"
    assert compgen -G "$TMP/data/poisoned-*" >/dev/null
    agro send --step 'spawn 102 player 2 0' 'damage 101 1 5'
    assert_equal "$(hp_of 1)" 85

    # The journal must not bring the poison back.
    cluster_kill
    cluster_start --stepped --workers 2 --data "$TMP/data"
    assert_equal "$(hp_of 1)" 85
    cluster_stop
}

a_tick_that_fails_even_when_empty_stops_the_cluster() {
    AGRO_CRASH="think!:1:100:$TMP/think" cluster_start --stepped --workers 1
    start_fight
    background agro send --step 'damage 101 1 10' >"$TMP/sent" 2>&1
    local sender=$!
    wait_until is_gone "$CLUSTER_PID"
    stop "$CLUSTER_PID"
    assert_equal "$STATUS" 1
    assert log_has "even without input"
    assert_equal "$(passes think)" 7
    stop "$sender" KILL
}

workers_die_with_their_coordinator() {
    cluster_start --workers 3
    local workers
    mapfile -t workers < <(stats '.zones[].pid')
    assert_equal "${#workers[@]}" 3
    # Even one that cannot see its socket close.
    kill -STOP "$CLUSTER_PID" "${workers[0]}"
    stop "$CLUSTER_PID" KILL
    for worker in "${workers[@]}"; do
        wait_until is_gone "$worker"
    done
    refute compgen -G "/dev/shm/agro-$CLUSTER_PID-*"
}

sim_prints_the_same_with_a_killed_worker() {
    local scenario=tests/scenarios/core/long-chase.agro undisturbed
    undisturbed=$(agro sim $scenario --workers 1)
    AGRO_CRASH="think:40:1:$TMP/sim-think,handoff_adopted:1:1:$TMP/sim-handoff" \
        assert_exit 0 agro sim $scenario --workers 3 --shuffle-zones 5
    assert_equal "$OUT" "$undisturbed"
    assert test "$(passes sim-think)" -gt 40 -a "$(passes sim-handoff)" -gt 1
}

# Fresh workers do not know which entities have just been handed off.
a_kill_in_the_tick_after_a_handoff_changes_nothing() {
    local scenario=tests/scenarios/own/orphans-travel.agro undisturbed skipped
    undisturbed=$(agro sim $scenario --workers 1)
    for skipped in {4..14..2}; do
        AGRO_CRASH="routed:$skipped:1:$TMP/orphans-$skipped" assert_exit 0 agro sim $scenario --workers 2
        assert_equal "$OUT" "$undisturbed"
        assert test "$(passes "orphans-$skipped")" -gt "$skipped"
    done
}

full_shared_memory_refuses_the_batch_and_keeps_the_world() {
    AGRO_SHM_LIMIT=8000000 cluster_start --stepped --workers 2
    start_fight
    agro send --step 'damage 101 1 10'
    # The first batch does not fit as input; the second does, but its entities do not.
    for count in 400000 40000; do
        seq -f 'spawn %.0f npc 5 5' 1001 $((1000 + count)) >"$TMP/crowd"
        assert_exit 1 agro send --step <"$TMP/crowd"
        assert_contains "$ERR" no_memory
        assert_matches "$ERR" '[0-9.]+ MB are needed'
        assert stats_show '.entities == 2 and .shared_memory_bytes <= 8000000'
    done
    agro send --step 'spawn 1001 npc 5 5' 'damage 101 1 5'
    assert_equal "$(hp_of 1)" 85
    cluster_stop
}

too_little_shared_memory_stops_the_start() {
    AGRO_SHM_LIMIT=1000 assert_exit 1 agro run --workers 2
    assert_matches "$ERR" 'shared memory.* MB are needed'
}

poisons 'act!' 3
poisons act 20
a_tick_that_fails_even_when_empty_stops_the_cluster
workers_die_with_their_coordinator
sim_prints_the_same_with_a_killed_worker
a_kill_in_the_tick_after_a_handoff_changes_nothing
full_shared_memory_refuses_the_batch_and_keeps_the_world
too_little_shared_memory_stops_the_start
