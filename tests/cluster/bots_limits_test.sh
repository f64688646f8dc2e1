#!/usr/bin/env bash
# No script aborts or hangs agro bots: each ends with its name and the cause, and a signal always ends it.
source tests/support/cluster.sh

FOREVER='function() while true do end end'
SLOW_MATCH='("a"):rep(200):find(("a-"):rep(20) .. "b")'

# write_bot NAME LUA: a bot that spawns, says that it has started, and then runs LUA, which is on line 3.
write_bot() {
    printf 'return function(bot)\n agro.spawn(bot.id, "player", 0, 0); agro.sync(); io.open("%s", "w"):close()\n %s\nend' \
        "$TMP/$1.started" "$2" >"$TMP/$1.lua"
}

# bot_ends STATUS PATTERN LUA: and leaves nothing in the world.
bot_ends() {
    write_bot bad "$3"
    assert_exit "$1" timeout -s KILL "$WAIT_SECONDS" agro bots "$TMP/bad.lua" --count 1
    assert_matches "$ERR" "$2"
    assert stats_show '.entities == 0'
}

# top_level_works LUA
top_level_works() {
    echo "local real = agro; $1; return {count = 3, play = function() assert(real.count == 3) end}" >"$TMP/top.lua"
    assert_exit 0 agro bots "$TMP/top.lua"
}

# start_bot NAME LUA
declare -A pids
start_bot() {
    write_bot "$1" "$2"
    background agro bots "$TMP/$1.lua" --count 1 --seconds 1000000 2>"$TMP/$1.err"
    pids[$1]=$!
}

# failed_with NAME PATTERN
failed_with() {
    stop "${pids[$1]}" 0
    assert_equal "$STATUS" 1
    assert_matches "$(<"$TMP/$1.err")" "$2"
}

cluster_start --stepped --workers 1

top_level_works 'setmetatable(agro, {__newindex = error})'
top_level_works 'agro = setmetatable({}, {__index = real, __newindex = error})'
top_level_works 'agro = nil; setmetatable(_G, {__index = error, __newindex = error})'
assert_exit 0 agro bots tests/cluster/bots/finalizers.lua --count 1
assert_contains "$OUT" "finalized at the end"

limit='bad.lua:3: ran 50000000 instructions'
bot_ends 1 "$limit" "setmetatable({}, {__gc = $FOREVER}); collectgarbage()"
bot_ends 1 "$limit.*as the run ended" "KEPT = setmetatable({}, {__gc = $FOREVER})"
bot_ends 1 "$limit" "coroutine.wrap(function() local _ <close> = setmetatable({}, {__close = $FOREVER}); ($FOREVER)() end)()"
bot_ends 1 "$limit" "while true do coroutine.resume(coroutine.create($FOREVER)) end"
bot_ends 1 "$limit" "while true do pcall(table.sort, {1, 2}, $FOREVER) end"
bot_ends 0 'bad.lua: ignoring errors in __gc.*oops' 'setmetatable({}, {__gc = function() error("oops") end})'
bot_ends 1 'bad.lua:3: out of arrows' 'error(setmetatable({}, {__tostring = function() return "out of arrows" end}))'
bot_ends 1 'bad.lua:3: .*not a string' "error(setmetatable({}, {__tostring = $FOREVER}))"
bot_ends 1 'bad.lua:3: late at 10:12:00' 'error("late at 10:12:00", 0)'
bot_ends 1 'bad.lua: oops' 'agro.start(error, "oops"); agro.wait(1)'
bot_ends 1 'bad.lua:3: not enough memory.*2000000000' 'local _ = ("x"):rep(2100000000)'
AGRO_SHORT_SCRIPT_CPU=1 bot_ends 1 'bad.lua:3: used 20 s of CPU' 'while true do local _ = ("x"):rep(1000000) end'

# These take seconds to be given up on, so they run side by side.
mkfifo "$TMP/silent"
AGRO_SHORT_SCRIPT_CPU=1 start_bot matching "local _ = $SLOW_MATCH"
start_bot reading "io.open('$TMP/silent')"
start_bot closing "KEPT = setmetatable({}, {__gc = function() io.open('$TMP/silent') end}); agro.wait(1e9)"
start_bot busy 'local text = ("x"):rep(1000000); while true do text:upper() end'
for name in reading closing busy; do
    wait_until test -e "$TMP/$name.started"
done
kill -TERM "${pids[reading]}" "${pids[busy]}"
kill -INT "${pids[closing]}"
failed_with matching 'matching.lua: used 20 s of CPU.*cannot be stopped'
failed_with reading 'reading.lua: was still running.*cannot be stopped'
failed_with closing 'closing.lua: was still running.*cannot be stopped'
failed_with busy 'busy.lua:3: was still running 1 s after the signal'
cluster_stop
