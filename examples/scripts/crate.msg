#!/usr/bin/env -S msgcon script
# Lethal damage destroys a crate. Needs a fresh game: engine-stub --paused
forbid level>=warn

pause
spawn crate 9 1
expect type:EntitySpawned id=23

send Damage target=23 amount=1000 cause="a script"
step 1
expect type:EntityDestroyed id=23
