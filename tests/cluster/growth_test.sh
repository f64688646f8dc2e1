#!/usr/bin/env bash
# Each shape of the growth benchmark does what it expects, whatever the zones, and its steps grow no faster than its size.
source tests/support/cluster.sh

steps() {
    tests/bench/growth.sh "$AGRO_BIN/agro" "$1" "$2" | jq .steps
}

while read -r -u 3 shape limit; do
    small=$(steps "$shape" 600)
    large=$(steps "$shape" 6000)
    ((small > 0 && large <= limit * small)) || fail "$shape takes $small steps, and $large at ten times the size"

    awk -v shape="$shape" -v n=1200 -f tests/bench/shapes.awk >"$TMP/$shape.agro"
    agro sim "$TMP/$shape.agro" --events all >"$TMP/one"
    agro sim "$TMP/$shape.agro" --events all --workers 3 --shuffle-zones 1 >"$TMP/three"
    cmp "$TMP/one" "$TMP/three" || fail "$shape depends on the zones"
done 3< <(awk -f tests/bench/shapes.awk)
