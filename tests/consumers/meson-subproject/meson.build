project('game', 'c')

executable('game', 'game.c', dependencies: dependency('libmsg'))
