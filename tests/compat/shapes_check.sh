#!/usr/bin/env bash
# The shapes of the growth benchmark, which fill the indexes as no other scenario does, print the release's bytes.
source tests/compat/release.sh

kinds=$(released_event_kinds)
count=0
while read -r shape _; do
    staging $((++count))
    awk -v shape="$shape" -v n=2000 -f tests/bench/shapes.awk >"$TMP/$shape.agro"
    released agro sim "$TMP/$shape.agro" --events "$kinds" >"$TMP/released"
    run agro sim "$TMP/$shape.agro" --world "$UNCORRECTED" --events "$kinds" "${STAGING[@]}"
    assert_same "the shape $shape (${STAGING[*]})" "$TMP/released" "$TMP/run.out"
    ((STATUS == 0)) || fail "the shape $shape fails today: $ERR"
done < <(awk -f tests/bench/shapes.awk)
echo "$count shapes"
