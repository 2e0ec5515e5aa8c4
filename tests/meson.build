# Tests are found by name, so adding a file is enough. After adding one, reconfigure (./dev does).
python = import('python').find_installation(get_option('python'), modules: ['pytest'])
list_files = [python, files('support/list_files.py'), meson.current_source_dir()]
support_include = include_directories('support')

subdir('unit')
subdir('support')

test_environment = {'MSGCON_BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'}
foreach suite : windows ? ['e2e'] : ['e2e', 'screen']
  foreach file : run_command(list_files, suite / 'test_*.py', check: true).stdout().split()
    test(fs.stem(file), python, suite: suite, env: test_environment, timeout: 900,
      args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', files(file)])
  endforeach
endforeach

if not windows
  subdir('bench')
  subdir('consumers')
  subdir('fuzz')
endif
