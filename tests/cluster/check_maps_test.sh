#!/usr/bin/env bash
# agro check and agro path on a world with maps and routes, and routes by name in a running cluster.
source tests/support/cluster.sh

mkdir "$TMP/world"
cd "$TMP"
printf '%s\n' '.......~.' '...#...~.' '...#...~.' >world/yard.map
printf '%s\n' template,x,y,route,wander_radius,instance npc,1,1,gate,, npc,3.25,2.5,,2.5, bat,3.5,2.5,none,, \
    npc,3.5,2.5,,,9 >world/yard.csv
printf '%s\n' template,x,y npc,1,1 npc,15.5,1 >world/hall.csv
cat >world/world.ini <<'END'
[world]
spawns = yard.csv
first_spawn_id = 1
[template.bat]
flies = true
[route.gate]
points = 1 0.5 wait=2,
         7.25 0.5
[route.hall]
points = 12 5
[route.lost]
points = 0 -1
[map.yard]
file = yard.map
instance = 0
[map.hall]
file = yard.map
cell = 2
spawns = hall.csv
END

# Neither the bat, nor the spawn in open space, nor the route that fits another map is named.
assert_exit 0 agro check world/world.ini
assert_equal "$(cut -d: -f1,2 <<<"$ERR" | xargs)" "world/yard.csv:3 world/hall.csv:3 world/world.ini:8 world/world.ini:12"
assert_contains "$ERR" "the spawn of 'npc' at 3.25 2.5 is off the ground of map 'yard'; the nearest floor is at 3 2.5"
assert_contains "$OUT" "routes     3: gate, hall, lost"
assert_matches "$OUT" "map +yard: flat, x 0 to 9, y 0 to 3, [0-9]+ polygons, 2 islands; in instance 0"
assert_matches "$OUT" "map +hall: flat, x 0 to 18, .*; 2 spawns for each open"
assert_exit 0 agro check world/world.ini --spawns
assert_contains "$OUT" $'spawn 1 npc 1 1 route=gate\nspawn 2 npc 3.25 2.5 wander_radius=2.5\nspawn 3 bat 3.5 2.5 route=none'

# What --settings prints gives the same settings from another folder.
mkdir elsewhere
assert_exit 0 agro check world/world.ini --settings
assert_contains "$OUT" $'points = 1 0.5 wait=2,\n         7.25 0.5\n'
echo "$OUT" >elsewhere/resolved.ini
assert_exit 0 agro check elsewhere/resolved.ini --settings
assert_equal "$OUT" "$(<elsewhere/resolved.ini)"

assert_exit 0 agro path world/world.ini 0 2 6 2.5
assert_equal "$OUT" $'0 2\n3 1\n4 1\n6 2.5\nlength 6.66'
assert_exit 0 agro path world/world.ini 0 2 6 2 --map Hall
assert_equal "$OUT" $'0 2\n6 2\nlength 6'

# no_path STATUS MESSAGE ARGUMENT...
no_path() {
    assert_exit "$1" agro path world/world.ini "${@:3}"
    assert_contains "$ERR" "$2"
    assert_equal "$OUT" ""
}
no_path 1 'islands that no floor joins' 1 1 8.5 1
no_path 1 'the start, -1 1, is off the ground; the nearest floor is at 0 1' -1 1 1 1
no_path 1 'the goal, 7.25 1, is off the ground' 1 1 7.25 1
no_path 2 "unknown map 'hal' (did you mean 'hall'?)" 1 1 2 2 --map hal
no_path 2 'no map has instance 5' 1 1 2 2 --instance 5
no_path 2 "not '1,5'" 1,5 1 2 2

printf '%s\n' '0 spawn 10 npc 12 1 instance=9 route=Hall' '0 spawn 11 npc 0 0 route=hal' \
    '0 expect-event refused reason=bad_value count=1' '0 expect 11 state=absent' \
    '2 expect 1 x=1 y=0.5' '2 expect 10 x=12 y=5' >routes.agro
assert_exit 0 agro sim routes.agro --world world/world.ini

# A reload adds a route, and one that the file has lost stays. Lua and `agro send` can name both.
printf '[route.gate]\npoints = 1 0\n' >reloaded.ini
cluster_start reloaded.ini --stepped
printf '[route.well]\npoints = 0 1\n' >reloaded.ini
assert_exit 0 agro reload
agro send --step 'spawn 1 npc 0 0 route=Gate' 'spawn 2 npc 0 0 route=well'
agro step 20
assert_equal "$(agro dump 1 2 --json | jq -c '[.x, .y]' | xargs)" "[1,0] [0,1]"
echo 'return function() for id, route in ipairs {"gate", "well", "none", "wel"} do
    agro.spawn(10 + id, "npc", 0, 0, {route = route}) end; agro.sync() end' >routes.lua
assert_exit 0 agro bots routes.lua --count 1 --json
assert_equal "$(jq -c .refusals <<<"$OUT")" '{"bad_value":1}'
cluster_stop

# More names than one batch holds.
awk 'BEGIN { print "[world]\nspawns = many.csv\nfirst_spawn_id = 1\n[template.npc]\nwalk_speed = 100"
    print "template,x,y,route" >"many.csv"
    for (i = 1; i <= 33000; i++) {
        print "[template.t" i "]\n[route.r" i "]\npoints = " i " 1"
        print "t" i "," i ",0,r" i >"many.csv"
    } }' >many.ini
printf '0 expect %s y=1\n' 1 32768 32769 33000 >many.agro
assert_exit 0 agro sim many.agro --world many.ini --events refused
