-- Writes a text in cells.
local g = golly()
local maketext = require("gplus.text").maketext

---@type string
local text = g.getstring("What shall it say?", "Hello, Life", "Banner")
maketext(text, "mono").display(text)
