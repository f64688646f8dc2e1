#!/usr/bin/env bash
# Random play keeps every property, and prints the same whatever the workers, the zones and the kills.
source tests/support/cluster.sh

assert_exit 0 agro-play play --core --seed 1 --crowd 10 --ticks 100 --save "$AGRO_BIN/.."
assert_contains "$OUT" "1 of 1 seeds passed"

assert_exit 0 agro-play play --seed 2 --seeds 2 --crowd 10 --ticks 100 --worker-stops 1 --save "$AGRO_BIN/.."
assert_contains "$OUT" "2 of 2 seeds passed"
assert_matches "$OUT" 'handoffs=[1-9][0-9]* messages=[1-9]'
assert_matches "$OUT" 'worker_kills=[1-9][0-9]* worker_stops=1'
compared=$OUT

assert_exit 0 agro-play play --ground --seed 1 --seeds 2 --crowd 10 --ticks 100 --save "$AGRO_BIN/.."
assert_contains "$OUT" "2 of 2 seeds passed"
compared+=$OUT
for met in corners swings notices no_paths legs opens impatient kited casting cast pick_weakest_ally became put_back pulses shares; do
    assert_matches "$compared" "$met=[1-9]"
done

# The rarer cases need more plays, which are only checked. Every case that is counted must occur.
assert_exit 0 agro-play play --once --ground --seed 3 --seeds 5 --crowd 20 --ticks 100 --save "$AGRO_BIN/.."
cases=$(grep '^corners=' <<<"$OUT" | sed 's/=[0-9]*//g')
assert_contains "$cases" cut_out_of_sight
for met in $cases; do
    assert_matches "$compared$OUT" "$met=[1-9]"
done
