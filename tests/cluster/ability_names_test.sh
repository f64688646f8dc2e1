#!/usr/bin/env bash
# Events give an ability as a number. A client still prints the name of one that was added after it connected.
source tests/support/cluster.sh

# write_world ABILITY...: each has a caster, NAME_mage.
write_world() {
    local name
    for name in "$@"; do
        printf '[ability.%s]\n[template.%s_mage]\nabilities = %s\n' "$name" "$name" "$name"
    done >"$TMP/world.ini"
}

start() {
    cluster_start "$@" --stepped --workers 2 --data "$TMP/data"
}

casts=0
expected=
# assert_cast_is_named ABILITY
assert_cast_is_named() {
    local id=$((++casts))
    agro send --step "spawn $id $1_mage ${id}000 0" "spawn 10$id player ${id}000 1" "damage 10$id $id 1"
    expected+="cast id=$id other=10$id ability=$1"$'\n'
    wait_until grep -q "cast id=$id " "$TMP/events"
    assert_equal "$(cut -d' ' -f2- "$TMP/events")"$'\n' "$expected"
}

echo '[world]' >"$TMP/world.ini"
start "$TMP/world.ini"
background agro watch --events cast >"$TMP/events" 2>"$TMP/watch.err"
wait_until grep -qs watching "$TMP/watch.err"

echo "A world's first ability, and then one that is written above it"
write_world frost
agro reload
assert_cast_is_named frost
write_world fire frost
agro reload
assert_cast_is_named fire
assert_cast_is_named frost

echo "A kill, and a start from the data folder alone"
cluster_kill
start
assert_cast_is_named fire

echo "A start with a file that adds one and leaves the others out"
cluster_kill
write_world shock
start "$TMP/world.ini"
assert_cast_is_named shock
assert_cast_is_named frost
cluster_kill

assert_exit 0 agro replay "$TMP/data" --events cast
assert_equal "$(grep ' cast ' <<<"$OUT")" "$(<"$TMP/events")"
