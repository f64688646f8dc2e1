#!/usr/bin/env bash
# Host names of either family, in a network of the test's own. With SLOW=1, also peers that vanish, which takes 25 s.
if [[ ${1:-} != inside ]]; then
    if ! unshare --user --map-root-user --net --mount ip address add fd00::1/128 dev lo; then
        echo "skipped: it needs user, network and mount namespaces, and IPv6"
        exit 0
    fi
    exec unshare --user --map-root-user --net --mount bash "$0" inside
fi
source tests/support/cluster.sh

ip link set lo up
ip address add fd00::1/128 dev lo nodad
printf '%s\n' '127.0.0.1 four.test both.test' 'fd00::1 six.test both.test' >"$TMP/hosts"
mount --bind "$TMP/hosts" /etc/hosts
agro keygen "$TMP/cluster.key" >/dev/null
keys=(--key "$TMP/cluster.key" --server-key "$TMP/cluster.key.pub")

# reach LISTEN_HOST HOST...: each of those reaches a cluster that listens there.
reach() {
    local host
    cluster_start --workers 1 --listen "tcp://$1:7700" --key "$TMP/cluster.key" --allow "$TMP/cluster.key.pub"
    for host in "${@:2}"; do
        assert agro dump all --connect "tcp://$host:7700" "${keys[@]}"
    done
    cluster_stop
}

reach '[fd00::1]' six.test both.test '[fd00::1]'
reach 127.0.0.1 four.test both.test 127.0.0.1
reach six.test '[fd00::1]'
reach both.test 127.0.0.1
reach '[::]' four.test six.test
assert_exit 1 agro dump all --connect tcp://both.test:7700
assert_contains "$ERR" 'no cluster is listening at tcp://both.test:7700'

echo 1 >/proc/sys/net/ipv6/conf/all/disable_ipv6
reach '*' four.test both.test 127.0.0.1
reach lo 127.0.0.1

[[ ${SLOW:-} ]] || exit 0
cluster_start --workers 1 --listen tcp://127.0.0.1:7700
agro watch --connect tcp://127.0.0.1:7700 2>"$TMP/watch.log" &
wait_until stats_show '.clients == 1'
ip link set lo down
SECONDS=0
wait_until stats_show '.clients == 0'
echo "the cluster noticed after $SECONDS s"
wait_until grep -q 'lost the connection' "$TMP/watch.log"
echo "the client had noticed after $SECONDS s"
cluster_stop
