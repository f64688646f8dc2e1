#!/usr/bin/env bash
# send, step, watch, dump, stats, resize, reload and replay, against one stepped cluster.
source tests/support/cluster.sh

# The run folder's path is too long for a socket address.
AGRO_DIR=$TMP/$(printf 'long%.0s' {1..30})
printf '[template.ogre]\nmax_hp=1000\n' >"$TMP/world.ini"
cluster_start "$TMP/world.ini" --stepped --workers 2 --data "$TMP/data"
background agro watch --from 0 >"$TMP/watched" 2>"$TMP/watch.err"
watcher=$!

# dumped JQ_FILTER OPERAND...
dumped() {
    agro dump --json "${@:2}" | jq -c "$1" | paste -sd' '
}

assert_exit 0 agro send --step 'spawn 1 ogre 0 0 pack=3' 'spawn 18446744073709551615 player 1.5 -0.1'
assert_equal "$OUT$ERR" ""
assert_exit 0 agro send --step spawn 102 player -1 0
assert_exit 0 agro send --step <<'END'
# One batch, so one tick.
spawn 5 npc 0 0 instance=9
damage 18446744073709551615 1 41 threat_mult=0.5

damage 102 1 10
END
assert_equal "$(stats .tick)" 3
assert_equal "$(dumped '[.id, .state, .hp, .max_hp, .target, (.hates[] | [.id, .threat])]' 1)" \
    '["1","combat",949,1000,"18446744073709551615",["18446744073709551615",20.5],["102",10]]'
assert_equal "$(dumped '[.x, .y, .z, .target, .hates, .hated_by]' 18446744073709551615)" '[1.5,-0.1,0,null,[],["1"]]'
assert_equal "$(dumped .id all)" '"1" "5" "102" "18446744073709551615"'
assert_equal "$(dumped .id instance=9)" '"5"'
assert_equal "$(dumped .id instance=10)" ''
assert_exit 1 agro dump 1 77
assert_contains "$OUT" 'id=1 template=ogre state=combat'
assert_contains "$OUT" $'\n  hates id=102 threat=10 '
assert_contains "$ERR" 'no entity 77'

# A refused command is named, and the rest applies. One that cannot be read stops them all.
assert_exit 1 agro send --step 'damage 102 1 1' 'damage 102 77 1' 'heal 0 1 -1'
assert_equal "$ERR" $'command:2: refused command=damage id=77 reason=unknown_id\ncommand:3: refused command=heal id=1 reason=bad_value'
assert_exit 2 agro send --step 'damage 102 1 1' 'damage 102 1 some'
assert_equal "$(dumped .hp 1)" 948

# Encounter state shows, with world times in seconds. This is the tick at 0.20.
assert_exit 0 agro send --step 'taunt 102 1 3' 'control 1 root 2' 'immune 102 1' 'fade 102 2.5 4' 'cooldown 102 7 6' \
    'redirect 102 1 12.5 5' 'update 102 hidden=yes owner=5'
assert_equal "$(dumped '[.pack, .root_until, .tap, .credit[0], (.hates[] | select(.id == "102") | .rank, .taunt_until)]' 1)" \
    '["3",2.2,"18446744073709551615",{"id":"102","damage":11},"suppressed",3.2]'
assert_equal "$(dumped '[.immune_until, .fade, .fade_until, .redirect_to, .redirect_percent, .hidden, .owner, .cooldowns]' 102)" \
    '[1.2,2.5,4.2,"1",12.5,true,"5",[{"item":"7","seconds_left":6}]]'

assert_exit 0 agro step
assert_exit 0 agro step 14
assert_equal "$(stats .tick)" 20

before=$(dumped . all)
assert_exit 0 agro resize 3
assert_equal "$(stats '.zones | length')" 3
assert_equal "$(dumped . all)" "$before"
assert_exit 0 agro stats
assert_matches "$OUT" $'^tick +20, at 1.00 s.*entities +4;.*1 unknown_id.*\n +2 +[0-9]+ '

printf '[template.ogre]\nmax_hp=many\n' >"$TMP/world.ini"
assert_exit 1 agro reload
assert_contains "$ERR" 'world.ini:2:'
printf '[template.ogre]\nmax_hp=1000\n[template.imp]\nmax_hp=7\n' >"$TMP/world.ini"
assert_exit 0 agro reload
assert_exit 0 agro send --step 'spawn 6 imp 0 0'
assert_equal "$(dumped .hp 6)" 7

assert_exit 0 agro watch --from 0.1 --until 0.1 --events damaged,target --id 1
assert_equal "$OUT" '0.10 damaged id=1 source=18446744073709551615 amount=41 hp=959
0.10 damaged id=1 source=102 amount=10 hp=949
0.10 target id=1 target=18446744073709551615 reason=first'

wait_until grep -q '^1.00 spawned id=6' "$TMP/watched"
cluster_stop
wait_until grep -q 'still trying' "$TMP/watch.err"
stop "$watcher"
assert_equal "$STATUS" 0

# A replay prints what was watched live.
assert_exit 0 agro replay "$TMP/data" --workers 4
assert_equal "${OUT%$'\n'hash *}" "$(<"$TMP/watched")"
assert_exit 0 agro replay "$TMP/data" --until 0.05
assert_equal "${OUT%$'\n'hash *}" "$(head -n 3 "$TMP/watched")"
run agro replay "$TMP/nothing"
assert test "$STATUS" -ne 0
assert_contains "$ERR" "$TMP/nothing"

# In real time, send waits for the tick, and nobody can step.
cluster_start --workers 1
assert_exit 0 agro send 'spawn 1 npc 0 0'
assert_equal "$(dumped .hp 1)" 100
assert_exit 1 agro step
assert_contains "$ERR" not_stepped
background agro stats --watch --json >"$TMP/stats"
wait_until test -s "$TMP/stats"
stop $!
assert_equal "$STATUS" 0
assert_equal "$(head -n 1 "$TMP/stats" | jq .entities)" 1
cluster_stop
