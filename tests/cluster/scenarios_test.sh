#!/usr/bin/env bash
# Every scenario passes, and prints the same bytes wherever the zone borders lie.
source tests/support/cluster.sh

# The three runs go side by side, since each spends much of its time waiting for its processes.
play() {
    local file=$1 status=0 pid pids=()
    agro sim "$file" --workers 1 >"$TMP/1" &
    pids+=($!)
    agro sim "$file" --workers 2 >"$TMP/2" &
    pids+=($!)
    agro sim "$file" --workers 4 --shuffle-zones "$(cksum <<<"$file" | cut -d' ' -f1)" >"$TMP/4" &
    pids+=($!)
    for pid in "${pids[@]}"; do
        wait "$pid" || status=1
    done
    ((status == 0)) && grep -qE '^hash [0-9a-f]{16}$' "$TMP/1" && diff "$TMP/1" "$TMP/2" && diff "$TMP/1" "$TMP/4"
}

files=(tests/scenarios/*/*.agro)
assert test "${#files[@]}" -ge 35
failed=()
for file in "${files[@]}"; do
    play "$file" || failed+=("$file")
done
assert_equal "${failed[*]}" ""
