-- A mixed crowd: of every ten bots, five form a party, three grind alone and two kite.
local party, grinder, kiter = require("party"), require("grinder"), require("kiter")

return function(bot)
    local group, seat = (bot.index - 1) // 10, (bot.index - 1) % 10 + 1
    if seat <= 5 then
        return party({ id = bot.id, index = group * 5 + seat })
    end
    return (seat <= 8 and grinder or kiter)(bot)
end
