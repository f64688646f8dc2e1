#!/usr/bin/env bash
# agro bots on real clusters: the Lua API, errors, the shipped scripts, repeatability, sharing a cluster, and the demo.
source tests/support/cluster.sh

entities() {
    agro dump all --json | wc -l
}

entities_are() {
    (($(entities) == $1))
}

# script_fails STATUS MESSAGE LUA
script_fails() {
    printf '%s\n' "$3" >"$TMP/bad.lua"
    assert_exit "$1" agro bots "$TMP/bad.lua" --count 2
    assert_contains "$ERR" "$2"
}

summary_shows() {
    [[ $(jq "$1" <<<"$OUT") == true ]] || fail "not $1 in: $OUT"
}

# What needs no cluster is checked before one is looked for.
script_fails 2 "bad.lua:2:" $'\nreturn function(]'
assert_exit 2 agro bots no-such-script
assert_contains "$ERR" "grinder.lua"
assert_exit 2 agro bots grinder --seconds 0
assert_exit 1 agro bots grinder

cluster_start --stepped --workers 2
assert_exit 0 agro bots tests/cluster/bots/api.lua colour=red --count 1 --json
summary_shows '.tallies.passed == 1 and .refusals == {immune: 1} and .latency_ms.max > 0'
assert entities_are 0

# A lone run takes the lowest ids, on which wandering and ties depend.
echo 'return function(bot) print(bot.id) end' >"$TMP/id.lua"
assert_exit 0 agro bots "$TMP/id.lua" --count 1
assert_contains "$OUT" 1000000000001

script_fails 2 "must end with" 'return 5'
script_fails 2 "'count'" 'return {play = function() end, cuont = 3}'
script_fails 2 "a value with no name" 'return {play = function() end, 3}'
script_fails 2 "bad.lua:1: a script's top level cannot wait" 'agro.wait(1)'
spawn=$'return function(bot)\n agro.spawn(bot.id, "player", 0, 0); agro.wait(1)\n'
script_fails 1 "bad.lua:3: oops (bot 1)" "$spawn error('oops', 0) end"
script_fails 1 "bad.lua:3: ran 50000000 instructions" "$spawn while true do end end"
script_fails 1 "bad.lua:3: amount must be" "$spawn agro.damage(0, bot.id, -1) end"
script_fails 1 "bad.lua:3: there is no option 'knid'" "$spawn agro.damage(0, bot.id, 1, {knid = 'spell'}) end"
script_fails 1 "bad.lua:3: x must be" "$spawn agro.move(bot.id, 0/0, 0) end"
script_fails 1 "cannot wait inside a coroutine" "$spawn coroutine.wrap(agro.wait)(1) end"
assert entities_are 0

# A spawn that was refused does not make another's entity the script's to remove.
echo 'return function() agro.spawn(5, "npc", 0, 0); agro.sync() end' >"$TMP/five.lua"
background agro send 'spawn 5 npc 0 0'
sender=$!
stepped_until_sent() {
    agro step >/dev/null && is_gone $sender
}
wait_until stepped_until_sent
assert_exit 0 agro bots "$TMP/five.lua" --count 1
assert_contains "$OUT" "id_in_use: 1"
assert entities_are 1

# Two runs can drive one clock, and the longer goes on when the shorter has left.
background agro bots grinder --count 3 --seconds 5 >"$TMP/short"
short=$!
assert_exit 0 agro bots grinder --count 3 --seconds 15
assert wait $short
assert_lacks "$OUT$(<"$TMP/short")" id_in_use
assert entities_are 1
cluster_stop

# play WORKERS SEED [ARGUMENT...]: the mixed crowd on a new demo world; prints the summary and the world as it is left.
play() {
    cluster_start scripts/demo/world.ini --stepped --workers "$1" "${@:3}"
    assert_exit 0 agro bots mixed --count 40 --seconds 20 --seed "$2" --json
    jq -c '[.commands, .events, .refusals, .tallies]' <<<"$OUT"
    agro dump all --json | sort
    cluster_stop
}
play 1 5 >"$TMP/one"
summary_shows '.world_seconds == 20 and .tallies["fights won"] > 10 and .tallies.heals > 0'
summary_shows '.tallies["NPCs dragged to their leash"] > 0 and .refused < .commands / 20'
play 3 5 --shuffle-zones 9 >"$TMP/three"
assert cmp "$TMP/one" "$TMP/three"
play 1 6 >"$TMP/other"
refute cmp -s "$TMP/one" "$TMP/other"

# In real time, two runs with one seed share a cluster, and a signal makes each clear up after itself.
cluster_start scripts/demo/world.ini --workers 2
npcs=$(entities)
background agro bots grinder --count 10 --seconds 600 >"$TMP/first"
first=$!
background agro bots grinder --count 10 --seconds 600 >"$TMP/second"
second=$!
wait_until entities_are $((npcs + 20))
stop $first TERM
assert_equal "$STATUS" 0
assert entities_are $((npcs + 10))
stop $second TERM
assert entities_are "$npcs"
assert_contains "$(<"$TMP/first")" "latency   p50"
assert_lacks "$(cat "$TMP/first" "$TMP/second")" id_in_use
cluster_stop

# Installed programs find their scripts in PREFIX/share/agro, from any folder.
mkdir -p "$TMP/prefix/bin" "$TMP/prefix/share/agro"
cp "$AGRO_BIN"/agro{,-coordinator,-zoneworker} "$TMP/prefix/bin"
cp -r scripts/bots scripts/demo "$TMP/prefix/share/agro"
assert_exit 0 env -C / "$TMP/prefix/bin/agro" demo --seconds 1
assert_matches "$OUT" "commands  [1-9].*as \`agro stats\` shows it"
assert_matches "$OUT" "agro web --dir (/[^ ]+)"
refute test -e "${BASH_REMATCH[1]}"
