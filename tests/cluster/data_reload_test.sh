#!/usr/bin/env bash
# Settings that wait for a tick outlast the cluster, and a start with no world file takes them up.
source tests/support/cluster.sh

write_world() {
    printf '%s\n' '[template.wolf]' "max_hp = $1" >"$TMP/world.ini"
}

start() {
    cluster_start "$@" --stepped --workers 1 --data "$TMP/data"
}

wolf=0
assert_new_wolf_has() {
    agro send --step "spawn $((++wolf)) wolf 0 0"
    assert_equal "$(agro dump $wolf --json | jq .max_hp)" "$1"
}

write_world 100
start "$TMP/world.ini"
assert_new_wolf_has 100

echo "A reload, and then two clean stops"
write_world 200
agro reload
cluster_stop
start
cluster_stop
start
assert_new_wolf_has 200
cluster_kill

echo "A reload that is taken back"
start "$TMP/world.ini"
write_world 300
agro reload
write_world 200
agro reload
cluster_kill
start
assert_new_wolf_has 200
cluster_kill

echo "A start with a changed file, and then a kill"
write_world 400
start "$TMP/world.ini"
cluster_kill
start
assert_new_wolf_has 400
cluster_stop
assert_exit 0 agro replay "$TMP/data"
