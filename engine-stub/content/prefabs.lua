-- What can be spawned. A prefab has a glyph for "look" and some components.
-- Fields that are left out keep their usual values.
local rules = include "rules.lua"

prefab("wall", { glyph = "=", box = {}, solid = {} })

prefab("crate", { glyph = "#", box = {}, body = {}, health = { points = 30 } })

prefab("walker", {
  glyph = "w",
  box = {},
  body = {},
  walk = { speed = 3 },
  jump = {},
  brain = {},
  health = { points = 50 },
})

prefab("player", {
  glyph = "@",
  box = {},
  body = {},
  walk = { speed = 5 },
  dash = {},
  jump = { speed = 9 },
  health = {},
  player = {},
})

prefab("turret", { glyph = "T", box = {}, health = {}, turret = { range = 9, damage = 12.5 } })

prefab("nest", { glyph = "O", box = {}, nest = { period = 2, population = rules.walkers } })
