#!/usr/bin/env bash
# A baked house of two storeys: the strips along its walls, its roof, and legs on its ramp.
source tests/support/cluster.sh
cd "$TMP"

# face X Y Z X Y Z X Y Z X Y Z
face() {
    printf 'v %s %s %s\n' "$@"
    echo 'f -4 -3 -2 -1'
}
# slab X Y X2 Y2 Z, and wall X Y X2 Y2 BOTTOM TOP
slab() { face "$1" "$2" "$5" "$3" "$2" "$5" "$3" "$4" "$5" "$1" "$4" "$5"; }
wall() { face "$1" "$2" "$5" "$3" "$4" "$5" "$3" "$4" "$6" "$1" "$2" "$6"; }
{
    slab 0 0 40 20 0
    slab 0 0 20 20 4
    slab 0 0 20 20 8
    face 20 0 4 32 0 0 32 4 0 20 4 4
    wall 10 0 10 12 4 7.8 # only upstairs
    wall 5 8 5 20 0 3.8   # only downstairs
} >house.obj
assert_exit 0 agro bake house.obj --up z -o house.agromap
cat >world.ini <<'END'
[map.house]
file = house.agromap
instance = 0

[template.npc]
swing_damage = 1
reach = 5
END

# play LINE...: a scenario whose expectations must hold.
play() {
    printf '%s\n' "$@" >play.agro
    assert_exit 0 agro sim play.agro --world world.ini --events leg,damaged,arrived,homing
}

# Close to either side of an upstairs wall, a player can be fought, and an NPC stays on that side and that storey.
for x in 9.4 9.7 9.95 10.05 10.3 10.6; do
    play '0 spawn 1 npc 16 18 z=4' "0 spawn 101 player $x 3 z=4" '1 damage 101 1 1' \
        '6 expect-event damaged id=101 source=1' '6 expect 1 z=4'
    play "0 spawn 1 npc $x 3 z=4" '0 spawn 101 player 16 18 z=4' '1 damage 101 1 1' \
        '6 expect-event damaged id=101 source=1' '6 expect 1 z=4' '6 despawn 101' '12 expect 1 z=4 state=idle'
    play '0 spawn 1 npc 16 18 z=4' "1 goto 1 $x 3" '8 expect-event arrived id=1' '8 expect 1 z=4'
    assert_exit 0 agro path world.ini "$x" 3 16 3 --from-z 4 --to-z 4
    if [[ $x == 9* ]]; then assert_matches "$OUT" 'length 2[0-9]'; else assert_matches "$OUT" 'length 5'; fi
done

# A home or a point of a route by a downstairs wall is not the storey above, nor the roof.
play '0 spawn 1 npc 5.2 15' '0 spawn 101 player 25 15' '1 damage 101 1 1' '5 despawn 101' '10 expect 1 z=0 state=idle'
play 'set route.round points="5.2 15 wait=30, 15 15"' '0 spawn 1 npc 15 15 route=round' '6 expect 1 z=0'
assert_matches "$OUT" 'leg id=1 x=5\.[0-9]* y=15 z=0'

# Wanderers upstairs stay there.
play 'set template.npc wander_radius=3 wander_every=0.1' '0 spawn 1 npc 12 4 z=4' '0 spawn 101 player 39 19' '60 expect 1 z=4'
assert_lacks "$OUT" 'z=0'

# No leg says that a walker has stopped, on the ramp or at a crawl.
for speed in 5 1.3 0.3; do
    play "set template.npc speed=$speed" '0 spawn 1 npc 36 3.1' '1 goto 1 16 2 z=4' '150 expect-event arrived id=1'
    assert_lacks "$(grep leg <<<"$OUT" | sed '$d')"$'\n' $'speed=0\n'
done
