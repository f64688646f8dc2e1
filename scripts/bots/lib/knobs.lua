-- The distances, timings and routes that make up an exploit bot's tactic. A knob is { NAME, DEFAULT } with either
-- `among`, its choices, or `from`, `to` and `by`. A third of chance draws give its `often`, if it has one.
local Knobs = {}

local function show(value)
    return type(value) == "number" and ("%g"):format(value) or tostring(value)
end

-- Through its text, so that a printed tactic is exactly the one that was played.
local function nearest_notch(knob, value)
    local notch = math.floor((math.min(math.max(value, knob.from), knob.to) - knob.from) / knob.by + 0.5)
    return tonumber(show(knob.from + notch * knob.by))
end

local function draw(knob)
    if knob.among then
        return knob.among[math.random(#knob.among)]
    end
    if knob.often and math.random(3) == 1 then
        return knob.often
    end
    return nearest_notch(knob, knob.from + math.random() * (knob.to - knob.from))
end

local function nudge(knob, value)
    if knob.among then
        return draw(knob)
    end
    local most = math.max((knob.to - knob.from) / 6, knob.by)
    return nearest_notch(knob, value + (2 * math.random() - 1) * most)
end

-- A tactic with every knob set by `value_of(knob)`, and named NAME=VALUE,...
local function make(knobs, value_of)
    local tactic, words = {}, {}
    for i, knob in ipairs(knobs) do
        tactic[knob[1]] = value_of(knob)
        words[i] = knob[1] .. "=" .. show(tactic[knob[1]])
    end
    tactic.name = table.concat(words, ",")
    return tactic
end

function Knobs.complete(knobs, given)
    return make(knobs, function(knob)
        if given[knob[1]] == nil then
            return knob[2]
        end
        return given[knob[1]]
    end)
end

function Knobs.draw(knobs)
    return make(knobs, draw)
end

-- Changes one knob, and each of the others one time in four.
function Knobs.vary(knobs, tactic)
    local chosen = knobs[math.random(#knobs)]
    return make(knobs, function(knob)
        if knob == chosen or math.random(4) == 1 then
            return nudge(knob, tactic[knob[1]])
        end
        return tactic[knob[1]]
    end)
end

local function read_value(knob, text)
    local choices = {}
    for i, choice in ipairs(knob.among or {}) do
        if show(choice) == text then
            return choice
        end
        choices[i] = show(choice)
    end
    local number = not knob.among and tonumber(text)
    if number and number >= knob.from and number <= knob.to then
        return number
    end
    local wanted = knob.among and table.concat(choices, " or ") or ("from %g to %g"):format(knob.from, knob.to)
    error(("--tactic: %s must be %s, not '%s'"):format(knob[1], wanted, text), 0)
end

-- The reverse of a tactic's name. Knobs that are left out have their defaults.
function Knobs.read(knobs, text)
    local by_name, names, given = {}, {}, {}
    for i, knob in ipairs(knobs) do
        by_name[knob[1]], names[i] = knob, knob[1]
    end
    for word in text:gmatch("[^,]+") do
        local name, value = word:match("^([^=]*)=?(.*)$")
        if not by_name[name] then
            error(("--tactic: this bot has no '%s'; it has %s"):format(name, table.concat(names, ", ")), 0)
        end
        given[name] = read_value(by_name[name], value)
    end
    return Knobs.complete(knobs, given)
end

return Knobs
