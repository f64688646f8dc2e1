#!/usr/bin/env bash
# Maps and open instances in shared memory: what they take, and how they come through reloads, kills and shortages.
source tests/support/cluster.sh
source tests/support/maps.sh

write_town() { # SIDE
    write_grid "$TMP/town.map" "$1"
    printf '%s\n' '[map.town]' 'file = town.map' '[map.twin]' 'file = town.map' >"$TMP/town.ini"
}

hash_after() { # COMMAND...
    printf '%s\n' 'set map.room file=room.map' 'set map.other file=room.map' "${@/#/0 }" '1 end' >"$TMP/hash.agro"
    agro sim "$TMP/hash.agro" | tail -n 1
}

open_instances_are_in_the_hash() {
    write_room .
    assert_equal "$(hash_after 'open 1 room 1' 'clear all')" 'hash 0000000000000000'
    assert_equal "$(hash_after 'open 1 room 1' 'open 2 other 1')" "$(hash_after 'open 2 other 1' 'open 1 room 1')"
    assert_equal "$({ hash_after 'open 1 room 1' && hash_after 'open 2 room 1' && hash_after 'open 1 other 1'; } |
        sort -u | wc -l)" 3
}

a_map_is_held_once_and_its_memory_comes_back() {
    local small large
    write_town 4
    cluster_start "$TMP/town.ini" --stepped --workers 2
    agro send --step 'open 1 town 1'
    small=$(stats .shared_memory_bytes)
    write_town 150
    agro reload
    agro step 1 >/dev/null
    large=$(stats .shared_memory_bytes)
    MAP_BYTES=$((large - small))
    assert test $MAP_BYTES -gt 2000000
    seq -f 'open %.0f town 1' 2 500 | agro send --step
    seq -f 'open %.0f twin 1' 501 510 | agro send --step
    assert stats_show ".shared_memory_bytes < $large + 200000"
    write_town 4
    agro reload
    agro step 1 >/dev/null
    assert stats_show ".shared_memory_bytes < $small + 200000"
    cluster_stop
}

a_map_that_does_not_fit_goes_to_disk_unless_the_world_is_new() {
    local limit=$MAP_BYTES
    AGRO_SHM_LIMIT=$limit cluster_start "$TMP/town.ini" --stepped --workers 2 --data "$TMP/spilled"
    agro send --step 'open 1 town 1' 'spawn 1 npc 0.5 1.5 instance=1' 'spawn 2 player 8.5 1.5 instance=1'
    write_town 150
    agro reload
    agro step 1 >/dev/null
    assert stats_show '.spilled_bytes > 0'
    cluster_kill
    AGRO_SHM_LIMIT=$limit cluster_start --stepped --workers 1 --data "$TMP/spilled"
    assert_equal "$(agro dump 1 --json | jq -r .map)" town
    cluster_stop
    AGRO_SHM_LIMIT=$limit assert_exit 1 agro run "$TMP/town.ini" --stepped
    assert_contains "$ERR" AGRO_SHM_LIMIT
}

a_tick_that_is_undone_opens_and_closes_nothing() {
    write_room '#'
    awk 'BEGIN { print "template,x,y"; while (rows++ < 30000) print "npc,0.5,0.5" }' >"$TMP/horde.csv"
    printf '%s\n' '[map.horde]' 'file = room.map' 'spawns = horde.csv' >>"$TMP/world.ini"
    AGRO_SHM_LIMIT=4000000 AGRO_CRASH=arrive:0:1:$TMP/arrivals \
        cluster_start "$TMP/world.ini" --stepped --workers 2 --data "$TMP/undone"
    visit 1
    assert stats_show '.recoveries == 1 and .entities == 2'
    assert_exit 1 agro send --step 'clear instance=1' 'open 1 horde 100' 'open 2 room 2' 'open 3 horde 100000'
    assert_contains "$ERR" no_memory
    assert_exit 1 agro send --step 'open 2 room 2' 'clear instance=1' 'open 1 room 1' 'open 3 horde 100000'
    assert_contains "$ERR" no_memory
    assert_equal "$(agro dump 1 --json | jq -r .map)" room
    visit 2
    visit 3
    cluster_stop
    assert_exit 0 agro replay "$TMP/undone"
}

the_world_file_takes_an_instance_from_open() {
    write_room '#'
    cluster_start "$TMP/world.ini" --stepped --workers 2 --data "$TMP/taken"
    visit 1
    printf '%s\n' ..... >"$TMP/plain.map"
    printf '%s\n' '[map.plain]' 'file = plain.map' 'instance = 1' >>"$TMP/world.ini"
    agro reload
    agro step 1 >/dev/null
    assert_equal "$(state_of 1)" combat
    agro send --step 'clear all' 'spawn 5 npc 0 0 instance=1'
    assert_equal "$(agro dump 5 --json | jq -r .map)" plain
    cluster_stop
    assert_exit 0 agro replay "$TMP/taken"
}

only_the_open_past_a_limit_is_refused() {
    write_room .
    awk 'BEGIN { print "template,x,y"; while (rows++ < 16000) print "npc,0.5,0.5" }' >"$TMP/horde.csv"
    printf '%s\n' '[map.horde]' 'file = room.map' 'spawns = horde.csv' '[map.bare]' 'file = room.map' >>"$TMP/world.ini"
    {
        echo '0 spawn 1 npc 0 0'
        seq -f '0 open %.0f horde 1' 1001
        echo '0 expect-event refused reason=id_in_use count=1000'
        echo '0 expect-event refused reason=too_many count=1'
        echo '0.05 open 1 horde 1'
        echo '0.05 expect-event refused reason=id_in_use count=1001'
    } >"$TMP/rows.agro"
    assert_exit 0 agro sim "$TMP/rows.agro" --world "$TMP/world.ini" --workers 1
    cluster_start "$TMP/world.ini" --stepped --workers 1
    seq -f 'open %.0f bare 1' 1000000 | agro send --step
    assert_exit 1 agro send --step 'open 1000001 bare 1'
    assert_contains "$ERR" too_many
    assert_exit 0 agro send --step 'clear instance=7' 'open 7 bare 1' 'clear instance=8'
    assert_exit 0 agro send --step 'open 1000001 bare 1'
    cluster_stop
}

has_noticed() {
    [[ $(state_of 1) == combat ]]
}

reloads_in_real_time_take_turns() {
    local pid pids=()
    write_room '#'
    cluster_start "$TMP/world.ini" --workers 1 --data "$TMP/live"
    agro send 'open 1 room 1' 'spawn 2 player 4.5 0.5 instance=1'
    refute has_noticed
    write_room .
    kill -HUP "$CLUSTER_PID"
    for _ in 1 2 3; do
        background agro reload
        pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid"; done
    wait_until has_noticed
    echo 'what?' >"$TMP/room.map"
    assert_exit 1 agro reload
    assert_contains "$ERR" room.map
    cluster_stop
    assert_exit 0 agro replay "$TMP/live"
}

open_instances_are_in_the_hash
a_map_is_held_once_and_its_memory_comes_back
a_map_that_does_not_fit_goes_to_disk_unless_the_world_is_new
a_tick_that_is_undone_opens_and_closes_nothing
the_world_file_takes_an_instance_from_open
reloads_in_real_time_take_turns
only_the_open_past_a_limit_is_refused
