-- The contests of `agro exploits`, in the world exploits/arena.ini. The option `play` chooses one:
--   farm    each of the bot's tactics against each foe, for the whole run (the default)
--   search  `tries` single fights against each foe, of at most `fight_seconds`, of which the cheapest is scored
--   tactic  one such fight, with the knobs in `tactic`
--   stand   one fight in which the same team with the same weapons stands still, and has the health to last
-- The option `homing` leaves out the foes with any other.
local Bout = require("lib.bout")
local Hunter = require("lib.hunter")
local Knobs = require("lib.knobs")
local Search = require("lib.search")

local Arena = {
    RANGE = Hunter.RANGE,
    SHOT = Hunter.SHOT,
    DRAW_SECONDS = Hunter.DRAW_SECONDS,
    POISON_SECONDS = Hunter.POISON_SECONDS,
}

local HOMINGS = { "immune", "reengage", "vulnerable", "none" }
local TARGETINGS = { "threat", "nearest" }
local MONSTERS = {
    { name = "normal", health = 1, speed = 1 },
    { name = "elite", health = 4, speed = 1, is_elite = true },
    { name = "fast_elite", health = 4, speed = 1.4, is_elite = true },
}

-- A search plays its tries in about this many waves, each of which learns from those before.
local WAVES = 8
local FIGHT_SECONDS = tonumber(agro.options.fight_seconds) or 90

assert(agro.templates.immune_threat, "this script needs a cluster that runs exploits/arena.ini")

local function list_foes()
    local foes = {}
    for _, homing in ipairs(agro.options.homing and { agro.options.homing } or HOMINGS) do
        for _, targeting in ipairs(TARGETINGS) do
            for _, monster in ipairs(MONSTERS) do
                table.insert(foes, { homing = homing, targeting = targeting, monster = monster })
            end
        end
    end
    return foes
end

local function try_once(exploit, foe, tactic, seconds)
    local bout = Bout.new(exploit, foe, tactic)
    bout:try(seconds)
    bout:publish()
end

local function at_full_range()
    return { x = Arena.RANGE - 0.5, y = 0 }
end

local function stand_and_fight(me, tactic)
    if tactic.weapons.shots then
        me:shoot()
    else
        agro.wait(1)
    end
    if tactic.weapons.poison then
        me:poison()
    end
end

-- Each calls `enter(f)` for every task that it needs against the foe.
local contests = {}

function contests.farm(exploit, foe, enter)
    for _, given in ipairs(exploit.tactics) do
        local tactic = setmetatable(given, { __index = Knobs.complete(exploit.knobs, given) })
        enter(function()
            Bout.new(exploit, foe, tactic):farm()
        end)
    end
end

function contests.search(exploit, foe, enter)
    local search = Search.new(exploit.knobs, exploit.tactics, tonumber(agro.options.tries))
    for _ = 1, math.min(math.max(search.tries // WAVES, math.min(search.tries, 8)), 64) do
        enter(function()
            for tactic in Search.next_tactic, search do
                local bout = Bout.new(exploit, foe, tactic)
                bout:try(FIGHT_SECONDS)
                local best = search:report(bout)
                if best then
                    best:publish()
                end
            end
        end)
    end
end

function contests.tactic(exploit, foe, enter)
    local tactic = Knobs.read(exploit.knobs, agro.options.tactic)
    enter(function()
        try_once(exploit, foe, tactic, FIGHT_SECONDS)
    end)
end

function contests.stand(exploit, foe, enter)
    local standing = { team_size = exploit.team_size, turn = stand_and_fight, start = at_full_range, max_hp = 1 << 50 }
    enter(function()
        try_once(standing, foe, { name = "standing", weapons = exploit.weapons or { shots = true } }, math.huge)
    end)
end

-- What an exploit returns. `turn(hunter, tactic)` is called again and again while both sides live, and must wait.
-- `more` may have:
--   knobs      what a search may change; see knobs.lua
--   weapons    { shots, poison }, if not shots alone
--   in_quarry  true to play on that map, where `start(tactic, seat)` gives each hunter's first place
--   referee    a function of the bout that runs beside the hunters
function Arena.contest(tactics, team_size, turn, more)
    local exploit = setmetatable({ tactics = tactics, team_size = team_size, turn = turn }, { __index = more })
    exploit.knobs = exploit.knobs or {}
    local contest = contests[agro.options.play or "farm"] or error("play must be farm, search, tactic or stand", 0)
    local entries = {}
    for _, foe in ipairs(list_foes()) do
        contest(exploit, foe, function(entry)
            table.insert(entries, entry)
        end)
    end
    local function play(bot)
        entries[(bot.index - 1) % #entries + 1]()
    end
    return { play = play, count = #entries, seconds = 600 }
end

return Arena
