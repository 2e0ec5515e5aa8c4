-- The level: a room with two ledges, and a pit on the right that swallows the careless.
-- place(prefab, x, y [, width, height]), in metres from the lower left corner.
local rules = include "rules.lua"

place("player", 6, 1)

place("wall", 0, 0, 54, 1)
place("wall", 57, 0, 7, 1)
place("wall", 0, 15, 64, 1)
place("wall", 0, 1, 1, 14)
place("wall", 63, 1, 1, 14)
place("wall", 22, 4, 8, 1)
place("wall", 38, 6, 9, 1)
place("wall", 15, 1, 1, 1)
place("wall", 34, 1, 1, 1)

place("turret", 25, 5)
place("nest", 42, 7)
place("crate", 3, 1)
place("crate", 45, 7)

for i = 1, rules.walkers do
  place("walker", 18 + 32 * i / rules.walkers, 2)
end
