#!/usr/bin/env -S msgcon script --timeout 120
# Follows you as you edit a prefab. Needs: engine-stub --content DIR
echo "Give the crate 75 health points in prefabs.lua, and save."
expect type:ResourceLoaded name=prefabs.lua
expect channel:scripts reloaded
lua assert(get(entities("crate")[1], "health", "points") == 75)

echo "Misspell one of its components, and save."
expect level>=error /prefabs\.lua:\d+: no component/
lua assert(get(spawn("crate", 9, 1), "health", "points") == 75)
step 10
