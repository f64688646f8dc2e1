#!/usr/bin/env bash
# A slice of `make soak`: under random play by two clients, leaders that hand over or are killed change no event, dump or
# hash, and leave no gap.
source tests/support/cluster.sh

assert_exit 0 agro-play standby --seed 2 --crowd 10 --ticks 50 --takeovers 6 --save "$AGRO_BIN/.."
assert_contains "$OUT" 'coordinator_kills=2 gaps=0'
assert_contains "$OUT" 'orders=2 clean_stops=2 standby_kills=1'

assert_exit 0 agro-play standby --ground --seed 1 --crowd 10 --ticks 50 --takeovers 6 --save "$AGRO_BIN/.."
assert_contains "$OUT" 'coordinator_kills=2 gaps=0'
assert_matches "$OUT" 'area_events=[1-9]'

assert_exit 0 agro-play crash journal_created snapshot_before_rename --standby --seed 3 --crowd 10 --ticks 30 \
    --save "$AGRO_BIN/.."
assert_contains "$OUT" 'gaps=0'
