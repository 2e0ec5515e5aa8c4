# Each file in games/ is a small program for the tests to start. It sees only <lmsg.h>.
add_languages('cpp', native: false)
foreach file : run_command(list_files, 'support/games/*.c', 'support/games/*.cpp', check: true).stdout().split()
  if not file.endswith(other_platform)
    executable(fs.stem(file), '..' / file, dependencies: [libmsg, protocol_libraries],
      cpp_args: cpp_standard)
  endif
endforeach

# Each file in modules/ is game code that such a program loads and unloads.
foreach file : run_command(list_files, 'support/modules/*.c', check: true).stdout().split()
  shared_module(fs.stem(file), '..' / file, name_prefix: '', dependencies: libmsg)
endforeach
