#!/usr/bin/env bash
# make bench-web: what an open page costs the cluster. docs/inspecting.md gives the method.
source tests/support/web.sh
source tests/support/maps.sh

fighting_ms=$(agro bench still --npcs 100000 --workers 2 --real-time --seconds 10 --json |
    jq .cluster_cpu_ms_per_second)

write_grid "$TMP/pillars.txt" 322
printf '%s\n' '[map.pillars]' 'file = pillars.txt' 'cell = 50' 'instance = 0' >"$TMP/world.ini"
cluster_start "$TMP/world.ini" --stepped --workers 2
awk 'BEGIN {
    for (fight = 0; fight < 25000; fight++) {
        for (i = 1; i <= 9; i++)
            print "spawn", 9 * fight + i, i <= 4 ? "npc" : "player", fight % 160 * 100 + i / 4, int(fight / 160) * 100
        for (i = 0; i < 20; i++)
            print "damage", 9 * fight + 5 + i % 5, 9 * fight + 1 + i % 4, 1
    }
}' | agro send --step
agro step 100
assert stats_show '.fighting == 100000'
# This one chases round a pillar, so each look at it searches for its path.
agro send --step 'spawn 300001 npc 8045 8075' 'spawn 300002 player 8105 8075' 'damage 300002 300001 1'
web_start
python3 tests/web/cost.py "$fighting_ms" "$CLUSTER_PID" "$(worker_pids)"
web_stop
cluster_stop
