# One pytest run, so that all share one install.
test('consumers', python, suite: 'consumers', env: test_environment, timeout: 1800, priority: 10,
  args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir()])

# The tests build these elsewhere. This only tells clang-tidy and editors how.
static_library('consumers', 'allocator.c', 'calls.c', 'game.c', 'handover.c', 'interrupted.c',
  'optimised.c',
  '../../examples/sdl2/sdl2_log.c', '../../examples/spdlog/spdlog_log.cpp',
  '../../libmsg/offline/json.c', '../../libmsg/offline/log.c', '../../libmsg/offline/start.c',
  cpp_args: cpp_standard, dependencies: libmsg_internals, build_by_default: false)
