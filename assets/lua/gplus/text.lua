-- Text as cells, in the three fonts that Golly's scripts expect.

local g = golly()
local gp = require "gplus"

---@alias Glyph { [1]: string, [2]: integer, [3]: integer, [4]: integer } RLE, its corner, and the width.

-- Eric Angelini's digits.
---@type table<string, Glyph>
local angelini = {
    ["0"] = { "3o$obo$obo$obo$3o", 0, -5, 4 },
    ["1"] = { "o$o$o$o$o", 0, -5, 2 },
    ["2"] = { "3o$2bo$3o$o$3o", 0, -5, 4 },
    ["3"] = { "3o$2bo$3o$2bo$3o", 0, -5, 4 },
    ["4"] = { "obo$obo$3o$2bo$2bo", 0, -5, 4 },
    ["5"] = { "3o$o$3o$2bo$3o", 0, -5, 4 },
    ["6"] = { "3o$o$3o$obo$3o", 0, -5, 4 },
    ["7"] = { "3o$2bo$2bo$2bo$2bo", 0, -5, 4 },
    ["8"] = { "3o$obo$3o$obo$3o", 0, -5, 4 },
    ["9"] = { "3o$obo$3o$2bo$3o", 0, -5, 4 },
    [" "] = { "", 0, 0, 2 },
    ["-"] = { "", 0, 0, 0 },
}

-- Digits that are still lifes.
---@type table<string, Glyph>
local snakial = {
    ["0"] = { [[
        2b2obo$2bob2o$2o4b2o$o5bo$bo5bo$2o4b2o$o5bo$bo5bo$2o4b2o$o5bo$bo5bo$2o4b2o$2b2obo$2bob2o]], 0, -14, 10 },
    ["1"] = { "2o$bo$o$2o2$2o$bo$o$2o2$2o$bo$o$2o", 1, -14, 6 },
    ["2"] = { "2b2obo$2bob2o$6b2o$6bo$7bo$6b2o$2b2obo$2bob2o$2o$o$bo$2o$2b2obo$2bob2o", 0, -14, 10 },
    ["3"] = { "2obo$ob2o$4b2o$4bo$5bo$4b2o$2obo$ob2o$4b2o$4bo$5bo$4b2o$2obo$ob2o", 0, -14, 8 },
    ["4"] = { "2o3b2o$2o3b2o2$2o3b2o$obobobo$2bobo$b2obo$5b2o$6bo$5bo$5b2o$6bo$5bo$5b2o", 0, -14, 9 },
    ["5"] = { "2b2obo$2bob2o$2o$o$bo$2o$2b2obo$2bob2o$6b2o$6bo$7bo$6b2o$2b2obo$2bob2o", 0, -14, 10 },
    ["6"] = { [[
        2b2obo$2bob2o$2o$o$bo$2o$2b2obo$2bob2o$2o4b2o$o5bo$bo5bo$2o4b2o$2b2obo$2bob2o]], 0, -14, 10 },
    ["7"] = { "ob2o$2obo$4b2o$5bo$4bo$4b2o$2b2o$3bo$2bo$2b2o$2o$bo$o$2o", 0, -14, 8 },
    ["8"] = { [[
        2b2obo$2bob2o$2o4b2o$o5bo$bo5bo$2o4b2o$2b2obo$2bob2o$2o4b2o$o5bo$bo5bo$2o4b2o$2b2obo$2bob2o]], 0, -14, 10 },
    ["9"] = { [[
        2b2obo$2bob2o$2o4b2o$o5bo$bo5bo$2o4b2o$2b2obo$2bob2o$6b2o$6bo$7bo$6b2o$2b2obo$2bob2o]], 0, -14, 10 },
    ["-"] = { "2obo$ob2o", 0, -8, 6 },
}

-- All of ASCII, six cells apart.
---@type table<string, string>
local mono = {
    [" "] = "", ["!"] = "2bo$2bo$2bo$2bo$2bo2$2bo", ["\""] = "bobo$bobo$bobo",
    ["#"] = "bobo$bobo$5o$bobo$5o$bobo$bobo", ["$"] = "b3o$obobo$obo$b3o$2bobo$obobo$b3o",
    ["%"] = "2o2bo$2o2bo$3bo$2bo$bo$o2b2o$o2b2o", ["&"] = "b2o$o2bo$o2bo$b2o$o2bo$o2bo$b2obo", ["'"] = "2bo$2bo$2bo",
    ["("] = "3bo$2bo$2bo$2bo$2bo$2bo$3bo", [")"] = "bo$2bo$2bo$2bo$2bo$2bo$bo", ["*"] = "$obobo$b3o$5o$b3o$obobo",
    ["+"] = "$2bo$2bo$5o$2bo$2bo", [","] = "6$2bo$2bo$bo", ["-"] = "3$5o", ["."] = "6$2bo",
    ["/"] = "3bo$3bo$2bo$2bo$2bo$bo$bo", ["0"] = "b3o$o3bo$o2b2o$obobo$2o2bo$o3bo$b3o",
    ["1"] = "2bo$b2o$2bo$2bo$2bo$2bo$b3o", ["2"] = "b3o$o3bo$4bo$3bo$2bo$bo$5o",
    ["3"] = "b3o$o3bo$4bo$2b2o$4bo$o3bo$b3o", ["4"] = "3bo$2b2o$bobo$o2bo$5o$3bo$3bo",
    ["5"] = "5o$o$o$b3o$4bo$o3bo$b3o", ["6"] = "b3o$o$o$4o$o3bo$o3bo$b3o", ["7"] = "5o$4bo$3bo$2bo$bo$o$o",
    ["8"] = "b3o$o3bo$o3bo$b3o$o3bo$o3bo$b3o", ["9"] = "b3o$o3bo$o3bo$b4o$4bo$4bo$b3o", [":"] = "2$2bo4$2bo",
    [";"] = "2$2bo4$2bo$2bo$bo", ["<"] = "$3bo$2bo$bo$2bo$3bo", ["="] = "2$5o2$5o", [">"] = "$bo$2bo$3bo$2bo$bo",
    ["?"] = "b3o$o3bo$4bo$2b2o$2bo2$2bo", ["@"] = "b3o$o3bo$ob3o$obobo$ob2o$o$b3o",
    ["A"] = "b3o$o3bo$o3bo$5o$o3bo$o3bo$o3bo", ["B"] = "4o$o3bo$o3bo$4o$o3bo$o3bo$4o",
    ["C"] = "b3o$o3bo$o$o$o$o3bo$b3o", ["D"] = "4o$o3bo$o3bo$o3bo$o3bo$o3bo$4o", ["E"] = "5o$o$o$3o$o$o$5o",
    ["F"] = "5o$o$o$3o$o$o$o", ["G"] = "b3o$o3bo$o$o2b2o$o3bo$o3bo$b3o", ["H"] = "o3bo$o3bo$o3bo$5o$o3bo$o3bo$o3bo",
    ["I"] = "b3o$2bo$2bo$2bo$2bo$2bo$b3o", ["J"] = "2b3o$3bo$3bo$3bo$3bo$o2bo$b2o",
    ["K"] = "o3bo$o2bo$obo$2o$obo$o2bo$o3bo", ["L"] = "o$o$o$o$o$o$5o",
    ["M"] = "o3bo$2ob2o$obobo$obobo$o3bo$o3bo$o3bo", ["N"] = "o3bo$2o2bo$obobo$o2b2o$o3bo$o3bo$o3bo",
    ["O"] = "b3o$o3bo$o3bo$o3bo$o3bo$o3bo$b3o", ["P"] = "4o$o3bo$o3bo$4o$o$o$o",
    ["Q"] = "b3o$o3bo$o3bo$o3bo$obobo$o2bo$b2obo", ["R"] = "4o$o3bo$o3bo$4o$o2bo$o3bo$o3bo",
    ["S"] = "b3o$o3bo$o$b3o$4bo$o3bo$b3o", ["T"] = "5o$2bo$2bo$2bo$2bo$2bo$2bo",
    ["U"] = "o3bo$o3bo$o3bo$o3bo$o3bo$o3bo$b3o", ["V"] = "o3bo$o3bo$o3bo$o3bo$o3bo$bobo$2bo",
    ["W"] = "o3bo$o3bo$o3bo$obobo$obobo$2ob2o$o3bo", ["X"] = "o3bo$o3bo$bobo$2bo$bobo$o3bo$o3bo",
    ["Y"] = "o3bo$o3bo$bobo$2bo$2bo$2bo$2bo", ["Z"] = "5o$4bo$3bo$2bo$bo$o$5o",
    ["["] = "2b2o$2bo$2bo$2bo$2bo$2bo$2b2o", ["\\"] = "bo$bo$2bo$2bo$2bo$3bo$3bo",
    ["]"] = "b2o$2bo$2bo$2bo$2bo$2bo$b2o", ["^"] = "2bo$bobo$o3bo", ["_"] = "6$5o", ["`"] = "o$bo",
    ["a"] = "2$b4o$o3bo$o3bo$o3bo$b4o", ["b"] = "o$o$4o$o3bo$o3bo$o3bo$4o", ["c"] = "2$b4o$o$o$o$b4o",
    ["d"] = "4bo$4bo$b4o$o3bo$o3bo$o3bo$b4o", ["e"] = "2$b3o$o3bo$5o$o$b4o", ["f"] = "2b2o$bo2bo$bo$3o$bo$bo$bo",
    ["g"] = "2$b3o$o3bo$o3bo$o3bo$b4o$4bo$b3o", ["h"] = "o$o$ob2o$2o2bo$o3bo$o3bo$o3bo",
    ["i"] = "$2bo2$2bo$2bo$2bo$2b2o", ["j"] = "$3bo2$3bo$3bo$3bo$3bo$o2bo$b2o", ["k"] = "o$o$o2bo$obo$3o$o2bo$o3bo",
    ["l"] = "b2o$2bo$2bo$2bo$2bo$2bo$2b2o", ["m"] = "2$bobo$obobo$obobo$o3bo$o3bo",
    ["n"] = "2$4o$o3bo$o3bo$o3bo$o3bo", ["o"] = "2$b3o$o3bo$o3bo$o3bo$b3o", ["p"] = "2$4o$o3bo$o3bo$o3bo$4o$o$o",
    ["q"] = "2$b4o$o3bo$o3bo$o3bo$b4o$4bo$4bo", ["r"] = "2$ob2o$2o2bo$o$o$o", ["s"] = "2$b4o$o$b3o$4bo$4o",
    ["t"] = "$2bo$5o$2bo$2bo$2bo$3b2o", ["u"] = "2$o3bo$o3bo$o3bo$o3bo$b4o", ["v"] = "2$o3bo$o3bo$o3bo$bobo$2bo",
    ["w"] = "2$o3bo$o3bo$obobo$2ob2o$o3bo", ["x"] = "2$o3bo$bobo$2bo$bobo$o3bo",
    ["y"] = "2$o3bo$o3bo$o3bo$o3bo$b4o$4bo$b3o", ["z"] = "2$5o$3bo$2bo$bo$5o", ["{"] = "3bo$2bo$2bo$bo$2bo$2bo$3bo",
    ["|"] = "2bo$2bo$2bo$2bo$2bo$2bo$2bo", ["}"] = "bo$2bo$2bo$3bo$2bo$2bo$bo", ["~"] = "2$bo$obobo$3bo",
}

---@param character string
---@param font string
---@return Glyph
local function glyph(character, font)
    if font == "mono" then return { mono[character] or mono["?"], 0, 0, 6 } end
    local glyphs = font:find("^ea") and angelini or snakial
    return glyphs[character] or glyphs["-"]
end

---@param text string
---@param font string? "mono", "EA" or "Snakial", which is the default.
---@return Pattern
local function maketext(text, font)
    local cells, pen = {}, 0
    for character in text:gmatch("[^\128-\191]") do
        local rle, x, y, width = table.unpack(glyph(character, (font or "snakial"):lower()))
        local part = g.parse(rle, pen + x, y)
        table.move(part, 1, #part, #cells + 1, cells)
        pen = pen + width
    end
    return gp.pattern(cells)
end

return { maketext = maketext }
