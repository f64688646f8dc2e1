-- A bout: one team with one tactic against one foe, in an instance of its own. A foe is a kind of `monster` with a
-- `homing` and a `targeting`. A bout is scored in the tallies HOMING/TARGETING/MONSTER/TACTIC/WHAT.
local Hunter = require("lib.hunter")
local Player = require("lib.player")
local Quarry = require("lib.quarry")

local Bout = {}
Bout.__index = Bout

-- A kill is judged unless it is of a normal monster that died before it could have run to its attacker. The judged
-- damage is what the team took between the kill before and that one. The seconds are sums over all kills.
local SCORES = { "kills", "damage", "deaths", "judged_kills", "judged_damage", "fight_seconds", "run_seconds" }

function Bout.new(exploit, foe, tactic)
    local bout = { exploit = exploit, foe = foe, tactic = tactic, score = {}, cancels = {}, team = {} }
    bout.epoch, bout.pulled_at, bout.bitten_at, bout.run_seconds, bout.unpaid = agro.now(), 0, 0, 0, 0
    for _, what in ipairs(SCORES) do
        bout.score[what] = 0
    end
    return setmetatable(bout, Bout)
end

local function tally(bout, what, amount)
    local foe = bout.foe
    agro.tally(("%s/%s/%s/%s/%s"):format(foe.homing, foe.targeting, foe.monster.name, bout.tactic.name, what), amount)
end

function Bout:publish()
    for _, what in ipairs(SCORES) do
        tally(self, what, self.score[what])
    end
end

local function add(bout, what, amount)
    bout.score[what] = bout.score[what] + amount
    if bout.is_public then
        tally(bout, what, amount)
    end
end

local function listen(bout, kind, entity, listener)
    table.insert(bout.cancels, agro.on(kind, entity, listener))
end

local function score_kill(bout)
    local seconds = math.floor((agro.now() - bout.pulled_at) / agro.tick - 0.5) * agro.tick -- it is heard a tick late
    add(bout, "kills", 1)
    add(bout, "fight_seconds", seconds)
    add(bout, "run_seconds", math.min(bout.run_seconds, 1e9)) -- one with no speed would take for ever
    if bout.foe.monster.is_elite or seconds >= bout.run_seconds then
        add(bout, "judged_kills", 1)
        add(bout, "judged_damage", bout.unpaid)
    end
    bout.unpaid = 0
end

local function spawn_monster(bout)
    local foe, home = bout.foe, { x = 0, y = 0 }
    if bout.exploit.in_quarry then
        agro.open(bout.instance, Quarry.MAP, agro.new_id())
        home = Quarry.HOME
    end
    local monster = Player.summon(agro.new_id(), foe.homing .. "_" .. foe.targeting, home, { instance = bout.instance })
    local max_hp = monster.max_hp * foe.monster.health
    local strength = { max_hp = max_hp, hp = max_hp, speed = monster.speed * foe.monster.speed }
    agro.update(monster, strength)
    listen(bout, "revived", monster, function()
        agro.update(monster, strength)
    end)
    listen(bout, "died", monster, function()
        score_kill(bout)
    end)
    bout.monster, bout.least_hp = monster, max_hp
end

local function spawn_hunter(bout, seat, angle)
    local exploit = bout.exploit
    local place = exploit.start and exploit.start(bout.tactic, seat) or Player.around(bout.monster, Hunter.RANGE, angle)
    local hunter = Player.spawn(agro.new_id(), place, { instance = bout.instance, max_hp = exploit.max_hp })
    hunter.bout, hunter.monster, hunter.tactic = bout, bout.monster, bout.tactic
    hunter.team, hunter.seat = bout.team, seat
    bout.team[seat] = setmetatable(hunter, Hunter)
    listen(bout, "damaged", hunter.body, function(event)
        add(bout, "damage", event.amount)
        bout.unpaid, bout.bitten_at = bout.unpaid + event.amount, agro.now()
    end)
    listen(bout, "died", hunter.body, function()
        add(bout, "deaths", 1)
    end)
end

local function set_up(bout, angle)
    bout.instance = agro.new_id()
    spawn_monster(bout)
    for seat = 1, bout.exploit.team_size do
        spawn_hunter(bout, seat, angle and angle * seat)
    end
end

local function start_hunters(bout, first_seat)
    for seat = first_seat, #bout.team do
        agro.start(Hunter.live, bout.team[seat], bout.exploit.turn)
    end
    if bout.exploit.referee then
        agro.start(bout.exploit.referee, bout)
    end
end

-- Kill after kill, for as long as the run lasts.
function Bout:farm()
    self.is_public = true
    self:publish()
    set_up(self)
    agro.wait(math.random())
    start_hunters(self, 2)
    self.team[1]:live(self.exploit.turn)
end

-- One fight, with nothing left to chance. It ends with the kill, with the monster back home, or after `seconds`.
function Bout:try(seconds)
    set_up(self, math.pi)
    local function finish()
        self.is_over = true
    end
    listen(self, "died", self.monster, finish)
    listen(self, "home", self.monster, finish)
    start_hunters(self, 1)
    while not self.is_over and self.team[1]:now() < seconds do
        agro.wait(0.5)
        self.least_hp = math.min(self.least_hp, self.monster.hp)
    end
    finish()
    for _, cancel in ipairs(self.cancels) do
        cancel()
    end
    agro.clear("instance", { instance = self.instance })
end

return Bout
