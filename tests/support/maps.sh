# shellcheck shell=bash
# For tests of maps in a cluster, after cluster.sh.

# write_grid FILE SIDE: floor with a pillar in every other cell of every other row. Its memory grows as SIDE squared.
write_grid() {
    awk -v side="$2" 'BEGIN { for (y = 0; y < side; y++) { row = ""
        for (x = 0; x < side; x++) row = row (x % 2 && y % 2 ? "#" : "."); print row } }' >"$1"
}

# write_room MIDDLE: $TMP/world.ini, whose map `room` has that cell between its guard and the place of `visit`.
write_room() {
    printf '%s\n' "..$1.." >"$TMP/room.map"
    printf '%s\n' template,x,y guard,0.5,0.5 >"$TMP/room.csv"
    printf '%s\n' '[world]' 'notice_every = 0.05' '[template.guard]' 'aggro_radius = 6' 'reach = 6' 'speed = 0' \
        '[map.room]' 'file = room.map' 'spawns = room.csv' >"$TMP/world.ini"
}

# visit INSTANCE: opens it, with a guard of that id, and puts a player there.
visit() {
    agro send --step "open $1 room $1" "spawn $((1000000 + $1)) player 4.5 0.5 instance=$1"
}

state_of() {
    agro dump "$1" --json | jq -r .state
}
