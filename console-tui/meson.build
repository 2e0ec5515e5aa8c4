console_include = include_directories('.')
console_libraries = [
  libuv,
  dependency('ncursesw', include_type: 'system'),
  dependency('libpcre2-8', include_type: 'system'),
  cc.find_library('m', required: false),
]

# Only run/ stands in for a game, so only it sees <lmsg.h>.
console_sources = []
host_sources = []
foreach file : sources['console-tui']
  if fs.name(fs.parent('@0@'.format(file))) == 'run'
    host_sources += file
  else
    console_sources += file
  endif
endforeach
host_library = static_library('host', host_sources,
  c_args: strict_args, dependencies: [protocol, libmsg_static, console_libraries])
console_library = static_library('console', console_sources, link_whole: host_library,
  c_args: strict_args, dependencies: [protocol, console_libraries])
console = declare_dependency(include_directories: console_include, link_with: console_library,
  dependencies: [protocol, console_libraries])

resources = windows ? import('windows').compile_resources('windows.rc', depend_files: 'windows.manifest') : []

# Linked whole, so that two folders cannot define one name unnoticed.
msgcon = executable('msgcon', 'main.c', resources, c_args: strict_args,
  include_directories: console_include, link_whole: console_library,
  dependencies: [protocol, console_libraries], install: true)

if not windows
  install_data('completion/msgcon.bash', rename: 'msgcon',
    install_dir: get_option('datadir') / 'bash-completion/completions')
  install_data('completion/_msgcon', install_dir: get_option('datadir') / 'zsh/site-functions')
endif
if not windows and meson.can_run_host_binaries()
  custom_target('msgcon.1', input: '../docs/msgcon.1.in', output: 'msgcon.1',
    command: [msgcon, '_manual', '@INPUT@'], capture: true,
    install: true, install_dir: get_option('mandir') / 'man1')
endif
