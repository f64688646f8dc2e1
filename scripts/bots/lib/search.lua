-- A search for the cheapest kill of one monster. It tries the bot's own tactics, then chance ones until half its tries
-- are spent, and then variations of the best so far. Several tasks may play its tries at once.
local Knobs = require("lib.knobs")

local Search = {}
Search.__index = Search

function Search.new(knobs, tactics, tries)
    return setmetatable({ knobs = knobs, tactics = tactics, tries = tries, begun = 0, ended = 0 }, Search)
end

-- Nil when none is left.
function Search:next_tactic()
    if self.begun == self.tries then
        return nil
    end
    self.begun = self.begun + 1
    if self.tactics[self.begun] then
        return Knobs.complete(self.knobs, self.tactics[self.begun])
    end
    if self.best and self.begun > self.tries / 2 then
        return Knobs.vary(self.knobs, self.best.tactic)
    end
    return Knobs.draw(self.knobs)
end

-- Lower is better. A kill that is too quick to be judged must not hide one that is judged, and with no kill at all the
-- try that came nearest leads on.
local function merits(bout)
    local score = bout.score
    if score.kills > 0 then
        return { score.judged_kills > 0 and 1 or 2, score.damage, score.fight_seconds }
    end
    return { 3, bout.least_hp, score.damage }
end

local function beats(bout, best)
    local ours, theirs = merits(bout), merits(best)
    for i = 1, #ours do
        if ours[i] ~= theirs[i] then
            return ours[i] < theirs[i]
        end
    end
    return false
end

-- Returns the best bout once this was the last.
function Search:report(bout)
    if not self.best or beats(bout, self.best) then
        self.best = bout
    end
    self.ended = self.ended + 1
    return self.ended == self.tries and self.best or nil
end

return Search
