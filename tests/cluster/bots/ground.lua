-- Paths, sight, legs and walking bots, on yard.txt. Raises an error if a check fails.
local Player = require("lib.player")

local function close_to(a, b)
    return math.abs(a - b) < 0.015
end

local function is_at(point, x, y)
    return close_to(point.x, x) and close_to(point.y, y)
end

local function fails(cause, ...)
    local ok, message = pcall(...)
    return not ok and message:find(cause, 1, true)
end

local function check_paths()
    local turns, length = agro.path(1, 1, 9, 1)
    assert(#turns == 3 and is_at(turns[1], 4, 5) and is_at(turns[2], 6, 5) and is_at(turns[3], 9, 1) and length == 12)
    assert(select(2, agro.path(1, 1, 5, 1)) == "off_ground" and select(2, agro.path(5, 1, 1, 1)) == "off_ground")
    assert(select(2, agro.path(1, 1, 15, 1)) == "no_path")
    assert(select(2, agro.path(1, 1, 15, 1, { near = 4 })) == "no_path")
    turns = agro.path(1, 1, 15, 1, { near = 5 })
    assert(is_at(turns[#turns], 10, 1))
    turns, length = agro.path(4.5, 1, 1, 1, { near = 1 })
    assert(#turns == 2 and is_at(turns[1], 4, 1) and length == 3.5)
    assert(not agro.can_see(1, 1, 9, 1) and agro.can_see(9, 1, 15, 1))

    turns, length = agro.path(1, 1, 9, 1, { instance = 3, z = 2 })
    assert(#turns == 1 and turns[1].z == 2 and length == 8 and agro.can_see(1, 1, 9, 1, { instance = 3 }))
    assert(not agro.can_see(1, 1, 9, 1, { instance = 3, map = "yard" }))
    assert(fails("no map called 'moon'", agro.path, 1, 1, 9, 1, { map = "moon" }))
    assert(fails("cannot use the option naer", agro.path, 1, 1, 9, 1, { naer = 1 }))
    assert(fails("NaN", agro.can_see, 0 / 0, 1, 9, 1))
end

local function check_walking(id)
    local me = Player.spawn(id, { x = 1, y = 1 })
    assert(me.body.map == "yard")
    local strides = 0
    repeat
        local there = me:step({ x = 9, y = 1 })
        strides = strides + 1
        assert(agro.path(me.body.x, me.body.y, 1, 1), "it left the ground")
    until there
    assert(is_at(me.body, 9, 1) and strides >= 12 and strides <= 13)
    assert(me:walk({ x = 15, y = 1 }, 0, 5) and is_at(me.body, 10, 1), "it stops at the bank")
    assert(me:walk({ x = 3, y = 1 }, 20, 5) and me:sees({ x = 3, y = 1 }), "near is not enough behind a wall")
    assert(Player.spawn(agro.new_id(), { x = 1, y = 1 }, { instance = 3 }).body.map == nil)
end

local function check_legs()
    local npc = Player.summon(agro.new_id(), "npc", { x = 1, y = 1 })
    agro.go_to(npc, 9, 1)
    for _, turn in ipairs(agro.path(1, 1, 9, 1)) do
        assert(is_at(agro.wait_for("leg", npc, 5), turn.x, turn.y))
    end
    assert(agro.wait_for("arrived", npc, 5) and is_at(npc, 9, 1))
end

-- The entity agrees with a dump, though it was read before that.
local function check_home(npc)
    local x, y = npc.home_x, npc.home_y
    local dump = agro.dump(npc)
    assert(close_to(dump.home_x, x) and close_to(dump.home_y, y))
end

local function check_idle_movers(id)
    for _, options in ipairs({ { wander_radius = 3 }, { route = "round" } }) do
        local npc = Player.summon(agro.new_id(), "npc", { x = 2, y = 3 }, options)
        assert(agro.wait_for("moved", npc, 30))
        agro.control(npc, "root", 5)
        agro.wait(0.2)
        assert(not is_at(npc, 2, 3) and agro.nearest(npc.x, npc.y, 0) == npc)
        check_home(npc)
        agro.damage(id, npc, 1)
        assert(agro.wait_for("target", npc, 1))
        check_home(npc)
        agro.despawn(npc)
    end
end

return function(bot)
    check_paths()
    check_walking(bot.id)
    check_idle_movers(bot.id)
    check_legs()
    agro.tally("passed")
end
