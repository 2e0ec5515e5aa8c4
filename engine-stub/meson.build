lua = dependency('lua5.4', 'lua-5.4', 'lua54', 'lua', version: ['>=5.4', '<5.5'],
  required: get_option('lua'), include_type: 'system')

install_data('content/level.lua', 'content/prefabs.lua', 'content/rules.lua',
  install_dir: get_option('datadir') / 'msgcon' / 'content')

engine_sources = files(
  'core/core.c', 'core/engine.c', 'core/options.c', 'core/problem.c', 'core/trouble.c',
  windows ? 'core/platform_windows.c' : 'core/platform_posix.c',
  'scene/adopt.c', 'scene/commands.c', 'scene/components.c', 'scene/content.c', 'scene/scene.c',
  'scene/show.c', 'scene/store.c', 'scene/view.c',
  'scripts/files.c', 'scripts/resources.c',
  'systems/ai.c', 'systems/audio.c', 'systems/behaviour.c', 'systems/combat.c', 'systems/input.c',
  'systems/physics.c')
with_lua = files('scripts/loader.c', 'scripts/prompt.c', 'scripts/sandbox.c', 'scripts/scripts.c')
without_lua = files('scripts/no_lua.c')

# libmsg is linked in, so that the program runs from any folder.
engine_dependencies = [libmsg_static, threads, cc.find_library('m', required: false)]
engine = declare_dependency(include_directories: '.', dependencies: engine_dependencies,
  link_with: static_library('engine', engine_sources,
    c_args: strict_args, dependencies: engine_dependencies))

executable('engine-stub', 'main.c', lua.found() ? with_lua : without_lua,
  c_args: strict_args, dependencies: [engine, lua], install: true)

if get_option('tests')
  engine_without_lua = declare_dependency(sources: without_lua, dependencies: engine)
  executable('engine-stub-without-lua', 'main.c',
    c_args: strict_args, dependencies: engine_without_lua)
endif
