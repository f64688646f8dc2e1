#!/usr/bin/env bash
# agro bots on a map: where they find it, and what scripts can ask of it.
source tests/support/cluster.sh

cp tests/cluster/bots/yard.txt "$TMP"
cat >"$TMP/world.ini" <<'END'
[map.yard]
file = yard.txt
instance = 0
[route.round]
points = 0 3, 3 3
END
cluster_start "$TMP/world.ini" --stepped --workers 2 --listen 'tcp://127.0.0.1:*'
assert_exit 0 agro bots tests/cluster/bots/ground.lua --count 1
assert_matches "$OUT" 'passed: 1'

# Through --connect the cluster's files may be on another machine.
cat >"$TMP/look.lua" <<'END'
return function(bot)
    agro.spawn(bot.id, "player", 1, 1)
    agro.sync()
    agro.tally(agro.can_see(1, 1, 9, 1) and "seen" or "hidden")
end
END
address=$(agro stats --json | jq -r .listen)
assert_exit 0 "$AGRO_BIN/agro" bots "$TMP/look.lua" --count 2 --connect "$address"
assert_contains "$OUT" 'seen: 2'
assert_equal "$(grep -c "lack the map 'yard'" <<<"$ERR")" 1
assert_exit 0 "$AGRO_BIN/agro" bots "$TMP/look.lua" --count 2 --connect "$address" --world "$TMP/world.ini"
assert_contains "$OUT" 'hidden: 2'
assert_exit 2 agro bots "$TMP/look.lua" --world "$TMP/absent.ini"
assert_contains "$ERR" absent.ini
cluster_stop

# Legs come in real time too.
cat >"$TMP/legs.lua" <<'END'
return function(bot)
    agro.spawn(bot.id, "npc", 1, 1, { route = "round" })
    agro.tally("speed", agro.wait_for("leg", bot.id).speed)
end
END
cluster_start "$TMP/world.ini" --workers 1
assert_exit 0 agro bots "$TMP/legs.lua" --count 1
assert_contains "$OUT" 'speed: 2.5'
cluster_stop
