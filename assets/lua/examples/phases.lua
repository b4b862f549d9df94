-- Lays out the phases of the oscillator or spaceship in this tab, side by side in a new one.
local g = golly()
local gp = require "gplus"

if g.empty() then g.exit("There is no pattern.") end
---@type integer?
local period = lifelens.identify(nil, 1000).period
if not period then g.exit("The pattern does not repeat within 1,000 generations.") end

local phase, x = gp.pattern(g.getcells(g.getrect())), 0
g.addlayer()
g.setname("Phases")
for _ = 1, period do
    local box = gp.getminbox(phase)
    phase.put(x - box.left, -box.top)
    phase, x = phase[1], x + box.width + 8
end
g.fit()
g.show("The period is " .. period .. ".")
