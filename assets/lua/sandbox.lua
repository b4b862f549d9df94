-- Runs before any script. It puts files, the environment, programs, native code and bytecode behind the user's trust,
-- and returns the function that runs a script. The real functions live on only as locals here.

---@class Host
---@field to_read fun(name: string): string Each of these four gives whole paths, or raises an error if it is refused.
---@field to_write fun(name: string): string
---@field to_remove fun(name: string): string
---@field to_move fun(from: string, to: string): string, string
---@field code fun(name: string): string?, string?
---@field module_code fun(name: string): string?, string? For `require`, which reaches further than reading does.
---@field has_module_file fun(name: string): boolean
---@field is_in_data_folder fun(): boolean
---@field folder fun(next: string?): string Returns the one before.
---@field in_folder fun(call: function, ...): any ... Makes a call with the script's folder as that of the process.
---@field run_python fun(name: string)
---@field require_trust fun(deed: string) For a deed that could lead to any other.
---@field require_consent fun(deed: string) For a deed that the user can allow alone.
---@field is_overdue fun(): boolean
---@field set_hook fun()
---@field write fun(text: string)
---@field words_of fun(value: any): string? The text of an error that one of our own functions raised.
---@field golly table<string, function>
---@field lifelens table<string, any>
---@field modules table<string, string>
---@field megabytes integer
local host = ...

local error, pairs, select, tostring, type, xpcall, load = error, pairs, select, tostring, type, xpcall, load
local find, gmatch, gsub, lower, match = string.find, string.gmatch, string.gsub, string.lower, string.match
local getinfo, concat, package = debug.getinfo, table.concat, package
local ABORT = "GOLLY: ABORT SCRIPT"

---@generic T: table
---@param from T
---@return T
local function copy_of(from)
    local copy = {}
    for key, value in pairs(from) do copy[key] = value end
    return copy
end

-- Errors. Scripts expect them to be strings.

---The innermost line of the script's own code that is running.
---@return string
local function place()
    for level = 2, 200 do
        local frame = getinfo(level, "Sl")
        if not frame then break end
        if frame.currentline > 0 and not find(frame.source, "^=%[") then
            return frame.short_src .. ":" .. frame.currentline .. ": "
        end
    end
    return ""
end

---@param fault any
---@return any
local function as_string(fault)
    local words = type(fault) == "userdata" and host.words_of(fault)
    if not words then return fault end
    if words == ABORT then return words end
    return place() .. words
end

---A script that the user has stopped cannot catch its way on for ever.
---@param is_ok boolean
---@return boolean, any ...
local function caught(is_ok, ...)
    if is_ok then return true, ... end
    if host.is_overdue() then error(ABORT, 0) end
    return false, as_string((...))
end

---@param body function
function pcall(body, ...) return caught(xpcall(body, as_string, ...)) end

---@param body function
---@param handler fun(fault: any): any
function _G.xpcall(body, handler, ...)
    return caught(xpcall(body, function(fault) return handler(as_string(fault)) end, ...))
end

local resume = coroutine.resume
function coroutine.resume(...) return caught(resume(...)) end

-- A coroutine can be stopped only by a hook that it got from its maker.
for _, name in ipairs { "create", "wrap" } do
    local make = coroutine[name]
    ---@param body function
    coroutine[name] = function(body)
        host.set_hook()
        return make(body)
    end
end

-- Output.

local real_io = copy_of(io)
local real_os = copy_of(os)

local stdout = { flush = function(self) return self end, setvbuf = function() return true end, close = function() end }

function stdout:write(...)
    host.write(concat({ ... }))
    return self
end

function print(...)
    local parts = { ... }
    for index = 1, select("#", ...) do parts[index] = tostring(parts[index]) end
    host.write(concat(parts, "\t") .. "\n")
end

local output = stdout
io.stdout = stdout
function io.write(...) return output:write(...) end
function io.flush() return output:flush() end
---@param file file*?
function io.close(file) return (file or output):close() end

-- Files.

---@param name string
---@param mode string?
function io.open(name, mode)
    mode = mode or "r"
    if mode == "r" or mode == "rb" then return real_io.open(host.to_read(name), mode) end
    local path = host.to_write(name)
    -- These two modes also read what the file already holds.
    if find(mode, "^[ra]%+") then host.to_read(name) end
    return real_io.open(path, mode)
end

---@param file string|file*|nil
function io.output(file)
    if type(file) == "string" then file = real_io.output(host.to_write(file)) end
    output = file or output
    return output
end

---@param file string|file*|nil
function io.input(file)
    if type(file) == "string" or type(file) == "number" then file = host.to_read(file) end
    return real_io.input(file)
end

---@param name string?
function io.lines(name, ...) return real_io.lines(name and host.to_read(name), ...) end
---@param name string
function os.remove(name) return real_os.remove(host.to_remove(name)) end
---@param from string
---@param to string
function os.rename(from, to) return real_os.rename(host.to_move(from, to)) end

local getdir = host.golly.getdir
local temporaries = 0
function os.tmpname()
    temporaries = temporaries + 1
    local name = getdir("temp") .. "lua_" .. temporaries
    real_io.open(name, "w"):close()
    return name
end

---The environment often holds keys and passwords.
---@param name string
---@return string?
function os.getenv(name)
    if type(name) ~= "string" then error("bad argument #1 to 'getenv' (string expected)", 2) end
    host.require_consent("read the environment variable " .. name)
    return real_os.getenv(name)
end

-- These would end or change the whole program.

---@param code boolean|integer|nil
function os.exit(code)
    local is_fine = code == nil or code == true or code == 0
    host.golly.exit(is_fine and "" or place() .. "the script exited with " .. tostring(code))
end

---@param locale string?
function os.setlocale(locale) return (locale == nil or locale == "" or locale == "C") and "C" or nil end

-- Programs. As in Golly, they start in the script's folder.

---@param command string
---@param mode string?
local function start(command, mode)
    if type(command) ~= "string" then error("a command must be a string", 3) end
    host.require_trust("run the command " .. command)
    return host.in_folder(real_io.popen, command, mode)
end
io.popen = start

---@param command string?
function os.execute(command)
    if command == nil then return true end
    local pipe, fault, code = start(command, "w")
    if not pipe then return nil, fault, code end
    return pipe:close()
end

-- Code.

---@param code string|fun(): string?
---@param name string?
---@param mode string?
local function load_code(code, name, mode, ...)
    local is_bytecode = type(code) == "string" and find(code, "^\27Lua")
    if is_bytecode then host.require_trust("load bytecode") end
    return load(code, name, is_bytecode and (mode or "b") or "t", ...)
end
_G.load = load_code

---@param read fun(name: string): string?, string?
---@param name string
---@param mode string?
local function load_with(read, name, mode, ...)
    local code, fault = read(name)
    if not code then return nil, fault end
    return load_code(code, "@" .. match(name, "[^/\\]*$"), mode, ...)
end

---@param name string
---@param mode string?
local function load_file(name, mode, ...) return load_with(host.code, name, mode, ...) end
loadfile = load_file

---@param name string
local function do_file(name)
    local chunk, fault = load_file(name)
    if not chunk then error(fault, 0) end
    return chunk()
end
dofile = do_file

---@param deed string
---@param real function
---@return function
local function with_trust(deed, real)
    return function(...)
        host.require_trust(deed)
        return real(...)
    end
end

---@param module string
---@param templates string
---@return string?, string?
local function search(module, templates)
    local stem = gsub(module, "%.", "/")
    for template in gmatch(templates, "[^;]+") do
        local name = gsub(template, "%?", { ["?"] = stem })
        if host.has_module_file(name) then return name end
    end
    return nil, "no file for it in " .. templates
end

package.path = "./?.lua;./?/init.lua"
package.cpath = host.golly.os() == "Windows" and "./?.dll" or "./?.so"
package.loadlib = with_trust("load native code", package.loadlib)
package.searchpath = search
package.searchers = {
    package.searchers[1],
    ---@param module string
    function(module)
        -- Any script can write to the data folder, so a file there must not stand in for a module of ours.
        if host.is_in_data_folder() and host.modules[gsub(module, "/", ".")] then return nil end
        local name, miss = search(module, package.path)
        if not name then return miss end
        local chunk, fault = load_with(host.module_code, name)
        return chunk or error(fault, 0), name
    end,
    ---@param module string
    function(module)
        if module == "oplus" or module == "gplus.NewCA" then
            error(place() .. module .. " needs Golly's overlay, which lifelens does not have", 0)
        end
        local name = gsub(module, "/", ".")
        return host.modules[name] and load(host.modules[name], "=[" .. name .. "]")
    end,
    ---@param module string
    function(module)
        local name = search(module, package.cpath)
        if not name then return nil end
        local chunk, fault = package.loadlib(host.to_read(name), "luaopen_" .. gsub(module, "%.", "_"))
        return chunk or error(fault, 0), name
    end,
}

-- All but two functions of the debug library reach into other code, this file's included.
for name, real in pairs(copy_of(debug)) do
    if name ~= "traceback" then debug[name] = with_trust("use debug." .. name, real) end
end

---@param subject integer|function
---@param fields string?
---@return table?
function debug.getinfo(subject, fields)
    local frame = getinfo(type(subject) == "number" and subject + 1 or subject, fields)
    if frame and frame.func ~= subject then frame.func = nil end
    return frame
end

-- The two tables.

local open = host.golly.open

---@param name string
function host.golly.open(name)
    if type(name) == "string" and find(lower(name), "%.py$") then return host.run_python(name) end
    if type(name) ~= "string" or not find(lower(name), "%.lua$") then return open(name) end
    local chunk, fault = load_file(name)
    if not chunk then error(fault, 0) end
    local folder = host.folder(match(name, "^(.*[/\\])"))
    local is_ok, fault = caught(xpcall(chunk, as_string))
    host.folder(folder)
    if not is_ok then error(fault, 0) end
end

---@return table<string, function>
function golly() return copy_of(host.golly) end
gollylib = golly
lifelens = host.lifelens

---@param fault any
---@return string
local function with_place(fault)
    fault = tostring(as_string(fault))
    return find(fault, "^[^%[\n][^\n]-:%d+:") and fault or place() .. fault
end

---A value as the console prints it: a table shows its first items, to some depth.
---@param value any
---@param depth integer
---@return string
local function shown(value, depth)
    if type(value) ~= "table" or depth == 0 then return tostring(value) end
    local parts = {}
    for key, item in next, value do
        if #parts == 60 then
            parts[#parts + 1] = "..."
            break
        end
        local is_in_order = key == #parts + 1
        local label = is_in_order and "" or tostring(key) .. " = "
        parts[#parts + 1] = label .. shown(item, depth - 1)
    end
    return "{" .. concat(parts, ", ") .. "}"
end

---@param code string
---@param name string
---@param is_line boolean
---@return string? fault
return function(code, name, is_line)
    ---@type function?, string?
    local chunk, fault
    local is_ok, stopped = xpcall(function()
        if is_line then
            g = golly()
            gp = require "gplus"
            chunk = load("return " .. code, "@" .. name, "t")
        end
        if not chunk then chunk, fault = load_code(code, "@" .. name) end
        if not chunk then return end
        local values = table.pack(chunk())
        if not is_line or values.n == 0 then return end
        for index = 1, values.n do values[index] = shown(values[index], 3) end
        print(table.unpack(values, 1, values.n))
    end, with_place)
    if is_ok then return fault end
    if find(stopped, "not enough memory$") then
        return (gsub(stopped, "not enough memory$", "")) .. (find(stopped, ":") and "" or name .. ": ")
            .. "the script passed the limit of " .. host.megabytes .. " MB of memory"
    end
    return stopped
end
