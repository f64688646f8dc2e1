#!/usr/bin/env bash
# A world that has filled its shared memory still runs, answers, resizes or says no, is saved, restarts and can be emptied.
source tests/support/cluster.sh

export AGRO_SHM_LIMIT=4000000
next=1

spawn_fights() {
    awk -v first=$next 'BEGIN { for (i = first; i < first + 400; i += 2)
        printf "spawn %d npc %d 0\nspawn %d player %d 1\ndamage %d %d 1\n", i, i, i + 1, i, i + 1, i }' |
        agro send --step 2>"$TMP/refusal"
}

cluster_start --workers 2 --stepped --data "$TMP/data"
while spawn_fights; do
    next=$((next + 400))
    ((next < 40000)) || fail "memory never filled"
done
entities=$((next - 1))
assert_contains "$(<"$TMP/refusal")" no_memory
assert log_has "MB are needed"

assert_equal "$(agro dump all --json | wc -l)" $entities
run agro resize 3
agro step 20
assert stats_show ".entities == $entities"
cluster_stop

cluster_start --workers 2 --stepped --data "$TMP/data"
assert stats_show ".entities == $entities"
for ((id = 1; id <= entities; id += 400)); do
    seq -f 'despawn %.0f' $id $((id + 399)) | agro send --step
done
assert stats_show '.entities == 0'
assert spawn_fights
cluster_stop
