#!/usr/bin/env bash
# Random play keeps every property, and prints the same whatever the workers, the zones and the kills.
source tests/support/cluster.sh

assert_exit 0 agro-play play --core --seed 1 --crowd 10 --ticks 100 --save "$AGRO_BIN/.."
assert_contains "$OUT" "1 of 1 seeds passed"

assert_exit 0 agro-play play --seed 2 --seeds 2 --crowd 10 --ticks 100 --worker-stops 1 --save "$AGRO_BIN/.."
assert_contains "$OUT" "2 of 2 seeds passed"
assert_matches "$OUT" 'handoffs=[1-9][0-9]* messages=[1-9]'
assert_matches "$OUT" 'worker_kills=[1-9][0-9]* worker_stops=1'

assert_exit 0 agro-play play --ground --seed 3 --seeds 2 --crowd 10 --ticks 100 --save "$AGRO_BIN/.."
assert_contains "$OUT" "2 of 2 seeds passed"
for met in corners steps_to_ground hill_steps detours_home swings notices calls no_paths wanders flights arrivals legs opens; do
    assert_matches "$OUT" "$met=[1-9]"
done
