-- Makes it an error to read a global that was never assigned, or to create one inside a function.

---@type table<any, boolean>
local declared = {}
local meta = getmetatable(_G) or {}

---Of the code that touched the global: "main", "Lua" or "C".
---@return string
local function kind_of_caller()
    return (debug.getinfo(3, "S") or { what = "C" }).what
end

---@param globals table
---@param name any
---@param value any
function meta.__newindex(globals, name, value)
    if not declared[name] and kind_of_caller() == "Lua" then
        error("assign to undeclared variable '" .. tostring(name) .. "'", 2)
    end
    declared[name] = true
    rawset(globals, name, value)
end

---@param name any
function meta.__index(_, name)
    if not declared[name] and kind_of_caller() ~= "C" then
        error("variable '" .. tostring(name) .. "' is not declared", 2)
    end
end

setmetatable(_G, meta)
