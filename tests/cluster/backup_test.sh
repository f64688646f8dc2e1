#!/usr/bin/env bash
# A backup of a running or stopped world restores to the same world under a new id, and neither command destroys anything.
source tests/support/cluster.sh
source tests/support/maps.sh

BACKUP=$TMP/world.backup

start() {
    cluster_start "${@:2}" --stepped --workers 2 --data "$TMP/$1" --snapshot-every 0.5
}

final_hash() {
    agro replay "$TMP/$1" | tail -n 1
}

# copy_to FOLDER: by way of a backup of $TMP/data.
copy_to() {
    assert_exit 0 agro backup "$TMP/data" "$BACKUP"
    assert_exit 0 agro restore "$BACKUP" "$TMP/$1"
    assert_equal "$(final_hash "$1")" "$(final_hash data)"
}

contents() {
    (cd "$TMP/$1" && sha256sum -- *)
}

a_world_with_no_tick_is_copied() {
    write_room '#'
    start data "$TMP/world.ini"
    copy_to unborn
    assert_contains "$OUT" 'restored 0 ticks'
    cluster_kill
    start unborn "$TMP/world.ini"
    visit 1
    cluster_kill
}

a_running_world_is_copied_with_its_maps_and_a_reload_that_waits() {
    start data "$TMP/world.ini"
    visit 1
    copy_to young
    agro step 12
    wait_until stats_show '.data.snapshots == 1'
    write_room .
    agro reload
    rm "$TMP/room.map"
    copy_to running
    assert_contains "$OUT" 'restored 13 ticks'
    NEW_ID=${OUT##* }
    assert_equal "$(stat -c %a "$BACKUP")" 600
}

clients_are_told_of_the_new_id() {
    local before
    before=$(agro dump all --json)
    refute stats_show ".world_id == \"$NEW_ID\""
    background agro watch 2>"$TMP/watch.err" >/dev/null
    local watcher=$!
    wait_until grep -q 'watching from' "$TMP/watch.err"
    cluster_kill
    start running
    refute log_has warning
    assert_equal "$(stats .world_id)" "$NEW_ID"
    wait_until grep -q 'new world' "$TMP/watch.err"
    stop $watcher
    assert_equal "$(agro dump all --json)" "$before"
    assert_equal "$(state_of 1)" idle
    agro step
    assert_equal "$(state_of 1)" combat
    cluster_stop
    start running
    assert_equal "$(stats .world_id)" "$NEW_ID"
    cluster_kill
}

a_killed_or_stopped_world_is_copied_and_left_as_it_is() {
    local before
    before=$(contents data)
    copy_to killed
    assert_equal "$(contents data)" "$before"
    start data
    cluster_stop
    copy_to stopped
    start stopped
    agro step
    assert_equal "$(state_of 1)" combat
    cluster_kill
}

a_spawn_patch_that_waits_is_copied() {
    rm -r "$TMP/data"
    printf '%s\n' '[world]' 'spawns = spawns.csv' >"$TMP/world.ini"
    printf '%s\n' template,id,x,y npc,11,0,0 npc,12,300,0 >"$TMP/spawns.csv"
    start data "$TMP/world.ini"
    agro send --step 'spawn 100 player 1 0' 'damage 100 11 1'
    printf '%s\n' template,id,x,y npc,12,300,0 >"$TMP/spawns.csv"
    assert_contains "$(agro reload --spawns)" 'waits: in a fight'
    copy_to patched
    cluster_kill
    start patched "$TMP/world.ini"
    agro step 2
    assert has_entity 11
    agro send --step 'despawn 100'
    agro step 5
    refute has_entity 11
    assert_equal "$(agro reload --spawns)" '1 unchanged'
    cluster_kill
}

backups_are_good_while_snapshots_come_and_go() {
    start busy
    agro send --step 'spawn 1 npc 0 0'
    background agro step 100000000
    local stepper=$! round
    wait_until stats_show '.data.snapshots >= 2'
    for round in {1..10}; do
        assert_exit 0 agro backup "$TMP/busy" "$TMP/busy.backup"
        assert_exit 0 agro restore "$TMP/busy.backup" "$TMP/busy-$round"
    done
    stop $stepper KILL
    assert_exit 1 agro restore "$BACKUP" "$TMP/busy"
    assert_contains "$ERR" 'another cluster is using it'
    cluster_kill
    assert_exit 0 agro replay "$TMP/busy-10"
}

nothing_is_overwritten() {
    local before
    before=$(contents stopped)
    assert_exit 1 agro restore "$BACKUP" "$TMP/stopped"
    assert_contains "$ERR" 'holds a world already'
    for target in "$TMP/stopped" "$TMP"/stopped/journal-*; do
        assert_exit 2 agro backup "$TMP/data" "$target"
        assert_contains "$ERR" 'is not a backup'
    done
    assert_equal "$(contents stopped)" "$before"
    before=$(sha256sum "$BACKUP")
    mkdir "$TMP/empty"
    assert_exit 1 agro backup "$TMP/empty" "$BACKUP"
    assert_contains "$ERR" 'holds no world'
    assert_exit 1 agro backup "$TMP/missing" "$BACKUP"
    rm "$TMP"/stopped/map-*
    assert_exit 1 agro backup "$TMP/stopped" "$BACKUP"
    assert_contains "$ERR" "the copy of map 'room': it is missing"
    assert_equal "$(sha256sum "$BACKUP"*)" "$before"
}

a_bad_backup_makes_no_folder() {
    head -c -1 "$BACKUP" >"$TMP/short.backup"
    for bad in short.backup world.ini empty missing; do
        assert_exit 1 agro restore "$TMP/$bad" "$TMP/never"
        refute test -e "$TMP/never"
    done
}

# In blocks of 1,024 bytes. The limit is lifted for the messages.
limited() {
    (ulimit -f "$1" && exec "${@:2}") 2>&1 | cat >&2
}

a_full_disk_leaves_nothing_half_written() {
    start data
    seq -f 'spawn %g npc 900 0' 1000 1999 | agro send --step
    cluster_stop
    local before
    before=$(sha256sum "$BACKUP")
    assert_exit 1 limited 2 agro backup "$TMP/data" "$BACKUP"
    assert_contains "$ERR" 'File too large'
    assert_equal "$(sha256sum "$BACKUP"*)" "$before"
    assert_exit 0 agro backup "$TMP/data" "$BACKUP"
    assert_exit 1 limited 2 agro restore "$BACKUP" "$TMP/full"
    assert_contains "$ERR" 'left without a world'
    assert_equal "$(ls "$TMP/full")" ''
    copy_to full
}

a_backup_in_format_1_restores() {
    assert_exit 0 agro restore tests/fixtures/backup-v1/world.backup "$TMP/v1"
    assert_exit 0 agro replay "$TMP/v1"
    assert_equal "$OUT" "$(<tests/fixtures/backup-v1.txt)"
    start v1
    assert_equal "$(state_of 1)" idle
    agro step
    assert_equal "$(state_of 1)" combat
    cluster_stop
}

for case in a_world_with_no_tick_is_copied a_running_world_is_copied_with_its_maps_and_a_reload_that_waits \
    clients_are_told_of_the_new_id a_killed_or_stopped_world_is_copied_and_left_as_it_is \
    a_spawn_patch_that_waits_is_copied backups_are_good_while_snapshots_come_and_go nothing_is_overwritten \
    a_bad_backup_makes_no_folder a_full_disk_leaves_nothing_half_written a_backup_in_format_1_restores; do
    echo "$case"
    $case
done
