# A test sees the headers of the part that its folder names, and of what that part uses.
cmocka = dependency('cmocka', include_type: 'system')
parts = {
  'protocol': protocol,
  'libmsg': libmsg_internals,
  'console': console,
  'engine': [engine_without_lua, protocol],
}
foreach part, tested : parts
  foreach file : run_command(list_files, 'unit' / part / 'test_*.c', check: true).stdout().split()
    if not file.endswith(other_platform)
      name = part + '_' + fs.stem(file)
      program = executable(name, '..' / file, include_directories: support_include,
        dependencies: [tested, cmocka, protocol_libraries])
      test(name, program, suite: 'unit', timeout: 300)
    endif
  endforeach
endforeach
