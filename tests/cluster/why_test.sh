#!/usr/bin/env bash
# agro why on a live cluster, and agro replay --why on its journal.
source tests/support/cluster.sh

cat >"$TMP/world.ini" <<'END'
[template.wolf]
max_hp = 5000
movement = host
leash_radius = 40
switch_percent_ranged = 30
forget_after = 10
[template.hound]
base = wolf
targeting = nearest
forget_after = 0
END
cluster_start "$TMP/world.ini" --stepped --workers 2 --data "$TMP/data"

# why ID PART...
why() {
    local part
    assert_exit 0 agro why "$1"
    for part in "${@:2}"; do assert_contains "$OUT" "$part"; done
}

agro send --step 'spawn 1 wolf 0 0' 'spawn 2 hound 500 0' 'spawn 101 player 1 0' 'spawn 102 player 2 0' \
    'spawn 103 player 20 0' 'spawn 104 player 505 0' 'spawn 105 player 509 0'
why 101 'At 0.00 s, player 101 is out of combat'

agro send --step 'damage 101 1 100' 'damage 102 1 50' 'damage 103 1 20' 'damage 104 2 1' 'damage 105 2 90'
why 1 'wolf 1 is fighting, with 4830 of 5000 health' 'Its target is player 101, who was its choice, by rank before threat, when the fight began' \
    '1. player 101 is the target' '2. player 102 needs 60 more threat (110 in all, within reach)' \
    '3. player 103 needs 110 more threat (130 in all, out of reach)' \
    'threat 20, rank normal, 20 away; lapses in 10 s, or beyond 100' 'next reviews its list in 1 s'
first=$OUT
why 102 'player 102 is in combat' 'wolf 1 has it in place 2 of 3' 'all these links lapse within 10 s'
why 2 'player 104, who was its choice, by rank before distance' 'player 105 takes over by attacking from nearer than 5'
why 104 'hound 2 targets it' 'lapses only beyond 100, since that list has forget_after=0' 'forgets nobody'

# What a rival is said to need is exactly enough.
agro send --step 'threat 102 1 59.99'
why 1 'player 102 needs 0.01 more threat'
agro send --step 'threat 102 1 0.01'
why 1 'player 102 has the 110 threat needed'
agro step 18
why 1 "Its target is player 102, who passed the last target's threat"

agro send --step 'taunt 101 1 2' 'move 1 3 4' 'fade 102 10 1'
why 1 'player 101, who taunted it' 'rank taunting, taunt ends in 2 s' 'cannot take over while the target outranks it' \
    'It is 5 from home, 35 inside its leash of 40' '100 (110 before its fade)'

# A link lapses when it was said to.
why 103 'all these links lapse within 8.95 s'
agro step 178
why 103 'is in combat' 'lapses in 0.05 s'
agro step
why 103 'is out of combat'

agro send --step 'move 104 900 0'
why 104 'being beyond 100'
agro send --step 'damage 101 1 1' 'move 1 90 0'
why 1 'is on its way home' '90 from home, 50 outside its leash of 40' 'last turned home because it went beyond its leash'
agro send --step 'kill 1'
why 1 'wolf 1 is dead'

assert_exit 1 agro why 77
assert_contains "$ERR" 'there is no entity 77'
assert_exit 2 agro why wolf
assert_contains "$ERR" "cannot explain 'wolf'"

# More haters than one dump can name.
{
    echo 'spawn 9 player 0 900'
    seq 10001 14200 | awk '{ print "spawn", $1, "wolf 0 900"; print "threat 9", $1, 1 }'
} | agro send --step
why 9 'wolf 10001 targets it' 'and 104 more'
assert_lacks "$OUT" 'all these links'
cluster_stop

assert_exit 0 agro replay "$TMP/data" --why 1 --until 0.05
assert_equal "$OUT" "$first"
assert_exit 0 agro replay "$TMP/data" --why 1
assert_contains "$OUT" 'wolf 1 is dead'
assert_exit 1 agro replay "$TMP/data" --why 9 --until 1
assert_contains "$ERR" 'there is no entity 9 at 1.00 s'
