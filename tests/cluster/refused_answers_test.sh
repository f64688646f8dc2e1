#!/usr/bin/env bash
# Answers that the engine gives up, here because the workers crash three times on each: the cluster goes on.
source tests/support/cluster.sh

step_to_next_snapshot() {
    agro step 20
    wait_until stats_show "$1"
}

AGRO_CRASH="sweep_slice!:0:6:$TMP/passes" cluster_start --stepped --workers 1 --data "$TMP/data" --snapshot-every 1
agro send --step 'spawn 1 npc 0 0'
assert_exit 1 agro dump all
assert_contains "$ERR" poisoned
assert stats_show '.request_refusals.poisoned == 1'

step_to_next_snapshot '.data.failed_snapshots == 1'
assert log_has 'is left out, and the journal still holds everything: poisoned'
assert_equal "$(agro dump all --json | jq -r .id)" 1
assert stats_show '.data.snapshots == 0'
refute test -e "$TMP/data/snapshot.tmp"
step_to_next_snapshot '.data.snapshots == 1'
cluster_stop
assert_exit 0 agro replay "$TMP/data"
