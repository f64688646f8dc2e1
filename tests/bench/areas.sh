#!/usr/bin/env bash
# What areas cost: the instructions of the coordinator's tick thread, by valgrind, and the workers' CPU time.
# Usage: AGRO_BIN=$PWD/build/bin tests/bench/areas.sh
source tests/support/cluster.sh

TICKS=100
kinds=spawned,despawned,revived,damaged,healed,listed,dropped,target,combat,homing,home,died,credit,cooldown_ready,noticed,refused
printf '[template.npc]\nswing_damage = 1\nswing_every = 0.05\n[template.player]\nmax_hp = 1000000\n' >"$TMP/world.ini"
figures='[.events, ([.zones[].busy_cpu_ms] | add)] | @tsv'

agro() {
    if [[ $1 == run ]]; then
        exec valgrind -q --tool=callgrind --separate-threads=yes --callgrind-out-file="$TMP/counts" \
            "$AGRO_BIN/agro-coordinator" "${@:2}"
    fi
    command agro "$@"
}

# measure FIGHTS_PER_INSTANCE WATCHERS [--instance]
measure() {
    local watchers=() i before
    cluster_start "$TMP/world.ini" --stepped --workers 2
    awk -v fights="$1" 'BEGIN { for (i = 0; i < 100 * fights; i++)
        printf "spawn %d npc %d 0 instance=%d\nspawn %d player %d 1 instance=%d\ndamage %d %d 1\n",
            2 * i + 1, i, i % 100, 2 * i + 2, i, i % 100, 2 * i + 2, 2 * i + 1 }' | agro send --step
    for ((i = 0; i < $2; i++)); do
        background "$AGRO_BIN/agro" watch --events "$kinds" --id 1 ${3:+"$3" "$i"} >/dev/null 2>&1
        watchers+=($!)
    done
    wait_until stats_show ".clients == $2"
    agro step 20
    before=$(stats "$figures")
    callgrind_control --zero "$CLUSTER_PID" >/dev/null 2>&1
    agro step "$TICKS"
    callgrind_control --dump "$CLUSTER_PID" >/dev/null 2>&1
    echo "$before $(stats "$figures") $(sed -n 's/^totals: //p' "$TMP/counts.1-01")" |
        awk -v what="$2 ${3:+with areas}" -v ticks="$TICKS" '{ printf "%-16s %12d %14d %12.1f\n",
            what, ($3 - $1) / ticks, $5 / ticks, ($4 - $2) / ticks }'
    for i in "${watchers[@]}"; do stop "$i"; done
    cluster_stop
}

printf '%-16s %12s %14s %12s\n' watchers events/tick instructions 'workers, ms'
for fights in 10 400; do
    measure "$fights" 1
    measure "$fights" 1 --instance
    measure "$fights" 100 --instance
done
