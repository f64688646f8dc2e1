#!/usr/bin/env bash
# Usage: tests/run.sh LOG_DIR TEST...
# Runs test programs and scripts, TEST_JOBS (2) at a time, each for at most TEST_SECONDS (180). Exit 0 is a pass.
# Shows the output of those that fail. A cmocka program counts as its cases, anything else as one test.
set -uo pipefail

logs=$1
shift
jobs_at_once=${TEST_JOBS:-2}
limit_seconds=${TEST_SECONDS:-180}
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}
unset AGRO_DIR AGRO_CRASH MAKEFLAGS MAKELEVEL MFLAGS MODE BUILD ONLY
mkdir -p "$logs"

declare -A test_of started_ms # by process id
passed=0
failed=0
failures=()

now_ms() {
    echo $((${EPOCHREALTIME//[!0-9]/} / 1000))
}

name_of() {
    local name=${1##*tests/}
    echo "${name%.sh}"
}

log_of() {
    echo "$logs/$(name_of "$1" | tr / -)$([[ $1 == *.sh ]] && echo .sh).log"
}

# timeout leads a process group of its own, which holds everything that the test starts.
start() {
    local command=("$1")
    [[ $1 == *.sh ]] && command=(bash "$1")
    timeout --kill-after=5 "$limit_seconds" "${command[@]}" </dev/null >"$(log_of "$1")" 2>&1 &
    test_of[$!]=$1
    started_ms[$!]=$(now_ms)
}

report() {
    local test=$1 status=$2 took_ms=$3 log good bad verdict=ok why=
    log=$(log_of "$test")
    good=$(grep -ac '^\[       OK \]' "$log")
    bad=$(grep -a '^\[  FAILED  \] [^ ]*$' "$log" | sort -u | wc -l)
    if ((status == 0 && bad == 0)); then
        passed=$((passed + (good ? good : 1)))
    else
        passed=$((passed + good))
        failed=$((failed + (bad ? bad : 1)))
        failures+=("$(name_of "$test")")
        verdict=FAILED
        why=" (exit $status)"
        ((took_ms >= limit_seconds * 1000)) && why=" (stopped after $limit_seconds s)"
    fi
    printf '%-6s %3d.%d s  %s%s\n' $verdict $((took_ms / 1000)) $((took_ms % 1000 / 100)) "$(name_of "$test")" "$why"
    if [[ $verdict == FAILED ]]; then
        grep -av '^\[       OK \]' "$log" | tail -n 150 | sed 's/^/    | /'
        echo "    The whole output is in $log"
    fi
}

# `wait -n` can miss a job that ended before the call, so look for one that is gone.
finish_one() {
    local pid
    while :; do
        for pid in "${!test_of[@]}"; do
            kill -0 "$pid" 2>/dev/null && continue
            wait "$pid"
            report "${test_of[$pid]}" $? $(($(now_ms) - started_ms[$pid]))
            kill -KILL -- "-$pid" 2>/dev/null
            unset "test_of[$pid]"
            return
        done
        sleep 0.02
    done
}

interrupt() {
    kill -TERM "${!test_of[@]}" 2>/dev/null
    wait
    exit 130
}
trap interrupt INT TERM

test_of=()
for test in "$@"; do
    ((${#test_of[@]} < jobs_at_once)) || finish_one
    start "$test"
done
while ((${#test_of[@]})); do
    finish_one
done

((failed == 0)) || echo "Failed: ${failures[*]}"
echo "$passed passed, $failed failed"
((failed == 0 && passed > 0))
