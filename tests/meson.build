# The doctest suites, the tests of the executable and the examples. sanitize.sh runs the sets `sanitized` and
# `threaded`; run.sh runs every test, through CMake.
fs = import('fs')
real_data = meson.project_source_root() / '../shared/data'
doctest = declare_dependency(dependencies: dependency('doctest'), include_directories: '.', compile_args: [
  '-DASSAY_REAL_DATA="@0@"'.format(real_data),
  '-DASSAY_FUZZ_CORPUS="@0@"'.format(meson.current_source_dir() / 'fuzz/corpus')])
zlib = dependency('zlib')
test_support = static_library('test_support', 'support/main.cpp', 'support/skip_listener.cpp', dependencies: doctest,
                              override_options: 'optimization=0')

suites = {}
foreach source : run_command(glob, '*/test_*.cpp', check: true).stdout().split()
  suite = source.split('/')[0]
  suites += {suite: suites.get(suite, []) + source}
endforeach

sanitized = []
threaded = []
foreach suite, sources : suites
  fuzz_targets = fs.exists(f'fuzz/@suite@.cpp') ? [f'fuzz/@suite@.cpp', 'fuzz/replay.cpp'] : []
  program = executable('test_' + suite, sources, fuzz_targets, dependencies: [all_components, doctest, zlib],
                       link_whole: test_support, cpp_args: warnings,
                       override_options: ['unity=on', 'unity_size=100', 'optimization=0'])
  starts_threads = suite in ['core', 'tensor', 'dump', 'baseline', 'trend']
  sanitized += program
  threaded += starts_threads ? program : []
  test('unit.' + suite, program, suite: ['sanitized'] + (starts_threads ? ['threaded'] : []), timeout: 600)
endforeach

if build_cli
  python = find_program('/usr/bin/python3', 'python3')
  sanitized += assay_cli
  foreach script : run_command(glob, 'cli/test_*.py', check: true).stdout().split()
    module = fs.stem(script)
    test('cli.' + module.substring(5), python, args: ['-B', '-m', 'unittest', module], depends: assay_cli,
         workdir: meson.current_source_dir() / 'cli', suite: 'sanitized', timeout: 600,
         env: {'ASSAY': assay_cli.full_path()})
  endforeach
endif
alias_target('sanitized', sanitized)
alias_target('threaded', threaded)

foreach source : run_command(glob, '../examples/*.cpp', check: true).stdout().split()
  name = fs.stem(source)
  program = executable(name, source, dependencies: all_components, cpp_args: warnings,
                       override_options: 'optimization=0')
  test('example.' + name, find_program('sh'), args: [files('tools/in_empty_folder.sh'), program], timeout: 300)
endforeach
