#!/usr/bin/env -S msgcon script
# Ten seconds of play: walk, jump the low wall, dash, turn back and stop.
pause
step 30
send KeyPressed right
step 80
send KeyPressed up
step 70
send KeyPressed space
step 120
send KeyPressed left
step 60
send KeyPressed down
step 240
