-- Well-known objects of Life, each in the place and phase in which Golly's scripts expect it.

local gp = require "gplus"
local pattern = gp.pattern

---@type table<string, Pattern>
local objects = {
    aircraft_carrier = pattern("2o$o2bo$2b2o"),
    beacon = pattern("2o$o$3bo$2b2o"),
    beehive = pattern("b2o$o2bo$b2o", 0, -1),
    bheptomino = pattern("2o$b2o$2o$o"),
    biblocker = pattern([[
        18bo$17bob2o$17bob2o$18b2o2$7b2o12b2o$7b2o12b2o3$6bobo$5bo18b2o$2o2bo4bo10b2obo2bob2o$2obo2bob2o10b2o2bo
        4bo$4b2o19bo$26bobo]]),
    big_beacon = pattern("3o$3o$3o$3b3o$3b3o$3b3o"),
    blinker = pattern("3o", -1, 0),
    block = pattern("2o$2o"),
    blocker = pattern("6bobo$5bo$2o2bo4bo$2obo2bob2o$4b2o"),
    boat = pattern("2o$obo$bo"),
    clock = pattern("2bo$2o$2b2o$bo"),
    dart = pattern([[
        8bo$7bobo$6b2o$9bo$5bo3bo$2bo2bo$bobo2b4o$o2bo$bobo2b4o$2bo2bo$5bo3bo$9bo$6b2o$7bobo$8bo]], 0, -7),
    eater = pattern("2o$o$b3o$3bo"),
    galaxy = pattern("6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o", -4, -4),
    glider = pattern("b2o$2o$2bo"),
    heavyweight_volcano = pattern([[
        9bo$8bobo$6b3obo$5bo4b2obo$5bob2o3b2o6b2o$4b2obob2o9bobo$9bob5o6bo2bob2o$2bob2ob2obo5bo4b2obob2obo$5b2o
        5b4o8bo4bo$o3bobo2bo3bobo4b2obob4ob2o$o3bobo2b2obob2ob2o4bobo4bobo$5b2o3b3ob2obob3obo2b3o3bo$2bob2ob2ob
        2o13bobo2bobob2o$11bo6bobobobo2b2obobobo$4b2obobob2o6b2obobobo3bobobo$5bob2obo2bo7bob2o2b4ob2o$5bo4bobo
        8bo3b2o$4b2o4b2o8b2o3bo2bo$27b2o]]),
    herschel = pattern("3o$bo$b3o"),
    herschel_ghost = pattern("3o2$bobo"),
    honeyfarm = pattern("6bo$5bobo$5bobo$6bo2$b2o7b2o$o2bo5bo2bo$b2o7b2o2$6bo$5bobo$5bobo$6bo", -6, -6),
    hwss = pattern("6o$o5bo$o$bo4bo$3b2o"),
    lightweight_volcano = pattern([[
        3b2o2b2o$b3ob2ob3o$o10bo$b4o2b4o$4bo2bo$b2o6b2o$bo2bo2bo2bo$2b3o2b3o2$4ob2ob4o$o2b2o2b2o2bo]]),
    loaf = pattern("b2o$o2bo$obo$bo"),
    long_boat = pattern("2o$obo$bobo$2bo"),
    lwss = pattern("4o$o3bo$o$bo2bo"),
    middleweight_volcano = pattern([[
        3b7o$b3ob3ob3o$o4b3o4bo$b4obob3obo$11bo$ob2obobobo$2obobobob2o$4bo2bobo$5b2o2bo$9b2o]], -6, 0),
    mwss = pattern("5o$o4bo$o$bo3bo$3bo"),
    orion = pattern([[
        3b2o$3bobo$3bo$2obo$o4bo$ob2o6b3o$5b3o4b2o$6b3obobo$13bo$6bobo$5b2obo$6bo$4b2obo$7bo$5b2o]]),
    pentadecathlon = pattern("2bo4bo$2ob4ob2o$2bo4bo", 0, -1),
    pi = pattern("3o$obo$obo"),
    pond = pattern("b2o$o2bo$o2bo$b2o"),
    pulsar = pattern([[
        2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o]], -6, -6),
    queenbee = pattern("2o$2bo$3bo$3bo$3bo$2bo$2o"),
    rabbits = pattern("o3b3o$3o2bo$bo"),
    rpentomino = pattern("b2o$2o$bo"),
    ship = pattern("2o$obo$b2o", -1, -1),
    snake = pattern("ob2o$2obo"),
    spider = pattern([[
        9bo7bo$3b2obobob2o3b2obobob2o$3obob3o9b3obob3o$o3bobo5bobo5bobo3bo$4b2o6bobo6b2o$b2o9bobo9b2o$b2ob2o15b
        2ob2o$5bo15bo]], -13, 0),
    tub = pattern("bo$obo$bo", -1, -1),
    unix = pattern("2b2o$4bob2o$o2bo2b2o$obo$bo2$b2o$b2o"),

    -- Herschel conduits, by the generations that they take.
    hc64 = pattern("2o$2o3$6b2o$6b2o$2b2o$2b2o4$7b2o$7b2o", 7, -19),
    hc77 = pattern("2o$bo$bobo15b2o$2b2o15b2o12$20b2o$20bobo$22bo$22b2o", -10, -15),
    hc112 = pattern([[
        18bo$16b3o$o14bo$3o12b2o$3bo$2b2o3$3b2o$3b2o17b2o$22b2o6$19b2o$19bo$21bo$20b2o$16b2o$16bo$17b3o$19bo]], -6, -19),
    hc117 = pattern([[
        11b2o$11b2o2$18bob2o$18b2obo3$2o$bo$bobo$2b2o3$16b2o$16bobo$18bo$18b2o7$13b2o$13bo$14b3o$16bo]], -3, -22),
    hc119 = pattern("b2o$b2o4b2o$7b2o4$6b2o$2b2o2b2o$bobo$bo$2o", -20, -9),
    hc156 = pattern([[
        14bo$13bobo7bo$14bo6b3o$20bo$20b2o6$2o25b2o$bo25b2o$bobo$2b2o3$15b2o$15bobo6b2o$17bo6bo$17b2o6bo$24b2o5$
        13b2o$13bobo$15bo$15b2o]], -3, -25),
    hc158 = pattern([[
        28b2o$28bo$26bobo$26b2o3$bo$b3o$4bo$3b2o$25b2o$25bobo$27bo$27bobob2o$2b2o18b2obobob2obo$bobo18b2ob2obo$b
        o26bo$2o20b2ob3o$23bobo$23bobo$20b2ob2o$20bobo$22bo$22b2o]], -6, -22),
    hc190 = pattern([[
        15b2o$15bo$16bo$15b2o$24bo$22b3o$21bo$21b2o2$12b2o$12b2o7$2b2o$2bo$3b3o$5bo$5bobo$2o4b2o$obo$2bo$2b2o$6b
        2o18b2obo$5bobo18b2ob3o$5bo26bo$4b2o20b2ob3o$27bobo$27bobo$24b2ob2o$24bobo$26bo$26b2o]], -10, -34),
}
objects.hook = objects.eater

-- Where each conduit leaves the Herschel.
objects.hc64.transform = { -9, -9, gp.rccw }
objects.hc77.transform = { 10, -25, gp.flip_x }
objects.hc112.transform = { 35, -12, gp.rcw }
objects.hc117.transform = { 6, -40, gp.identity }
objects.hc119.transform = { -12, -20, gp.flip_x }
objects.hc156.transform = { 43, -17, gp.rcw }
objects.hc158.transform = { 7, -27, gp.flip_x }
objects.hc190.transform = { -16, -22, gp.rccw }

return objects
