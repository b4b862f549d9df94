-- The functions that a Python script calls, by name. They are Lua's own, and this file holds all that differs.

---@type table<string, function>
local functions = golly()
local g = golly()

-- Python passes these flags as numbers, and Lua takes even 0 for true. Each has its place among the arguments.
---@type table<string, integer>
local flags = { autoupdate = 1, check = 1, getevent = 1, shrink = 1, note = 2, warn = 2, opendialog = 5 }
for name, place in pairs(flags) do
    functions[name] = function(...)
        local arguments = table.pack(...)
        if arguments[place] ~= nil then arguments[place] = arguments[place] ~= 0 end
        return g[name](table.unpack(arguments, 1, arguments.n))
    end
end

---@return integer[] list The width and the height, and then the cells.
function functions.getclip()
    local width, height, cells = g.getclip()
    return table.move(cells, 1, #cells, 3, { width, height })
end

-- Golly has kept these four for old Python scripts.

function functions.appdir() return g.getdir("app") end

function functions.datadir() return g.getdir("data") end

---@type table<string, string>
local characters = {
    space = " ", enter = "\r", ["return"] = "\r", tab = "\t", delete = "\b",
    left = "\28", right = "\29", up = "\30", down = "\31",
}

---@return string character It is empty if no key has been pressed.
function functions.getkey()
    local key, modifiers = g.getevent():match("^key (%S+) (%S+)")
    if not key then return "" end
    if modifiers:find("shift") and #key == 1 then return key:upper() end
    return characters[key] or #key == 1 and key or ""
end

---@param character string
function functions.dokey(character)
    if character == "" then return end
    local key = character:lower()
    for name, known in pairs(characters) do
        if known == character then key = name end
    end
    g.doevent("key " .. key .. (character:find("^%u") and " shift" or " none"))
end

---@type table<string, string[]>
local names = { golly = {}, lifelens = {} }
for name in pairs(functions) do table.insert(names.golly, name) end
for name, value in pairs(lifelens) do
    if type(value) == "function" then
        functions["lifelens." .. name] = value
        table.insert(names.lifelens, name)
    end
end

-- The rest serves our own Python modules.

---@param module string
functions["python.names"] = function(module) return names[module] end

functions["python.version"] = function() return lifelens.version end

---@param module string One of the modules of gplus that hold patterns.
---@return table<string, integer[]>
functions["python.patterns"] = function(module)
    local patterns = {}
    for name, pattern in pairs(require(module)) do patterns[name] = pattern.array end
    return patterns
end

---@param conduit string
---@return table transform Where the conduit leaves the Herschel.
functions["python.transform"] = function(conduit) return require("gplus.objects")[conduit].transform end

---@param text string
---@param font string
---@return integer[]
functions["python.text"] = function(text, font) return require("gplus.text").maketext(text, font).array end

return functions
