#!/usr/bin/env bash
# A slice of `make soak`: killed workers and coordinators change nothing and leak nothing.
source tests/support/cluster.sh

assert_exit 0 agro-play soak --seed 4 --ticks 80 --worker-kills 15 --coordinator-kills 3 --save "$AGRO_BIN/.."
assert_contains "$OUT" "worker_kills=15 worker_stops=0 coordinator_kills=3"

assert_exit 0 agro-play soak --ground --seed 1 --crowd 10 --ticks 60 --worker-kills 5 --coordinator-kills 2 \
    --save "$AGRO_BIN/.."
assert_contains "$OUT" "worker_kills=5 worker_stops=0 coordinator_kills=2"
