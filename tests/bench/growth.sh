#!/usr/bin/env bash
# Usage: growth.sh AGRO SHAPE SIZE
# Plays a shape of shapes.awk on a cluster with one worker. Prints as JSON what the part from 1 s on has cost: the CPU
# time of the worker and the tick thread, and on a debug build the steps of common/base/steps.h.
set -euo pipefail

AGRO=$1
SHAPE=$2
SIZE=$3
FIRST_TIMED_TICK=20
SCRATCH=$(mktemp -d)
export AGRO_DIR=$SCRATCH/run

clean_up() {
    local cluster
    for cluster in $(jobs -p); do
        kill "$cluster" || true
        wait "$cluster" || true
    done
    rm -rf "$SCRATCH"
}
trap clean_up EXIT

# The scenario becomes a world file, and a file of commands for each tick.
awk -v shape="$SHAPE" -v n="$SIZE" -f "$(dirname "$0")/shapes.awk" | awk -v folder="$SCRATCH" '
    BEGIN { world = folder "/world.ini"; print "[world]" >world }
    $1 == "set" { print "[" $2 "]" >world; for (i = 3; i <= NF; i++) print $i >world; next }
    { printf "%s", ($2 ~ /^(expect|end)$/ ? "" : substr($0, length($1) + 2) "\n") >sprintf("%s/%04.0f.tick", folder, $1 * 20) }'

mkfifo "$SCRATCH/ready"
AGRO_STEPS=$SCRATCH/steps "$AGRO" run "$SCRATCH/world.ini" --stepped --workers 1 --ready-fd 9 9>"$SCRATCH/ready" 2>"$SCRATCH/log" >&2 &
if ! read -r _ <"$SCRATCH/ready"; then
    cat "$SCRATCH/log" >&2
    exit 1
fi

reading() {
    local steps=0
    [[ ! -e $SCRATCH/steps ]] || steps=$(od -An -tu8 "$SCRATCH/steps")
    "$AGRO" stats --json | jq -c --argjson steps "$steps" '{cpu_ms: (.tick_thread_cpu_ms + .zones[0].busy_cpu_ms), steps: $steps}'
}

next=0
for file in "$SCRATCH"/*.tick; do
    tick=$((10#$(basename "$file" .tick)))
    ((tick == next)) || "$AGRO" step $((tick - next)) >/dev/null
    ((tick != FIRST_TIMED_TICK)) || before=$(reading)
    if [[ -s $file ]]; then
        # Only random play has commands that are refused.
        "$AGRO" send --step <"$file" >"$SCRATCH/log" 2>&1 || [[ $? == 1 && $SHAPE == mixed ]] || {
            head "$SCRATCH/log" >&2
            exit 1
        }
    else
        "$AGRO" step 1 >/dev/null
    fi
    next=$((tick + 1))
done
reading | jq -c --arg shape "$SHAPE" --argjson size "$SIZE" --argjson before "$before" \
    '{shape: $shape, size: $size, cpu_ms: (.cpu_ms - $before.cpu_ms), steps: (.steps - $before.steps)}'
