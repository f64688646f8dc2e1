-- A player's legs and arms: walking, fighting and resting, for any world.
-- Worlds differ in their units, so distances come from the entities' own reach, speed and leash.
local Player = {}
Player.__index = Player

-- Seconds between two moves of a walking player.
Player.STRIDE = 0.2

local function stride_of(body)
    return body.speed * body.slow_factor * Player.STRIDE
end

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

local function path_between(from, to, near)
    return agro.path(from.x, from.y, to.x, to.y, { instance = from.instance, z = from.z, z2 = to.z, near = near })
end

-- The nearest point to a place that an entity could walk to; in open space, the place itself.
function Player.ground_near(entity, place)
    local turns = entity.map and path_between(entity, place, Player.distance(entity, place) + 1)
    return turns and turns[#turns] or place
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

local world_is_empty, has_looked_again = agro.random_npc() == nil, false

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
    if world_is_empty and not has_looked_again then -- a stepped world gets its NPCs in its first tick
        local any = agro.nearest(0, 0, math.huge)
        world_is_empty, has_looked_again = not (any and any.map), true
    end
    if not world_is_empty then
        return agro.random_npc()
    end
    local place = Player.around({ x = 0, y = 0 }, 20 * math.sqrt(agro.count * math.random()))
    local turns = agro.path(place.x, place.y, place.x, place.y, { near = math.huge })
    place = turns and turns[#turns] or place
    local npc = Player.summon(agro.new_id(), "npc", place, { z = place.z })
    agro.start(keep_reviving, npc)
    return npc
end

-- Spawns a short walk from an NPC. A spawn ends just after a tick, where each command would have the longest wait for
-- the next; the pause spreads players over the tick, as real ones are.
function Player.spawn_near(id, npc)
    local place = Player.ground_near(npc, Player.around(npc, npc.drop_distance / 5))
    local player = Player.spawn(id, place, { z = place.z or npc.z, instance = npc.instance })
    agro.wait(agro.tick * (1 + math.random()))
    return player
end

function Player:alive()
    return Player.is_alive(self.body)
end

function Player:sees(place)
    local body = self.body
    return not body.map
        or agro.can_see(body.x, body.y, place.x, place.y, { instance = body.instance, z = body.z, z2 = place.z })
end

-- The turns of the way to a place, or to as near as the ground goes. It is kept until either end moves off it.
local function way_to(player, place)
    local body, way = player.body, player.way
    if not way or Player.distance(way.goal, place) > 0 or Player.distance(way.left_at, body) > 0 then
        way = path_between(body, place, Player.distance(body, place) + 1) or {}
        way.goal = { x = place.x, y = place.y }
        player.way = way
    end
    return way
end

local function stride_on_map(player, place, within)
    local body = player.body
    if Player.distance(body, place) <= within + 0.01 and player:sees(place) then
        return true
    end
    local way, at, stride = way_to(player, place), body, stride_of(body)
    while #way > 1 and Player.distance(at, way[1]) <= stride do
        stride = stride - Player.distance(at, way[1])
        at = table.remove(way, 1)
    end
    local left = math.huge
    if way[1] then
        local short_by = #way == 1 and math.max(within - Player.distance(way[1], place), 0) or 0
        left = math.max(Player.distance(at, way[1]) - short_by, 0)
        at = Player.ground_near(body, Player.around(at, math.min(left, stride), Player.bearing(at, way[1])))
        agro.move(player.id, at.x, at.y, at.z and at.z ~= body.z and { z = at.z } or nil)
    end
    way.left_at = { x = body.x, y = body.y }
    return left <= stride
end

-- One stride toward a place, round any walls, stopping `within` of it and in sight. Returns whether the player is
-- there, or as near as the ground goes.
function Player:step(place, within)
    local body = self.body
    if body.map then
        local there = stride_on_map(self, place, within or 0)
        agro.wait(Player.STRIDE)
        return there
    end
    local left = Player.distance(body, place) - (within or 0)
    local stride = math.min(left, stride_of(body))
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
    local place = Player.ground_near(npc, Player.around(npc, npc.drop_distance / 5))
    agro.move(self.id, place.x, place.y, { z = place.z or npc.z, instance = npc.instance })
    agro.wait(Player.STRIDE)
end

-- One turn of a fight: a stride if the NPC is out of `range` or sight, else a blow for about `share` of its health.
function Player:attack(npc, range, share, kind)
    if Player.distance(self.body, npc) > range + 0.05 or not self:sees(npc) then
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
