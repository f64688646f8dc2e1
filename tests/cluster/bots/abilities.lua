-- Fair fights and abilities from Lua: the commands, the events, the dump and the live entities. Needs abilities.ini.
local function same(found, wanted)
    if found ~= wanted then
        error(("wanted %s, found %s"):format(wanted, found), 2)
    end
end

local function spawn(template, x, y)
    local id = agro.new_id()
    agro.spawn(id, template, x, y)
    agro.sync()
    return agro.entity(id)
end

local function casts_and_forms()
    local lich, hero = spawn("lich", 0, 0), spawn("player", 1, 0)
    agro.damage(hero, lich, 1)
    local casting = agro.wait_for("casting", lich, 5)
    same(casting.ability, "bolt")
    same(casting.other, hero.id)
    same(lich.casting, "bolt")
    local dump = agro.dump(lich)
    same(dump.casting, "bolt")
    same(dump.cast_target, hero.id)
    same(math.abs(dump.cast_until - casting.time - 2) < 1e-6, true)
    same(math.abs(dump.abilities[2].ready_at - casting.time - 3) < 1e-6, true)
    agro.interrupt(lich)
    local interrupted = agro.wait_for("interrupted", lich, 1)
    same(interrupted.ability .. " " .. interrupted.reason, "bolt ordered")
    same(lich.casting, nil)
    same(agro.wait_for("cast", lich, 6).ability, "bolt")
    same(lich.casting, nil)

    agro.damage(hero, lich, 600)
    same(agro.wait_for("cast", lich, 1).ability, "molt")
    agro.wait(0.1)
    same(lich.template, "shade")
    same(lich.speed, 9)
    same(agro.dump(lich).abilities[1].spent, true)
    agro.evade(lich)
    agro.wait(0.2)
    same(lich.template, "lich")
    same(lich.speed, 5)
end

local function impatience()
    local wolf, hunter = spawn("wolf", 1000, 0), spawn("player", 1050, 0)
    local function tease()
        agro.damage(hunter, wolf, 1)
        agro.wait(1)
        agro.damage(hunter, wolf, 1)
        same(agro.wait_for("impatient", wolf, 1).id, wolf.id)
        same(wolf.impatient, true)
    end
    tease()
    same(agro.wait_for("damaged", hunter, 10).source, wolf.id)
    agro.wait(0.1)
    same(wolf.impatient, false)
    agro.move(hunter, 1000, 0)
    tease()
    agro.evade(wolf)
    agro.wait_for("homing", wolf, 1)
    same(wolf.impatient, false)
end

local function slows()
    local wolf, hunter = spawn("wolf", 2000, 0), spawn("player", 2050, 0)
    same(hunter.slow_factor, 1)
    agro.slow(hunter, 0.25, 1)
    agro.sync()
    same(hunter.slow_factor, 0.25)
    same(hunter.speed, 5)
    agro.wait(1)
    same(hunter.slow_factor, 1)

    agro.damage(hunter, wolf, 1)
    agro.slow(wolf, 0.5, 60)
    agro.update(wolf, { level = 9, lasts = "fight" })
    agro.sync()
    same(wolf.slow_factor, 0.5)
    same(wolf.level, 9)
    agro.forget(hunter, wolf)
    same(agro.wait_for("dropped", wolf, 1).reason, "ordered")
    agro.wait(0.2)
    same(wolf.slow_factor, 1)
    same(wolf.level, 1)
end

local function stacks_and_periodic_heals()
    local wolf, hero = spawn("wolf", 3000, 0), spawn("player", 3001, 0)
    local tank, druid = spawn("player", 3000, 1), spawn("player", 3000, 2)
    agro.damage(hero, wolf, 1)
    agro.damage(0, hero, 50)
    agro.sync()
    agro.heal(druid, hero, 5, { kind = "periodic" })
    same(#agro.dump(wolf).hates, 1)
    agro.heal(druid, hero, 5)
    same(#agro.dump(wolf).hates, 2)

    agro.control(wolf, "stun", 30)
    local stun_until = agro.dump(wolf).stun_until
    agro.control(wolf, "stun", 1, { stack = true })
    same(agro.dump(wolf).stun_until, stun_until)

    agro.redirect(hero, tank, 30, 5, { stack = true })
    agro.redirect(hero, druid, 20, 9, { stack = true })
    local redirects = agro.dump(hero).redirects
    same(redirects[1].to, tank.id)
    same(redirects[2].percent, 20)
    same(math.abs(redirects[2].ends_at - redirects[1].ends_at - 4) < 1e-6, true)
end

return function()
    casts_and_forms()
    impatience()
    slows()
    stacks_and_periodic_heals()
    agro.tally("passed")
end
