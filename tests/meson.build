# The doctest suites and the examples. The tests written in Python run through CMake: see run.sh.
real_data = meson.project_source_root() / '../shared/data'
doctest = declare_dependency(dependencies: dependency('doctest'), include_directories: '.',
                             compile_args: '-DASSAY_REAL_DATA="@0@"'.format(real_data))
test_support = static_library('test_support', 'support/main.cpp', 'support/skip_listener.cpp', dependencies: doctest,
                              override_options: 'optimization=0')

suites = {}
foreach source : run_command(glob, '*/test_*.cpp', check: true).stdout().split()
  suite = source.split('/')[0]
  suites += {suite: suites.get(suite, []) + source}
endforeach
foreach suite, sources : suites
  program = executable('test_' + suite, sources, dependencies: [all_components, doctest], link_whole: test_support,
                       cpp_args: warnings, override_options: ['unity=on', 'unity_size=100', 'optimization=0'])
  test('unit.' + suite, program, timeout: 300)
endforeach

foreach source : run_command(glob, '../examples/*.cpp', check: true).stdout().split()
  name = import('fs').stem(source)
  program = executable(name, source, dependencies: all_components, cpp_args: warnings,
                       override_options: 'optimization=0')
  test('example.' + name, find_program('sh'), args: [files('tools/in_empty_folder.sh'), program], timeout: 300)
endforeach
