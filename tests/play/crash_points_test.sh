#!/usr/bin/env bash
# Dying at any CRASH_POINT in the source changes no event, dump or hash.
source tests/support/cluster.sh

# Those in the copying of maps are in tests/cluster/map_copies_test.sh.
mapfile -t points < <(grep -rhoP --include='*.c' 'CRASH_POINT\("\K(?!map_copy_)[^"]+' common coordinator zoneworker | sort -u)
assert_equal "$(grep -rhP --include='*.c' 'CRASH_POINT\((?!")' common coordinator zoneworker || true)" ""

# A death in mid-tick leaves something to roll back, and one in mid-record a journal to repair.
assert_exit 0 agro-play crash "${points[@]}" --seed 3 --crowd 10 --ticks 30 --together 10 --alongside think,journal_mid_write \
    --save "$AGRO_BIN/.."
assert_contains "$OUT" "died at ${#points[@]} crash points"

run agro-play crash no_such_point --seed 3 --ticks 10 --save "$TMP"
assert_equal "$STATUS" 1
assert_contains "$ERR" "no_such_point was never reached"
