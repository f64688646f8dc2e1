-- Crosses the map, shooting NPCs on the way and dragging each behind it until its leash or its patience turns it home.
local Player = require("lib.player")

local SHOT_EVERY = 2

local function drag(me, npc, goal)
    local range = npc.drop_distance / 4
    if not me:walk(npc, range, 20) then
        return
    end
    local heading = Player.bearing(me.body, goal)
    local next_shot, deadline = 0, agro.now() + 60
    while me:alive() and Player.can_be_attacked(npc) and agro.now() < deadline do
        if agro.now() >= next_shot and me:sees(npc) then
            agro.damage(me.id, npc, math.ceil(npc.max_hp / 100), { kind = "ranged" })
            next_shot = agro.now() + SHOT_EVERY
        end
        if Player.distance(me.body, npc) > range + 0.05 then
            me:step(npc, range)
        elseif not me.body.map then
            me:step(Player.around(me.body, range, heading))
        elseif me:step(goal) then -- a fixed heading would end at a wall
            goal = agro.random_npc() or goal
        end
    end
    if npc.state == "homing" then
        local dump = agro.dump(npc)
        local kited = dump and dump.homing_reason == "kited"
        agro.tally(kited and "NPCs kited out of patience" or "NPCs dragged to their leash")
    end
end

return function(bot)
    agro.wait(math.random())
    local npc = Player.first_quarry()
    local me = Player.spawn_near(bot.id, npc)
    local goal = me.body
    while true do
        if Player.distance(me.body, goal) < npc.drop_distance then
            local far = agro.random_npc() or npc
            goal = Player.around(far, npc.drop_distance)
        end
        local found = me:look(npc, { state = "idle" })
        if found then
            npc = found
            drag(me, npc, goal)
        end
        me:walk(goal, 0, 2)
        me:recover()
        agro.wait(Player.STRIDE)
    end
end
