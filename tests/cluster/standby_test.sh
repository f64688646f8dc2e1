#!/usr/bin/env bash
# A standby on the same host: how it shows itself, when it takes the lead, and when it does not.
source tests/support/cluster.sh
source tests/support/standby.sh

FIGHT=('spawn 1 npc 0 0 max_hp=100000' 'spawn 2 player 1 0 max_hp=100000' 'damage 2 1 7')

metrics_of() {
    python3 -c 'import socket, sys
with socket.socket(socket.AF_UNIX) as s:
    s.connect(sys.argv[1]); s.sendall(b"metrics\n"); print(s.makefile().read(), end="")' "$AGRO_DIR/$1"
}

a_handover_needs_a_standby() {
    leader_start --stepped
    agro send --step "${FIGHT[@]}"
    assert_exit 1 agro handover
    assert_contains "$ERR" 'no_standby: this cluster has no standby'
    assert_exit 1 agro stats --standby
    assert stats_show '.role == "leader" and .standbys == []'
    assert_exit 2 agro run --standby
    assert_contains "$ERR" --data
}

stats_show_the_roles_and_the_lag() {
    standby_start --stepped
    wait_until standby_has_caught_up
    assert_equal "$(agro stats --standby --json | jq -c '[.role, .pid, .tick, .entities, .lag_ticks]')" \
        "[\"standby\",$STANDBY_PID,1,2,0]"
    assert_contains "$(agro stats --standby)" 'role       standby, 0 ticks'
    metrics=$(metrics_of standby.sock)
    assert promtool check metrics <<<"$metrics"
    assert_contains "$metrics" $'\nagro_leader 0\n'
    freeze "$STANDBY_PID"
    agro step 10
    assert stats_show '.standbys[0] | .tick == 1 and .lag_ticks == 10 and .lag_ms == 500'
    assert_matches "$(agro stats)" "standby +[^ ]+:$STANDBY_PID, agro [0-9.]+, 10 ticks \(500 ms\) behind"
    metrics=$(metrics_of stats.sock)
    assert promtool check metrics <<<"$metrics"
    assert_matches "$metrics" 'agro_leader 1.*agro_standbys 1.*agro_standby_lag_seconds\{[^}]+\} 0.500000'
    kill -CONT "$STANDBY_PID"
    wait_until standby_has_caught_up
}

a_second_standby_is_refused() {
    assert_exit 1 agro run --data "$TMP/data" --standby
    assert_contains "$ERR" 'a standby is already running'
    assert_exit 1 agro run --data "$TMP/data" --standby --dir "$TMP/other"
    assert_contains "$ERR" 'already has a standby'
    assert stats_show ".standbys[0].name | endswith(\":$STANDBY_PID\")"
}

a_frozen_standby_leaves_the_lead_where_it_is() {
    freeze "$STANDBY_PID"
    assert_exit 1 agro handover
    assert_contains "$ERR" 'did not take the lead'
    kill -CONT "$STANDBY_PID"
    agro send --step 'damage 2 1 1'
    wait_until standby_has_caught_up
    assert leads "$CLUSTER_PID"
}

# The leader dies while the order waits, so its client asks the successor, which has a standby of its own by then.
a_repeated_order_does_not_hand_over_twice() {
    freeze "$STANDBY_PID"
    agro step 5
    : >"$CLUSTER_LOG" # of the order before
    background agro handover >"$TMP/order.out" 2>&1
    local order=$!
    wait_until log_has 'waiting to hand over'
    freeze $order
    cluster_kill
    kill -CONT "$STANDBY_PID"
    standby_takes_over
    standby_start --stepped
    kill -CONT $order
    await_exit $order 0
    assert_equal "$(<"$TMP/order.out")" 'the lead has passed on already'
    assert leads "$CLUSTER_PID"
}

a_step_goes_on_through_a_handover() {
    local from
    from=$(stats .tick)
    background agro step 100000000 >/dev/null
    local stepper=$!
    wait_until stats_show ".tick > $from"
    hand_over
    from=$(stats .tick)
    wait_until stats_show ".tick > $from"
    stop $stepper KILL
    forget_world
}

a_removed_run_folder_is_put_back() {
    leader_start --stepped
    agro send --step "${FIGHT[@]}"
    standby_start --stepped
    mv "$AGRO_DIR" "$TMP/removed"
    rm -r "$TMP/removed"
    wait_until test -S "$AGRO_DIR/client.sock" -a -S "$AGRO_DIR/standby.sock"
    wait_until agro stats --standby >/dev/null
    hand_over
    standby_start --stepped
    freeze "$CLUSTER_PID"
    mv "$AGRO_DIR" "$TMP/removed"
    kill_leader
    agro send --step 'damage 2 1 1'
}

a_torn_tail_is_cut_off_and_keeps_the_id() {
    local id
    id=$(stats .world_id)
    cluster_kill
    AGRO_CRASH=journal_mid_write:2:1:$TMP/passes leader_start --stepped --sync always
    standby_start --stepped --sync always
    agro send --step 'damage 2 1 10'
    agro send --step 'damage 2 1 100'
    await_exit "$CLUSTER_PID" 137
    standby_takes_over
    assert_equal "$(stats .world_id) $(agro dump 1 --json | jq .hp)" "$id $((100000 - 118))"
    standby_start --stepped
    hand_over
    assert_exit 0 agro replay "$TMP/data"
    assert_equal "$ERR" ''
}

a_new_id_that_is_owed_is_given() {
    local id
    id=$(stats .world_id)
    standby_start --stepped
    touch "$TMP/data/new-id"
    kill_leader
    refute stats_show ".world_id == \"$id\""
    refute test -e "$TMP/data/new-id"
    assert has_entity 1
    forget_world
}

a_world_with_no_tick_passes_on() {
    local id
    leader_start --stepped
    id=$(stats .world_id)
    standby_start --stepped
    hand_over
    standby_start --stepped
    kill_leader
    agro send --step "${FIGHT[@]}"
    cluster_stop
    leader_start --stepped
    assert_equal "$(stats '"\(.world_id) \(.tick) \(.entities)"')" "$id 1 2"
}

twins_are_ready() {
    if is_gone "$1" || is_gone "$2"; then fail "one has ended: $(cat "$TMP"/twin-?.log)"; fi
    standby_has_caught_up 2>/dev/null
}

# The first has a journal to play, and so the second comes while it starts.
of_two_that_start_at_once_one_leads_and_one_stands_by() {
    local pids=() i
    agro step 2000
    cluster_kill
    for i in 0 1; do
        background agro run --data "$TMP/data" --standby --stepped --workers 1 2>"$TMP/twin-$i.log"
        pids+=($!)
    done
    wait_until twins_are_ready "${pids[@]}"
    CLUSTER_PID=$(stats .pid)
    STANDBY_PID=$((pids[0] + pids[1] - CLUSTER_PID))
    hand_over
    forget_world
}

a_wrong_digest_stops_the_standby() {
    leader_start --stepped
    agro send --step "${FIGHT[@]}"
    standby_start --stepped
    freeze "$CLUSTER_PID"
    agro-mistick "$TMP/data"
    await_exit "$STANDBY_PID" 1
    assert standby_log_has 'the events of tick 1 differ from those recorded'
    forget_world
}

the_successor_listens_on_the_same_port_with_the_same_keys() {
    agro keygen "$TMP/cluster.key" >/dev/null
    local keys=(--key "$TMP/cluster.key" --allow "$TMP/cluster.key.pub") address client
    leader_start --listen 'tcp://127.0.0.1:*' "${keys[@]}"
    address=$(stats .listen)
    client=(--connect "$address" --key "$TMP/cluster.key" --server-key "$TMP/cluster.key.pub")
    agro send "${FIGHT[@]}" "${client[@]}"
    background agro watch --events all --id 3 "${client[@]}" >"$TMP/watch.out" 2>"$TMP/watch.err"
    wait_until grep -q 'watching from' "$TMP/watch.err"
    local change=0
    for how in hand_over kill_leader; do
        agro send "spawn 3 npc 500 0" "${client[@]}"
        standby_start --listen "$address" "${keys[@]}"
        $how
        agro send 'despawn 3' "${client[@]}"
        wait_until has_seen_despawns $((++change))
    done
    assert_equal "$(grep -c ' spawned' "$TMP/watch.out")" 2
    refute grep -E 'gap|new world' "$TMP/watch.err"
    assert_exit 1 agro send 'despawn 1' --connect "$address"
}

has_seen_despawns() {
    [[ $(grep -c despawned "$TMP/watch.out") == "$1" ]]
}

keep_sending() {
    until [[ -e $TMP/enough ]]; do
        agro send 'damage 5 4 1'
        echo >>"$TMP/sent"
    done
}

# Each sender is one connection with one batch, so some meet a leader that is going, and some a successor that is coming.
in_real_time_each_command_applies_once() {
    agro send 'spawn 4 npc 9000 0 max_hp=100000' 'spawn 5 player 9001 0 max_hp=100000'
    background keep_sending
    local sender=$!
    wait_until test -s "$TMP/sent"
    for how in hand_over kill_leader stop_leader; do
        standby_start
        $how
    done
    touch "$TMP/enough"
    await_exit $sender 0
    assert_equal "$(agro dump 4 --json | jq '.max_hp - .hp')" "$(wc -l <"$TMP/sent")"
}

a_standby_that_is_stopped_leaves_the_leader_to_stop_as_ever() {
    standby_start
    kill -HUP "$STANDBY_PID"
    wait_until standby_log_has 'ignores SIGHUP'
    stop "$STANDBY_PID"
    assert_equal "$STATUS" 0
    assert stats_show '.standbys == []'
    cluster_stop
    assert log_has 'stopped at tick'
}

for case in a_handover_needs_a_standby stats_show_the_roles_and_the_lag a_second_standby_is_refused \
    a_frozen_standby_leaves_the_lead_where_it_is a_repeated_order_does_not_hand_over_twice \
    a_step_goes_on_through_a_handover a_removed_run_folder_is_put_back a_torn_tail_is_cut_off_and_keeps_the_id \
    a_new_id_that_is_owed_is_given a_world_with_no_tick_passes_on of_two_that_start_at_once_one_leads_and_one_stands_by \
    a_wrong_digest_stops_the_standby the_successor_listens_on_the_same_port_with_the_same_keys \
    in_real_time_each_command_applies_once a_standby_that_is_stopped_leaves_the_leader_to_stop_as_ever; do
    echo "$case"
    $case
done
