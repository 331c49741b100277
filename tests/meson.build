# The doctest suites, the tests of the executable and the examples. sanitize.sh runs the sets `sanitized` and
# `threaded`; run.sh runs every test, through CMake.
fs = import('fs')
real_data = meson.project_source_root() / '../shared/data'
doctest = declare_dependency(dependencies: dependency('doctest'), include_directories: '.', compile_args: [
  '-DASSAY_REAL_DATA="@0@"'.format(real_data),
  '-DASSAY_FUZZ_CORPUS="@0@"'.format(meson.current_source_dir() / 'fuzz/corpus')])
if cpp.get_id() == 'clang' and cpp.version().version_compare('>=22')  # See CMakeLists.txt.
  doctest = declare_dependency(dependencies: doctest,
                               compile_args: ['-DDOCTEST_COUNTER=__COUNTER__', '-Wno-c2y-extensions'])
endif
zlib = dependency('zlib')
test_support = static_library('test_support', 'support/main.cpp', 'support/skip_listener.cpp', dependencies: doctest,
                              override_options: 'optimization=0')

suites = {}
foreach source : run_command(glob, '*/test_*.cpp', check: true).stdout().split()
  suite = source.split('/')[0]
  suites += {suite: suites.get(suite, []) + source}
endforeach

# CI has time for only the quick sets: the suites that read raw memory and binary files, and that of the threads.
members = {
  'sanitized': suites.keys(),
  'sanitized_quick': ['io', 'tensor', 'dump'],
  'threaded': ['core', 'tensor', 'dump', 'baseline', 'trend'],
  'threaded_quick': ['core'],
}

programs = {'sanitized': [], 'sanitized_quick': [], 'threaded': [], 'threaded_quick': []}
foreach suite, sources : suites
  fuzz_targets = fs.exists(f'fuzz/@suite@.cpp') ? [f'fuzz/@suite@.cpp', 'fuzz/replay.cpp'] : []
  library = suite == 'core' ? assay_core_dep : all_components  # So that it does not wait for the compiled library.
  program = executable('test_' + suite, sources, fuzz_targets, dependencies: [library, doctest, zlib],
                       link_whole: test_support, cpp_args: warnings,
                       override_options: ['unity=on', 'unity_size=100', 'optimization=0'])
  sets = []
  foreach set, names : members
    if suite in names
      sets += set
      programs += {set: programs[set] + [program]}
    endif
  endforeach
  test('unit.' + suite, program, suite: sets, timeout: 600)
endforeach

if build_cli
  python = find_program('/usr/bin/python3', 'python3')
  foreach script : run_command(glob, 'cli/test_*.py', check: true).stdout().split()
    name = fs.stem(script).substring(5)
    test('cli.' + name, python, args: ['-B', '-m', 'unittest', 'test_' + name], depends: assay_cli,
         workdir: meson.current_source_dir() / 'cli', timeout: 600, env: {'ASSAY': assay_cli.full_path()},
         suite: 'sanitized')
  endforeach
endif
foreach set, targets : programs
  alias_target(set, targets, build_cli and set == 'sanitized' ? assay_cli : [])
endforeach

foreach source : run_command(glob, '../examples/*.cpp', check: true).stdout().split()
  name = fs.stem(source)
  program = executable(name, source, dependencies: all_components, cpp_args: warnings,
                       override_options: 'optimization=0')
  test('example.' + name, find_program('sh'), args: [files('tools/in_empty_folder.sh'), program], timeout: 300)
endforeach
