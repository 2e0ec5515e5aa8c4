# Each file in programs/ is one program. Those named *_spdlog.cpp are built only where spdlog is.
spdlog = dependency('spdlog', required: false, include_type: 'system')
foreach file : run_command(list_files, 'bench/programs/*.c', 'bench/programs/*.cpp', check: true).stdout().split()
  if not file.endswith('_spdlog.cpp')
    executable(fs.stem(file), '..' / file, dependencies: [libmsg, protocol_libraries])
  elif spdlog.found()
    executable(fs.stem(file), '..' / file, dependencies: spdlog)
  endif
endforeach
