#!/usr/bin/env bash
# What a script can do and see of fair fights and abilities.
source tests/support/cluster.sh

cluster_start tests/cluster/bots/abilities.ini --stepped --workers 2
assert_exit 0 agro bots tests/cluster/bots/abilities.lua --count 1 --json
assert_equal "$(jq -c '[.tallies, .refused]' <<<"$OUT")" '[{"passed":1},0]'
cluster_stop
