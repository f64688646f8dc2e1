#!/usr/bin/env bash
# A cluster outlives its run folder, puts it back, and never shares it.
source tests/support/cluster.sh

is_reachable() {
    [[ -S $AGRO_DIR/client.sock && $(stats .pid 2>/dev/null) == "$CLUSTER_PID" ]]
}

# In one step, so that the cluster cannot put anything back halfway.
remove() {
    mv "$1" "$TMP/removed"
    rm -rf "$TMP/removed"
}

mkdir "$TMP/parent"
export AGRO_DIR=$TMP/parent/run
agro keygen "$TMP/cluster.key" >/dev/null
cluster_start --workers 2 --shuffle-zones 1 --data "$TMP/data" \
    --listen 'tcp://127.0.0.1:*' --key "$TMP/cluster.key" --allow "$TMP/cluster.key.pub"
by_tcp=(--connect "$(stats .listen)" --key "$TMP/cluster.key" --server-key "$TMP/cluster.key.pub")
agro send 'spawn 1 npc 0 0' 'spawn 2 player 1 0' 'damage 2 1 1'

# This is the test that systemd-tmpfiles makes.
refute flock --nonblock "$AGRO_DIR" true

# While it cannot be put back, the cluster recovers and resizes, and its data stays its own.
remove "$TMP/parent"
wait_until log_has 'keeps trying to put it back'
kill -KILL "$(worker_pids | head -n 1)"
assert agro resize 3 "${by_tcp[@]}"
assert agro send 'damage 2 1 1' "${by_tcp[@]}"
assert_exit 1 agro run --dir "$TMP/other" --data "$TMP/data"
assert_contains "$ERR" 'another cluster is using it'

# A cluster that takes the path meanwhile keeps it for as long as it runs.
kill -STOP "$CLUSTER_PID"
mkdir "$TMP/parent"
first=$CLUSTER_PID
CLUSTER_LOG=$TMP/second.log cluster_start --workers 1
kill -CONT "$first"
for _ in {1..30}; do
    agro send 'damage 2 1 0' "${by_tcp[@]}"
done
assert is_reachable
cluster_kill
CLUSTER_PID=$first
wait_until is_reachable
assert stats_show '.entities == 2 and .workers == 3'

# Its lock file is not all that keeps a second cluster out.
kill -STOP "$CLUSTER_PID"
rm "$AGRO_DIR/lock"
assert_exit 1 agro run
assert_contains "$ERR" 'already running'
rm "$AGRO_DIR"/*.sock
kill -CONT "$CLUSTER_PID"
wait_until is_reachable

for removed in "$AGRO_DIR" "$AGRO_DIR/client.sock" "$AGRO_DIR"; do
    remove "$removed"
    wait_until is_reachable
    assert agro send 'damage 2 1 1'
done
refute flock --nonblock "$AGRO_DIR" true
assert_exit 1 agro send 'despawn 1' "${by_tcp[@]:0:2}"
cluster_stop

# One folder may serve for both.
cluster_start --workers 1 --data "$AGRO_DIR"
refute flock --nonblock "$AGRO_DIR" true
cluster_stop
