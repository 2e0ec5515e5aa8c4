# Each file in programs/ is one program. Those named *_spdlog.cpp are built only where spdlog is, and
# *_quill.cpp by the benchmark that installs Quill.
spdlog = dependency('spdlog', required: false, include_type: 'system')
options = ['warning_level=2'] # the programs may use the extensions of gcc and clang
foreach file : run_command(list_files, 'bench/programs/*.c', 'bench/programs/*.cpp', check: true).stdout().split()
  if file.endswith('_spdlog.cpp')
    if spdlog.found()
      executable(fs.stem(file), '..' / file, dependencies: [spdlog, threads],
        cpp_args: [cpp_standard, '-DNDEBUG'], override_options: options + 'debug=false')
    endif
  elif not file.endswith('_quill.cpp')
    executable(fs.stem(file), '..' / file, dependencies: [libmsg, protocol_libraries],
      cpp_args: cpp_standard, override_options: options)
  endif
endforeach
