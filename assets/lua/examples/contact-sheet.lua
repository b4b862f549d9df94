-- Saves a picture of this tab in each look, in a folder that you choose.
local g = golly()

---@type string
local folder = g.opendialog("Choose a folder for the pictures", "dir", g.getdir("data"))
if folder == "" then g.exit() end

local usual = lifelens.getlook()
for _, name in ipairs(lifelens.looks()) do
    g.show("Drawing " .. name)
    lifelens.setlook(name)
    lifelens.render(folder .. name .. ".png", { width = 480, height = 270 })
end
lifelens.setlook(usual)
g.show("The pictures are in " .. folder)
