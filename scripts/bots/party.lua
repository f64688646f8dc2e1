-- Parties of five: a tank who pulls and taunts, a healer, and three archers.
local Player = require("lib.player")

local SIZE = 5
local parties = {}

local function range_of(npc)
    return math.max(npc.reach, npc.drop_distance / 8)
end

local function hold(me, npc)
    local next_taunt = agro.now() + 1
    local deadline = agro.now() + 60
    while me:alive() and Player.can_be_attacked(npc) and agro.now() < deadline do
        if npc.target and npc.target ~= me.id and agro.now() >= next_taunt then
            agro.taunt(me.id, npc, 3)
            agro.tally("taunts")
            next_taunt = agro.now() + 4
        end
        me:attack(npc, math.max(npc.reach, 1), 1 / 40)
    end
end

-- Whatever attacks a member comes before a new pull.
local function loose_enemy(me, party)
    for _, member in ipairs(party.members) do
        local npc = member.body.combat and me:look(party.quarry, { state = "combat", target = member.id })
        if npc then
            return npc
        end
    end
end

local function tank(me, party)
    agro.update(me.id, { threat_mult = 3 })
    while true do
        party.quarry = loose_enemy(me, party) or me:next_quarry(party.quarry)
        local fought = Player.can_be_attacked(party.quarry)
        hold(me, party.quarry)
        if fought and party.quarry.state == "dead" then
            agro.tally("fights won")
        end
        me:recover()
        agro.wait(0.5)
    end
end

local function follow(me, party)
    local leader = party.members[1].body
    me:recover()
    if leader.instance ~= me.body.instance or Player.distance(me.body, leader) > party.quarry.drop_distance then
        me:travel(party.quarry)
    else
        me:step(leader, range_of(party.quarry) / 2)
    end
end

local function most_hurt(party)
    local worst, least = nil, 1
    for _, member in ipairs(party.members) do
        local share = member.body.hp / member.body.max_hp
        if member:alive() and share < least then
            worst, least = member.body, share
        end
    end
    return worst
end

local function healer(me, party)
    while true do
        local patient = me:alive() and most_hurt(party)
        if patient and Player.distance(me.body, patient) <= 2 * range_of(party.quarry) then
            agro.heal(me.id, patient, math.ceil(patient.max_hp / 8))
            agro.tally("heals")
            agro.wait(1)
        else
            follow(me, party)
        end
    end
end

local function archer(me, party)
    while true do
        local npc = party.quarry
        if me:alive() and npc.state == "combat" and Player.distance(me.body, npc) < npc.drop_distance / 2 then
            me:attack(npc, range_of(npc), 1 / 25, "ranged")
        else
            follow(me, party)
        end
    end
end

return function(bot)
    local number, seat = (bot.index - 1) // SIZE, (bot.index - 1) % SIZE + 1
    if seat == 1 then
        agro.wait(math.random())
        local quarry = Player.first_quarry()
        local me = Player.spawn_near(bot.id, quarry)
        parties[number] = { quarry = quarry, members = { me } }
        return tank(me, parties[number])
    end
    repeat
        agro.wait(0.25)
    until parties[number]
    local party = parties[number]
    local me = Player.spawn_near(bot.id, party.quarry)
    table.insert(party.members, me)
    return (seat == 2 and healer or archer)(me, party)
end
