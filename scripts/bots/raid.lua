-- Raids of 40, each in its own instance, against the three-phase boss of the world raid.ini and of lib/warden.lua.
-- On its first pull a raid does not know to gather in the ward in phase 3, and wipes. On the second it does.
local Player = require("lib.player")
local Warden = require("lib.warden")

local SIZE, TANKS, HEALERS = 40, 2, 8
local ENTRANCE = { x = -30, y = 0 }
local RANGE = 25
local BURNS_TO_SWAP = 5

assert((agro.count or SIZE) % SIZE == 0, "--count must be a multiple of 40, the size of a raid")
assert(agro.templates.warden, "this script needs a cluster that runs raid.ini, which lies beside it")

local raids = {}

local function living_add(raid, wanted)
    for _, id in ipairs(raid.boss.adds) do
        local add = agro.entity(id)
        if add and add.state == "combat" and (not wanted or wanted(add)) then
            return add
        end
    end
end

local function strike(me, npc, range, amount, kind)
    if Player.distance(me.body, npc) > range + 0.05 then
        me:step(npc, range * 0.9)
    else
        agro.damage(me.id, npc, amount + math.random(-20, 20), { kind = kind })
        agro.wait(0.9 + 0.2 * math.random())
    end
end

local function tank(me, raid)
    local boss = raid.boss
    local tanking = boss.body.target == me.id
    local can_taunt = boss.phase == "phase_one" or boss.phase == "phase_two"
    if can_taunt and not tanking and boss.burns >= BURNS_TO_SWAP and boss.burned == boss.body.target then
        agro.taunt(me.id, boss.body, 3)
    end
    local add = not tanking and living_add(raid, function(add)
        return add.target ~= me.id
    end)
    if add then
        agro.taunt(me.id, add, 3)
    end
    strike(me, boss.body, 4, 100, "melee")
end

local function healer(me, raid)
    local hurt = {}
    for _, raider in ipairs(raid.members) do
        if raider:alive() and raider.body.hp < raider.body.max_hp then
            table.insert(hurt, raider)
        end
    end
    if Player.distance(me.body, raid.boss.body) > RANGE + 0.05 then
        me:step(raid.boss.body, RANGE * 0.9)
        return
    end
    if #hurt > 0 then
        agro.heal(me.id, hurt[math.random(#hurt)].id, 200)
    end
    agro.wait(0.9 + 0.2 * math.random())
end

local function attacker(me, raid, seat)
    local add = living_add(raid)
    if raid.boss.body.target == me.id then
        agro.fade(me.id, 2000, 5)
    elseif add and seat == SIZE then
        agro.control(add, "stun", 1)
    end
    strike(me, add or raid.boss.body, RANGE, 100, seat % 2 == 0 and "ranged" or "spell")
end

local function take_turn(me, raid, seat)
    local boss = raid.boss
    local flames_near = boss.phase == "intermission" or boss.phase == "phase_three"
    if flames_near and raid.pull > 1 and Player.distance(me.body, Warden.WARD) > Warden.WARD_RADIUS / 2 then
        me:step(Warden.WARD, Warden.WARD_RADIUS / 3)
    elseif seat <= TANKS then
        tank(me, raid)
    elseif seat <= TANKS + HEALERS then
        healer(me, raid)
    else
        attacker(me, raid, seat)
    end
end

local function count_swaps(raid)
    agro.on("target", raid.boss.body, function(event)
        if event.reason == "taunt" then
            agro.tally("tank swaps")
        end
    end)
end

local function regroup(raid)
    for _, raider in ipairs(raid.members) do
        local place = Player.around(ENTRANCE, 4 * math.random())
        agro.move(raider.id, place.x, place.y)
        if raider:alive() then
            agro.heal(0, raider.id, raider.body.max_hp)
        else
            agro.revive(raider.id)
        end
    end
    repeat
        agro.wait(1)
    until raid.boss.body.state == "idle"
end

local function lead(raid)
    repeat
        agro.wait(0.5)
    until #raid.members == SIZE
    raid.boss = Warden.spawn(raid.instance, raid.members)
    count_swaps(raid)
    while true do
        raid.pull = raid.pull + 1
        agro.tally("pulls")
        agro.damage(raid.members[1].id, raid.boss.body, 100, { kind = "ranged", threat_bonus = 1000 })
        raid.boss:fight()
        if not Player.is_alive(raid.boss.body) then
            break
        end
        agro.tally("wipes")
        agro.wait(2)
        regroup(raid)
    end
    agro.tally("bosses killed")
    raid.over = true
end

local function play(bot)
    local number, seat = (bot.index - 1) // SIZE, (bot.index - 1) % SIZE + 1
    if seat == 1 then
        raids[number] = { instance = agro.new_id(), members = {}, pull = 0 }
        agro.start(lead, raids[number])
    end
    local raid = raids[number]
    local place = Player.around(ENTRANCE, 4 * math.random())
    local me = Player.spawn(bot.id, place, { instance = raid.instance }, seat <= TANKS and "tank" or "player")
    table.insert(raid.members, me)
    while not raid.over do
        if me:alive() and raid.boss and raid.boss.phase and raid.boss:fighting() then
            take_turn(me, raid, seat)
        else
            agro.wait(0.3 + 0.4 * math.random())
        end
    end
end

return { play = play, count = SIZE, seconds = 600 }
