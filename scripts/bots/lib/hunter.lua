-- A player of the exploit bots' game, who hunts one monster.
--
-- A shot takes a second of standing still and does 100 damage from up to 30 units. Poison takes no time, does 10 from
-- as far, and then 50 a second for 12 seconds. A taunt takes no time and lasts 3 seconds. All need a clear line.
-- The dead get up where they fell after 3 seconds. Resting takes 5.
local Player = require("lib.player")

local Hunter = setmetatable({ RANGE = 30, SHOT = 100, DRAW_SECONDS = 1, POISON_SECONDS = 12 }, { __index = Player })
Hunter.__index = Hunter

local TAUNT_SECONDS, REVIVE_SECONDS, REST_SECONDS = 3, 3, 5

-- Since the bout began, so that a bout plays the same whenever it starts.
function Hunter:now()
    return math.floor((agro.now() - self.bout.epoch) * 1e6 + 0.5) / 1e6
end

function Hunter:gap()
    return Player.distance(self.body, self.monster)
end

-- How far the monster must walk to stand where this hunter does, or as near as its ground goes.
function Hunter:gap_on_foot()
    local from, to = self.monster, self.body
    local turns, length = agro.path(from.x, from.y, to.x, to.y, { instance = to.instance, near = from.reach })
    return turns and length + Player.distance(turns[#turns], to) or math.huge
end

function Hunter:home()
    return { x = self.monster.home_x, y = self.monster.home_y }
end

function Hunter:can_aim()
    return not self.bout.is_over and self:gap() <= Hunter.RANGE and self:sees(self.monster)
end

-- The first blow at a fresh monster also notes how long the monster would take to run here in a straight line.
local function provoke(hunter)
    local bout, monster = hunter.bout, hunter.monster
    if monster.state == "idle" and monster.hp == monster.max_hp then
        bout.pulled_at, bout.run_seconds = agro.now(), math.max(hunter:gap() - monster.reach, 0) / monster.speed
    end
end

-- Returns whether the shot was loosed.
function Hunter:shoot()
    agro.wait(Hunter.DRAW_SECONDS)
    if self:alive() and self:can_aim() and self.monster.state ~= "dead" then
        provoke(self)
        agro.damage(self.id, self.monster, Hunter.SHOT, { kind = "ranged" })
        return true
    end
    return false
end

local function poison_ticks(hunter)
    while hunter:now() < hunter.poisoned_until and hunter.monster.state ~= "dead" and not hunter.bout.is_over do
        agro.wait(1)
        agro.damage(hunter.id, hunter.monster, 50, { kind = "periodic" })
    end
    hunter.poisoned_until = nil
end

function Hunter:poison()
    if not self:can_aim() then
        return
    end
    provoke(self)
    agro.damage(self.id, self.monster, 10, { kind = "spell" })
    if not self.poisoned_until then
        agro.start(poison_ticks, self)
    end
    self.poisoned_until = self:now() + Hunter.POISON_SECONDS
end

function Hunter:taunt()
    if self:alive() and self:can_aim() then
        agro.taunt(self.id, self.monster, TAUNT_SECONDS)
        return true
    end
    return false
end

-- Whether the monster has gone that long in this fight without hitting anyone. A bite then keeps it from going home.
function Hunter:owes_a_bite(seconds)
    local bout = self.bout
    return agro.now() - math.max(bout.pulled_at, bout.bitten_at) > seconds - agro.tick / 2
end

-- One stride straight toward a place, over any ledge. Returns whether the hunter is there.
function Hunter:climb(place)
    local body = self.body
    local left, stride = Player.distance(body, place), body.speed * Player.STRIDE
    if left > 0.02 then
        local to = Player.around(body, math.min(left, stride), Player.bearing(body, place))
        agro.move(self.id, to.x, to.y)
        agro.wait(Player.STRIDE)
    end
    return left <= stride
end

function Hunter:climb_to(place)
    local is_there = false
    while not is_there and self:alive() do
        is_there = self:climb(place)
    end
end

-- One stride toward the place at `radius` from the monster's home, on this hunter's side.
function Hunter:step_to_radius(radius)
    local home = self:home()
    return self:step(Player.around(home, radius, Player.bearing(home, self.body)))
end

function Hunter:step_away()
    self:step(Player.around(self.body, Hunter.RANGE, Player.bearing(self.monster, self.body)))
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

-- Calls `turn` again and again while both sides live, until the bout is over.
function Hunter:live(turn)
    while not self.bout.is_over do
        local body = self.body
        if not self:alive() then
            agro.wait(REVIVE_SECONDS)
            agro.revive(self.id)
            agro.sync()
        elseif body.hp < body.max_hp and not body.combat and self.monster.state ~= "homing" then
            agro.wait(REST_SECONDS)
            agro.heal(0, self.id, body.max_hp)
            agro.sync()
        elseif self.monster.state == "dead" then
            agro.wait(0.25 + 0.5 * math.random())
        else
            turn(self, self.tactic)
        end
    end
end

return Hunter
