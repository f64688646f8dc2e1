-- The game's side of the boss in raid.ini: what its spells do. agro runs its phases and picks its victims.
local Player = require("lib.player")

local Warden = { WARD = { x = 15, y = 0 }, WARD_RADIUS = 10 }
Warden.__index = Warden

local IGNITE_SECONDS = 8
local WAVE_SIZE = 3

-- What each ability does when it lands, given its pick.
local spells = {}

-- Harder the longer it has had that target.
function spells.burn(warden, victim)
    warden.burns = victim == warden.burned and warden.burns + 1 or 0
    warden.burned = victim
    agro.damage(warden.body, victim, 40 * warden.burns, { kind = "spell" })
end

function spells.call_cinders(warden, victim)
    local pack, id = agro.new_id(), nil
    for _ = 1, WAVE_SIZE do
        local place = Player.around(warden.body, 20)
        id = agro.new_id()
        agro.spawn(id, "cinder", place.x, place.y, { instance = warden.body.instance, pack = pack })
        agro.join(id, warden.body)
        table.insert(warden.adds, id)
    end
    agro.fixate(victim, id, 3)
end

spells.last_cinders = spells.call_cinders

function spells.flames(warden)
    for _, raider in ipairs(warden.raiders) do
        if raider:alive() and Player.distance(raider.body, Warden.WARD) > Warden.WARD_RADIUS then
            agro.damage(warden.body, raider.id, 700, { kind = "spell" })
        end
    end
end

local PHASE_AFTER = { kindle = "phase_two", smoulder = "intermission", ignite = "phase_three" }

function Warden:announce(phase)
    self.phase = phase
    agro.tally("reached " .. phase:gsub("_", " "))
end

function Warden.spawn(instance, raiders)
    local body = Player.summon(agro.new_id(), "warden", { x = 0, y = 0 }, { instance = instance })
    local self = setmetatable({ body = body, raiders = raiders, adds = {}, phase = false, burns = 0 }, Warden)
    agro.on("casting", body, function(event)
        if event.ability == "ignite" then
            agro.immune(body, IGNITE_SECONDS)
        end
    end)
    agro.on("cast", body, function(event)
        if PHASE_AFTER[event.ability] then
            self:announce(PHASE_AFTER[event.ability])
        elseif spells[event.ability] and self:fighting() then
            spells[event.ability](self, event.other)
        end
    end)
    return self
end

function Warden:fighting()
    return self.body.state == "combat"
end

-- Waits out one pull, from the first blow to the Warden's death or reset. Meanwhile `phase` names the stage.
function Warden:fight()
    self.burns = 0
    agro.wait_for("target", self.body)
    self:announce("phase_one")
    while self:fighting() do
        agro.wait(0.5)
    end
    self.phase = false
    for _, id in ipairs(self.adds) do
        agro.despawn(id)
    end
    self.adds = {}
end

return Warden
