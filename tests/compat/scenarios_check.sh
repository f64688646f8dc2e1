#!/usr/bin/env bash
# Every scenario of the release prints the same bytes today, with the default events and with all of the release's.
# The corrections change the hash of some, and the events of none.
source tests/compat/release.sh

kinds=$(released_event_kinds)
count=0
corrected=()
for file in "$RELEASE"/tests/scenarios/*/*.agro; do
    for events in default "$kinds"; do
        staging $((++count))
        released agro sim "$file" --events "$events" >"$TMP/released"
        run agro sim "$file" --world "$UNCORRECTED" --events "$events" "${STAGING[@]}"
        assert_same "$file (--events $events ${STAGING[*]})" "$TMP/released" "$TMP/run.out"
        ((STATUS == 0)) || fail "$file fails today: $ERR"
    done
    assert_exit 0 agro sim "$file" --events "$kinds"
    cmp -s <(sed '$d' "$TMP/released") <(sed '$d' "$TMP/run.out") || corrected+=("${file##*/}")
done
assert_equal "${corrected[*]}" ""
echo "$((count / 2)) scenarios"
