#!/usr/bin/env bash
# What areas cost the coordinator's tick thread and the workers: CPU time over the same ticks, with and without them.
# Usage: AGRO_BIN=$PWD/build/bin tests/bench/areas.sh
source tests/support/cluster.sh

TICKS=200
kinds=spawned,despawned,revived,damaged,healed,listed,dropped,target,combat,homing,home,died,credit,cooldown_ready,noticed,refused
printf '[template.npc]\nswing_damage = 1\nswing_every = 0.05\n[template.player]\nmax_hp = 1000000\n' >"$TMP/world.ini"
figures='[.events, .tick_thread_cpu_ms, ([.zones[].busy_cpu_ms] | add)] | @tsv'

# measure FIGHTS_PER_INSTANCE WATCHERS [--instance]
measure() {
    local watchers=() i
    cluster_start "$TMP/world.ini" --stepped --workers 2
    awk -v fights="$1" 'BEGIN { for (i = 0; i < 100 * fights; i++)
        printf "spawn %d npc %d 0 instance=%d\nspawn %d player %d 1 instance=%d\ndamage %d %d 1\n",
            2 * i + 1, i, i % 100, 2 * i + 2, i, i % 100, 2 * i + 2, 2 * i + 1 }' | agro send --step
    for ((i = 0; i < $2; i++)); do
        background agro watch --events "$kinds" --id 1 ${3:+"$3" "$i"} >/dev/null 2>&1
        watchers+=($!)
    done
    wait_until stats_show ".clients == $2"
    agro step 20
    { stats "$figures" && agro step "$TICKS" && stats "$figures"; } | paste -s |
        awk -v what="$2 ${3:+with areas}" -v ticks="$TICKS" '{ printf "%-16s %10d %16.3f %12.3f\n",
            what, ($4 - $1) / ticks, ($5 - $2) / ticks, ($6 - $3) / ticks }'
    for i in "${watchers[@]}"; do stop "$i"; done
    cluster_stop
}

printf '%-16s %10s %16s %12s\n' watchers events/tick 'tick thread, ms' 'workers, ms'
for fights in 10 100 400; do
    measure "$fights" 1
    measure "$fights" 1 --instance
    measure "$fights" 100 --instance
done
