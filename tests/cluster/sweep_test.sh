#!/usr/bin/env bash
# A snapshot that is swept out while entities leave and others take their slots still shows one moment.
source tests/support/cluster.sh

# Each of 30,000 NPCs fights a player. Ticks are so short that a snapshot is nearly always under way.
printf '[world]\ntick = 0.002\n[template.npc]\nforget_after = 0\n' >"$TMP/world.ini"
awk 'BEGIN { for (i = 1; i <= 30000; i++)
    printf "spawn %d npc %d 0\nspawn %d player %d 1\ndamage %d %d 1\n", i, i, 100000 + i, i, 100000 + i, i }' >"$TMP/fights"
cluster_start "$TMP/world.ini" --workers 2 --data "$TMP/data" --snapshot-every 0.01
agro send <"$TMP/fights"

# Players give way to new ones, 200 at a time.
for ((first = 29801; first > 20000; first -= 200)); do
    awk -v first=$first 'BEGIN { for (i = first; i < first + 200; i++)
        printf "despawn %d\nspawn %d player %d 1\ndamage %d %d 1\n", 100000 + i, 200000 + i, i, 200000 + i, i }' | agro send
done
cluster_kill

# Replay must get from the older snapshot to the hash of the newer one.
assert_exit 0 agro replay "$TMP/data" --workers 1 --events died
assert_matches "$OUT" 'hash [0-9a-f]{16}'

# Such a snapshot may be getting its memory or sweeping when a worker is killed, or when the cluster is stopped.
cluster_start "$TMP/world.ini" --workers 2 --data "$TMP/data" --snapshot-every 0.01
for ((kills = 1; kills <= 3; kills++)); do
    kill -KILL "$(stats '.zones[0].pid')"
    wait_until stats_show ".recoveries == $kills"
    wait_until stats_show ".data.snapshots > $(stats .data.snapshots)"
done
assert stats_show '.entities == 60000 and .data.failed_snapshots == 0'
cluster_stop
assert_exit 0 agro replay "$TMP/data" --workers 1 --events died

# Rows may also move, and their table shrink, while it is swept.
cluster_start "$TMP/world.ini" --workers 1 --data "$TMP/data" --snapshot-every 0.01
wait_until stats_show ".data.snapshots > $(stats .data.snapshots)"
awk 'BEGIN { for (i = 1; i <= 30000; i++) if (i % 8)
    printf "despawn %d\ndespawn %d\n", i, i + (i > 20000 ? 200000 : 100000) }' | agro send
wait_until stats_show ".data.snapshots > $(stats .data.snapshots)"
assert stats_show '.entities == 7500 and .recoveries == 0 and .data.failed_snapshots == 0'
cluster_kill
assert_exit 0 agro replay "$TMP/data" --workers 1 --events died
