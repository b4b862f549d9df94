-- Glider guns of Life, by their periods, each in the place and phase in which Golly's scripts expect it.

local pattern = require("gplus").pattern

---@type table<string, Pattern>
return {
    gun24 = pattern([[
        23bo2bo$21b6o$17b2obo8bo$13b2obobobob8o2bo$11b3ob2o3bobo7b3o$10bo4b3o2bo3bo3b2o$11b3o3b2ob4obo3bob2o$12b
        obo3bo5bo4bo2bo4b2obo$10bo8bob2o2b2o2b2o5bob2obo$10b5ob4obo4b3o7bo4bo$15b2o4bo4bob3o2b2obob2ob2o$12b5ob
        3o4b2ob2o3bobobobobo$11bo5b2o4b2obob2o5bo5bo$12b5o6b2obo3bo3bobob2ob2o$2ob2o9b2o2bo5bobo4bo2b3obobo$bobo
        bobob2o3b3obo6bo2bobo4b3o2bo$o2bo7bo6b2o3b3o8bobob2o$3o2bo4b2o11bo10bo$5b4obo17b2o4b2o$2b2obo6bo14bo3bo
        2b2o$bo4bo3bo16bo6b2o$b3obo4bo16bo3bo2bo$11bo2bo3bo9b2o4bobob2o$b3obo4bo8b2o3bo10b3o2bo$bo4bo3bo7bo6bo8b
        3obobo$2b2obo6bo10b3o8bobob2ob2o$5b4obo24bo5bo$3o2bo4b2o21bobobobobo$o2bo7bo9b2o10b2obob2ob2o$bobobobob
        2o10bo8bo5bo4bo$2ob2o17b3o6bo4bob2obo$24bo4b3o5b2obo]], -32, -32),
    gun30 = pattern([[
        22b2o$24bo$11b2o12bo8b2o$11b2o12bo8b2o$2o6b2o15bo$2o5b3o14bo$8b2o12b2o$11b2o$11b2o]], -21, -7),
    gun30_a = pattern([[
        34b2o$34bo$22b2o8bobo$24bo7b2o$11b2o12bo$11b2o12bo$2o6b2o15bo$2o5b3o14bo$8b2o12b2o$11b2o$11b2o]], -21, -9),
    gun46 = pattern([[
        30b2o$29bobo15b2o$29bo17b2o$17bo11b3o$2o15b2o$2o16b2o$17b2o$29b3o$29bo17b2o$29bobo15b2o$17b2o11b2o$2o16b
        2o$2o15b2o$17bo]], -30, -12),
    gun46_double = pattern([[
        32bo$31b2o15b2o$30b2o16b2o$31b2o$17bo$2o15b2o$2o16b2o$17b2o12b2o$30b2o16b2o$31b2o15b2o$32bo$17b2o$2o16b
        2o$2o15b2o$17bo]], -25, -7),
    gun60 = pattern([[
        26b2o$28bo$15b2o12bo8b2o$15b2o12bo8b2o$4b2o6b2o15bo$4b2o5b3o14bo$12b2o12b2o$15b2o$15b2o9$12bo$11b2o$10b
        2o4b2o5bo$2o7b3o4b2o3bobo$2o8b2o4b2o2bobo$11b2o6bo2bo$12bo7bobo$21bobo8b2o$23bo8bobo$34bo$34b2o]], -25, -7),
}
