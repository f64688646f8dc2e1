#!/usr/bin/env bash
# `agro reload --spawns` brings a living world into line with its table, and leaves the rest of it alone.
source tests/support/cluster.sh

write_world() {
    printf '%s\n' '[world]' 'spawns = spawns.csv' 'first_spawn_id = 11' "capacity = ${1:-100}" \
        '[template.wolf]' 'respawn_after = 1' 'speed = 0' '[template.bear]' 'max_hp = 300' "${@:2}" >"$TMP/world.ini"
}

write_table() {
    printf '%s\n' "$@" >"$TMP/spawns.csv"
}

start() {
    cluster_start "$TMP/world.ini" --stepped --data "$TMP/data" "$@"
}

# patch LINE...: all that it must print, in any order.
patch() {
    assert_exit 0 agro reload --spawns
    assert_equal "$(sort <<<"$OUT")" "$(printf '%s\n' "$@" | sort)"
}

npcs() {
    agro dump all --json | jq -rs 'map(select(.player | not) | "\(.id) \(.template) \(.x) \(.hp)") | join(", ")'
}

write_world
write_table template,x,y wolf,0,0 wolf,0,0 wolf,100,0 bear,200,0 bear,300,0
start --workers 2 --shuffle-zones 1
agro send --step 'spawn 1 player 201 0' 'spawn 16 player 900 0' 'update 11 hp=7' 'kill 13'

echo "Sorting and inserting disturb nobody, and a dry run changes nothing"
before=$(agro dump all --json)
write_table template,x,y bear,300,0 bear,200,0 wolf,100,0 wolf,0,0 wolf,0,0
assert_exit 0 agro reload
assert_equal "$ERR" ''
patch '5 unchanged'
write_table template,x,y wolf,50,0 bear,300,0 bear,200,0 wolf,100,0 wolf,0,0 wolf,0,0
assert_exit 0 agro reload --spawns --dry-run
assert_equal "$OUT" $'add 17 wolf at 50,0\n1 added, 5 unchanged\nthis was a dry run, so nothing has changed'
assert_exit 0 agro reload
assert_contains "$ERR" 'the spawn table differs'
agro step 1
assert_equal "$(agro dump all --json)" "$before"
patch 'add 17 wolf at 50,0' '1 added, 5 unchanged'
agro step 1
assert_equal "$(agro dump all --json | grep -v '"id":"\?17\b')" "$before"

echo "A table that is wrong, empty or too large changes nothing"
cp "$TMP/spawns.csv" "$TMP/good.csv"
write_table template,x,y wolf,50,north
assert_exit 1 agro reload --spawns
assert_contains "$ERR" "spawns.csv:2: y 'north'"
assert_exit 0 agro reload
assert_contains "$ERR" 'the spawn table has errors'
write_table template,x,y
assert_exit 1 agro reload --spawns
assert_contains "$ERR" 'would remove all of its NPCs'
write_world 8
{ cat "$TMP/good.csv" && echo wolf,1,1; } >"$TMP/spawns.csv"
assert_exit 1 agro reload --spawns
assert_contains "$ERR" 'world_full: the spawn table would take the world to 9 entities'
write_world 100 '[template.boar]' 'max_hp = 50'
cp "$TMP/good.csv" "$TMP/spawns.csv"
patch '6 unchanged'
assert_exit 2 agro reload --dry-run

echo "The dead, the despawned, and a fight that begins in the patch's own tick"
agro send --step 'despawn 17' 'spawn 17 bear 60 0'
write_table template,x,y,level wolf,50,0,4 boar,300,0, wolf,105,0, wolf,0,0,
patch 'remove 12 wolf at 0,0' 'remove 14 bear at 200,0' \
    'change 17 wolf at 50,0 level=4 (skipped: the world no longer has this NPC)' \
    'change 15 bear at 300,0 template=boar' 'move 13 wolf at 100,0 to 105,0' \
    '1 moved, 1 changed, 2 removed, 1 skipped, 1 unchanged'
cluster_kill
start --workers 1
agro send --step 'damage 1 14 1'
assert_equal "$(npcs)" '11 wolf 0 7, 13 wolf 100 0, 14 bear 200 299, 15 boar 300 50, 17 bear 60 300'
assert_exit 0 agro replay "$TMP/data" --workers 3
assert_contains "$OUT" 'refused command=retire id=14 reason=in_combat'

echo "What waits outlasts a kill and a stop, and a later table can take it back"
cluster_kill
start --workers 1
agro step 20
cluster_stop
start --workers 3
patch 'remove 14 bear at 200,0 (waits: in a fight)' '1 waiting, 4 unchanged'
echo bear,200,0, >>"$TMP/spawns.csv"
patch 'remove 14 bear at 200,0 (taken back)' '1 taken back, 4 unchanged'
sed -i 's/^bear,200/bear,250/' "$TMP/spawns.csv"
patch 'move 14 bear at 200,0 to 250,0 (waits: in a fight)' '1 waiting, 4 unchanged'
agro step 2
assert_contains "$(npcs)" '14 bear 200 299'
cluster_kill
start --workers 2
agro send --step 'vanish 1'
agro step 5
assert_equal "$(npcs)" '11 wolf 0 7, 13 wolf 105 100, 14 bear 250 300, 15 boar 300 50, 17 bear 60 300'

echo "Rows with ids, one of which the game has"
write_table id,template,x,y 15,bear,0,5 16,wolf,1,1 11,wolf,0,0 ,wolf,105,0 14,bear,250,0 18,wolf,2,2 ,boar,3,3
sed -i 's/first_spawn_id = 11/first_spawn_id = 1/' "$TMP/world.ini"
patch 'remove 17 wolf at 50,0 (skipped: the world no longer has this NPC)' \
    'move 15 boar at 300,0 to 0,5 template=bear' 'add 16 wolf at 1,1 (skipped: the id is in use)' \
    'add 18 wolf at 2,2' 'add 19 boar at 3,3' '2 added, 1 moved, 2 skipped, 3 unchanged'
agro send --step 'despawn 16'
patch 'add 16 wolf at 1,1' '1 added, 6 unchanged'
agro step 1
cluster_stop
assert_exit 0 agro replay "$TMP/data" --workers 2
assert_contains "$OUT" 'spawned id=19'

echo "A world of release 1.0.0 takes only the table that it was filled from"
cp -r tests/fixtures/data-v1 "$TMP/old"
write_world 100 '[template.whelp]' '[template.dragon]' '[world]' 'tick = 0.25'
write_table template,id,x,y whelp,1,0,0 dragon,2,100,0
cluster_start "$TMP/world.ini" --stepped --workers 1 --data "$TMP/old"
assert_exit 0 agro reload
assert_contains "$ERR" 'no record of its spawn table'
assert_exit 1 agro reload --spawns
assert_contains "$ERR" "only 0 of this one's 2 rows fit"
write_table template,id,x,y dragon,1,0,0 whelp,4,200,0 whelp,107,50,50
assert_exit 0 agro reload --spawns
assert_contains "$OUT" '2 of its 3 rows fit'
cluster_kill
cluster_start "$TMP/world.ini" --stepped --workers 1 --data "$TMP/old"
write_table template,id,x,y dragon,1,0,0
patch 'remove 4 whelp at 200,0' 'remove 107 whelp at 50,50 (skipped: the world no longer has this NPC)' \
    '1 removed, 1 skipped, 1 unchanged'
cluster_stop

echo "New rows wait for room, and are given up if there is no memory"
write_world 2
write_table template,x,y wolf,-1,0 wolf,-2,0
AGRO_SHM_LIMIT=4000000 cluster_start "$TMP/world.ini" --stepped --workers 1
write_table template,x,y wolf,-1,0 bear,-3,0
patch 'remove 12 wolf at -2,0' 'add 13 bear at -3,0' '1 added, 1 removed, 1 unchanged'
agro step 3
assert_equal "$(npcs)" '11 wolf -1 100, 13 bear -3 300'
write_world 100000
{ echo template,x,y && seq -f 'wolf,%g,0' -1 39998; } >"$TMP/spawns.csv"
assert_exit 0 agro reload --spawns
agro step 10
assert log_has 'as no_memory'
refute agro dump 13
entities=$(stats .entities)
assert_exit 0 agro reload --spawns --dry-run
assert_contains "$OUT" "$((40000 - entities)) added, $entities unchanged"
cluster_stop

echo "In real time, a long patch takes several ticks and prints a bounded report"
write_world 20000
write_table template,x,y wolf,-1,0
cluster_start "$TMP/world.ini" --workers 1
seq -f 'wolf,%g,0' 9000 >>"$TMP/spawns.csv"
assert_exit 0 agro reload --spawns
assert_equal "$(tail -n +201 <<<"$OUT")" $'... and 8800 more added\n9000 added, 1 unchanged'
wait_until log_has 'no change of the spawn table is left'
patch '9001 unchanged'
assert_equal "$(agro dump all --json | wc -l)" 9001
cluster_stop
