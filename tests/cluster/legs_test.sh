#!/usr/bin/env bash
# A game that follows "Drawing NPCs from legs" in docs/ground.md is never over half a unit off.
source tests/support/cluster.sh

# play X Y Z: the scenario on standard input, whose NPCs all start there. Sets LEGS, and WORST in hundredths.
play() {
    cat >"$TMP/legs.agro"
    agro sim "$TMP/legs.agro" --workers 1 --events leg,moved >"$TMP/events"
    read -r LEGS WORST < <(awk -v start="$*" '
        function apart(a, b, id,    k, sum) { for (k = 1; k <= 3; k++) sum += (a[id, k] - b[id, k]) ^ 2; return sqrt(sum) }
        function draw(    id, k, left, part) {
            for (id in speed) {
                left = apart(drawn, aim, id)
                part = speed[id] && left > speed[id] / 20 ? speed[id] / 20 / left : 1
                for (k = 1; k <= 3; k++) drawn[id, k] += (aim[id, k] - drawn[id, k]) * part
                if (apart(drawn, truth, id) > worst) worst = apart(drawn, truth, id)
            }
        }
        BEGIN { split(start, origin); FS = "[ =]" }
        $2 == "leg" || $2 == "moved" {
            for (; tick < $1 * 20 - 0.5; tick++) draw()
            for (k = 1; k <= 3; k++) {
                if (!($4 in speed)) drawn[$4, k] = aim[$4, k] = truth[$4, k] = origin[k]
                if ($2 == "moved") truth[$4, k] = $(4 + 2 * k); else aim[$4, k] = $(4 + 2 * k)
                if ($2 == "leg" && !$12) drawn[$4, k] = aim[$4, k]
            }
            speed[$4] = $2 == "leg" ? $12 + 0 : speed[$4] + 0
            legs += $2 == "leg"
        }
        END { draw(); printf "%d %d\n", legs, worst * 100 + 0.999 }' "$TMP/events")
}

chases_that_stop_and_start() {
    play 0 0 0 < <(awk 'BEGIN {
        print "set template.npc reach=1"
        for (id = 1; id <= 40; id++) print "0 spawn", id, "npc 0 0\n0 spawn", 100 + id, "player 1 0\n0 threat", 100 + id, id, 5
        for (tick = 1; tick < 200; tick++)
            for (id = 1; id <= 40; id++)
                if (tick % (1 + id % 7) == 0)
                    printf "%.2f move %d %.2f %.2f\n", tick / 20, 100 + id, 4 * cos(tick * id / 500), 3 * sin(tick * id / 370)
    }')
    assert test "$LEGS" -gt 200
    assert test "$WORST" -le 50
}

# Each step of 0.05 is rounded to 0.04 on both axes.
a_long_walk_that_outruns_its_leg() {
    play 0 0 0 < <(printf '%s\n' 'set template.npc speed=1' '0 spawn 1 npc 0 0' '0 goto 1 50 50' '10 end')
    assert test "$LEGS" -ge 2 -a "$LEGS" -le 10
    assert test "$WORST" -le 50
}

one_with_no_speed_settles_where_it_is() {
    printf '%s\n' 'v 0 0 0' 'v 20 0 0' 'v 20 0 -20' 'v 0 0 -20' 'f 1 2 3 4' >"$TMP/floor.obj"
    agro bake "$TMP/floor.obj" --navmesh -o "$TMP/floor.agromap" >/dev/null
    play 5 5 0.3 < <(printf '%s\n' 'set map.floor file=floor.agromap instance=0' 'set template.npc speed=0' \
        '0 spawn 1 npc 5 5 z=0.3' '0 spawn 101 player 15 5' '1 damage 101 1 10' '2 expect 1 x=5 z=0')
    assert_equal "$LEGS $WORST" '1 0'
}

chases_that_stop_and_start
a_long_walk_that_outruns_its_leg
one_with_no_speed_settles_where_it_is
