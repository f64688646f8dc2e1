#!/usr/bin/env bash
# What agro web learns from surveys of the ground, the world and one NPC. `make test-web` shows it on the page.
source tests/support/web.sh

# api_shows PATH JQ_CONDITION
api_shows() {
    answers 200 "api/$1" && [[ $(jq "$2" <<<"$OUT") == true ]]
}

grounds_start
web_start
everywhere='min_x=-1000000000&min_y=-1000000000&max_x=1000000000&max_y=1000000000'
assert api_shows census '.instances == [] and .largest == [] and .instance_count == 0'

agro send --step 'spawn 1 npc 12 16' 'spawn 101 player 40 16' 'damage 101 1 5' 'spawn 3 guard 4 4' \
    'spawn 4 grazer 70 38' 'spawn 7 npc 5 10 z=4 instance=1'
before=$(agro dump all --json | sort | cksum)
assert api_shows 'entity?id=1' '.plan.path[3:] == [2400, 800, 0, 2800, 800, 0, 4000, 1600, 0] and (.plan.no_path | not)'
assert_equal "$(jq -c .barred <<<"$OUT")" '[{"id":"101","x":4000,"y":1600,"out_of_sight":true,"no_path":false}]'
assert api_shows 'entity?id=3' '.plan.route == [400, 400, 0, 4000, 400, 0, 4000, 3600, 0]'
assert api_shows 'entity?id=4' '.plan.aggro_radius == 900 and .wander_radius == 500'
assert api_shows 'entity?id=101&rows=4096' '.plan == null'
for rows in 0 4097 x; do
    assert answers 400 "api/entity?id=1&rows=$rows"
done

assert api_shows "ground?instance=0&$everywhere" '.name == "lake" and .flat and ([.polygons[][0]] | unique) == [0, 1, 2]'
assert api_shows "map?instance=0&$everywhere" ".map == $(jq .map <<<"$OUT") and .heights == []"
assert api_shows "map?instance=1&$everywhere" '.heights == [400]'
assert api_shows "ground?instance=2&$everywhere" '.too_many and .polygons == [] and .bounds.max_x == 120000'
assert api_shows 'ground?instance=2&min_x=0&min_y=0&max_x=4000&max_y=4000' '.polygons | length | . > 10 and . < 200'
assert answers 404 "api/ground?instance=9&$everywhere"
assert answers 400 'api/ground?instance=0'
assert_equal "$(agro dump all --json | sort | cksum)" "$before"

# A patrol with no path stands through one pause after another, and those must not hide the cause.
agro send --step 'spawn 5 guard 62 22'
agro step 10
assert api_shows 'entity?id=5' '.plan.no_path and .plan.path == [6200, 2200, 0, 4000, 400, 0]'
agro send --step 'despawn 5'

# More instances and fights than a zone lists, with the largest of each among the last to come.
awk 'BEGIN { for (n = 10; n < 2010; n++) for (i = 1; i <= (n >= 2007 ? n - 2000 : 2); i++) {
    print "spawn", 100 * n + i, i == 1 ? "npc" : "player", i, 0, "instance=" n
    if (i > 1) print "damage", 100 * n + i, 100 * n + 1, 1 } }' | agro send --step
wait_until api_shows census '.partial'
assert_equal "$(jq -c '[.instances[].instance | tonumber] == [2009, 2008, 2007, 0] + [range(10; 106)]' <<<"$OUT")" true
assert_equal "$(jq -c '[.largest[] | [.id, .enemies]]' <<<"$OUT")" \
    '[["200901",8],["200801",7],["200701",6],["1",1],["1001",1]]'
assert_equal "$(jq -c '[.longest[:2][].id]' <<<"$OUT")" '["1","200901"]'
web_stop
cluster_stop
