-- Sends every command from Lua and checks its effect; then the searches, the events and the live entities.
local function same(found, wanted)
    if found ~= wanted then
        error(("wanted %s, found %s"):format(wanted, found), 2)
    end
end

local function entry(npc, id)
    for _, candidate in ipairs(agro.dump(npc).hates) do
        if candidate.id == id then
            return candidate
        end
    end
end

local function threat_commands(ogre, hero, friend)
    agro.damage(hero, ogre, 100, { kind = "spell", threat_mult = 1.5, threat_bonus = 0.25 })
    same(entry(ogre, hero.id).threat, 150.25)
    same(ogre.hp, 4900)
    same(ogre.state, "combat")
    same(ogre.target, hero.id)
    agro.damage(0, hero, 30)
    agro.heal(friend, hero, 10)
    agro.assist(friend, hero, 5)
    agro.threat(friend, ogre, 1.5)
    same(entry(ogre, friend.id).threat, 31.5)
    agro.scale_threat("all", ogre, 2)
    agro.scale_threat(friend, ogre, 0.5)
    agro.fade(hero, 0.5, 10)
    same(entry(ogre, hero.id).threat, 300)
    agro.redirect(hero, friend, 50, 10)
    agro.damage(hero, ogre, 10)
    same(entry(ogre, friend.id).threat, 36.5)
    same(agro.dump(ogre).credit[hero.id], 110)
end

local function rank_commands(ogre, friend)
    for _, step in ipairs({ { "detaunt", "detaunted" }, { "taunt", "taunting" }, { "fixate", "fixated" },
        { "unreachable", "suppressed" } }) do
        agro[step[1]](friend, ogre, 0.5)
        same(entry(ogre, friend.id).rank, step[2])
        agro.wait(0.5)
    end
end

local function timed_commands(ogre, hero)
    local start = agro.now()
    agro.control(ogre, "root", 2)
    agro.immune(ogre, 1)
    agro.cooldown(hero, 7, 30)
    agro.damage(hero, ogre, 1)
    same(agro.wait_for("refused", ogre, 1).reason, "immune")
    local dump = agro.dump(ogre)
    same(math.floor(dump.root_until - start + 0.5), 2)
    same(agro.dump(hero).cooldowns[7], 30)
    agro.wait(2)
end

local function leaving_commands(ogre, hero, friend)
    local add = agro.new_id()
    agro.spawn(add, "npc", 0, 1)
    agro.join(add, ogre)
    same(#agro.dump(add).hates, 2)
    agro.vanish(hero)
    agro.sanctuary(friend, 1)
    same(agro.wait_for("home", ogre).hp, 5000)
    same(ogre.state, "idle")
    same(hero.combat, false)
    agro.evade(ogre)
    same(agro.wait_for("homing", ogre).reason, "ordered")
    agro.kill(hero, { killer = add })
    same(agro.wait_for("died", hero).killer, add)
    agro.revive(hero, { hp = 5 })
    agro.despawn(add)
    agro.sync()
    same(hero.hp, 5)
    same(agro.entity(add), nil)
    same(agro.dump(add), nil)
end

local function searches(ogre)
    local far = agro.new_id()
    agro.spawn(far, "npc", 3, 4, { instance = -1 })
    agro.spawn(agro.new_id(), "npc", 30, 40)
    agro.sync()
    same(agro.nearest(0, 0, 50), ogre)
    same(#agro.nearby(0, 0, 50), 2)
    same(#agro.nearby(0, 0, 49.9), 1)
    same(agro.nearest(0, 0, 50, { state = "combat" }), nil)
    same(agro.nearest(0, 0, 50, { template = "wolf" }), nil)
    local lone = agro.nearest(0, 0, math.huge, { instance = -1 })
    same(lone.id, far)
    agro.clear("instance", { instance = -1 })
    agro.sync()
    same(lone.state, "absent")
end

local function handlers(hero)
    local heard = {}
    local cancel = agro.on("damaged", hero, function(event)
        table.insert(heard, event.amount)
    end)
    agro.damage(0, hero, 1)
    agro.damage(0, hero, 2)
    agro.wait(0.2)
    cancel()
    agro.damage(0, hero, 1)
    same(agro.wait_for("healed", hero, 0.2), nil)
    same(table.concat(heard, " "), "1 2")
end

return function(bot)
    same(agro.options.colour, "red")
    local ogre, friend = agro.new_id(), agro.new_id()
    agro.spawn(ogre, "npc", 0, 0, { max_hp = 5000 })
    agro.spawn(bot.id, "player", 50, 50)
    agro.spawn(friend, "player", 2, 0)
    agro.move(bot.id, 1.25, 0, { z = 0.5 })
    agro.update(friend, { level = 9, faction = "elves", hidden = true, speed = 7.5 })
    agro.sync()
    local hero = agro.entity(bot.id)
    ogre, friend = agro.entity(ogre), agro.entity(friend)
    same(("%g %g %d %s %g"):format(hero.x, hero.z, friend.level, friend.faction, friend.speed), "1.25 0.5 9 elves 7.5")
    threat_commands(ogre, hero, friend)
    rank_commands(ogre, friend)
    timed_commands(ogre, hero)
    leaving_commands(ogre, hero, friend)
    searches(ogre)
    handlers(hero)
    agro.tally("passed")
end
