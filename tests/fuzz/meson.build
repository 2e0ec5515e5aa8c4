# Each fuzz_NAME.c is a target, with its seeds in seeds/NAME. `./dev fuzz` links them with libFuzzer.
# Any other build runs them on the seeds as tests, so an input that once failed belongs there.
fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')
files_found = run_command(list_files, 'fuzz/fuzz_*.c', check: true)
fuzzers = []
foreach file : host_machine.system() == 'linux' ? files_found.stdout().split() : []
  name = fs.stem(file)
  target = executable(name, '..' / file, fuzzing ? [] : 'replay.c',
    include_directories: support_include,
    link_args: fuzzing ? '-fsanitize=fuzzer' : [], dependencies: [console, protocol_libraries])
  fuzzers += target
  seeds = run_command(list_files, 'fuzz/seeds' / name.substring(5) / '*', check: true)
  test(name, target, suite: 'fuzz', args: seeds.stdout().split(),
    workdir: meson.project_source_root() / 'tests')
endforeach
if fuzzing
  alias_target('fuzzers', fuzzers)
endif
