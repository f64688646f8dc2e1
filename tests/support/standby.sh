# shellcheck shell=bash
# For tests of a standby on the same host, after cluster.sh. Clusters keep their world in $TMP/data.

STANDBY_PID=
STANDBY_LOG=
standbys=0

leader_start() {
    cluster_start --data "$TMP/data" --workers 1 "$@"
}

# standby_start [ARGUMENT...]: returns once it stands by; sets STANDBY_PID and STANDBY_LOG.
standby_start() {
    local leader=$CLUSTER_PID
    STANDBY_LOG=$TMP/standby-$((++standbys)).log
    CLUSTER_LOG=$STANDBY_LOG cluster_start --data "$TMP/data" --workers 2 --standby "$@"
    STANDBY_PID=$CLUSTER_PID
    CLUSTER_PID=$leader
}

standby_log_has() {
    grep -qF -- "$1" "$STANDBY_LOG"
}

standby_has_caught_up() {
    stats_show '.standbys[0].lag_ticks == 0'
}

# leads PID
leads() {
    if is_gone "$1"; then fail "cluster $1 has ended"; fi
    stats_show ".pid == $1 and .role == \"leader\"" 2>/dev/null
}

# Waits until the standby leads. It is then the cluster of cluster.sh.
standby_takes_over() {
    refute grep -E 'ERROR: [A-Za-z]+Sanitizer|: runtime error: ' "$CLUSTER_LOG"
    CLUSTER_PID=$STANDBY_PID
    CLUSTER_LOG=$STANDBY_LOG
    wait_until leads "$CLUSTER_PID"
}

# await_exit PID STATUS
await_exit() {
    stop "$1" 0
    assert_equal "$STATUS" "$2"
}

hand_over() {
    assert_exit 0 agro handover
    await_exit "$CLUSTER_PID" 0
    standby_takes_over
}

kill_leader() {
    cluster_kill
    standby_takes_over
}

stop_leader() {
    cluster_stop
    standby_takes_over
}

is_frozen() {
    [[ $(ps -o state= -L -p "$1" | sort -u) == T ]]
}

freeze() {
    kill -STOP "$1"
    wait_until is_frozen "$1"
}

# next_snapshot TICKS: steps a cluster that takes one every TICKS, and waits until it has been written and has pruned.
next_snapshot() {
    local before
    before=$(stats .data.snapshots)
    agro step "$1" >/dev/null
    wait_until stats_show ".data.snapshots > $before"
}

# Ends the cluster, and removes its world.
forget_world() {
    cluster_kill
    rm -rf "$TMP/data"
}
