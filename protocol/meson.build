protocol_include = include_directories('.')
protocol_libraries = [cjson, cc.find_library('m', required: false), threads]
protocol_library = static_library('protocol', sources['protocol'],
  c_args: strict_args, dependencies: protocol_libraries, override_options: 'c_std=c2x',
  gnu_symbol_visibility: 'hidden', pic: true)
protocol = declare_dependency(include_directories: protocol_include, link_with: protocol_library)
