#!/usr/bin/env bash
# The stats socket, as socat and Prometheus see it.
source tests/support/cluster.sh

ask() {
    socat -t "$WAIT_SECONDS" - "UNIX-CONNECT:$AGRO_DIR/stats.sock"
}

series() {
    echo metrics | ask | grep -v '^#' | cut -d' ' -f1
}

cluster_start --workers 2 --log-json
first_series=$(series)
assert_matches "$(jq -r 'select(.level == "info").message' "$CLUSTER_LOG")" '^ready: 2 workers'
assert_exit 1 agro reload
assert_contains "$ERR" 'no world file'

# A reader that never finishes its line holds nothing up.
mkfifo "$TMP/stalled"
exec 8<>"$TMP/stalled"
background socat -u "OPEN:$TMP/stalled" "UNIX-CONNECT:$AGRO_DIR/stats.sock"
printf sta >&8
printf 'spawn 1 npc 0 0\nspawn 2 player 1 0\ndamage 2 1 1\n' | agro send
assert_exit 1 agro send 'despawn 3'

json=$(echo stats | ask)
assert_equal "$(wc -l <<<"$json")" 1
assert_equal "$(jq -c '[.pid, .entities, .commands, .refusals, .request_refusals]' <<<"$json")" \
    "[$CLUSTER_PID,2,4,{\"unknown_id\":1},{\"bad_value\":1}]"
assert_equal "$(jq '.zones[].pid' <<<"$json" | sort)" "$(worker_pids | sort)"
assert_equal "$(jq '(.world_id | type) == "string" and .tick_ms.max >= .tick_ms.p50' <<<"$json")" true
for field in $(jq -r '[del(.refusals[], .request_refusals[]) | paths[] | strings] | unique[]' <<<"$json"); do
    assert grep -qF "\`$field\`" docs/operating.md
done

metrics=$(printf 'metrics\r\n' | ask)
assert promtool check metrics <<<"$metrics"
assert_contains "$metrics" $'\nagro_entities 2\n'
assert_contains "$metrics" 'agro_refused_commands_total{reason="unknown_id"} 1'
assert_contains "$metrics" 'agro_zone_stage_seconds_total{zone="1",stage="think"}'
# Prometheus misses the first rise of a series that was not there at 0.
assert_equal "$(series)" "$first_series"
assert_contains "$metrics" 'agro_refused_commands_total{reason="dead"} 0'
assert_contains "$metrics" 'agro_refused_requests_total{reason="no_memory"} 0'

assert_contains "$(printf help | ask)" metrics
assert_contains "$(printf 'stats\0\n' | ask)" 'unknown request'
cluster_stop
