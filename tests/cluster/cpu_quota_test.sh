#!/usr/bin/env bash
# The default number of workers keeps within a container's CPU quota.
source tests/support/cluster.sh

export AGRO_CGROUP_ROOT=$TMP/root
mkdir -p "$AGRO_CGROUP_ROOT"/{proc/self,cg}
echo '0::/' >"$AGRO_CGROUP_ROOT/proc/self/cgroup"
echo '30 25 0:26 / /cg rw - cgroup2 cgroup2 rw' >"$AGRO_CGROUP_ROOT/proc/self/mountinfo"
echo '50000 100000' >"$AGRO_CGROUP_ROOT/cg/cpu.max"

cluster_start --stepped
assert_equal "$(stats .workers)" 1
cluster_stop
assert_equal "$(agro bench still --npcs 40 --seconds 1 --json | jq .workers)" 1

cluster_start --stepped --workers 3
assert_equal "$(stats .workers)" 3
cluster_stop
