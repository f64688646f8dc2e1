#!/usr/bin/env bash
# What agro why says will happen is held against what then does.
source tests/support/cluster.sh

cat >"$TMP/world.ini" <<'END'
[template.boss]
max_hp = 100000
[template.fickle]
base = boss
decay_after = 0
[template.forgetful]
base = boss
forget_after = 2
END
cluster_start "$TMP/world.ini" --stepped
agro send --step 'spawn 1 boss 0 0' 'spawn 101 player 1 0' 'spawn 102 player 2 0' 'spawn 103 player 2 0'

# fight TEMPLATE COMMAND...: a new fight, whose reviews come after 20 more steps, 40, and so on.
fight() {
    agro send --step 'despawn 1' 'despawn 101' 'despawn 102' 'despawn 103'
    agro send --step "spawn 1 $1 0 0" 'spawn 101 player 1 0' 'spawn 102 player 2 0' 'spawn 103 player 2 0'
    agro send --step 'damage 101 1 100' "${@:2}"
}

# why ID PART...
why() {
    local part
    assert_exit 0 agro why "$1"
    for part in "${@:2}"; do assert_contains "$OUT" "$part"; done
}

# target_after STEPS ID
target_after() {
    agro step "$1"
    why 1 "Its target is player $2"
}

# needs_exactly SETUP GAIN JUST_TOO_LITTLE
needs_exactly() {
    "$1"
    why 1 "player 102 needs $2 more threat"
    agro send --step "threat 102 1 $3"
    target_after 19 101
    "$1"
    agro send --step "threat 102 1 $2"
    why 1 'threat needed to take over at the next review'
    target_after 19 102
}

fight boss
agro send --step 'damage 102 1 500'
agro send --step 'move 102 500 0'
why 1 'player 102 cannot take over, since the next review drops it first'
target_after 18 101

under_a_deep_fade() { fight boss 'damage 102 1 10' 'fade 102 50 20'; }
needs_exactly under_a_deep_fade 150 149.99

both_decay() { fight fickle 'damage 102 1 10'; }
needs_exactly both_decay 90 89.99

target_decays() {
    fight boss
    agro step 180
    agro send --step 'damage 102 1 10'
}
needs_exactly target_decays 89 88.99

# The rival leads by the margin, but the next review decays or forgets it first, unless it gains anything at all.
for case in boss:180 forgetful:20; do
    for gains in false true; do
        fight "${case%:*}" 'damage 102 1 99'
        agro step "${case#*:}"
        agro send --step 'threat 101 1 0' 'scale_threat 102 1 1.15'
        why 1 'player 102 needs 0.01 more threat'
        if $gains; then agro send --step 'threat 102 1 0.01'; fi
        target_after 19 "$($gains && echo 102 || echo 101)"
    done
done

fight boss
agro send --step 'damage 102 1 200' 'damage 103 1 300'
why 1 'player 102 has the 110 threat needed to pass the target' 'the highest takes over'
target_after 19 103

fight boss 'damage 102 1 50'
agro send --step 'fade 101 90 0.5'
why 1 'needed to pass the target' 'ends by the next review'
target_after 19 101

fight boss 'damage 102 1 50'
agro send --step 'move 101 500 0'
why 1 'the next review drops the target'
target_after 19 102

fight boss 'fixate 102 1 5'
why 1 'Its target is player 102, who was its choice, by rank before threat, when the fight began'

# The clock starts when the last hold ends: 2.05 s into the fight, so the review at 33 s is the first 30 s after.
fight boss
agro send --step 'control 1 stun 2' 'control 1 root 1'
why 101 'lapses in 32.95 s, or beyond 100' 'all these links lapse within 32.95 s'
agro step 658
why 101 'lapses in 0.05 s'
agro step
why 101 'is out of combat'
cluster_stop
