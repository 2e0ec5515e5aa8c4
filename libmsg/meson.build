lmsg_include = include_directories('include')
libmsg_library = both_libraries('msg', sources['libmsg'],
  c_args: strict_args, include_directories: [lmsg_include, protocol_include],
  link_whole: protocol_library, dependencies: [libuv, protocol_libraries],
  # Threads that have logged call into the library when they end, so it is never unloaded.
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'),
  gnu_symbol_visibility: 'hidden', version: meson.project_version(), install: true)
install_headers('include/lmsg.h', 'include/lmsg_log_macros.h', 'include/lmsg_type_macros.h')
import('pkgconfig').generate(libmsg_library, name: 'libmsg',
  description: 'Streams the messages of a game to msgcon and takes commands back')

libmsg = declare_dependency(include_directories: lmsg_include, link_with: libmsg_library)
libmsg_static = declare_dependency(include_directories: lmsg_include,
  link_with: libmsg_library.get_static_lib())
libmsg_internals = declare_dependency(include_directories: [include_directories('.'), protocol_include],
  dependencies: [libmsg_static, libuv])
