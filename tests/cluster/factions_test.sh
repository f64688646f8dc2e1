#!/usr/bin/env bash
# Only a command that applies creates a faction, whatever the zones, and a full table is a refusal.
source tests/support/cluster.sh

# Ten living NPCs far apart, a dead one (50), and one that is back at 0.1 s (51).
cast() {
    local id
    echo 'set template.phoenix respawn_after=0.1'
    for id in {1..10}; do echo "0 spawn $id npc $((id * 1000)) $((id % 3 * 1000))"; done
    printf '0 %s\n' 'spawn 50 npc 0 0' 'spawn 51 phoenix 0 0' 'kill 50' 'kill 51'
}

# Each way to be refused, with a name of its own.
refused_updates() {
    printf "0.1 %s faction=unused%s_$1\n" 'update 999' a 'update 50' b 'update 1 hp=0' c 'update 2 template=player' d \
        'update 3 owner=3' e 'update 4 owner=999' f 'update 5 template=nothing' g
}

# 254 factions fill the table, all in one tick. $1 is run before each.
fill() {
    local i
    cast
    for i in {1..252}; do
        "$1" "$i"
        echo "0.1 update $((10 - i % 10)) faction=guild$i"
    done
    printf '0.1 %s\n' 'update 51 faction=reborn' 'revive 50' 'update 50 faction=raised'
}

hash_of() {
    assert_exit 0 agro sim "$@"
    tail -n 1 <<<"$OUT"
}

echo "Refused commands change nothing"
fill true >"$TMP/clean.agro"
{
    fill refused_updates
    printf '0.1 %s\n' 'update 7 faction=late hp=1' 'update 50 faction=RAISED'
    printf '0.2 %s\n' 'update 8 faction=later' 'update 999 faction=later' 'update 9 faction="a,b"' 'expect 7 hp=100'
    echo '0.2 expect-event refused reason=too_many count=2'
    echo '0.2 expect-event refused id=9 reason=bad_value count=1'
    echo "0.2 expect-event refused count=$((252 * 7 + 4))"
} >"$TMP/noisy.agro"
echo '0.2 end' >>"$TMP/clean.agro"
clean=$(hash_of "$TMP/clean.agro")
assert_equal "$(hash_of "$TMP/noisy.agro")" "$clean"
assert_equal "$(hash_of "$TMP/noisy.agro" --workers 3 --shuffle-zones 1)" "$clean"

faction_of() {
    agro dump "$1" --json | jq -r .faction
}

echo "More refused names in a tick than there are numbers, a worker's death, and a restart"
cluster_start --stepped --workers 2 --shuffle-zones 2 --data "$TMP/data"
agro send --step 'spawn 1 npc 0 0' 'spawn 2 npc 5000 0'
kill -KILL "$(worker_pids | head -n 1)"
{
    seq -f 'update 999 faction=guild%g' 60000
    printf '%s\n' 'update 2 faction=charmed' 'update 1 faction=guild7'
} >"$TMP/batch"
assert_exit 1 agro send --step <"$TMP/batch"
cluster_kill
cluster_start --stepped --workers 1 --data "$TMP/data"
assert_equal "$(faction_of 1) $(faction_of 2)" "guild7 charmed"
seq -f 'update 1 faction=clan%g' 252 | agro send --step
assert_exit 1 agro send --step 'update 1 faction=one_too_many'
assert_contains "$OUT$ERR" too_many
cluster_stop
assert_exit 0 agro replay "$TMP/data" --workers 3
