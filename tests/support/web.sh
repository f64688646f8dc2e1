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

# answers STATUS PATH [CURL_OPTION...]: leaves the body in OUT.
answers() {
    local status
    status=$(curl -sS --noproxy '*' -o "$TMP/body" -w '%{http_code}' "${@:3}" "$URL$2")
    OUT=$(<"$TMP/body")
    [[ $status == "$1" ]]
}

# grounds_start: a stepped cluster on tests/web/grounds/world.ini.
grounds_start() {
    source tests/support/maps.sh
    cp tests/web/grounds/* "$TMP"
    agro bake "$TMP/tower.obj" --navmesh -o "$TMP/tower.agromap" >/dev/null
    write_grid "$TMP/vast.txt" 300
    cluster_start "$TMP/world.ini" --stepped --workers 3
}
