console_libraries = [
  libuv,
  dependency('ncursesw', include_type: 'system'),
  dependency('libpcre2-8', include_type: 'system'),
  cc.find_library('m', required: false),
]
console_library = static_library('console', sources['console-tui'],
  c_args: strict_args, dependencies: [protocol, libmsg_static, console_libraries])
console = declare_dependency(include_directories: '.', link_with: console_library,
  dependencies: [protocol, console_libraries])
