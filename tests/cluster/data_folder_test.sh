#!/usr/bin/env bash
# A world with a data folder, through kills, changed files, damage, a full disk and replays.
source tests/support/cluster.sh

DATA=$TMP/data
WORLD=$TMP/world.ini

# write_world WOLF_THREAT_MULT [TICK]
write_world() {
    printf '%s\n' '[world]' "tick = ${2:-0.5}" 'spawns = spawns.csv' \
        '[template.wolf]' 'max_hp = 100000' "melee_threat = $1" 'decay_after = 100' >"$WORLD"
}

start() {
    cluster_start "$WORLD" --stepped --data "$DATA" "$@"
}

step() {
    agro send --step "$@"
}

world() {
    agro dump all --json
}

checksums() {
    (cd "$DATA" && stat -c '%n %y' . ./* && cksum ./*)
}

# spoil FILE: changes bytes in its middle.
spoil() {
    printf spoilt | dd of="$1" bs=1 seek=$(($(stat -c %s "$1") / 2)) conv=notrunc status=none
}

# assert_start_refused TEXT: it says so, exits 1 and changes nothing.
assert_start_refused() {
    local before
    before=$(checksums)
    assert_exit 1 agro run "$WORLD" --stepped --data "$DATA" --dir "$TMP/other"
    assert_contains "$ERR" "$1"
    assert_equal "$(checksums)" "$before"
}

keep_folder() {
    cp -a "$DATA" "$TMP/kept"
}

bring_back_folder() {
    rm -r "$DATA"
    cp -a "$TMP/kept" "$DATA"
}

echo "A killed coordinator comes back with another worker count, and loads the spawn table once"
write_world 1
printf '%s\n' template,id,x,y wolf,1,0,0 wolf,2,500,0 wolf,3,900,0 >"$TMP/spawns.csv"
start --workers 2
step 'spawn 101 player 1 0' 'spawn 102 player 501 0'
step 'damage 101 1 10' 'damage 102 2 20' 'despawn 3' 'cooldown 101 7 30'
step 'taunt 101 1 20'
before=$(world)
id=$(stats .world_id)
assert_start_refused "$DATA is locked"
cluster_kill

echo "Changed templates apply from the restart on"
write_world 3
start --workers 3
assert_equal "$(world)" "$before"
assert_equal "$(stats '[.world_id, .tick, .entities] | join(" ")')" "$id 3 4"
step 'damage 101 1 10'
assert_equal "$(agro dump 1 --json | jq '.hates[0].threat == 40')" true
before=$(world)
cluster_kill

echo "A replay uses the recorded settings, prints the same for any worker count, and changes nothing"
sums=$(checksums)
assert_exit 0 agro replay "$DATA"
played=$OUT
assert_contains "$played" '0.50 despawned id=3'
assert_contains "$played" '1.50 damaged id=1'
assert_exit 0 agro replay "$DATA" --workers 3
assert_equal "$OUT" "$played"
assert_exit 0 agro replay "$DATA" --until 1
assert_lacks "$OUT" '1.50 damaged'
assert_equal "$(checksums)" "$sums"
assert_exit 1 agro replay "$TMP/nowhere"
refute test -e "$TMP/nowhere"

echo "A different tick stops the start"
write_world 3 0.25
assert_start_refused tick
write_world 3

echo "Damage in the middle of the journal stops the start"
keep_folder
spoil "$DATA/journal-0000000000"
assert_start_refused "$DATA/journal-0000000000 is damaged"
assert_exit 1 agro replay "$DATA"
bring_back_folder

echo "So does a tail of zeros that covers several ticks"
size=$(stat -c %s "$DATA/journal-0000000000")
truncate --size $((size / 2 / 512 * 512)) "$DATA/journal-0000000000"
truncate --size "$size" "$DATA/journal-0000000000"
assert_start_refused "$DATA/journal-0000000000 is damaged"
bring_back_folder

echo "A tail that may have been one tick changes the world's id, even if the start that cuts it dies"
truncate --size +20 "$DATA/journal-0000000000"
AGRO_CRASH="journal_repairing:0:1:$TMP/repairs" assert_exit 137 agro run --stepped --data "$DATA"
start --workers 1
refute test "$(stats .world_id)" = "$id"
refute test -e "$DATA/new-id"
cluster_kill
bring_back_folder

echo "A torn tail is cut off, and a clean stop ends with a snapshot"
printf 'half a record, which was never finished' >>"$DATA/journal-0000000000"
start --workers 1 --sync always
assert log_has 'journal-0000000000 has a torn tail'
assert_equal "$(world)" "$before"
step 'damage 102 2 5'
before=$(world)
cluster_stop
assert test -f "$DATA/snapshot-0000000005"

echo "With no world file the settings stay. Snapshots come by world time, and two are kept"
cluster_start --stepped --data "$DATA" --workers 2 --snapshot-every 1
refute log_has 'torn tail'
assert_equal "$(world)" "$before"
step 'damage 101 1 10'
step 'damage 101 1 10'
wait_until stats_show '.data.snapshot_tick == 7'
step 'damage 101 1 10'
assert_equal "$(agro dump 1 --json | jq '.hates[0].threat == 130')" true
before=$(world)
assert_exit 0 agro replay "$DATA"
assert_contains "$OUT" '3.50 damaged id=1'
cluster_kill
assert_equal "$(cd "$DATA" && echo *)" 'journal-0000000005 journal-0000000007 snapshot-0000000005 snapshot-0000000007'

echo "A replay plays what it can past a damaged snapshot, and then fails"
played=$OUT
rm -r "$TMP/kept"
keep_folder
for snapshot in snapshot-0000000005 snapshot-0000000007; do
    spoil "$DATA/$snapshot"
    assert_exit 1 agro replay "$DATA"
    assert_contains "$ERR" "$snapshot is damaged"
    assert_contains "$OUT" "${played##*$'\n'}"
    bring_back_folder
done

echo "A damaged snapshot falls back to the one before, but there is no third"
spoil "$DATA/snapshot-0000000007"
rm -r "$TMP/kept"
keep_folder
spoil "$DATA/snapshot-0000000005"
assert_start_refused "$DATA/snapshot-0000000005 is damaged"
bring_back_folder
start --workers 1
assert log_has 'snapshot-0000000007 is damaged'
assert_equal "$(world)" "$before"

echo "A journal that cannot grow stops the cluster, and what did not fit is not acknowledged"
# The limit also holds for the log and for shared memory, so a first large batch makes room in both.
for ((i = 0; i < 1000; i++)); do echo 'damage 101 1 1'; done >"$TMP/batch"
step <"$TMP/batch"
before=$(world)
prlimit --pid "$CLUSTER_PID" --fsize=$(($(stat -c %s "$DATA/journal-0000000007") + 1000))
background agro send --step <"$TMP/batch" 2>/dev/null
sender=$!
wait_until is_gone "$CLUSTER_PID"
stop "$CLUSTER_PID"
assert_equal "$STATUS" 1
assert_matches "$(<"$CLUSTER_LOG")" 'journal-0000000007 needs [0-9]{5} bytes, but .ulimit -f'
stop "$sender" KILL
refute test "$STATUS" = 0
start --workers 2
refute log_has 'torn tail'
assert_equal "$(world)" "$before"
cluster_stop
assert_equal "$(cd "$DATA" && echo snapshot-*)" 'snapshot-0000000005 snapshot-0000000009'

echo "Poisoned input is saved, and a restart does not play it"
AGRO_CRASH="act!:0:3:$TMP/passes" start --workers 1
assert_exit 1 step 'damage 101 1 7'
assert_contains "$ERR" poisoned
assert test -s "$DATA/poisoned-0000000009"
before=$(world)
cluster_kill
start --workers 1
assert_equal "$(world)" "$before"
cluster_stop
