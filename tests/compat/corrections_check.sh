#!/usr/bin/env bash
# A journal with the wrong results of release 1.0.0 replays to them, and the world is right from its next tick on.
source tests/compat/release.sh

[[ $(released agro --version) == "agro 1.0.0" ]] || exit 0

# attack NPC: 65,600 players hit it, the last of them hardest, and it dies in the next tick.
attack() {
    { seq -f "damage %g $1 1" 1000 66598 && echo "damage 66599 $1 50"; } | agro send --step
    agro send --step "kill $1"
}

printf '%s\n' '[template.npc]' 'list_limit = 2' 'max_hp = 1000000' >"$TMP/world.ini"
released cluster_start "$TMP/world.ini" --stepped --workers 1 --data "$TMP/data"
{ printf 'spawn %s npc 0 0\n' 1 2 3 && seq -f 'spawn %g player 1 0' 1000 66599; } | agro send --step
attack 1
{ seq -f 'update 999 faction=guild%g' 253 && printf 'update 3 faction=%s\n' last beyond; } >"$TMP/batch"
assert_exit 1 agro send --step <"$TMP/batch"
cluster_kill

for side in released today; do
    $side assert_exit 0 agro replay "$TMP/data" --events died,credit,refused
    mv "$TMP/run.out" "$TMP/$side.replayed"
done
assert_same "the replay" "$TMP"/{released,today}.replayed
assert grep -q 'died id=1 .* top=1001$' "$TMP/today.replayed"
assert grep -q 'id=3 reason=bad_value' "$TMP/today.replayed"

cluster_start --stepped --workers 2 --data "$TMP/data"
assert_exit 1 agro send --step 'update 3 faction=beyond'
assert_contains "$OUT$ERR" too_many
attack 2
cluster_kill
assert_exit 0 agro replay "$TMP/data" --events died
assert_matches "$OUT" 'died id=1 [^'$'\n'']* top=1001'$'\n''.*died id=2 .* top=66599'
