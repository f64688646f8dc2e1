#!/usr/bin/env bash
# Each limit on memory is reported under its own name, and loses nothing.
source tests/support/cluster.sh

refuses_a_crowd() { # COUNT LIMIT_NAME
    assert_exit 1 agro send --step < <(seq -f 'spawn %.0f npc 5 5' 1001 $((1000 + $1)))
    assert_contains "$ERR" no_memory
    assert_contains "$ERR" "$2"
    assert_lacks "$ERR" /dev/shm
    agro send --step 'damage 0 1 5'
    assert stats_show '.entities == 1 and .poisoned_ticks == 0'
}

start_with_one() {
    cluster_start --stepped --workers 1
    agro send --step 'spawn 1 npc 0 0'
}

a_cgroup_keeps_room_for_private_memory() {
    local root=$TMP/root
    mkdir -p "$root"/{proc/self,cg}
    echo '0::/' >"$root/proc/self/cgroup"
    echo '30 25 0:26 / /cg rw - cgroup2 cgroup2 rw' >"$root/proc/self/mountinfo"
    echo 16000000 >"$root/cg/memory.max"
    AGRO_CGROUP_ROOT=$root start_with_one
    refuses_a_crowd 40000 cgroup
    echo 14000000 >"$root/cg/memory.current"
    refuses_a_crowd 4000 cgroup
    echo 'inactive_file 9000000' >"$root/cg/memory.stat"
    seq -f 'spawn %.0f npc 5 5' 1001 5000 | agro send --step
    cluster_stop
}

the_file_size_limit_is_named() {
    start_with_one
    prlimit --pid "$CLUSTER_PID" --fsize=1000000
    refuses_a_crowd 40000 'ulimit -f'
    cluster_stop
}

status_bytes() { # FIELD
    awk -v field="$1:" '$1 == field { printf "%.0f", $2 * 1024 }' "/proc/$CLUSTER_PID/status"
}

# The disk is no help against these.
a_limit_of_the_process_is_named() { # PRLIMIT_OPTION STATUS_FIELD MESSAGE
    printf '[template.w]\naggro_radius = 40\nconfirm_aggro = true\n' >"$TMP/world.ini"
    cluster_start "$TMP/world.ini" --stepped --workers 2
    # A sanitizer reserves terabytes of addresses, and ends a process whose allocation fails.
    if (($(status_bytes VmSize) > 1 << 40)); then
        cluster_stop
        return
    fi
    agro send --step 'spawn 1 npc 0 0'
    prlimit --pid "$CLUSTER_PID" "$1=$(($(status_bytes "$2") + 4000000))"
    agro resize 1
    run agro send --step < <(seq -f 'spawn %.0f w 5 5' 2 6000 && seq -f 'spawn %.0f player 5 5' 10001 11000)
    run agro step 40
    assert_matches "$(<"$CLUSTER_LOG")" "$3"
    refute log_has /dev/shm
    stop "$CLUSTER_PID"
}

a_cgroup_keeps_room_for_private_memory
the_file_size_limit_is_named
MALLOC_ARENA_MAX=1 a_limit_of_the_process_is_named --as VmSize 'error.*\(ulimit -v\)'
a_limit_of_the_process_is_named --data VmData 'error.*out of private memory \(ulimit -d\)'
