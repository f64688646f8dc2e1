#!/usr/bin/env bash
# A data folder holds the maps and the open instances that it needs, whatever becomes of the world file or the process.
source tests/support/cluster.sh
source tests/support/maps.sh

start() {
    cluster_start "$@" --stepped --workers 2 --data "$TMP/data"
}

copies() {
    find "$TMP/data" -name 'map*' | wc -l
}

# Each clean stop after a tick writes a snapshot.
snapshot() {
    start
    agro step 1 >/dev/null
    cluster_stop
}

it_opens_and_replays_without_the_source() {
    write_room '#'
    start "$TMP/world.ini"
    visit 1
    assert_equal "$(state_of 1)" idle
    write_room .
    agro reload
    rm "$TMP/room.map"
    cluster_kill
    start
    assert_equal "$(state_of 1)" idle
    agro step 1 >/dev/null
    assert_equal "$(state_of 1)" combat
    cluster_kill
    assert_exit 0 agro replay "$TMP/data"
    assert_contains "$OUT" '0.05 listed id=1'
    snapshot
    start
    assert_equal "$(agro dump 1 --json | jq -r .map)" room
    agro send --step 'despawn 1' 'despawn 1000001'
    assert_exit 1 agro send --step 'open 1 room 1'
    assert_contains "$ERR" instance_in_use
    cluster_kill
    assert_exit 0 agro replay "$TMP/data" --workers 3
}

a_copy_goes_with_the_last_file_that_names_it() {
    assert_equal "$(copies)" 2
    snapshot
    assert_equal "$(copies)" 1
    write_room '#'
    start "$TMP/world.ini"
    visit 2
    assert_equal "$(state_of 2)" idle
    cluster_stop
    assert_equal "$(copies)" 2
    assert_exit 0 agro replay "$TMP/data"
    snapshot
    assert_equal "$(copies)" 1
    assert_exit 0 agro replay "$TMP/data"
}

assert_start_stops() {
    local before
    before=$(cksum "$TMP"/data/*)
    assert_exit 1 agro run --stepped --data "$TMP/data"
    assert_contains "$ERR" "$1"
    assert_equal "$(cksum "$TMP"/data/*)" "$before"
    assert_exit 1 agro replay "$TMP/data"
    assert_contains "$ERR" "$1"
}

a_bad_copy_is_named_and_the_source_mends_it() {
    local copy
    copy=$(echo "$TMP"/data/map-*.agromap)
    cp "$copy" "$TMP/good"
    rm "$copy"
    assert_start_stops "$copy, the copy of map 'room': it is missing"
    : >"$copy"
    assert_start_stops "$copy, the copy of map 'room': it is not an .agromap file"
    cp "$TMP/good" "$copy"
    printf X | dd of="$copy" bs=1 seek=40 conv=notrunc status=none
    assert_start_stops "$copy, the copy of map 'room': it is damaged"
    start "$TMP/world.ini"
    assert log_has 'writing it again'
    assert cmp "$copy" "$TMP/good"
    cluster_stop
}

a_map_that_cannot_be_copied_is_not_reloaded() {
    start "$TMP/world.ini"
    write_room .
    mkdir "$TMP/data/map.tmp"
    assert_exit 1 agro reload
    assert_contains "$ERR" 'cannot copy a map to the data folder'
    rmdir "$TMP/data/map.tmp"
    visit 3
    assert_equal "$(state_of 3)" idle
    cluster_stop
}

# A reload that dies was not acknowledged, so the old map stays.
a_death_at() {
    rm -r "$TMP/data"
    write_room '#'
    start "$TMP/world.ini"
    visit 1
    cluster_stop
    AGRO_CRASH=$1:0:1:$TMP/$1 start "$TMP/world.ini"
    write_room .
    local expected=idle
    if agro reload 2>/dev/null; then
        expected=combat
        agro step 1 >/dev/null
        cluster_stop
        AGRO_CRASH=$1:0:1:$TMP/$1 start
        agro step 1 >/dev/null
    fi
    stop "$CLUSTER_PID"
    assert_equal "$STATUS" 137
    snapshot
    start
    assert_equal "$(state_of 1)" $expected
    cluster_stop
    assert_equal "$(copies)" 1
    assert_exit 0 agro replay "$TMP/data"
}

it_opens_and_replays_without_the_source
a_copy_goes_with_the_last_file_that_names_it
a_bad_copy_is_named_and_the_source_mends_it
a_map_that_cannot_be_copied_is_not_reloaded
mapfile -t points < <(grep -rhoP --include='*.c' 'CRASH_POINT\("\Kmap_copy_[^"]+' coordinator)
assert test "${#points[@]}" -gt 0
for point in "${points[@]}"; do
    a_death_at "$point"
done
