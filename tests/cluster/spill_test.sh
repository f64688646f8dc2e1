#!/usr/bin/env bash
# Work that cannot be refused goes on on disk when shared memory is full, with the results that it would have had.
source tests/support/cluster.sh

spawn_crowd() { # FIRST COUNT TEMPLATE SIDE
    awk -v first="$1" -v count="$2" -v template="$3" -v side="$4" 'BEGIN { for (i = first; i < first + count; i++)
        printf "spawn %d %s %.2f %.2f\n", i, template, i * 0.618 % side, i * 7.77 % side }'
}

fill() {
    ENTITIES=0
    while spawn_crowd $((ENTITIES + 1)) 1000 npc 5000 | agro send --step 2>"$TMP/refusal"; do
        ENTITIES=$((ENTITIES + 1000))
        ((ENTITIES < 100000)) || fail "memory never filled"
    done
    assert_contains "$(<"$TMP/refusal")" AGRO_SHM_LIMIT
}

world() {
    agro dump all --json | sort | cksum
}

moves_back() {
    agro step 100 >/dev/null
    stats_show '.spilled_bytes == 0'
}

a_full_world_takes_new_settings_and_can_be_cleared() {
    printf '[template.npc]\nmax_hp = 100\n' >"$TMP/world.ini"
    AGRO_SHM_LIMIT=4000000 cluster_start "$TMP/world.ini" --stepped --workers 2 --data "$TMP/reloaded"
    fill
    assert stats_show '.spilled_bytes == 0'
    printf '[template.npc]\nmax_hp = 120\nlevel = 2\n' >"$TMP/world.ini"
    agro reload
    agro send --step 'damage 0 1 5'
    assert stats_show '.spilled_bytes > 0'
    assert log_has "go to disk in $TMP/reloaded"
    assert_equal "$(agro dump 1 "$ENTITIES" --json | jq -sc 'map(.hp) | sort')" '[115,120]'
    assert_exit 1 agro send --step < <(spawn_crowd 500001 4000 npc 5000)
    assert_contains "$ERR" no_memory
    agro send --step 'clear all'
    assert stats_show '.entities == 0'
    wait_until moves_back
    spawn_crowd 1 1000 npc 5000 | agro send --step
    cluster_stop
}

removals_go_through_and_fewer_workers_fit() {
    AGRO_SHM_LIMIT=4000000 cluster_start --stepped --workers 3
    fill
    seq -f 'despawn %.0f' 1 "$ENTITIES" | agro send --step
    assert stats_show '.entities == 0 and .spilled_bytes > 0'
    cluster_stop

    AGRO_SHM_LIMIT=4000000 cluster_start --stepped --workers 3
    fill
    before=$(world)
    agro resize 1
    assert stats_show '.workers == 1'
    assert_equal "$(world)" "$before"
    cluster_stop
}

notice() { # leaves a world whose own ticks need far more than its input did
    printf '[template.w]\nconfirm_aggro = true\n' >"$TMP/world.ini"
    cluster_start "$TMP/world.ini" --stepped "$@"
    { spawn_crowd 1 300 w 25 && spawn_crowd 10001 100 player 25; } | agro send --step
    echo 'aggro_radius = 40' >>"$TMP/world.ini"
    agro reload
    agro step 30 >/dev/null
}

a_world_that_outgrows_memory_by_itself_runs_and_restarts() {
    notice --workers 1
    expected=$(world)
    cluster_stop
    AGRO_SHM_LIMIT=1000000 notice --workers 2 --data "$TMP/noticed"
    assert stats_show '.spilled_bytes > 0'
    kill -KILL "$(stats '.zones[0].pid')"
    assert_equal "$(world)" "$expected"
    cluster_kill
    # From the journal, then from the snapshot, each time with less room than the entities alone need.
    for workers in 3 1; do
        AGRO_SHM_LIMIT=200000 cluster_start --stepped --workers $workers --data "$TMP/noticed"
        assert log_has "the entities' tables"
        assert_equal "$(world)" "$expected"
        cluster_stop
        assert test -e "$TMP/noticed/snapshot-0000000031"
    done
}

# A snapshot of a full world takes several slices, and starts over with new workers. These die once in every tick.
a_snapshot_that_keeps_starting_over_is_finished() {
    AGRO_SHM_LIMIT=4000000 cluster_start --stepped --workers 1 --data "$TMP/saved"
    agro send --step 'spawn 900001 npc 0 0' 'spawn 900002 player 30 0'
    fill
    cluster_stop
    local crashes=routed:0:1:$TMP/passes first tick
    for tick in {1..12}; do crashes+=,routed:$tick:1:$TMP/passes-$tick; done
    AGRO_SHM_LIMIT=4000000 AGRO_CRASH=$crashes cluster_start --stepped --workers 1 --data "$TMP/saved" --snapshot-every 0.1
    first=$(stats .tick)
    agro send --step 'damage 900002 900001 1'
    agro step 12
    cluster_stop
    tick=$(grep -om1 'snapshot-[0-9]*' "$CLUSTER_LOG")
    assert test $((10#${tick#*-})) -lt $((first + 10))
}

# Others in its cgroup take all the memory, and give it back. A debug build reads a mock of the cgroup.
everything_moves_back_when_there_is_room() {
    local root=$TMP/root
    mkdir -p "$root"/{proc/self,cg}
    echo '0::/' >"$root/proc/self/cgroup"
    echo '30 25 0:26 / /cg rw - cgroup2 cgroup2 rw' >"$root/proc/self/mountinfo"
    echo 64000000 | tee "$root/cg/memory.max" >"$root/cg/memory.current"
    AGRO_CGROUP_ROOT=$root cluster_start --stepped --workers 2 --data "$TMP/noticed"
    assert log_has "the entities' tables"
    refute moves_back
    echo 0 >"$root/cg/memory.current"
    wait_until moves_back
    assert log_has "the entities' tables are back"
    cluster_stop
    AGRO_SHM_LIMIT=200000 assert_exit 0 agro replay "$TMP/noticed" --workers 3
}

a_full_world_takes_new_settings_and_can_be_cleared
removals_go_through_and_fewer_workers_fit
a_world_that_outgrows_memory_by_itself_runs_and_restarts
everything_moves_back_when_there_is_room
a_snapshot_that_keeps_starting_over_is_finished
