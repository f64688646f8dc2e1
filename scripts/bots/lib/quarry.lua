-- The places of exploits/quarry.txt. Players can climb on what is drawn as water there, and monsters cannot.
local Quarry = { MAP = "quarry", HOME = { x = 48, y = 40 } }

-- Where the monster's way changes, along y: beyond the ledge's line it has none, and beyond the ridge's it must go
-- round. `out` is the direction from there to its home.
Quarry.BRINKS = {
    ledge = { y = 13, out = 1 },
    ridge = { y = 64, out = -1 },
}

-- What stops sight, as the least and greatest x and y.
Quarry.ROCKS = {
    pillar = { 72, 38, 76, 42 },
    block = { 12, 34, 24, 46 },
    wall = { 68, 16, 70, 30 },
}

return Quarry
