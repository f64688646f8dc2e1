#!/usr/bin/env bash
# Zones follow the load, a resize that cannot be done harms nothing, and sweeps that span ticks show one moment.
source tests/support/cluster.sh

# 4,000 NPCs in a row. A player walks beside each of the first 1,000, which all start in the first zone.
awk 'BEGIN { print "template,x,y"; for (i = 0; i < 4000; i++) print "npc," i * 10 ",0" }' >"$TMP/spawns.csv"
printf '[world]\nspawns = spawns.csv\nfirst_spawn_id = 1\n[template.npc]\nmax_hp = 1000000000\n' >"$TMP/world.ini"
awk 'BEGIN { for (i = 1; i <= 1000; i++) print "spawn " 5000 + i " player " i * 10 - 10 " 1" }' >"$TMP/players"
awk 'BEGIN { for (k = 0; k < 8; k++) for (i = 1; i <= 1000; i++) print "damage " 5000 + i " " i " 1" }' >"$TMP/hits"

cut_is_among_the_fights() {
    agro send --step <"$TMP/hits"
    stats_show '.zones[0].entities < 1800 and .zones[0].handoffs_out > 0'
}

cluster_start "$TMP/world.ini" --workers 2 --stepped
agro step 1
assert stats_show '.zones | all(.entities > 1800)'
agro send --step <"$TMP/players"
wait_until cut_is_among_the_fights
assert stats_show '.entities == 5000 and .fighting == 1000'

before=$(agro dump all --json | sort)
shared_bytes=$(stats .shared_memory_bytes)
for workers in 5 1 2; do
    agro resize $workers
    assert stats_show "(.zones | length) == $workers and .entities == 5000"
    assert_equal "$(agro dump all --json | sort)" "$before"
done
cluster_stop

AGRO_SHM_LIMIT=$((shared_bytes / 2)) cluster_start --workers 1 --stepped
agro send --step 'spawn 1 npc 0 0'
assert_exit 1 agro resize 64
assert_contains "$ERR" no_memory
agro send --step 'damage 0 1 5'
assert stats_show '(.zones | length) == 1 and .entities == 1'
cluster_stop

# Replay starts from a snapshot that was swept while ticks went on, and must reach the hash of the last one.
agro bench battle --npcs 8000 --seconds 3 --workers 2 --data "$TMP/data" >/dev/null
assert_exit 0 agro replay "$TMP/data" --workers 1 --events died
assert_matches "$OUT" 'hash [0-9a-f]{16}'
