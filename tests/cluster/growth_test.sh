#!/usr/bin/env bash
# Steps grow no faster than the size in each shape of the growth benchmark, and zones change no large result.
source tests/support/cluster.sh

steps() {
    tests/bench/growth.sh "$AGRO_BIN/agro" "$1" "$2" | jq .steps
}

while read -r -u 3 shape limit; do
    small=$(steps "$shape" 600)
    large=$(steps "$shape" 6000)
    ((small > 0 && large <= limit * small)) || fail "$shape takes $small steps, and $large at ten times the size"
done 3< <(awk -f tests/bench/shapes.awk)

for shape in radii haters mixed; do
    awk -v shape="$shape" -v n=1200 -f tests/bench/shapes.awk >"$TMP/$shape.agro"
    agro sim "$TMP/$shape.agro" --events all >"$TMP/one"
    agro sim "$TMP/$shape.agro" --events all --workers 3 --shuffle-zones 1 >"$TMP/three"
    cmp "$TMP/one" "$TMP/three" || fail "$shape depends on the zones"
done
