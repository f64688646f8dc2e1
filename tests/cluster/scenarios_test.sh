#!/usr/bin/env bash
# Every scenario passes, and prints the same bytes wherever the zone borders lie.
source tests/support/cluster.sh

play() {
    local file=$1 out=$TMP/${1//\//_}
    agro sim "$file" --workers 1 >"$out.1" || return 1
    agro sim "$file" --workers 2 >"$out.2" || return 1
    agro sim "$file" --workers 4 --shuffle-zones "$(cksum <<<"$file" | cut -d' ' -f1)" >"$out.4" || return 1
    grep -qE '^hash [0-9a-f]{16}$' "$out.1" && diff "$out.1" "$out.2" && diff "$out.1" "$out.4"
}

files=(tests/scenarios/*/*.agro)
assert test "${#files[@]}" -ge 35
failed=()
for file in "${files[@]}"; do
    play "$file" || failed+=("$file")
done
assert_equal "${failed[*]}" ""
