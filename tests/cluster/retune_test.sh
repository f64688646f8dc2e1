#!/usr/bin/env bash
# A reload reaches the entities that exist, but for values that they were given on purpose.
source tests/support/cluster.sh

printf '[template.wolf]\nmax_hp = 1000\n' >"$TMP/world.ini"
cluster_start "$TMP/world.ini" --workers 2 --stepped
agro send --step 'spawn 1 wolf 0 0' 'spawn 2 wolf 50 0 hp=300' 'spawn 3 wolf 100 0 max_hp=70 level=9' \
    'spawn 4 npc 150 0'

printf '[template.wolf]\nmax_hp = 5000\nlevel = 4\nfaction = wild\nthreat_mult = 3\n' >"$TMP/world.ini"
agro reload
agro send --step 'move 1 149 0' 'damage 1 4 10'
shown=$(agro dump all --json | jq -r '"\(.id):\(.hp)/\(.max_hp),\(.level),\(.faction)"' | sort | xargs)
assert_equal "$shown" "1:5000/5000,4,wild 2:300/5000,4,wild 3:70/70,9,wild 4:90/100,1,monsters"
assert_exit 0 agro dump 4 --json
assert_matches "$OUT" '"threat": ?30[,.}]'
cluster_stop
