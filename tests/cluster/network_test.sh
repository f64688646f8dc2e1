#!/usr/bin/env bash
# TCP on loopback: keys, the allow-list and read-only clients.
source tests/support/cluster.sh
cd "$TMP"

for name in cluster game stranger; do
    agro keygen "$name.key" >/dev/null
done
agro keygen viewer.key --read-only >/dev/null
cat game.key.pub viewer.key.pub >allow.keys
assert_equal "$(stat -c %a game.key)" 600
before=$(<game.key)
assert_exit 1 agro keygen game.key
assert_equal "$(<game.key)" "$before"

refused() {
    assert_exit 2 agro run "${@:2}"
    assert_contains "$ERR" "$1"
}
any_port='tcp://127.0.0.1:*'
refused 'takes tcp://HOST:PORT' --listen 127.0.0.1:7700
refused '--key needs --allow' --listen "$any_port" --key cluster.key
refused 'no secret key' --listen "$any_port" --key cluster.key.pub --allow allow.keys
refused 'game.key:3: a secret key does not belong' --listen "$any_port" --key cluster.key --allow game.key
cp cluster.key open.key
chmod 644 open.key
refused 'chmod 600' --listen "$any_port" --key open.key --allow allow.keys
# The world file is missing, so nothing would listen there even if the address got by.
refused 'not a loopback address' missing.ini --listen 'tcp://*:7700'

cluster_start --workers 1 --listen "$any_port" --key cluster.key --allow allow.keys
address=$(stats .listen)
as() {
    agro "${@:2}" --connect "$address" --key "$1.key" --server-key cluster.key.pub
}
assert as game send 'spawn 1 npc 0 0'
assert agro send 'spawn 2 npc 0 0'

assert_exit 1 agro send 'despawn 1' --connect "$address"
wait_until log_has 'it has no key'
assert_exit 1 as stranger send 'despawn 1'
wait_until log_has 'is not on the allow-list'
assert_exit 1 agro send 'despawn 1' --connect "$address" --key game.key --server-key stranger.key.pub
wait_until log_has 'the wrong public key'
# However the race with the cluster's hang-up goes, each cause ends in the same words.
for _ in {1..10}; do
    assert_exit 1 agro send 'despawn 1' --connect "$address"
    assert_contains "$ERR" 'refuses the handshake; it may need a key'
    assert_exit 1 as stranger send 'despawn 1'
    assert_contains "$ERR" 'refuses the handshake; check'
    assert_exit 1 agro send 'despawn 1' --connect "$address" --key game.key --server-key stranger.key.pub
    assert_contains "$ERR" 'refuses the handshake; check'
done
assert_exit 2 as open send 'despawn 1'
assert_contains "$ERR" 'chmod 600'
assert agro dump 1 --connect "$address" --key game.key --server-key="$(cut -d' ' -f2 cluster.key.pub)"
assert_exit 1 as viewer send 'despawn 1'
wait_until log_has 'read_only'
assert_exit 1 as viewer resize 2
assert_exit 1 as viewer reload --spawns
assert_equal "$(as viewer dump all --json | wc -l)" 2
assert stats_show '.workers == 1 and .request_refusals.read_only == 3'
cluster_stop

cluster_start --workers 1 --listen 'tcp://localhost:*'
address=$(stats .listen)
assert agro send 'spawn 1 npc 0 0' --connect "$address"
assert_exit 1 agro run --dir second --listen "$address"
assert_contains "$ERR" "cannot listen on $address"
cluster_stop
