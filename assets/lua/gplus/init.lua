-- Helpers for scripts, with the interface of Golly's gplus.

local g = golly()

---@alias Cells integer[]
---@alias Matrix integer[] By rows.
---@alias Move { [1]: integer, [2]: integer, [3]: Matrix } A shift, which follows the matrix.

local gp = {
    inside = 0, outside = 1,
    left_right = 0, top_bottom = 1, up_down = 1,
    clockwise = 0, anticlockwise = 1,
    draw = "Draw", pick = "Pick", select = "Select", move = "Move", zoomin = "Zoom In", zoomout = "Zoom Out",
    identity = { 1, 0, 0, 1 }, flip = { -1, 0, 0, -1 },
    flip_x = { -1, 0, 0, 1 }, flip_y = { 1, 0, 0, -1 },
    swap_xy = { 0, 1, 1, 0 }, swap_xy_flip = { 0, -1, -1, 0 },
    rcw = { 0, -1, 1, 0 }, rccw = { 0, 1, -1, 0 },
}

-- Numbers, arrays and strings.

---Towards zero.
---@param number number
---@return integer
function gp.int(number) return (number < 0 and math.ceil or math.floor)(number) end

---Halves go away from zero.
---@param number number
---@return integer
function gp.round(number) return gp.int(number + (number < 0 and -0.5 or 0.5)) end

---@param better fun(a: number, b: number): number
---@return fun(numbers: number[]): number?
local function best_by(better)
    return function(numbers)
        local best = numbers[1]
        for index = 2, #numbers do best = better(best, numbers[index]) end
        return best
    end
end
gp.min, gp.max = best_by(math.min), best_by(math.max)

---@param first any[]
---@param second any[]
---@return boolean
function gp.equal(first, second)
    local same = 0
    while same < #first and first[same + 1] == second[same + 1] do same = same + 1 end
    return same == #first and same == #second
end

---Commas may stand anywhere in it.
---@param text string
---@return boolean
function gp.validint(text) return text:gsub(",", ""):find("^[-+]?%d+$") ~= nil end

---A last part that is empty is left out.
---@param text string
---@param separator string? Plain text, and a space by default.
---@return string ...
function gp.split(text, separator)
    separator = separator or " "
    if text == "" or separator == "" then return text end
    local parts, from = {}, 1
    while from <= #text do
        local cut = text:find(separator, from, true) or #text + 1
        parts[#parts + 1] = text:sub(from, cut - 1)
        from = cut + #separator
    end
    return table.unpack(parts)
end

---For xpcall: adds the calls that led to an error.
---@param fault any
---@return any
function gp.trace(fault)
    if type(fault) ~= "string" or fault == "" then return fault end
    local lines = { fault, "" }
    for line in debug.traceback(nil, 2):gmatch("\t([^\n]+)") do
        if not line:find("^[%[(]") then lines[#lines + 1] = line end
    end
    return table.concat(lines, "\n")
end

-- The universe and the view.

---@return integer, integer
function gp.getposint()
    local x, y = g.getpos()
    return math.tointeger(x + 0), math.tointeger(y + 0)
end

---@param x integer
---@param y integer
function gp.setposint(x, y) g.setpos(x, y) end

---A cell that lies halfway between two goes to the side of the end.
---@param x integer
---@param y integer
---@param end_x integer
---@param end_y integer
---@param state integer?
function gp.drawline(x, y, end_x, end_y, state)
    local steps = math.max(math.abs(end_x - x), math.abs(end_y - y), 1)
    ---@type fun(from: integer, to: integer, step: integer): integer
    local function along(from, to, step)
        local distance = (2 * step * math.abs(to - from) + steps) // (2 * steps)
        return to < from and from - distance or from + distance
    end
    for step = 0, steps do g.setcell(along(x, end_x, step), along(y, end_y, step), state or 1) end
end

-- Rectangles.

---@param area integer[]
---@return integer left, integer top, integer right, integer bottom
function gp.getedges(area)
    local x, y, width, height = table.unpack(area)
    return x, y, x + width - 1, y + height - 1
end

---@param area integer[]
---@return table
function gp.rect(area)
    if #area == 0 then return { empty = true } end
    local x, y, width, height = table.unpack(area)
    if #area ~= 4 or width <= 0 or height <= 0 then
        error("a rectangle is {} or {x, y, width, height}, with a width and a height above 0", 2)
    end
    local rect = { empty = false, x = x, y = y, wd = width, ht = height, width = width, height = height }
    rect.left, rect.top, rect.right, rect.bottom = gp.getedges(area)
    function rect.visible() return g.visrect({ rect.x, rect.y, rect.wd, rect.ht }) end
    return rect
end

---@param cells Cells|Pattern
---@return table rect
function gp.getminbox(cells)
    cells = cells.array or cells
    local stride = 2 + #cells % 2
    local xs, ys = {}, {}
    for cell = 1, #cells // stride do
        xs[cell], ys[cell] = table.unpack(cells, (cell - 1) * stride + 1, cell * stride)
    end
    local left, top = gp.min(xs), gp.min(ys)
    return gp.rect(left and { left, top, gp.max(xs) - left + 1, gp.max(ys) - top + 1 } or {})
end

-- Patterns.

---@param first Move
---@param second Move
---@return Move
function gp.compose(first, second)
    local outer, inner = second[3], first[3]
    ---@type fun(x: integer, y: integer): integer, integer
    local function turned(x, y) return outer[1] * x + outer[2] * y, outer[3] * x + outer[4] * y end
    local x, y = turned(first[1], first[2])
    local xx, yx = turned(inner[1], inner[3])
    local xy, yy = turned(inner[2], inner[4])
    return { x + second[1], y + second[2], { xx, xy, yx, yy } }
end

---@class Pattern Its functions are called with a dot. `a + b` joins two, and `a[n]` is its nth generation.
---@field array Cells
---@field t fun(x: integer|Move, y: integer?, matrix: Matrix?): Pattern
---@field put fun(x: integer?, y: integer?, matrix: Matrix?, mode: string?)
---@field display fun(title: string?, x: integer?, y: integer?, matrix: Matrix?, mode: string?)
---@field save fun(path: string)
---@field transform Move? That of a conduit.
local Pattern = {}

---@param cells Cells
---@return Pattern
local function pattern_of(cells)
    local self = { array = cells, add = Pattern.__add, evolve = Pattern.__index }
    function self.t(x, y, matrix)
        if type(x) == "table" then return self.t(table.unpack(x)) end
        return pattern_of(g.transform(self.array, x, y, table.unpack(matrix or gp.identity)))
    end
    function self.put(x, y, matrix, mode)
        matrix = matrix or gp.identity
        g.putcells(self.array, x, y, matrix[1], matrix[2], matrix[3], matrix[4], mode)
    end
    function self.display(title, ...)
        g.new(title or "untitled")
        self.put(...)
        g.fit()
        g.setcursor(gp.zoomin)
    end
    function self.save(path) g.store(self.array, path) end
    return setmetatable(self, Pattern)
end

---@param first Pattern
---@param second Pattern
---@return Pattern
function Pattern.__add(first, second) return pattern_of(g.join(first.array, second.array)) end

---@param self Pattern
---@param generations any
---@return Pattern?
function Pattern.__index(self, generations)
    return tonumber(generations) and pattern_of(g.evolve(self.array, generations))
end

---The shift and the matrix apply only to text.
---@param source string|Cells|Pattern|nil
---@param x integer?
---@param y integer?
---@param matrix Matrix?
---@return Pattern
function gp.pattern(source, x, y, matrix)
    if type(source) == "string" then return pattern_of(g.parse(source, x, y, table.unpack(matrix or gp.identity))) end
    source = source or {}
    if type(source) ~= "table" then error("a pattern is made of text, a cell array or another pattern", 2) end
    return pattern_of(g.join(source.array or source, {}))
end

-- Timers, in milliseconds.

---@type table<string|integer, { name: string, start: number, value: number, depth: integer }> By name, and in order.
local timers = {}
local depth = 0

---@param name string?
function gp.timerstart(name)
    name = tostring(name or "")
    if not timers[name] then
        timers[name] = { name = name, start = 0, value = 0, depth = depth }
        timers[#timers + 1] = timers[name]
    end
    depth = depth + 1
    timers[name].start = g.millisecs()
end

---@param name string?
---@return number
function gp.timersave(name)
    local timer, now = timers[tostring(name or "")], g.millisecs()
    if not timer then return 0 end
    depth = depth - 1
    timer.value, timer.start, timer.depth = now - timer.start, now, depth
    return timer.value
end

---@param name string?
---@return number
function gp.timervalue(name) return (timers[tostring(name or "")] or { value = 0 }).value end

function gp.timerresetall() timers, depth = {}, 0 end

---Braces hold the timers that ran within another. It resets them all.
---@param decimals integer?
---@return string
function gp.timervalueall(decimals)
    local words, open = {}, 0
    for _, timer in ipairs(timers) do
        if timer.depth ~= open then words[#words + 1] = timer.depth > open and "{" or "}" end
        open = timer.depth
        words[#words + 1] = ("%s %." .. math.max(decimals or 1, 0) .. "fms"):format(timer.name, timer.value)
    end
    gp.timerresetall()
    return table.concat(words, " ") .. (" }"):rep(open)
end

return gp
