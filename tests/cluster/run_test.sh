#!/usr/bin/env bash
# agro run: its options, its lock, the spawn table, reload, resize, readiness and a clean stop.
source tests/support/cluster.sh

refused() {
    assert_exit 2 agro run "${@:2}"
    assert_contains "$ERR" "$1"
    refute test -e "$AGRO_DIR"
}
refused 'from 1 to 64' --workers 65
refused 'did you mean --workers' --wokers 2
refused '--dir lacks its RUN_DIR' --dir
refused '--sync needs --data' --sync always
refused 'always or second' --data "$TMP/data" --sync never
refused 'one world file' a.ini b.ini
refused "$TMP/missing.ini" "$TMP/missing.ini"
assert_exit 0 agro run --help
assert_contains "$OUT" 'Example:'

write_world() {
    printf '[world]\nspawns = spawns.csv\n%s\n[template.wolf]\n%s\n' "${2:-}" "$1" >"$TMP/world.ini"
}
write_world 'max_hp = 300'
cat >"$TMP/spawns.csv" <<'END'
id,template,x,y,z,max_hp,level,pack,instance
1,wolf,10,-20.5,,,,,
18446744073709551615,wolf,0,0,3,77,9,4,5
END

# The run folder's path is too long for a socket address.
AGRO_DIR=$TMP/$(printf 'long%.0s' {1..30})
background socat -u "UNIX-RECV:$TMP/notify" "CREATE:$TMP/notified"
wait_until test -S "$TMP/notify"
NOTIFY_SOCKET=$TMP/notify cluster_start "$TMP/world.ini" --workers 2 --data "$TMP/data"
wait_until grep -q READY=1 "$TMP/notified"
assert_equal "$(grep -c 'ready: 2 workers, 2 entities' "$CLUSTER_LOG")" 1
assert_equal "$(stat -c %a "$AGRO_DIR")" 700
assert_equal "$(agro dump 1 --json | jq -c '[.max_hp, .x, .y]')" '[300,10,-20.5]'
assert_equal "$(agro dump instance=5 --json | jq -c '[.id, .max_hp, .level, .z, .pack]')" \
    '["18446744073709551615",77,9,3,"4"]'

assert_exit 1 agro run
assert_contains "$ERR" 'already running'
assert agro send 'despawn 1'

hp_of_new_wolf() {
    agro send "spawn $1 wolf 0 0"
    agro dump "$1" --json | jq .max_hp
}
write_world 'max_hp = lots'
assert_exit 1 agro reload
assert_contains "$ERR" 'world.ini:5:'
write_world 'max_hp = 400' 'tick = 0.1'
assert_exit 1 agro reload
assert_contains "$ERR" tick
assert_equal "$(hp_of_new_wolf 10)" 300
write_world 'max_hp = 500'
assert agro reload
assert_equal "$(hp_of_new_wolf 11)" 500
write_world 'max_hp = 600'
kill -HUP "$CLUSTER_PID"
reloaded_twice() { (($(grep -c 'it applies from tick' "$CLUSTER_LOG") == 2)); }
wait_until reloaded_twice
assert_equal "$(hp_of_new_wolf 12)" 600

assert agro resize 3
assert stats_show '.workers == 3 and .entities == 4'

# Ticks that were missed run late, and none is skipped.
kill -STOP "$CLUSTER_PID"
sleep 0.2
kill -CONT "$CLUSTER_PID"
wait_until stats_show '.late_ticks > 0 and .tick >= .uptime_seconds * 20'

# The reloads went through the journal, and the spawn table is not loaded again.
cluster_kill
cluster_start "$TMP/world.ini" --workers 2 --data "$TMP/data"
assert_equal "$(agro dump all --json | jq -s -c 'map(.max_hp) | sort')" '[77,600,600,600]'

workers=$(worker_pids)
stop "$CLUSTER_PID" INT
assert_equal "$STATUS" 0
for worker in $workers; do
    assert is_gone "$worker"
done
assert_equal "$(ls -A "$AGRO_DIR")" lock
