#!/usr/bin/env bash
# Usage: patches.sh SEED ROUNDS. Edits and applies a spawn table at random, amid fights, kills and restarts. Whenever
# the fights are over, the world must hold just the table's rows, and a row that was never edited its first id.
source tests/support/cluster.sh

seed=$1 rounds=$2
RANDOM=$seed
printf '%s\n' '[world]' 'spawns = spawns.csv' 'first_spawn_id = 1000' '[template.wolf]' 'respawn_after = 0.5' \
    'homing_timeout = 0.5' '[template.bear]' 'respawn_after = 1' 'homing_timeout = 0.5' >"$TMP/world.ini"

# Few places, so that rows repeat. Those at y = 99 are only ever shuffled.
edit_table() {
    awk -F, -v OFS=, -v seed="$RANDOM" '
        function pick(n) { return int(rand() * n) }
        function template() { return pick(2) ? "wolf" : "bear" }
        BEGIN { srand(seed) }
        $3 != 99 { if (!pick(8)) next
                   if (!pick(8)) $2 = pick(12)
                   if (!pick(12)) $1 = template()
                   if (!pick(12)) $4 = pick(3)
                   if (!pick(12)) $5 = pick(3) }
        { print rand(), $0 }
        END { for (n = pick(8); n > 0; n--) print rand(), template(), pick(12), pick(3), pick(3), pick(3) }
    ' "$TMP/rows" | sort | cut -d, -f2- >"$TMP/edited"
    mv "$TMP/edited" "$TMP/rows"
}

write_table() {
    cat <(echo template,x,y,level,pack) "$TMP/rows" >"$TMP/spawns.csv"
}

start() {
    cluster_start "$TMP/world.ini" --stepped --data "$TMP/data" --snapshot-every 0.5 --workers $((1 + RANDOM % 3)) \
        --shuffle-zones $((1 + RANDOM))
}

# Just after another kill, there may be none for a moment.
kill_a_worker() {
    kill -KILL "$(worker_pids | head -1)" 2>/dev/null
}

make_trouble() {
    case $((RANDOM % 6)) in
    0) cluster_kill && start ;;
    1) cluster_stop && start ;;
    2) wait_until kill_a_worker ;;
    esac
}

# Commands may be refused, as for an NPC that the patch has just removed.
fight() {
    local ids commands=() i
    mapfile -t ids < <(agro dump all --json | jq -r 'select(.player | not) | .id')
    for i in 1 2 3 4; do commands+=("damage 1 ${ids[RANDOM % ${#ids[@]}]} $((i == 1 ? 999 : 1))"); done
    if ((RANDOM % 3 == 0)); then commands=('vanish 1'); fi
    run agro send --step "${commands[@]}"
    assert test "$STATUS" -le 1
}

check() {
    agro send --step 'vanish 1'
    agro step 45
    agro dump all --json | jq -c 'select(.player | not)' >"$TMP/npcs"
    assert_equal "$(jq -r '"\(.template),\(.x),\(.y),\(.level),\(.pack // 0)"' "$TMP/npcs" | sort)" "$(sort "$TMP/rows")"
    assert_equal "$(jq -s 'map(select(.y == 99) | (.id | tonumber) - .x) | unique[]' "$TMP/npcs")" 1000
    assert_equal "$(agro reload --spawns --dry-run | head -1)" "$(wc -l <"$TMP/rows") unchanged"
    assert_exit 0 agro replay "$TMP/data" --workers $((1 + RANDOM % 3))
}

echo "patches: seed $seed, $rounds rounds"
seq -f 'wolf,%g,99,1,0' 0 4 >"$TMP/rows"
write_table
start
agro send --step 'spawn 1 player 5 5'
waited=0
for ((round = 1; round <= rounds; round++)); do
    edit_table
    write_table
    assert_exit 0 agro reload --spawns
    assert_lacks "$OUT" skipped
    if [[ $OUT == *waiting* ]]; then waited=$((waited + 1)); fi
    make_trouble
    if ((RANDOM % 4)); then fight; fi
    make_trouble
    if ((round % 10 == 0 || round == rounds)); then check; fi
done
cluster_stop
echo "patches: passed; $waited had to wait for a fight"
