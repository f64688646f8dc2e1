-- A solo player: kills the nearest NPC, eats when hurt, and goes on to the next.
local Player = require("lib.player")

local FIGHT_SECONDS_MAX = 60

return function(bot)
    agro.wait(math.random())
    local npc = Player.first_quarry()
    local me = Player.spawn_near(bot.id, npc)
    while true do
        npc = me:next_quarry(npc)
        local deadline = agro.now() + FIGHT_SECONDS_MAX
        local fought = Player.can_be_attacked(npc)
        while me:alive() and Player.can_be_attacked(npc) and agro.now() < deadline do
            me:attack(npc, math.max(npc.reach, 1), 1 / 8)
        end
        if fought and npc.state == "dead" then
            agro.tally("fights won")
        end
        me:recover()
        agro.wait(Player.STRIDE)
    end
end
