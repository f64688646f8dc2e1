#!/usr/bin/env bash
# The raid script plays its whole encounter in several instances at once. A second client's events are the witness.
source tests/support/cluster.sh

RAIDS=2
cluster_start scripts/bots/raid.ini --stepped --workers 2
assert_exit 2 agro bots raid --count 41
assert_contains "$ERR" "multiple of 40"

background agro watch >"$TMP/events" 2>"$TMP/watch.err"
wait_until grep -qs watching "$TMP/watch.err"
assert_exit 0 agro bots raid --count $((RAIDS * 40)) --json
tallies=$(jq -c '.tallies | [.pulls, .wipes, .["reached phase three"], .["bosses killed"]]' <<<"$OUT")
assert_equal "$tallies" "[$((2 * RAIDS)),$RAIDS,$((2 * RAIDS)),$RAIDS]"

all_have_left() {
    (($(grep -c ' despawned ' "$TMP/events") == $(grep -c ' spawned ' "$TMP/events"))) &&
        (($(grep -c ' despawned ' "$TMP/events") > RAIDS * 41))
}
wait_until all_have_left

# A line for each boss: its story in order, with repeats folded. A boss is whoever comes home with 100,000
# health, and an intermission is 8 s of a pull in which it takes no damage.
stories=$(awk '
    function tell(boss, what) { if (last[boss] != what) story[boss] = story[boss] " " what; last[boss] = what }
    NR == FNR { if ($2 == "home" && $4 == "hp=100000") bosses[$3]; next }
    $2 == "listed" && $3 in bosses { boss_of["id=" substr($4, 7)] = $3 }
    $2 == "target" && $3 in bosses && $5 == "reason=first" { tell($3, "pull") }
    $2 == "target" && $3 in bosses && $5 == "reason=taunt" && !adds[$3] { tell($3, "swap") }
    $2 == "listed" && $5 == "reason=join" { boss = boss_of["id=" substr($4, 7)]; if (!adds[boss]++) tell(boss, "adds") }
    $2 == "damaged" && $3 in bosses { if (adds[$3] && $1 - hurt[$3] >= 8) tell($3, "intermission"); hurt[$3] = $1 }
    $2 == "died" && $3 in boss_of && ++dead[boss_of[$3]] == 40 { tell(boss_of[$3], "wipe") }
    $2 == "home" && $3 in bosses && $4 == "hp=100000" { tell($3, "reset"); adds[$3] = dead[$3] = 0 }
    $2 == "died" && $3 in bosses { tell($3, "kill") }
    END { for (boss in bosses) print story[boss] }' "$TMP/events" "$TMP/events")
assert_equal "$(wc -l <<<"$stories")" $RAIDS
assert_equal "$(sort -u <<<"$stories")" " pull swap adds intermission wipe reset pull swap adds intermission kill"
assert grep -q "reason=immune" "$TMP/events"
assert grep -q "listed .* reason=fixate" "$TMP/events"
cluster_stop
