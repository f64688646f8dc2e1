#!/usr/bin/env bash
# A data folder from the first release replays, and opens with all that it held.
source tests/support/cluster.sh

# A replay checks each tick's events and the snapshot's hash against what the folder recorded.
for workers in 1 3; do
    assert_exit 0 agro replay tests/fixtures/data-v1 --workers $workers
    assert_contains "$OUT" '0.50 died id=4 killer=104'
    assert_contains "$OUT" '1.25 homing id=5 reason=ordered'
    assert_equal "${OUT##*$'\n'}" 'hash 706af1039def3f7f'
done

cp -r tests/fixtures/data-v1 "$TMP/data"
cluster_start --stepped --workers 3 --data "$TMP/data"
refute log_has warning
assert log_has 'up to tick 7, playing 3 ticks'

# Later releases may add fields to a dump.
agro dump all --json >"$TMP/found.json"
differences=$(jq -n --slurpfile wanted tests/fixtures/data-v1.json --slurpfile found "$TMP/found.json" -c '
    $wanted | paths as $path | getpath($path) as $value | ($found | getpath($path)) as $other
    | select(if $value | type == "object" then false
             elif $value | type == "array" then ($value | length) != ($other | length)
             else $value != $other end)
    | {path: $path, wanted: $value, found: $other}')
assert_equal "$differences" ''
assert stats_show '.entities == 14'

# Timers go on: the whelp that was killed in tick 2 comes back 3 seconds later.
for ((tick = 7; tick <= 14; tick++)); do
    assert_equal "$(agro dump 4 --json | jq -r .state)" dead
    agro send --step 'move 107 50 50'
done
assert_equal "$(agro dump 4 --json | jq -r .state)" idle
cluster_stop
