#!/usr/bin/env bash
# A cluster keeps the worker program that it began with, whatever becomes of the file.
source tests/support/cluster.sh

program=$TMP/bin/agro-zoneworker

replace() {
    cp /bin/false "$TMP/new"
    mv "$TMP/new" "$program"
}

delete() {
    rm "$program"
}

# The kernel allows that only while no worker runs.
overwrite() {
    local workers worker
    workers=$(worker_pids)
    kill -STOP "$CLUSTER_PID"
    for worker in $workers; do
        kill -KILL "$worker"
        wait_until is_gone "$worker"
    done
    wait_until cp /bin/false "$program"
    kill -CONT "$CLUSTER_PID"
}

mkdir "$TMP/bin"
for change in replace delete overwrite; do
    cp "$AGRO_BIN"/agro{,-coordinator,-zoneworker} "$TMP/bin"
    PATH=$TMP/bin:$PATH cluster_start --stepped --workers 1
    agro send --step 'spawn 1 npc 0 0'
    $change
    agro resize 2
    kill -KILL "$(stats '.zones[0].pid')"
    agro send --step 'damage 0 1 5'
    assert stats_show '.workers == 2 and .entities == 1 and .recoveries > 0'
    assert_matches "$(ps -o comm=,args= -p "$(stats '.zones[0].pid')")" "^agro-zoneworker +$program 0 "
    cluster_stop
done
