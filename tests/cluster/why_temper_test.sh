#!/usr/bin/env bash
# What agro why and agro dump say of patience, abilities, slows, redirects and health that the game keeps.
source tests/support/cluster.sh

cat >"$TMP/world.ini" <<'END'
[world]
preset = fair
[template.wolf]
max_hp = 5000
movement = host
respawn_after = 1
[template.golem]
health = host
[template.lich]
max_hp = 1000
abilities = molt, bolt
[template.shade]
base = lich
[ability.molt]
pick = self
below_hp = 50
become = shade
[ability.bolt]
first = 1
every = 10
cast_time = 2
END
cluster_start "$TMP/world.ini" --stepped --workers 2

# why ID PART...
why() {
    local part
    assert_exit 0 agro why "$1"
    for part in "${@:2}"; do assert_contains "$OUT" "$part"; done
}

# dump_shows ID JQ_FILTER EXPECTED
dump_shows() {
    assert_equal "$(agro dump "$1" --json | jq -c "$2")" "$3"
}

agro send --step 'spawn 1 wolf 0 0' 'spawn 101 player 20 0' 'spawn 102 player 30 0' 'spawn 103 player 40 0' \
    'damage 101 1 10' 'damage 102 1 1'
why 1 'its patience is running out' 'After 4 s more of that, such a blow makes it impatient' \
    'After 12 s more of that, such a blow sends it home'
dump_shows 1 '[.impatient, .impatient_at, .kited_at]' '[null,4,12]'

echo "A root holds the clock, and the forecasts are exact"
agro send --step 'control 1 root 1'
agro step 9
why 1 'After 4 s more of that' 'Time does not count while it is rooted'
agro step 88
why 1 'After 0.1 s more of that, such a blow makes it impatient'
agro send --step 'damage 101 1 1'
why 1 'The next such blow makes it impatient'
agro send --step 'damage 102 1 500'
why 1 'It is impatient' 'player 102 cannot take over while the NPC is impatient' 'After 8 s more of that'
assert_lacks "$OUT" 'makes it impatient'
assert_contains "$(agro dump 1)" ' impatient=true kited_at=13'
agro step 159
why 1 'The next such blow sends it home'
agro send --step 'damage 101 1 1'
why 1 'because it was kited'
assert_lacks "$OUT" 'running out'

echo "Respawn grace, and enemies out of its reach"
agro send --step 'kill 1'
agro step 40
why 1 'notices nobody for 4 s more'
agro send --step 'damage 101 1 1' 'unreachable 101 1 30'
why 1 'their damage is refused.'
assert_exit 1 agro send --step 'damage 101 1 1'
assert_contains "$OUT$ERR" reason=unreachable

echo "Slows and stacked redirects"
agro send --step 'slow 101 0.35 2' 'redirect 101 102 30 5 stack=true' 'redirect 101 103 12.5 6 stack=true'
why 101 'A slow leaves it 35% of its speed for 2 s more' '30% of its threat goes to 102 for 5 s more' \
    '12.5% of its threat goes to 103 for 6 s more'
dump_shows 101 '[.slow_factor, (.redirects[] | .to, .percent)]' '[0.35,"102",30,"103",12.5]'
assert_matches "$(agro dump 101)" 'redirects=102,103.*  redirects to=103 percent=12.5 until='

echo "Abilities"
agro send --step 'spawn 2 lich 500 0' 'spawn 104 player 501 0' 'damage 104 2 1'
why 2 'molt is ready, and waits for its turn, its below_hp' 'bolt is ready in 1 s'
agro step 30
why 2 'It is casting bolt on player 104, which lands in 1.5 s' 'bolt is ready in 9.5 s' \
    'molt is ready, but waits while the NPC casts'
dump_shows 2 '[.casting, .cast_target, .abilities[].name]' '["bolt","104","molt","bolt"]'
agro send --step 'interrupt 2' 'damage 104 2 600'
why 2 'shade 2 is fighting' 'molt has had its one use in this fight' 'It has been changed for this fight'
assert_lacks "$OUT" casting
assert_matches "$(agro dump 2)" 'changed_for_fight=true abilities=molt,bolt.*  abilities name=molt spent=true'

echo "Health that the game keeps"
agro send --step 'spawn 3 golem 900 0'
why 3 'golem 3 is out of combat. The game keeps its health.'
assert_lacks "$OUT" 100
agro send --step 'update 3 hp=40'
why 3 'last reported 40 of 100'
cluster_stop
