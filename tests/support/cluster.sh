# shellcheck shell=bash
# For tests in bash: a scratch folder, real clusters, bounded waits and assertions. A test starts with
#     source tests/support/cluster.sh
# and then has $TMP, `agro` on its PATH, and AGRO_DIR=$TMP/run. Any command that fails ends the test.
# What it started with `background` or `cluster_start` is stopped when it ends.
set -Eeuo pipefail

: "${AGRO_BIN:?must be the bin folder of a debug or sanitize build; make test sets it}"
TMP=$(mktemp -d "${TMPDIR:-/tmp}/agro-test.XXXXXX")
export PATH=$AGRO_BIN:$PATH:$PWD/build/tools AGRO_DIR=$TMP/run
CLUSTER_LOG=$TMP/cluster.log # of the latest cluster
CLUSTER_PID=
WAIT_SECONDS=60 # only a failing test waits this long
OUT=            # of the latest `run`
ERR=
STATUS=

fail() {
    local frame
    echo "FAILED: $*" >&2
    for ((frame = 1; frame < ${#BASH_SOURCE[@]}; frame++)); do
        echo "  at ${BASH_SOURCE[frame]}:${BASH_LINENO[frame - 1]}" >&2
    done
    exit 1
}

# assert COMMAND..., and refute COMMAND... ("! COMMAND" would never end a test)
assert() {
    "$@" || fail "should succeed: $*"
}

refute() {
    if "$@"; then fail "should fail: $*"; fi
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"
}

# assert_contains TEXT PART, assert_lacks TEXT PART, assert_matches TEXT EXTENDED_REGEX
assert_contains() {
    [[ $1 == *"$2"* ]] || fail "no '$2' in: $1"
}

assert_lacks() {
    [[ $1 != *"$2"* ]] || fail "unwanted '$2' in: $1"
}

assert_matches() {
    [[ $1 =~ $2 ]] || fail "nothing matches '$2' in: $1"
}

# run COMMAND...: sets OUT, ERR and STATUS, and never fails.
run() {
    STATUS=0
    "$@" >"$TMP/run.out" 2>"$TMP/run.err" || STATUS=$?
    OUT=$(<"$TMP/run.out")
    ERR=$(<"$TMP/run.err")
}

# assert_exit STATUS COMMAND...: `run`, which must end so.
assert_exit() {
    run "${@:2}"
    ((STATUS == $1)) || fail "expected exit $1, got $STATUS: ${*:2}"$'\n'"$OUT"$'\n'"$ERR"
}

# wait_until COMMAND...: repeats it until it succeeds, for at most WAIT_SECONDS.
wait_until() {
    local deadline=$((SECONDS + WAIT_SECONDS))
    until "$@"; do
        ((SECONDS < deadline)) || fail "still false after $WAIT_SECONDS s: $*"
        sleep 0.02
    done
}

# is_gone PID: a zombie counts, since a container may have nobody to reap it.
is_gone() {
    local stat
    read -r stat 2>/dev/null <"/proc/$1/stat" || return 0
    [[ ${stat##*) } == Z* ]]
}

# background COMMAND...: its process id is then in $!.
background() {
    "$@" <&0 &
}

# stop PID [SIGNAL]: signals a child of this shell, waits for it, and sets STATUS.
stop() {
    kill "-${2:-TERM}" "$1" 2>/dev/null || true
    wait_until is_gone "$1"
    STATUS=0
    wait "$1" 2>/dev/null || STATUS=$?
}

cluster_is_ready() {
    [[ -s $TMP/ready ]] && return
    if is_gone "$CLUSTER_PID"; then fail "the cluster ended before it was ready"; fi
    return 1
}

# cluster_start [ARGUMENT...]: `agro run` with those arguments. Returns once it is ready; sets CLUSTER_PID.
cluster_start() {
    rm -f "$TMP/ready"
    agro run "$@" --ready-fd 9 9>"$TMP/ready" >"$CLUSTER_LOG" 2>&1 &
    CLUSTER_PID=$!
    wait_until cluster_is_ready
}

# cluster_stop: SIGTERM, which must end it with exit 0.
cluster_stop() {
    stop "$CLUSTER_PID"
    ((STATUS == 0)) || fail "the cluster ended with exit $STATUS"
}

# cluster_kill: SIGKILL to the coordinator. Returns once its workers are gone too.
cluster_kill() {
    local workers worker
    workers=$(worker_pids)
    stop "$CLUSTER_PID" KILL
    for worker in $workers; do
        wait_until is_gone "$worker"
    done
}

worker_pids() {
    ps -o pid= --ppid "$CLUSTER_PID" | tr -d ' ' || true
}

# stats [JQ_FILTER]: from the stats socket. stats_show JQ_CONDITION suits assert and wait_until.
stats() {
    agro stats --json | jq -r "${1:-.}"
}

stats_show() {
    [[ $(stats "$1") == true ]]
}

has_entity() {
    agro dump "$1" >/dev/null 2>&1
}

# log_has TEXT
log_has() {
    grep -qF -- "$1" "$CLUSTER_LOG"
}

clean_up() {
    local status=$? child
    trap - ERR
    for child in $(jobs -p); do
        kill -KILL "$child" 2>/dev/null || true
        wait "$child" 2>/dev/null || true
    done
    # A worker's death is recovered from, so only the log shows that a sanitizer caused it.
    if grep -qsE 'ERROR: [A-Za-z]+Sanitizer|: runtime error: ' "$CLUSTER_LOG"; then
        status=1
    fi
    if ((status != 0)) && [[ -s $CLUSTER_LOG ]]; then
        echo "The cluster's log ends:"
        tail -n 60 "$CLUSTER_LOG"
    fi
    rm -rf "$TMP"
    exit "$status"
}
trap clean_up EXIT
trap 'exit 143' INT TERM
trap 'echo "FAILED: exit $? from \"$BASH_COMMAND\" at ${BASH_SOURCE[0]}:$LINENO" >&2' ERR
