#!/usr/bin/env bash
# Kill credit is exact for any number of attackers in any order, through handoffs and restarts, up to a refusal.
source tests/support/cluster.sh

ATTACKERS=70000

credit_of_npc() {
    agro dump 1 --json | jq -r '.credit[] | "\(.id) \(.damage)"'
}

echo "Attackers come in a scattered order; every seventh hits again, and the last to come hits hardest"
awk -v n=$ATTACKERS -v totals="$TMP/totals" 'function hit(id, amount) { print "damage", id, 1, amount; sum[id] += amount }
    BEGIN {
        print "spawn 1 npc 0 0 max_hp=1000000"
        for (i = 0; i < n; i++) print "spawn", 100 + i, "player 1 0"
        for (i = 0; i < n; i++) hit(last = 100 + i * 40507 % n, 1 + i % 3)
        for (i = 0; i < n; i += 7) hit(100 + i, 2)
        hit(last, 1000)
        for (i = 100; i < 100 + n; i++) print i, sum[i] >totals
    }' >"$TMP/batch"
read -r _ top _ < <(tail -n 1 "$TMP/batch")
printf '%s\n' '[template.npc]' 'list_limit = 4' >"$TMP/world.ini"
cluster_start "$TMP/world.ini" --stepped --workers 2 --data "$TMP/data"
agro send --step <"$TMP/batch"
agro resize 1
assert cmp "$TMP/totals" <(credit_of_npc)
cluster_stop
cluster_start --stepped --workers 2 --data "$TMP/data"
agro send --step 'kill 1'
cluster_stop
assert_exit 0 agro replay "$TMP/data" --events died,credit --workers 2 --shuffle-zones 1
assert_contains "$(grep died "$TMP/run.out")" "tap=100 top=$top"
assert cmp "$TMP/totals" <(sed -n 's/.* credit id=1 other=\(.*\) amount=/\1 /p' "$TMP/run.out")

echo "The last attacker that fits has the lowest id, and costs the undo log next to nothing"
mkdir "$TMP/full"
agro-forge "$TMP/full" 10 50000 3999999
cluster_start --stepped --workers 1 --data "$TMP/full"
agro send --step 'spawn '{2,3,4,1001}' player 1 0' 'spawn 5 npc 1 0 owner=1001' 'damage 2 1 5' 'damage 3 1 5'
kill -KILL "$(worker_pids)" # the next one gives back the restore's undo log
agro step
before=$(stats .shared_memory_bytes)
assert test "$before" -lt 170000000 # a block of 64 MB starts at a multiple of its size
agro send --step 'vanish 2'
assert test $(($(stats .shared_memory_bytes) - before)) -lt 1000000

echo "Then only those who have a total may add to it, until the totals are erased"
assert_exit 1 agro send --step 'damage 4 1 5'
assert_contains "$OUT$ERR" too_many
agro send --step 'damage '{0,2,3,5,1001}' 1 5'
agro send --step 'evade 1'
agro step
agro send --step 'damage 4 1 5'
assert_equal "$(credit_of_npc)" "4 5"
cluster_kill
