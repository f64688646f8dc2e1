#!/usr/bin/env bash
# agro web over HTTP: monitoring, maps, refusals, and a cluster that comes and goes.
source tests/support/web.sh

web_start --allow-host map.example,other.example
assert_matches "$URL" '^http://127\.0\.0\.1:[0-9]+/$'
port=${URL//*:/}
port=${port%/}
assert answers 503 healthz
assert_contains "$OUT" 'no cluster is running'
assert answers 200 '' --include
assert_contains "$OUT" "Content-Security-Policy: default-src 'self'"
assert answers 200 main.js
assert cmp "$TMP/body" tools/web/main.js

cluster_start --stepped --workers 2
{
    printf '%s\n' 'spawn 18446744073709551615 npc 0 0' 'spawn 101 player 1 2' 'damage 101 18446744073709551615 5'
    seq 1001 8000 | awk '{ print "spawn", $1, "npc", $1 % 100, int($1 / 100), "instance=7" }'
} | agro send --step
wait_until answers 200 healthz
assert answers 200 metrics
assert_contains "$OUT" '# TYPE agro_zone_busy_seconds_total counter'

wait_until stats_show '.clients == 0'
square='min_x=-10000&min_y=-10000&max_x=10000&max_y=10000'
wait_until answers 200 "api/map?instance=0&$square"
assert_equal "$(jq -c '.entities | sort' <<<"$OUT")" '[["101",100,200,5],["18446744073709551615",0,0,9,100,200]]'
assert answers 200 "api/map?instance=7&$square"
assert_equal "$(jq -c '[.count, .entities, ([.cells[][1]] | add)]' <<<"$OUT")" '[7000,null,7000]'
assert test "$(jq .refresh_ms <<<"$OUT")" -ge 200
assert answers 200 'api/entity?id=18446744073709551615'
assert_equal "$(jq -r '.why' <<<"$OUT")" "$(agro why 18446744073709551615)"
assert answers 404 'api/entity?id=5'

for path in api/entity 'api/entity?id=x' 'api/entity?id=0' 'api/map?instance=0' "api/map?instance=-1&$square" \
    'api/map?instance=0&min_x=1&min_y=0&max_x=0&max_y=0' 'api/map?instance=0&min_x=0&min_y=0&max_x=1e10&max_y=0'; do
    assert answers 400 "$path"
done
assert answers 404 ../Makefile --path-as-is
assert answers 405 api/stats --data x

for host in localhost "LOCALHOST:$port" '[::1]:9' other.example:443; do
    assert answers 200 icon.svg -H "Host: $host"
done
for host in foreign.example "localhost.foreign.example:$port" localhost:1@foreign.example example '[::1' ''; do
    assert answers 403 metrics -H "Host: $host"
done
assert answers 403 '' -H 'Host: foreign.example'
assert grep -q "refused a request for the host 'foreign.example'" "$WEB_LOG"

assert_exit 1 agro web --port "$port"
assert_contains "$ERR" 'Address already in use'
assert_exit 2 agro web --bind here
assert_contains "$ERR" 'numeric address'

cluster_kill
wait_until answers 503 healthz
assert answers 503 metrics
cluster_start --stepped
agro send --step 'spawn 6 npc 0 0'
assert answers 200 'api/entity?id=6'
web_stop
cluster_stop
