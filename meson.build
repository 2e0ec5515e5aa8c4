project('msgcon', 'c',
  version: '0.1.1',
  license: 'MIT',
  meson_version: '>=1.0',
  # Left to itself meson may pick lib64, where Debian's CMake, pkg-config and loader do not look.
  # c2x is its name for C23 before version 1.4.
  default_options: ['c_std=c2x', 'buildtype=debugoptimized', 'warning_level=3', 'libdir=lib'])

fs = import('fs')
cc = meson.get_compiler('c')
windows = host_machine.system() == 'windows'
oldest_gcc = windows ? '15' : '16'
oldest = cc.get_id() == 'clang' ? '22' : oldest_gcc
assert(cc.version().version_compare('>=' + oldest),
  'the source is C23, and needs GCC 16 (15 for Windows) or clang 22; name one in CC')
offline = get_option('offline')
programs = get_option('programs').disable_auto_if(meson.is_subproject()).require(not offline,
  error_message: 'the programs cannot use an offline libmsg').allowed()

add_project_arguments('-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
  '-DLMSG_VERSION="@0@"'.format(meson.project_version()), language: 'c')

# For the product's source, not the tests. CI makes them errors with -Dstrict=true.
strict_args = cc.get_supported_arguments(
  '-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wwrite-strings',
  '-Wcast-qual', '-Wformat=2', '-Wno-format-nonliteral', '-Wundef', '-Wvla', '-Wdouble-promotion',
  '-Wimplicit-fallthrough')
if windows
  strict_args += '-Wno-float-conversion' # mingw's isnan macro trips it
endif
if get_option('strict')
  strict_args += '-Werror'
endif

# Each folder lists its files in sources.txt. A file named *_posix.c or *_windows.c is built only there.
# CMakeLists.txt reads the same lists.
other_platform = windows ? '_posix.c' : '_windows.c'
folders = {
  'protocol': ['base', 'system', 'text', 'wire', 'format', 'recorder', 'recovery'],
  'libmsg': ['platform', 'log', 'stream', 'control', 'server', 'lifecycle'],
  'console-tui': ['filter', 'print', 'files', 'client', 'model', 'screen', 'run', 'commands'],
}
if offline
  folders = {
    'protocol': ['base', 'system', 'text', 'format', 'recorder'],
    'libmsg': ['control', 'offline'],
  }
endif
sources = {}
foreach part, names : folders
  found = []
  foreach name : names
    foreach file : fs.read(part / name / 'sources.txt').split()
      if not file.endswith(other_platform)
        found += files(part / name / file)
      endif
    endforeach
  endforeach
  sources += {part: found}
endforeach

threads = dependency('threads')
libuv = offline ? [] : dependency('libuv', include_type: 'system')
cjson = offline ? [] : dependency('libcjson', include_type: 'system')

subdir('protocol')
subdir('libmsg')
if programs
  subdir('console-tui')
  subdir('engine-stub')
endif
if get_option('tests')
  assert(programs, 'the tests need the programs')
  subdir('tests')
endif
