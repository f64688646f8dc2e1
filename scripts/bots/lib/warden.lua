-- The game's side of the raid in raid.lua: the script of a three-phase boss.
--
--   Phase 1, to 70%   Each second the Warden burns its target, harder the longer it has had that target.
--   Phase 2, to 40%   The same, and waves of cinders join the fight. One of each wave fixates on a raider.
--   Intermission      The Warden is immune while a last wave is fought. Then all threat is wiped.
--   Phase 3           It cannot be taunted, and flames kill whoever stands outside the ward.
local Player = require("lib.player")

local Warden = { WARD = { x = 15, y = 0 }, WARD_RADIUS = 10 }
Warden.__index = Warden

local INTERMISSION_SECONDS = 8
local WAVE_EVERY, WAVE_SIZE = 8, 3

function Warden.spawn(instance, raiders)
    local body = Player.summon(agro.new_id(), "warden", { x = 0, y = 0 }, { instance = instance })
    return setmetatable({ body = body, raiders = raiders, adds = {}, phase = false, burns = 0 }, Warden)
end

function Warden:fighting()
    return self.body.state == "combat"
end

function Warden:above(share)
    return self:fighting() and self.body.hp > self.body.max_hp * share
end

function Warden:burn()
    local target = self.body.target
    self.burns = target == self.burned and self.burns + 1 or 0
    self.burned = target
    if target then
        agro.damage(self.body, target, 40 * self.burns, { kind = "spell" })
    end
end

function Warden:call_wave()
    local pack, id = agro.new_id(), nil
    for _ = 1, WAVE_SIZE do
        local place = Player.around(self.body, 20)
        id = agro.new_id()
        agro.spawn(id, "cinder", place.x, place.y, { instance = self.body.instance, pack = pack })
        agro.join(id, self.body)
        table.insert(self.adds, id)
    end
    agro.fixate(self.raiders[math.random(#self.raiders)].id, id, 3)
end

function Warden:flames()
    for _, raider in ipairs(self.raiders) do
        if raider:alive() and Player.distance(raider.body, Warden.WARD) > Warden.WARD_RADIUS then
            agro.damage(self.body, raider.id, 700, { kind = "spell" })
        end
    end
end

function Warden:phase_one()
    while self:above(0.7) do
        self:burn()
        agro.wait(1)
    end
end

function Warden:phase_two()
    local seconds = 0
    while self:above(0.4) do
        if seconds % WAVE_EVERY == 0 then
            self:call_wave()
        end
        self:burn()
        agro.wait(1)
        seconds = seconds + 1
    end
end

function Warden:intermission()
    agro.immune(self.body, INTERMISSION_SECONDS)
    agro.control(self.body, "stun", INTERMISSION_SECONDS)
    self:call_wave()
    agro.wait(INTERMISSION_SECONDS)
    agro.scale_threat("all", self.body, 0)
end

function Warden:phase_three()
    agro.update(self.body, { template = "warden_ablaze" })
    agro.wait(3)
    while self:fighting() do
        self:flames()
        agro.wait(1)
    end
end

-- Plays one pull, from the first blow to the Warden's death or reset. Meanwhile `phase` names the stage.
function Warden:fight()
    self.phase, self.burns = false, 0
    agro.wait_for("target", self.body)
    for _, phase in ipairs({ "phase_one", "phase_two", "intermission", "phase_three" }) do
        if self:fighting() then
            self.phase = phase
            agro.tally("reached " .. phase:gsub("_", " "))
            self[phase](self)
        end
    end
    self.phase = false
    for _, id in ipairs(self.adds) do
        agro.despawn(id)
    end
    self.adds = {}
    if self.body.state ~= "dead" then
        agro.update(self.body, { template = "warden" })
    end
end

return Warden
