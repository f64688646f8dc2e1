#!/usr/bin/env bash
# After a failed sync, nothing is built on bytes that only the page cache holds.
source tests/support/cluster.sh

if ! dd if=/dev/zero of="$TMP/probe" bs=4096 count=1 oflag=direct 2>/dev/null; then
    echo "skipped: $TMP is on a file system without direct reads"
    exit 0
fi
cc -D_GNU_SOURCE -shared -fPIC tests/support/preload/lossy_disk.c -o "$TMP/lossy_disk.so"
export LOSSY_DISK=$TMP ASAN_OPTIONS=verify_asan_link_order=0
data=$TMP/data
journal=$data/journal-0000000000

on_lossy_disk() {
    LD_PRELOAD=$TMP/lossy_disk.so "$@"
}

start() {
    on_lossy_disk cluster_start --workers 1 --stepped --data "$data" "$@"
}

# From then on the file shows what the disk holds.
drop_cache() {
    local from to size
    [[ -e $TMP/lost ]] || return 0
    read -r _ from to <"$TMP/lost"
    size=$(stat -c %s "$journal")
    dd if=/dev/zero of="$journal" bs=1 seek="$from" count=$((to - from)) conv=notrunc status=none
    truncate --size "$size" "$journal"
    rm "$TMP/lost"
}

spawn() {
    agro send --step "spawn $1 npc 0 0"
}

# fail_a_sync MODE: entity 1 is on the disk, and the tick of entity 2 is lost. Sets `id`.
fail_a_sync() {
    local sender
    rm -rf "$data"
    start --sync always
    spawn 1
    cluster_kill
    start --sync "$1"
    id=$(stats .world_id)
    touch "$TMP/failing"
    background agro send --step 'spawn 2 npc 0 0'
    sender=$!
    wait_until log_has 'cannot sync'
    stop "$sender" KILL
    stop "$CLUSTER_PID"
    assert_equal "$STATUS" 1
    assert test -s "$TMP/lost"
    rm "$TMP/failing"
}

# What is still cached is written again, unless the disk goes on failing. A replay writes nothing.
fail_a_sync second
assert_exit 1 on_lossy_disk agro replay "$data"
assert_contains "$ERR" 'only in the page cache'
touch "$TMP/failing"
assert_exit 1 on_lossy_disk agro run --workers 1 --stepped --data "$data"
assert_contains "$ERR" 'cannot be written again'
rm "$TMP/failing"
start --sync always
assert log_has 'has been written again'
spawn 3
cluster_kill
drop_cache
start
assert stats_show '.entities == 3'
cluster_kill
assert_exit 0 on_lossy_disk agro replay "$data"

# What is no longer cached is given up, and clients are told.
fail_a_sync second
drop_cache
start
assert stats_show ".entities == 1 and .world_id != \"$id\""
refute test -e "$data/sync-failed"
cluster_kill

# What was never acknowledged is no loss.
fail_a_sync always
drop_cache
start --sync always
assert stats_show ".entities == 1 and .world_id == \"$id\""

# A journal that has been removed keeps nothing, so nothing more is acknowledged.
rm -r "$data"
background agro send --step 'spawn 2 npc 0 0'
wait_until log_has 'cannot sync'
stop "$CLUSTER_PID"
assert_equal "$STATUS" 1
