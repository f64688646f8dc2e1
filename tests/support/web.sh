# shellcheck shell=bash
# For tests of agro web, on top of cluster.sh.
source tests/support/cluster.sh
export PYTHONPATH=tests/support PYTHONDONTWRITEBYTECODE=1

# web_start [ARGUMENT...]: on a free port. Sets URL, WEB_PID and WEB_LOG.
# shellcheck disable=SC2120
web_start() {
    WEB_LOG=$TMP/web.log
    agro web --port 0 "$@" >"$TMP/web.out" 2>"$WEB_LOG" &
    WEB_PID=$!
    wait_until test -s "$TMP/web.out"
    URL=$(grep -o 'http://.*' "$TMP/web.out")
    export URL
}

web_stop() {
    stop "$WEB_PID"
    ((STATUS == 0)) || fail "agro web ended with exit $STATUS: $(<"$WEB_LOG")"
}
