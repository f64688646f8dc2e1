#!/usr/bin/env bash
# Each workload, at a tiny size, does the work that it claims and ends in the same state with 1 worker and with 2.
source tests/support/cluster.sh

# holds JQ_CONDITION: of the array of runs in OUT.
holds() {
    jq -es "$1" <<<"$OUT" >/dev/null || fail "not $1: $OUT"
}

# both WORKLOAD ARGUMENT...
both() {
    local same='{case, commands, refused, events, deaths, health_restored, fighting, hash}' one
    assert_exit 0 agro bench "$@" --workers 1 --json
    one=$(jq -c "$same" <<<"$OUT")
    assert_exit 0 agro bench "$@" --workers 2 --json
    assert_equal "$(jq -c "$same" <<<"$OUT")" "$one"
    holds 'all(.workers == 2 and .refused == 0 and .entities == .npcs + .players and (.hash | length) == 16)'
}

both still --npcs 200 --seconds 2
holds '.[0] | .players == 250 and .commands == 600 and .events >= 600 and .fighting == 200 and .deaths == 0'
holds '.[0] | .health_restored >= 100 and .cluster_cpu_ms_per_second > 0 and .bytes_per_npc > 0 and .tick_ms.max > 0'

# Ticks this large have many slices, and threads share the copying of their input and events.
both still --npcs 8000 --seconds 1 --rate 8000
holds '.[0].commands == 960000'

assert_exit 0 agro bench still --npcs 200 --seconds 2 --rate 300 --baseline --json
holds '.[0] | .commands == 1800 and .fighting == 200 and .switches > 0'

scattered=$OUT
assert_exit 0 agro bench still --npcs 200 --seconds 2 --rate 300 --baseline --tidy-ids --json
OUT+=$'\n'$scattered
holds 'map(.ids) == ["tidy", "scattered"] and (map({commands, fighting}) | .[0] == .[1])'

# No refusal means that the workload foresaw every death and respawn. 2,500 of the commands are moves.
both battle --npcs 40 --seconds 10
holds '.[0] | .commands > 2500 and .deaths >= 10 and .health_restored > 0 and .fighting > 0'

# Ids are scattered by default. Tidy ones do the same work, but ids break ties, so a few targets may differ.
scattered=$OUT
both battle --npcs 40 --seconds 10 --tidy-ids
OUT+=$'\n'$scattered
holds 'map(.ids) == ["tidy", "scattered"] and .[0].hash != .[1].hash'
holds 'map({entities, commands, deaths, health_restored, fighting}) | .[0] == .[1]'

both town --npcs 40 --seconds 2
holds '.[0] | .deaths > 0 and .fighting > 0'
both hidden --npcs 40 --seconds 3
holds '.[0] | .commands == 40 and .fighting == 40 and .events >= 40'
both wander --npcs 100 --seconds 1

both corner --npcs 16 --seconds 1
both instances --npcs 16 --seconds 1

both idle --npcs 2000 --seconds 1
holds '.[0] | .players == 2 and .commands == 10 and .events == 0 and .fighting == 0'

both crowd --npcs 200 --seconds 1
holds 'map([.case, .players, .fighting]) == [["boss", 90, 1], ["hated", 51, 200], ["pile", 100, 100]]'
holds '.[0].commands == 180 and .[1].commands == 1020'

assert_exit 0 agro bench crowd --case boss --npcs 20 --seconds 1 --workers 2 --kill-worker --data "$TMP/data" --json
holds '.[0] | .recovery_ms > 0 and has("snapshots")'

assert_exit 0 agro bench crowd --case boss --npcs 200 --seconds 1 --workers 1 --takeover kill --data "$TMP/killed" --json
holds '.[0] | has("takeover_ms") and .commands == 180'

assert_exit 0 agro bench empty --seconds 1 --workers 1
assert_matches "$OUT" 'commands +0.*entities +0.*late_ticks'

# refused MESSAGE ARGUMENT...
refused() {
    assert_exit 2 agro bench "${@:2}"
    assert_contains "$ERR" "$1"
}

refused "no workload 'stil'" stil
refused "no case 'mob'" crowd --case mob
refused "still only" battle --baseline
refused "runs no cluster" still --baseline --real-time
refused "needs a new folder" still --data "$TMP/data"
refused "needs --data" still --takeover kill
refused "needs a stream" still --takeover freeze --data "$TMP/frozen"
refused "--npcs" still --npcs 3
