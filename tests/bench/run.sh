#!/usr/bin/env bash
# Usage: [RUNS=7] [SCALE=100] [REFERENCE=program] [RELEASE=program] [DETOUR=program] run.sh AGRO OUT_DIR [GROUP...]
# Runs every group once per round, so that a noisy minute falls on both sides of a ratio. Then prints each figure's
# median beside its target. Exits with 1 if a run failed or gave a wrong result; a missed target is only reported.
set -euo pipefail

ALL_GROUPS=(still million plot battle projection balance idle crowd growth ground fair latency recovery snapshot
    takeover stream release)
RUNS=${RUNS:-7}
SCALE=${SCALE:-100} # percent of each workload's size
REFERENCE=${REFERENCE:-}
RELEASE=${RELEASE:-} # the agro program of another build
HERE=$(dirname "$0")

refuse() {
    echo "bench: $*" >&2
    exit 2
}

(($# >= 2)) || refuse "usage: run.sh AGRO OUT_DIR [GROUP...]"
AGRO=$1
OUT=$2
shift 2
(($#)) || set -- "${ALL_GROUPS[@]}"
for group in "$@"; do
    [[ " ${ALL_GROUPS[*]} " == *" $group "* ]] || refuse "no group '$group'; there are: ${ALL_GROUPS[*]}"
done
[[ $RUNS =~ ^[1-9][0-9]?$ ]] || refuse "RUNS is '$RUNS'; it must be 1 to 99"
[[ $SCALE =~ ^([1-9][0-9]?|100)$ ]] || refuse "SCALE is '$SCALE'; it must be 1 to 100"
[[ -z $REFERENCE || -x $REFERENCE ]] || refuse "REFERENCE is '$REFERENCE', which is not a program"
[[ -z $RELEASE || -x $RELEASE ]] || refuse "RELEASE is '$RELEASE', which is not a program"

mkdir -p "$OUT"
RESULTS=$OUT/runs.jsonl
: >"$RESULTS"
SCRATCH=$(mktemp -d "$OUT/scratch.XXXXXX") # not under /tmp, which may be no disk at all
trap 'rm -rf "$SCRATCH"' EXIT

# The first COUNT of the cores that this process may use, as a list for taskset.
cores() {
    awk -v count="$1" '/^Cpus_allowed_list/ {
        ranges = split($2, range, ",")
        for (r = 1; r <= ranges; r++) {
            ends = split(range[r], end, "-")
            for (core = end[1] + 0; core <= end[ends] + 0 && found < count; core++)
                printf "%s%d", found++ ? "," : "", core
        }
    }' /proc/self/status
}

scaled() {
    echo $(($1 * SCALE / 100))
}

# bench CORES WORKLOAD NPCS ARGUMENT...: NPCS is 0 for a workload without a size.
bench() {
    local size=()
    (($3 == 0)) || size=(--npcs "$(scaled "$3")")
    taskset -c "$(cores "$1")" "$AGRO" bench "$2" "${size[@]}" "${@:4}" --json
}

# keep NAME: files the JSON on standard input under this name and round.
keep() {
    jq -c --arg name "$1" --argjson round "$ROUND" '{name: $name, round: $round} + .' >>"$RESULTS"
}

# once NAME CORES WORKLOAD NPCS ARGUMENT...: groups share runs, so each happens at most once a round.
declare -A LAST_ROUND
once() {
    [[ ${LAST_ROUND[$1]:-} != "$ROUND" ]] || return 0
    LAST_ROUND[$1]=$ROUND
    bench "${@:2}" | keep "$1"
}

# Sets HALF_RATE, at which 1,000,000 entities take half of each second to step, as fast as the machine is in this round.
# Cost is not quite in proportion to the rate, so the guess is corrected more than once.
HALF_NPCS=444448
HALF_RATE=200
find_half_load() {
    [[ ${LAST_ROUND[half_load]:-} != "$ROUND" ]] || return 0
    LAST_ROUND[half_load]=$ROUND
    for _ in 1 2; do
        HALF_RATE=$(bench 2 still "$HALF_NPCS" --workers 2 --seconds 2 --rate "$HALF_RATE" |
            jq --argjson rate "$HALF_RATE" '[1, ($rate * 500 / .wall_ms_per_second | round), 10000] | sort[1]')
    done
    bench 2 still "$HALF_NPCS" --workers 2 --seconds 2 --rate "$HALF_RATE" | jq ".rate = $HALF_RATE" | keep half_load
}

group_still() {
    once baseline 2 still 100000 --seconds 4 --baseline
    once still 2 still 100000 --seconds 4 --workers 1
    if [[ -n $REFERENCE ]]; then
        once tidy_baseline 2 still 100000 --seconds 4 --baseline --tidy-ids
        "$REFERENCE" "$(scaled 100000)" 4 | jq -s '{cpu_ms_per_second: .[0]}' | keep reference
    fi
}

group_million() {
    once still 2 still 100000 --seconds 4 --workers 1
    once million_1 2 still 1000000 --seconds 4 --workers 1
    once still_1000000 2 still 1000000 --workers 2
}

group_plot() {
    local npcs
    for npcs in 10000 30000 100000 300000 1000000; do
        once "still_$npcs" 2 still "$npcs" --workers 2
    done
}

# half NAME CORE: half of battle_2's world, with its driver, on one core.
half() {
    taskset -c "$2" "$AGRO" bench battle --npcs "$(scaled 100000)" --seconds 4 --workers 1 --json | keep "$1"
}

group_battle() {
    local both
    both=$(cores 2)
    once battle 2 battle 100000 --seconds 4 --workers 1
    once battle_1 1 battle 200000 --seconds 4 --workers 1
    once battle_2 2 battle 200000 --seconds 4 --workers 2
    half first_half "${both%,*}" &
    half second_half "${both#*,}"
    wait $!
}

group_projection() {
    once projection_1 2 battle 1000000 --seconds 1 --workers 1
    once projection_16 2 battle 1000000 --seconds 1 --workers 16
}

group_balance() {
    once corner 2 corner 100000 --seconds 2 --workers 8
    once instances 2 instances 100000 --seconds 2 --workers 8
}

group_idle() {
    once idle 2 idle 1000000 --seconds 4 --workers 2 --real-time
    once empty 2 empty 0 --seconds 3 --workers 2
}

group_crowd() {
    once crowd 2 crowd 10000 --seconds 3 --workers 2
}

group_growth() {
    local shape limit size
    while read -r -u 3 shape limit; do
        for size in small:10000 large:100000; do
            taskset -c "$(cores 2)" "$HERE/growth.sh" "$AGRO" "$shape" "$(scaled "${size#*:}")" |
                jq --argjson limit "$limit" '.limit = $limit' | keep "${size%:*}_$shape"
        done
    done 3< <(awk -f "$HERE/shapes.awk")
}

group_ground() {
    once battle 2 battle 100000 --seconds 4 --workers 1
    once town 2 town 100000 --seconds 4 --workers 1
    once wander 2 wander 1000000 --seconds 4 --workers 1
    once hidden 2 hidden 10000 --seconds 1 --workers 2
    [[ -z ${DETOUR:-} ]] || "$DETOUR" | keep detour
}

group_fair() {
    once battle 2 battle 100000 --seconds 4 --workers 1
    bench 2 battle 100000 --seconds 4 --workers 1 --preset fair | jq '.rules = "fair"' | keep fair
    bench 2 battle 100000 --seconds 4 --workers 1 --preset fair --abilities | jq '.rules = "abilities"' | keep abilities
}

group_latency() {
    find_half_load
    once latency 2 still "$HALF_NPCS" --workers 2 --rate "$HALF_RATE" --real-time
}

group_recovery() {
    once recovery 2 still 100000 --seconds 1 --workers 2 --kill-worker
}

group_snapshot() {
    find_half_load
    once snapshot 2 still "$HALF_NPCS" --seconds 8 --workers 2 --rate "$HALF_RATE" --real-time --data "$SCRATCH/data"
    rm -rf "$SCRATCH/data"
}

# kept NAME WORKLOAD ARGUMENT...: 100,000 NPCs on one worker, in a new data folder.
kept() {
    once "$1" 2 "$2" 100000 --workers 1 "${@:3}" --data "$SCRATCH/data"
    rm -rf "$SCRATCH/data"
}

back_up_until_done() {
    local count=0
    while [[ -d $SCRATCH && ! -e $SCRATCH/done ]]; do
        if "$AGRO" backup "$SCRATCH/data" "$SCRATCH/backup" >/dev/null 2>&1; then count=$((count + 1)); fi
        sleep 0.5
    done
    echo "{\"count\": $count}" | keep backups
}

group_takeover() {
    local workload
    for workload in still battle; do
        kept handover_$workload $workload --seconds 1 --takeover handover
        kept kill_$workload $workload --seconds 1 --takeover kill
    done
    back_up_until_done &
    kept backed_up battle --seconds 5 --real-time
    touch "$SCRATCH/done"
    wait $!
    rm "$SCRATCH/done"
}

# streamed NAME ARGUMENT...: the same for `still`, in a stream whose three servers share the two cores.
streamed() {
    taskset -c "$(cores 2)" "$HERE/on_nats.py" "$SCRATCH/nats" "$AGRO" bench still --npcs "$(scaled 100000)" --workers 1 \
        "${@:2}" --json | keep "$1"
    rm -rf "$SCRATCH/nats"
}

group_stream() {
    kept in_folder still --seconds 4 --snapshot-every 300
    streamed in_stream --seconds 4 --snapshot-every 300
    streamed stream_flood --seconds 2 --snapshot-every 300 --rate 2000
    streamed lost_host --seconds 1 --takeover freeze
}

# The two builds take turns at going first. Release 1.0.0 has only tidy ids, and a later one must be told.
group_release() {
    local workload tidy=()
    [[ -n $RELEASE ]] || return 0
    [[ $("$RELEASE" bench --help) != *--tidy-ids* ]] || tidy=(--tidy-ids)
    for workload in still battle; do
        ((ROUND % 2)) || once tidy_$workload 2 $workload 100000 --seconds 4 --workers 1 --tidy-ids
        AGRO=$RELEASE once released_$workload 2 $workload 100000 --seconds 4 --workers 1 "${tidy[@]}"
        once tidy_$workload 2 $workload 100000 --seconds 4 --workers 1 --tidy-ids
    done
}

for ((ROUND = 1; ROUND <= RUNS; ROUND++)); do
    for group in "$@"; do
        printf '%4d s  round %d of %d: %s\n' "$SECONDS" "$ROUND" "$RUNS" "$group" >&2
        "group_$group"
    done
done

echo
echo "$(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo), cores $(cores 2); median of $RUNS; $SECONDS s"
((SCALE == 100)) || echo "At $SCALE% of the stated sizes, so the verdicts say nothing about the targets."
[[ $(cores 2) == *,* ]] || echo "There is only one core here, and the targets are for two."
if [[ " $* " == *" plot "* ]]; then
    jq -rs -L "$HERE" -f "$HERE/plot.jq" "$RESULTS" >"$OUT/tick-time.svg"
    echo "The plot is in $OUT/tick-time.svg."
fi
echo "Every run is in $RESULTS."
echo
jq -rs -L "$HERE" -f "$HERE/targets.jq" "$RESULTS"
jq -rs -f "$HERE/faults.jq" "$RESULTS"
