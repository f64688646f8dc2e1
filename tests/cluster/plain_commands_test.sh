#!/usr/bin/env bash
# Moves, damage and heals with no option are routed apart from the rest. An option that says nothing new changes nothing.
source tests/support/cluster.sh

# play PERCENT WORKERS: large ticks, in which that many commands have such an option. Some ids are unknown, and some are
# given to a new entity in the middle of a tick.
play() {
    awk -v percent="$1" 'function below(n) { seed = seed * 16807 % 2147483647; return seed % n }
        function id(n) { return sprintf("%.0f", n * 7919 * n + 1) }
        BEGIN {
            seed = 1
            for (i = 1; i <= 600; i++) print 0, "spawn", id(i), (i % 2 ? "npc" : "player"), below(40), below(40), "max_hp=9000"
            for (tick = 1; tick <= 3; tick++)
                for (k = 0; k < 7000; k++) {
                    kind = below(100); one = id(1 + below(620)); other = id(1 + below(620)); option = below(100) < percent
                    if (kind < 50) print tick, "move", one, below(40), below(40), (option ? "z=0" : "")
                    else if (kind < 80) print tick, "damage", (kind == 50 ? 0 : other), one, below(50), (option ? "threat_mult=1" : "")
                    else if (kind < 99) print tick, "heal", other, one, below(50), (option ? "threat_mult=1" : "")
                    else print tick, "despawn", one "\n" tick, "spawn", one, "npc 5 5"
                }
        }' >"$TMP/play.agro"
    agro sim "$TMP/play.agro" --workers "$2" --events all
}

play 100 1 >"$TMP/wanted"
assert test "$(grep -c ' damaged ' "$TMP/wanted")" -gt 3000
assert test "$(grep -c ' refused ' "$TMP/wanted")" -gt 300
for case in '0 1' '0 3' '20 2'; do
    read -r percent workers <<<"$case"
    play "$percent" "$workers" >"$TMP/found"
    assert cmp "$TMP/wanted" "$TMP/found"
done
