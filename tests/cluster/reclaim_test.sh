#!/usr/bin/env bash
# What the cluster holds follows what the world holds now, and giving memory back changes nothing in the world.
source tests/support/cluster.sh

printf '[template.npc]\nforget_after = 0\n' >"$TMP/world.ini"

# fights FIRST COUNT ATTACKERS: that many NPCs, each hit by that many of the players from 900001 on.
fights() {
    awk -v first="$1" -v count="$2" -v attackers="$3" 'BEGIN { for (i = first; i < first + count; i++) {
        printf "spawn %d npc %d 0\n", i, i % 10
        for (p = 1; p <= attackers; p++) printf "damage %d %d 1\n", 900000 + p, i } }'
}

players() {
    seq -f 'spawn %.0f player 0 1' 900001 $((900000 + $1))
}

held() {
    stats .shared_memory_bytes
}

# Prints how many idle NPCs fit.
fill_with_idle() {
    local count=0
    while fights $((count + 1)) 1000 0 | agro send --step 2>/dev/null; do
        count=$((count + 1000))
    done
    echo $count
}

an_emptied_world_has_the_room_of_a_fresh_one() {
    local fresh count=0 first
    AGRO_SHM_LIMIT=4000000 cluster_start "$TMP/world.ini" --stepped --workers 1
    fresh=$(fill_with_idle)
    cluster_stop

    AGRO_SHM_LIMIT=4000000 cluster_start "$TMP/world.ini" --stepped --workers 1
    players 40 | agro send --step
    while fights $((count + 1)) 100 40 | agro send --step 2>/dev/null; do
        count=$((count + 100))
    done
    for ((first = 1; first < count; first += 100)); do
        seq -f 'despawn %.0f' $first $((first + 99)) | agro send --step
    done
    agro send --step 'clear all'
    agro step 100
    assert test "$(fill_with_idle)" -ge $((fresh - 1000))
    cluster_stop
}

# outlive CROWD: a few, who have every kind of block, come after a crowd and outlast it. Leaves their dump in $OUT.
outlive() {
    local crowd=$1
    { players 20 && fights 1 "$crowd" 5; } | agro send --step
    {
        fights 800001 20 20
        printf '%s\n' 'fixate 900002 800001 600' 'cooldown 900003 7 600' 'redirect 900004 900005 50 600'
        # The owner has the last slot, which the views will stop short of.
        seq -f 'spawn %.0f player 0 0' $((700000 - crowd)) 700000
        echo 'update 900006 owner=700000'
    } | agro send --step
    { seq -f 'despawn %.0f' 1 "$crowd" && seq -f 'despawn %.0f' $((700000 - crowd)) 700000; } | agro send --step
    agro step 100
    agro send --step 'damage 900006 800002 1' 'damage 900004 800003 10' 'heal 900001 900002 1'
    OUT=$(agro dump all --json | sort)
}

survivors_pin_only_views_and_are_unchanged_by_any_death() {
    local alone small orders crowd=8000
    cluster_start "$TMP/world.ini" --stepped --workers 1
    outlive 0
    alone=$OUT small=$(held)
    assert_equal "$(wc -l <<<"$alone")" 40
    cluster_stop

    cluster_start "$TMP/world.ini" --stepped --workers 1
    outlive $crowd
    assert_equal "$OUT" "$alone"
    assert test "$(held)" -lt $((small + crowd * 100 + 500000))
    cluster_stop

    for orders in "row_moved:9:1:$TMP/row,rows_shrunk:0:1:$TMP/rows" "blocks_moved:9:1:$TMP/block,pool_shrunk:0:1:$TMP/pool"; do
        AGRO_CRASH=$orders cluster_start "$TMP/world.ini" --stepped --workers 1
        outlive $crowd
        assert_equal "$OUT" "$alone"
        assert stats_show '.recoveries == 2'
        assert test "$(held)" -lt $((small + crowd * 100 + 500000))
        cluster_stop
    done
}

a_crowd_leaves_no_zone_large_and_then_the_workers_sleep() {
    local spread x ticks_run
    AGRO_CRASH="routed:0:0:$TMP/routed" cluster_start --stepped --workers 4
    seq 12000 | awk '{ printf "spawn %d player %d 0\n", $1, $1 }' | agro send --step
    agro step 60
    spread=$(held)
    for x in 1500 4500 7500 10500; do
        seq -f "move %.0f $x 0" 12000 | agro send --step
        assert stats_show '[.zones[].entities] | max == 12000'
    done
    agro step 100
    assert test "$(held)" -lt $((spread * 3 / 2))

    agro send --step 'clear all'
    agro step 100
    assert test "$(held)" -lt $((spread / 2))
    ticks_run=$(stat -c %s "$TMP/routed")
    agro step 2000
    assert_equal "$(stat -c %s "$TMP/routed")" "$ticks_run"
    cluster_stop
}

lists_that_have_become_short_give_back_their_room() {
    local long
    cluster_start "$TMP/world.ini" --stepped --workers 1
    { players 90 && fights 1 1000 90; } | agro send --step
    agro step 60
    long=$(held)
    seq -f 'despawn %.0f' 900002 900090 | agro send --step
    agro step 100
    assert stats_show '.in_combat == 1001'
    assert test "$(held)" -lt $((long - 2000000))
    cluster_stop
}

an_emptied_world_has_the_room_of_a_fresh_one
survivors_pin_only_views_and_are_unchanged_by_any_death
a_crowd_leaves_no_zone_large_and_then_the_workers_sleep
lists_that_have_become_short_give_back_their_room
