-- __gc behaves as in plain Lua.
local log = ""
local logging = { __gc = function(object) log = log .. object.name end }

local function collected()
    collectgarbage()
    local result = log
    log = ""
    return result
end

local at_end = setmetatable({}, { __gc = function() print("finalized at the end") end })

return function()
    collectgarbage("stop")
    local kept = setmetatable({ name = "k" }, logging)
    setmetatable({ name = "a" }, logging)
    setmetatable(setmetatable({ name = "b" }, logging), logging)
    setmetatable(setmetatable({ name = "c" }, logging), nil)
    assert(collected() == "ba" and collected() == "")
    assert(getmetatable(kept) == logging and logging.__gc)

    local again = {}
    function again.__gc(object)
        log = log .. "r"
        object.lives = object.lives - 1
        if object.lives > 0 then setmetatable(object, again) end
    end
    setmetatable({ lives = 2 }, again)
    assert(collected() == "r" and collected() == "r" and collected() == "")

    assert(not pcall(setmetatable, setmetatable({}, { __metatable = false }), {}))
    assert(not pcall(setmetatable, {}, 5) and not pcall(setmetatable, {}))
    assert(at_end)
end
