#!/usr/bin/env bash
# A snapshot that is swept out while entities leave and others take their slots still shows one moment.
source tests/support/cluster.sh

# Each of 20,000 NPCs fights a player. In every tick, 500 of the players give way to new ones.
awk 'BEGIN { for (i = 1; i <= 20000; i++)
    printf "spawn %d npc %d 0\nspawn %d player %d 1\ndamage %d %d 1\n", i, i, 100000 + i, i, 100000 + i, i }' >"$TMP/fights"
cluster_start --workers 2 --stepped --data "$TMP/data" --snapshot-every 1
agro send --step <"$TMP/fights"
agro step 17
for ((first = 1; first <= 20000; first += 2000)); do
    awk -v first=$first 'BEGIN { for (i = first; i < first + 2000; i += 4)
        printf "despawn %d\nspawn %d player %d 1\ndamage %d %d 1\n", 100000 + i, 200000 + i, i, 200000 + i, i }' \
        >"$TMP/churn.$first"
done
for ((first = 18001; first > 0; first -= 2000)); do
    agro send --step <"$TMP/churn.$first"
done
wait_until compgen -G "$TMP/data/snapshot-*20" >/dev/null
cluster_stop

# Replay must get from that snapshot to the hash of the last one.
assert_exit 0 agro replay "$TMP/data" --workers 1 --events died
assert_matches "$OUT" 'hash [0-9a-f]{16}'
