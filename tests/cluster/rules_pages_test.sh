#!/usr/bin/env bash
# Every example in the rules pages passes, and the pages name every command and event.
source tests/support/cluster.sh

pages=(docs/rules.md docs/encounters.md docs/ground.md docs/fair.md docs/abilities.md)

# Each ```agro block becomes PAGE-LINE.agro. An ```ini block is the world file of the next one.
awk -v out="$TMP" '
    /^```agro$/ { page = FILENAME; sub(/.*\//, "", page); file = out "/" page "-" FNR ".agro"
                  if (world != "") { printf "%s", world > (file ".ini"); world = "" }
                  kind = "agro"; next }
    /^```ini$/  { kind = "ini"; next }
    /^```$/     { kind = ""; next }
    kind == "agro" { print > file }
    kind == "ini"  { world = world $0 "\n" }
' "${pages[@]}"

examples=("$TMP"/*.agro)
assert_equal "${#examples[@]}" "$(cat "${pages[@]}" | grep -c '^```agro')"
assert compgen -G "$TMP/*.ini" >/dev/null
for example in "${examples[@]}"; do
    assert grep -q ' expect' "$example"
    world=()
    if [[ -e $example.ini ]]; then world=(--world "$example.ini"); fi
    assert_exit 0 agro sim "$example" --workers 1 "${world[@]}"
done

mapfile -t names < <(sed -nE 's/^  (OP|EVENT)_([A-Z_]+) = [1-9].*/\L\2/p' proto/agro.proto)
assert test "${#names[@]}" -gt 0
for name in "${names[@]}"; do
    assert grep -qE "^\| (\`[a-z]+\`, )?\`${name}[\` ]" docs/rules.md
done
