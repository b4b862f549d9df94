-- Prints what two gliders leave when they meet head on, lane by lane.
local g = golly()
local gp = require "gplus"

g.new("Collisions")
g.setrule("B3/S23")
local glider = gp.pattern("bo$2bo$3o!")

for lane = 0, 6 do
    local pair = glider + glider.t(14 + lane, 14, gp.flip)
    ---@type string[]
    local left = {}
    for _, object in ipairs(lifelens.census(pair.array).objects) do
        left[#left + 1] = object.count .. " " .. (object.name or object.apgcode)
    end
    print("Lane " .. lane .. ": " .. (#left > 0 and table.concat(left, ", ") or "nothing"))
    pair.put(lane % 4 * 80, lane // 4 * 80)
end
g.fit()
