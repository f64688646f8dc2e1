#!/usr/bin/env bash
# The players of a client that stays away despawn with their pets, on time, through restarts, and again in a replay.
source tests/support/cluster.sh

ids() {
    agro dump all --json | jq -rs 'map(.id) | join(" ")'
}

# as NAME SECONDS COMMAND...: runs one tick, and returns when the cluster knows that the client has gone.
as() {
    agro send --step --name "$1" --lease "$2" "${@:3}"
    wait_until stats_show '.leases == .leases_away'
}

start() {
    cluster_start --stepped --data "$TMP/data" --workers "$1" --shuffle-zones 1
}

start 2
agro send --step --name plain 'spawn 1 npc 0 0' 'spawn 100 player 0 0'
as East 1 'spawn 2 npc 500 0' 'spawn 101 player 0 0' 'spawn 102 player 0 0' 'spawn 201 npc 900 0 owner=101'
assert_equal "$(stats .leases)" 1

# A lease of one second lasts 20 ticks. Coming back starts it afresh, and a player can pass to another client.
agro step 19
as East 1 'update 102 client=West'
agro step 20
assert_equal "$(ids)" '1 2 100 101 102 201'
agro step
assert_equal "$(ids)" '1 2 100 102'
assert stats_show '.leases == 0 and .expired_leases == 1'
assert log_has 'the lease of client "East" has run out'

# A restart, from the journal or from a snapshot, gives the whole lease again.
as West 1 'spawn 103 player 0 0'
agro step 15
cluster_kill
start 3
agro step 15
cluster_stop
start 1
agro step 20
assert_equal "$(ids)" '1 2 100 102 103'
agro step
assert_equal "$(ids)" '1 2 100'

# A client that is killed is away, but its lease outlasts the batch that it left.
background agro send --name North --lease 0.05 'spawn 104 player 0 0'
sender=$!
wait_until stats_show '.queue.commands == 1'
stop "$sender" KILL
wait_until stats_show '.leases_away == 1'
agro step
assert_equal "$(ids)" '1 2 100 104'
agro step
assert_equal "$(ids)" '1 2 100'

# A client with no lease has only the players that it is given, and a Hello without a lease ends one.
as South 0.05 'spawn 105 player 0 0'
agro send --step --name South 'clear client=plain'
agro step 5
assert_equal "$(ids)" '1 2 100 105'
assert_equal "$(stats .leases)" 0

# A server that starts again clears its players and spawns them anew in one batch.
as South 100 'clear client=South' 'spawn 105 player 5 0' 'spawn 106 player 0 0' 'clear client=South' 'spawn 106 player 1 0'
assert_equal "$(ids)" '1 2 100 106'

assert_exit 1 agro send --step 'clear client=é'
assert_contains "$ERR" bad_value
cluster_stop

assert_exit 0 agro replay "$TMP/data" --events despawned --workers 2
assert_matches "$OUT" 'despawned id=103.*despawned id=104.*despawned id=105'
