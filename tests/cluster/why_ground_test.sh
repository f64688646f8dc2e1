#!/usr/bin/env bash
# agro why on a map, and about NPCs that walk by themselves or on orders.
source tests/support/cluster.sh

cp tests/cluster/bots/yard.txt "$TMP"
cat >"$TMP/world.ini" <<'END'
[map.yard]
file = yard.txt
instance = 0
[route.round]
points = -20 0, 20 0
[template.wolf]
max_hp = 5000
movement = host
END
cluster_start "$TMP/world.ini" --stepped --workers 2

# why ID PART...
why() {
    local part
    assert_exit 0 agro why "$1"
    for part in "${@:2}"; do assert_contains "$OUT" "$part"; done
}

target_after_review() {
    agro step 20 >/dev/null
    agro dump 1 --json | jq -r .target
}

# Threat from across the water does not take the target, before or after the NPC has found that out.
agro send --step 'spawn 1 wolf 9 1' 'spawn 101 player 1 1' 'spawn 102 player 15 1' 'damage 101 1 10'
agro send --step 'damage 102 1 500'
why 1 'player 102 cannot take over while there is no path to it' '8 away, behind a wall;' '6 away, with no path;'
why 101 '8 away, behind a wall;'
assert_equal "$(target_after_review)" 101
why 1 'player 102 cannot take over while there is no path to it' 'rank suppressed'
assert_lacks "$OUT" 'A path has opened'

agro send --step 'move 102 9 2'
why 1 'A path has opened or closed'
assert_equal "$(target_after_review)" 102
agro send --step 'move 102 15 1'
why 1 'A path has opened or closed'
assert_equal "$(target_after_review)" 101

agro send --step 'flee 1 3'
why 1 'It is fleeing for 3 s more'

agro send --step 'spawn 2 npc 1 1' 'spawn 3 npc 0 0 instance=1 route=round' \
    'spawn 4 npc -5 2 instance=1 wander_radius=4'
agro send --step 'goto 2 9 1'
why 2 'The game has sent it to (9, 1), which will be its home' 'straight to (4, 5), at 5 a second'
why 3 'It patrols the route round' 'straight to (-20, 0), at 2.5 a second'
why 4 'It wanders within 4 of (-5, 2)'
assert_lacks "$OUT" 'It is walking'
cluster_stop
