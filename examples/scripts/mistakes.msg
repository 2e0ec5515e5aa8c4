#!/usr/bin/env -S msgcon script
# Bad ids, names and numbers are refused, and change nothing.
pause
forbid type:EntitySpawned or type:EntityDestroyed or type:Damage

refuse "no entity 999" destroy 999
refuse "no prefab" spawn dragon
refuse "from -1000 to 1000" spawn crate 5000 1
refuse "no component" component.add 1 wings
refuse "has no field" component.set 1 walk pace 2
refuse "from 0 to 100" component.set 1 walk speed -1
refuse "amount" send Damage target=1 amount=plenty
refuse "physics.gravity" set physics.gravity 51

assert physics.gravity == -9.8
lua assert(get(1, "walk", "speed") == 5)
