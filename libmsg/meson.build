lmsg_include = include_directories('include')
libmsg_library = both_libraries('msg', sources['libmsg'],
  c_args: [strict_args, windows ? '-DLMSG_BUILD_SHARED' : []],
  include_directories: [lmsg_include, protocol_include],
  link_with: protocol_library, dependencies: [libuv, protocol_libraries],
  # Threads that have logged call into the library when they end, so it is never unloaded.
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'),
  override_options: 'c_std=c2x', gnu_symbol_visibility: 'hidden',
  version: meson.project_version(), install: true)
install_headers('include/lmsg.h', 'include/lmsg_log_macros.h', 'include/lmsg_pen.h',
  'include/lmsg_type_macros.h')

libmsg = declare_dependency(include_directories: lmsg_include, link_with: libmsg_library)
libmsg_static = declare_dependency(include_directories: lmsg_include,
  link_with: libmsg_library.get_static_lib())
libmsg_internals = declare_dependency(include_directories: [include_directories('.'), protocol_include],
  dependencies: [libmsg_static, libuv])

# What a game's build finds: as a subproject, through pkg-config, and through CMake's find_package.
static_wanted = get_option('default_library') == 'static'
meson.override_dependency('libmsg', static_wanted ? libmsg_static : libmsg)

import('pkgconfig').generate(libmsg_library, name: 'libmsg',
  description: 'Streams the messages of a game to msgcon and takes commands back')

# The headers as seen from LIBDIR/cmake/libmsg, so that the prefix may be moved.
to_prefix = '../..'
foreach folder : get_option('libdir').split('/')
  to_prefix = to_prefix / '..'
endforeach
if fs.is_absolute(get_option('libdir'))
  to_prefix = get_option('prefix')
endif
foreach name : ['libmsg-config.cmake', 'libmsg-config-version.cmake']
  configure_file(input: 'cmake' / name + '.in', output: name, format: 'cmake@',
    install_dir: get_option('libdir') / 'cmake' / 'libmsg',
    configuration: {
      'VERSION': meson.project_version(),
      'INCLUDE_FOLDER': to_prefix / get_option('includedir'),
      'STATIC_NEEDS': offline ? '' : 'uv cjson',
    })
endforeach
