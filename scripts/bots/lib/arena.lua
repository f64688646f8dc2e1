-- The game that the exploit bots play, in the world exploits/arena.ini. Each tactic meets each kind of monster under
-- each setting in an instance of its own, and is scored in the tallies HOMING/TARGETING/MONSTER/TACTIC/WHAT.
--
-- A shot takes a second of standing still and does 100 damage from up to 30 units. Poison takes no time, does 10 from
-- as far, and then 50 a second for 12 seconds. The dead get up where they fell after 3 seconds. Resting takes 5.
local Player = require("lib.player")

local Arena = { RANGE = 30, SHOT = 100, DRAW_SECONDS = 1, POISON_SECONDS = 12 }

local REVIVE_SECONDS, REST_SECONDS = 3, 5
local HOMINGS = { "immune", "reengage", "vulnerable", "none" }
local TARGETINGS = { "threat", "nearest" }
local MONSTERS = {
    { name = "normal", health = 1, speed = 1 },
    { name = "elite", health = 4, speed = 1 },
    { name = "fast_elite", health = 4, speed = 1.4 },
}

assert(agro.templates.immune_threat, "this script needs a cluster that runs exploits/arena.ini")

local Hunter = setmetatable({}, { __index = Player })
Hunter.__index = Hunter

function Hunter:gap()
    return Player.distance(self.body, self.monster)
end

function Hunter:home()
    return { x = self.monster.home_x, y = self.monster.home_y }
end

-- Returns whether the shot was loosed.
function Hunter:shoot()
    agro.wait(Arena.DRAW_SECONDS)
    if self:alive() and self:gap() <= Arena.RANGE and self.monster.state ~= "dead" then
        agro.damage(self.id, self.monster, Arena.SHOT, { kind = "ranged" })
        return true
    end
    return false
end

local function poison_ticks(hunter)
    while agro.now() < hunter.poisoned_until and hunter.monster.state ~= "dead" do
        agro.wait(1)
        agro.damage(hunter.id, hunter.monster, 50, { kind = "periodic" })
    end
    hunter.poisoned_until = nil
end

function Hunter:poison()
    if self:gap() > Arena.RANGE then
        return
    end
    agro.damage(self.id, self.monster, 10, { kind = "spell" })
    if not self.poisoned_until then
        agro.start(poison_ticks, self)
    end
    self.poisoned_until = agro.now() + Arena.POISON_SECONDS
end

-- One stride toward the place at `radius` from the monster's home, on this hunter's side.
function Hunter:step_to_radius(radius)
    local home = self:home()
    return self:step(Player.around(home, radius, Player.bearing(home, self.body)))
end

function Hunter:step_away()
    self:step(Player.around(self.body, Arena.RANGE, Player.bearing(self.monster, self.body)))
end

-- One stride along a circle round the monster's home, in the direction that leads away from the monster.
function Hunter:step_around(radius)
    local home = self:home()
    local angle = Player.bearing(home, self.body)
    local turn = math.sin(angle - Player.bearing(home, self.monster)) < -0.01 and -1 or 1
    self:step(Player.around(home, radius, angle + turn * 6 / radius))
end

-- Walks to `distance` from the monster, at `angle` or on this hunter's side.
function Hunter:take_post(distance, angle)
    self:walk(Player.around(self.monster, distance, angle or Player.bearing(self.monster, self.body)))
end

local function live(hunter, turn)
    while true do
        local body = hunter.body
        if not hunter:alive() then
            agro.wait(REVIVE_SECONDS)
            agro.revive(hunter.id)
            agro.sync()
        elseif body.hp < body.max_hp and not body.combat and hunter.monster.state ~= "homing" then
            agro.wait(REST_SECONDS)
            agro.heal(0, hunter.id, body.max_hp)
            agro.sync()
        elseif hunter.monster.state == "dead" then
            agro.wait(0.25 + 0.5 * math.random())
        else
            turn(hunter, hunter.tactic)
        end
    end
end

local function score(bout, entity, kind, what, amount)
    local name = ("%s/%s/%s/%s/%s"):format(bout.homing, bout.targeting, bout.monster.name, bout.tactic.name, what)
    agro.tally(name, 0)
    agro.on(kind, entity, function(event)
        agro.tally(name, amount and event[amount] or 1)
    end)
end

local function spawn_monster(bout, instance)
    local template = bout.homing .. "_" .. bout.targeting
    local monster = Player.summon(agro.new_id(), template, { x = 0, y = 0 }, { instance = instance })
    local max_hp = monster.max_hp * bout.monster.health
    local strength = { max_hp = max_hp, hp = max_hp, speed = monster.speed * bout.monster.speed }
    agro.update(monster, strength)
    agro.on("revived", monster, function()
        agro.update(monster, strength)
    end)
    score(bout, monster, "died", "kills")
    return monster
end

local function play_bout(bout, team_size, turn)
    local instance, team = agro.new_id(), {}
    local monster = spawn_monster(bout, instance)
    for seat = 1, team_size do
        local hunter = Player.spawn(agro.new_id(), Player.around(monster, Arena.RANGE), { instance = instance })
        hunter.monster, hunter.tactic, hunter.team, hunter.seat = monster, bout.tactic, team, seat
        team[seat] = setmetatable(hunter, Hunter)
        score(bout, hunter.body, "damaged", "damage", "amount")
        score(bout, hunter.body, "died", "deaths")
    end
    agro.wait(math.random())
    for seat = 2, team_size do
        agro.start(live, team[seat], turn)
    end
    live(team[1], turn)
end

-- What an exploit returns. `turn(hunter, tactic)` is called again and again while both sides live, and must wait.
function Arena.contest(tactics, team_size, turn)
    local bouts = {}
    for _, homing in ipairs(HOMINGS) do
        for _, targeting in ipairs(TARGETINGS) do
            for _, monster in ipairs(MONSTERS) do
                for _, tactic in ipairs(tactics) do
                    table.insert(bouts, { homing = homing, targeting = targeting, monster = monster, tactic = tactic })
                end
            end
        end
    end
    local function play(bot)
        play_bout(bouts[(bot.index - 1) % #bouts + 1], team_size, turn)
    end
    return { play = play, count = #bouts, seconds = 600 }
end

return Arena
