#!/usr/bin/env bash
# More connections than `ulimit -n` allows take nothing that a cluster or agro web needs.
source tests/support/web.sh

# flood COUNT ADDRESS: its process id is then in $!.
flood() {
    rm -f "$TMP/flooded"
    background /usr/bin/python3 tests/support/hold_connections.py "$1" "$2" "$TMP/flooded"
    wait_until test -e "$TMP/flooded"
}

# Starts `agro` under the limit in $FILES, if that is set.
mkdir "$TMP/limited"
cat >"$TMP/limited/agro" <<END
#!/usr/bin/env bash
[[ -z \${FILES:-} ]] || ulimit -n "\$FILES"
exec "$AGRO_BIN/agro" "\$@"
END
chmod +x "$TMP/limited/agro"
PATH=$TMP/limited:$PATH

# The limit that the message asks for is enough.
FILES=64 assert_exit 1 agro run --workers 3 --ready-fd 9 9>/dev/null
assert_matches "$ERR" 'limit of 64 open files is too low for 3 workers.* at least ([0-9]+)'
least=${BASH_REMATCH[1]}

echo '[template.wolf]' >"$TMP/world.ini"
agro keygen "$TMP/cluster.key" >/dev/null
FILES=$least cluster_start "$TMP/world.ini" --workers 3 --data "$TMP/data" --snapshot-every 0.2 \
    --listen 'tcp://127.0.0.1:*' --key "$TMP/cluster.key" --allow "$TMP/cluster.key.pub"
assert log_has 'leaves room for only'
address=$(stats .listen)

# Connections over TCP leave room for an operator.
flood 100 "${address##*:}"
wait_until log_has 'turned away a connection'
flood 100 "$AGRO_DIR/stats.sock"
assert agro resize 1
assert agro resize 3
assert_exit 1 agro resize 4
assert_contains "$ERR" 'ulimit -n'
assert agro send 'spawn 1 wolf 0 0'

# With every connection taken, the cluster still reloads, recovers and saves.
flood 150 "$AGRO_DIR/client.sock"
local_flood=$!
echo '[template.bear]' >>"$TMP/world.ini"
kill -HUP "$CLUSTER_PID"
wait_until log_has 'it applies from tick'
kill -KILL "$(worker_pids | head -n 1)"
wait_until log_has 'rolling back'
has_saved_since() {
    (($(find "$TMP/data" -name 'snapshot-*' | sed 's/.*-0*//' | sort -n | tail -n 1) > $1))
}
wait_until has_saved_since "$(stats .tick)"
refute log_has 'Too many open files'
stop "$local_flood"
assert agro send 'spawn 2 bear 0 0'

FILES=32 assert_exit 1 agro web --port 0
assert_contains "$ERR" 'too low'
FILES=64 web_start
port=${URL##*:}
exec 7<>"/dev/tcp/127.0.0.1/${port%/}"
flood 100 "${port%/}"
printf 'GET /api/entity?id=1 HTTP/1.0\r\nHost: localhost\r\n\r\n' >&7
assert_contains "$(cat <&7)" wolf
web_stop
cluster_stop
