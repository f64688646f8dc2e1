#!/usr/bin/env bash
# What a standby takes over besides the entities: settings, maps, leases, and changes that still wait.
source tests/support/cluster.sh
source tests/support/maps.sh
source tests/support/standby.sh

OFTEN=(--stepped --snapshot-every 0.5) # every 10 ticks

write_world() {
    printf '%s\n' '[world]' 'spawns = spawns.csv' '[template.wolf]' "max_hp = $1" 'speed = 0' >"$TMP/world.ini"
}

new_wolfs_health() {
    agro send --step "spawn $1 wolf 900 0"
    agro dump "$1" --json | jq .max_hp
}

copies() {
    find "$TMP/data" -name 'map-*' | wc -l
}

a_reload_outlasts_the_leader_and_a_stale_world_file_is_not_applied() {
    printf '%s\n' template,id,x,y wolf,11,0,0 wolf,12,300,0 >"$TMP/spawns.csv"
    write_world 100
    leader_start "$TMP/world.ini" --stepped
    agro step
    standby_start "$TMP/world.ini" --stepped
    write_world 200
    agro reload
    agro step
    kill_leader
    assert_equal "$(new_wolfs_health 1)" 200
}

a_reload_that_waits_for_a_tick_passes_through_two_successors() {
    standby_start "$TMP/world.ini" --stepped
    write_world 300
    agro reload
    hand_over
    write_world 400
    standby_start "$TMP/world.ini" --stepped
    kill_leader
    assert_equal "$(new_wolfs_health 2)" 300
    agro reload
    assert_equal "$(new_wolfs_health 3)" 400
}

a_spawn_patch_that_waits_is_finished_by_the_successor() {
    standby_start "$TMP/world.ini" --stepped
    agro send --step 'spawn 100 player 1 0' 'damage 100 11 1'
    printf '%s\n' template,id,x,y wolf,12,300,0 wolf,13,600,0 >"$TMP/spawns.csv"
    assert_contains "$(agro reload --spawns)" 'waits: in a fight'
    agro step 2
    kill_leader
    agro step 2
    assert has_entity 11
    agro send --step 'despawn 100'
    agro step 5
    refute has_entity 11
    assert_equal "$(agro reload --spawns)" '2 unchanged'
}

a_lease_starts_again_at_a_takeover() {
    standby_start --stepped
    agro send --step --name East --lease 1 'spawn 101 player 5000 0'
    wait_until stats_show '.leases_away == 1'
    agro step 15
    hand_over
    agro step 20
    assert has_entity 101
    agro step
    refute has_entity 101
    assert_exit 0 agro replay "$TMP/data"
    forget_world
}

a_changed_map_outlasts_the_leader_and_each_copy_stays_while_a_file_names_it() {
    write_room '#'
    leader_start "$TMP/world.ini" "${OFTEN[@]}"
    visit 1
    next_snapshot 9
    standby_start "$TMP/world.ini" "${OFTEN[@]}"
    assert_equal "$(state_of 1)" idle
    write_room .
    agro reload
    rm "$TMP/room.map"
    agro step
    kill_leader
    assert_equal "$(state_of 1)" combat
    next_snapshot 9
    assert_equal "$(copies)" 2
    assert_exit 0 agro replay "$TMP/data"
    next_snapshot 10
    assert_equal "$(copies)" 1
    assert_exit 0 agro replay "$TMP/data"
}

# The journal that it has open names a map whose copy has gone with that journal.
a_standby_that_falls_two_snapshots_behind_starts_over() {
    standby_start "${OFTEN[@]}"
    freeze "$STANDBY_PID"
    for middle in '#.#' .; do
        write_room "$middle"
        agro reload
        next_snapshot 10
    done
    next_snapshot 10
    next_snapshot 10
    assert_equal "$(copies)" 1
    kill -CONT "$STANDBY_PID"
    wait_until standby_log_has 'starting over from its newest snapshot'
    wait_until standby_has_caught_up
    local before
    before=$(agro dump all --json)
    hand_over
    assert_equal "$(agro dump all --json)" "$before"
    cluster_stop
}

for case in a_reload_outlasts_the_leader_and_a_stale_world_file_is_not_applied \
    a_reload_that_waits_for_a_tick_passes_through_two_successors a_spawn_patch_that_waits_is_finished_by_the_successor \
    a_lease_starts_again_at_a_takeover a_changed_map_outlasts_the_leader_and_each_copy_stays_while_a_file_names_it \
    a_standby_that_falls_two_snapshots_behind_starts_over; do
    echo "$case"
    $case
done
