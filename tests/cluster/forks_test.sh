#!/usr/bin/env bash
# A navigation mesh keeps no distance from edges, so its floor may go all the way round one corner.
source tests/support/cluster.sh

# mesh POLYGON...: each is a list of x,y,height.
mesh() {
    printf '%s\n' "$@" | awk '{
        face = "f"
        for (i = 1; i <= NF; i++) { split($i, at, ","); print "v", at[1], at[3], -at[2]; face = face " " ++corners }
        print face
    }' >"$TMP/floor.obj"
    agro bake "$TMP/floor.obj" --navmesh -o "$TMP/floor.agromap" >/dev/null
}

# gets_from X Y HEIGHT X Y HEIGHT: at several speeds, so that steps end before, on and beyond the corner.
gets_from() {
    for speed in 1 2.3 7 20; do
        printf '%s\n' 'set map.floor file=floor.agromap instance=0' "set template.npc speed=$speed" \
            "0 spawn 1 npc $1 $2 z=$3" "0 goto 1 $4 $5 z=$6" "40 expect 1 x=$4 y=$5 z=$6" >"$TMP/walk.agro"
        assert_exit 0 agro sim "$TMP/walk.agro" --workers 1
    done
}

# The ramp rises from 0 0 beside a floor, and the shortest way up is along the edge between the two.
a_walker_goes_up_the_edge_of_a_ramp() {
    mesh '0,0,0 10,3,4 10,9,4 0,6,0' '10,3,4 14,3,4 14,9,4 10,9,4' '10,-6,4 14,-6,4 14,3,4 10,3,4' \
        '-12,0,0 0,0,0 0,6,0 -12,6,0' '-12,-6,0 0,-6,0 0,0,0 -12,0,0' '0,-6,0 10,-6,0 10,3,0 0,0,0'
    for start in '-10 -3' '4 -3' '-3 -5' '0 0'; do
        read -r x y <<<"$start"
        gets_from "$x" "$y" 0 12 -3 4
        gets_from 12 -3 4 "$x" "$y" 0
    done
    gets_from 12 8 4 10 3 0
}

a_walker_climbs_stairs_that_have_no_post() {
    mesh '0,0,0 8,0,0 0,8,1' '0,0,0 0,8,1 -8,0,2' '0,0,0 -8,0,2 0,-8,3' '0,0,0 0,-8,3 8,0,4' '0,0,0 8,0,4 0,8,5' \
        '0,0,0 0,8,5 -8,0,6'
    gets_from 4 4 0.5 -4 4 5.5
    gets_from -4 4 1.5 4 4 4.5
    gets_from -4 4 5.5 4 4 0.5
    gets_from 3.93 0.29 0.04 -2.46 1.63 2.87 # a step would end where both floors round to one height
}

a_walker_goes_up_the_edge_of_a_ramp
a_walker_climbs_stairs_that_have_no_post
