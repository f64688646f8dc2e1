#!/usr/bin/env bash
# `agro watch` keeps to its area, also after the cluster has restarted.
source tests/support/cluster.sh

cluster_start --stepped --data "$TMP/data" --workers 2
background agro watch --instance 1 --instance 2 --rectangle 10 10 -10 -10 --until 0.1 >"$TMP/events"
watcher=$!
wait_until stats_show '.areas == 1'
agro send --step 'spawn 1 player 0 0' 'spawn 2 player 10 10 instance=1' 'spawn 3 player 10.01 0 instance=2'
wait_until test -s "$TMP/events"
cluster_stop
cluster_start --stepped --data "$TMP/data" --workers 1
wait_until stats_show '.areas == 1'
agro send --step 'move 1 1 1' 'move 2 10 10 instance=3' 'move 3 10 0'
agro send --step 'clear all'
wait "$watcher"
assert_equal "$(<"$TMP/events")" '0.00 spawned id=2
0.05 left id=2
0.05 entered id=3
0.10 despawned id=3'

assert_exit 2 agro watch --instance first
assert_contains "$ERR" --instance
