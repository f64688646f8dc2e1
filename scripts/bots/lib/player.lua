-- A player's legs and arms: walking, fighting and resting, for any world.
-- Worlds differ in their units, so distances come from the entities' own reach, speed and leash.
local Player = {}
Player.__index = Player

-- Seconds between two moves of a walking player.
Player.STRIDE = 0.2

-- A and B are anything with x and y.
function Player.distance(a, b)
    return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

-- The place at that distance from `centre`, at `angle` radians or in a random direction.
function Player.around(centre, distance, angle)
    angle = angle or math.random() * 2 * math.pi
    return { x = centre.x + distance * math.cos(angle), y = centre.y + distance * math.sin(angle) }
end

function Player.bearing(from, to)
    return math.atan(to.y - from.y, to.x - from.x)
end

function Player.is_alive(entity)
    return entity.state ~= "dead" and entity.state ~= "absent"
end

function Player.can_be_attacked(npc)
    return npc.state == "idle" or npc.state == "combat"
end

-- Spawns any entity, and waits until it is there.
function Player.summon(id, template, place, options)
    agro.spawn(id, template, place.x, place.y, options)
    agro.sync()
    return agro.entity(id) or error(("the cluster refused to spawn a %s; is it in the world file?"):format(template), 0)
end

-- A player whose `body` is its entity. `options` are those of the spawn command.
function Player.spawn(id, place, options, template)
    return setmetatable({ id = id, body = Player.summon(id, template or "player", place, options) }, Player)
end

local world_is_empty = agro.random_npc() == nil

local function keep_reviving(npc)
    while true do
        if npc.state ~= "dead" then
            agro.wait_for("died", npc)
        end
        agro.wait(2)
        agro.revive(npc)
        agro.sync()
    end
end

-- An NPC to start from. In a world without any, each call adds one that comes back when it is killed.
function Player.first_quarry()
    if not world_is_empty then
        return agro.random_npc()
    end
    local place = Player.around({ x = 0, y = 0 }, 20 * math.sqrt(agro.count * math.random()))
    local npc = Player.summon(agro.new_id(), "npc", place)
    agro.start(keep_reviving, npc)
    return npc
end

-- Spawns a short walk from an NPC. A spawn ends just after a tick, where each command would have the longest wait for
-- the next; the pause spreads players over the tick, as real ones are.
function Player.spawn_near(id, npc)
    local player = Player.spawn(id, Player.around(npc, npc.drop_distance / 5), { z = npc.z, instance = npc.instance })
    agro.wait(agro.tick * (1 + math.random()))
    return player
end

function Player:alive()
    return Player.is_alive(self.body)
end

-- One stride toward a place, stopping `within` of it. Returns whether the player is there.
function Player:step(place, within)
    local body = self.body
    local left = Player.distance(body, place) - (within or 0)
    local stride = math.min(left, body.speed * Player.STRIDE)
    if stride > 0.01 then
        local to = Player.around(body, stride, Player.bearing(body, place))
        agro.move(self.id, to.x, to.y, place.z and place.z ~= body.z and { z = place.z } or nil)
    end
    agro.wait(Player.STRIDE)
    return stride >= left - 0.01
end

-- Walks to a place, or after an entity. Gives up on death, or after `seconds`.
function Player:walk(place, within, seconds)
    local deadline = agro.now() + (seconds or math.huge)
    while self:alive() and agro.now() < deadline do
        if self:step(place, within) then
            return true
        end
    end
    return false
end

-- The nearest NPC that passes the filter, within the distance at which `sample` keeps an enemy.
function Player:look(sample, filter)
    filter.instance = self.body.instance
    return agro.nearest(self.body.x, self.body.y, sample.drop_distance, filter)
end

-- What attacks this player, or else the nearest idle NPC. With neither in sight, it travels to another part of the map.
function Player:next_quarry(last)
    local npc = self:look(last, { state = "combat", target = self.id }) or self:look(last, { state = "idle" })
    if npc then
        return npc
    end
    agro.wait(2)
    npc = agro.random_npc() or last
    self:travel(npc)
    return npc
end

function Player:travel(npc)
    local place = Player.around(npc, npc.drop_distance / 5)
    agro.move(self.id, place.x, place.y, { z = npc.z, instance = npc.instance })
    agro.wait(Player.STRIDE)
end

-- One turn of a fight: a stride if the NPC is out of `range`, else a blow for about `share` of its full health.
function Player:attack(npc, range, share, kind)
    if Player.distance(self.body, npc) > range + 0.05 then
        self:step(npc, range * 0.9)
        return
    end
    local amount = math.ceil(npc.max_hp * share * (0.7 + 0.6 * math.random()))
    agro.damage(self.id, npc, amount, kind and { kind = kind })
    agro.wait(0.6 + 0.4 * math.random())
end

-- Between fights: gets up if dead, and eats if badly hurt.
function Player:recover()
    local body = self.body
    if body.state == "dead" then
        agro.tally("deaths")
        agro.wait(3)
        agro.revive(self.id)
        agro.sanctuary(self.id, 1)
        agro.wait(1.2)
    elseif body.state == "idle" and body.hp < body.max_hp * 0.6 then
        agro.heal(self.id, self.id, body.max_hp)
        agro.wait(1)
    end
end

return Player
