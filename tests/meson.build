# Tests are found by name, so adding a file is enough. After adding one, reconfigure (./dev does).
python = import('python').find_installation(get_option('python'), modules: ['pytest'])
list_files = [python, files('support/list_files.py'), meson.current_source_dir()]
cpp_standard = '-std=c++23' # which meson's cpp_std knows only from version 1.1
support_include = include_directories('support')

subdir('unit')
subdir('support')

test_environment = {'MSGCON_BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'}
if windows
  scripts = []
  foreach line : fs.read('windows/selection.txt').split('\n')
    scripts += line.endswith('.py') ? line : []
  endforeach
else
  scripts = run_command(list_files, 'e2e/test_*.py', 'screen/test_*.py', check: true).stdout().split()
endif
foreach file : scripts
  test(fs.stem(file), python, suite: fs.parent(file), env: test_environment, timeout: 900,
    args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', files(file)])
endforeach

if not windows
  subdir('bench')
  subdir('consumers')
  subdir('fuzz')
endif
