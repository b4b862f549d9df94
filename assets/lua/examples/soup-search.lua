-- Tries many small soups, and leaves the one that lasts longest.
local g = golly()

---@type integer?
local count = math.tointeger(tonumber(g.getstring("How many soups of 16 by 16 cells?", "200", "Soup search")))
if not count or count < 1 then g.exit("That is not a count.") end

local best = { seed = 1, lifespan = 0 }
for seed = 1, count do
    local lifespan = lifelens.census(lifelens.soup(16, 16, seed)).lifespan or 0
    if lifespan > best.lifespan then best = { seed = seed, lifespan = lifespan } end
    if seed % 50 == 0 then g.show(seed .. " soups; the best lasts " .. best.lifespan .. " generations") end
end

g.new("Soup " .. best.seed)
g.putcells(lifelens.soup(16, 16, best.seed))
g.show(("Soup %d lasts %d generations."):format(best.seed, best.lifespan))
