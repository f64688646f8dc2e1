#!/usr/bin/env bash
# A world warns of its end, plays right up to it, and can still be read afterwards.
source tests/support/cluster.sh

LAST=4000000000

# forge TICKS_LEFT TICK_US
forge() {
    rm -rf "$TMP/data"
    mkdir "$TMP/data"
    agro-forge "$TMP/data" $((LAST - $1)) "$2" 0
}

without_time() {
    sed -n 's/^[0-9.]* //p'
}

echo "The warning starts when a tenth is left, or in real time 90 days"
forge 400000001 50000
cluster_start --stepped --workers 1 --data "$TMP/data"
agro step
refute log_has "the world ends"
agro step 100
assert_equal "$(grep -c 'the world ends in 400000000 ticks (231.5 days); before then, start' "$CLUSTER_LOG")" 1
assert_equal "$(grep -c 'the world ends' "$CLUSTER_LOG")" 1
cluster_stop
printf '%s\n' '[world]' 'tick = 0.001' >"$TMP/world.ini"
cluster_start "$TMP/world.ini" --workers 1
assert log_has "the world ends in $LAST ticks (46.3 days)"
cluster_stop

for tick_us in 1000 60000000; do
    echo "With a tick of $tick_us microseconds, what would end after the world lasts, and the rest ends on time"
    forge 100 $tick_us
    cluster_start --stepped --workers 2 --data "$TMP/data" --snapshot-every 86400
    agro send --step 'spawn '{2,3}' player 1 0' 'taunt 2 1 1000000000' 'control 1 stun 1000000000' \
        'cooldown '{2,3}' 7 1000000000' 'cooldown 3 8 0.001' 'immune 3 1000000000'
    assert_exit 1 agro step 100
    assert_contains "$ERR" "at most 4,000,000,000 ticks"
    agro step 98
    assert_exit 1 agro send --step 'damage 2 1 1' 'damage 0 3 1'
    cluster_kill

    assert_exit 0 agro replay "$TMP/data" --events cooldown_ready,damaged,refused,homing
    assert_equal "$(without_time <<<"$OUT" | paste -sd,)" \
        "cooldown_ready id=3 item=8,damaged id=1 source=2 amount=1 hp=999999,refused command=damage id=3 reason=immune"
done

echo "In real time it stops with advice, which works"
forge 3 1000
for _ in first again; do
    assert_exit 1 agro run --workers 1 --data "$TMP/data"
    assert_contains "$ERR" "has run all its 4,000,000,000 ticks; start a new world in another --data folder"
done
cluster_start --stepped --workers 1 --data "$TMP/data"
assert_equal "$(stats .tick) $(agro dump all --json | jq -r .id)" "$LAST 1"
assert_exit 1 agro step
cluster_stop

echo "A scenario's time beyond the last tick, even one whose number would wrap round"
for time in 4000000 4294967.297; do
    printf '%s\n' 'set world tick=0.001' "$time end" >"$TMP/late.agro"
    assert_exit 2 agro sim "$TMP/late.agro"
    assert_contains "$ERR" "late.agro:2: this time never comes"
done
