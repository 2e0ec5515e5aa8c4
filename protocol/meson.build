protocol_include = include_directories('.')
protocol_libraries = [
  dependency('libcjson', include_type: 'system'),
  cc.find_library('m', required: false),
  threads,
]
protocol_library = static_library('protocol', sources['protocol'],
  c_args: strict_args, dependencies: protocol_libraries, gnu_symbol_visibility: 'hidden', pic: true)
protocol = declare_dependency(include_directories: protocol_include, link_with: protocol_library)
