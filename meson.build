project('assay', 'cpp', version: '0.1.0', meson_version: '>=1.0',
        default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=3'])

cpp = meson.get_compiler('cpp')
wanted = get_option('components')
build_cli = get_option('cli').enabled() or (get_option('cli').auto() and not meson.is_subproject())
required = get_option('tests')

# What each component needs. One whose needs are not met is left out, unless the tests are to be built.
needs = {'assay-core': []}
if 'assay' in wanted
  # Only CMake can find range-v3 as a package, and its headers are all that is needed.
  range_v3 = cpp.has_header('range/v3/version.hpp') ? declare_dependency() : dependency('range-v3', required: required)
  needs += {'assay': [dependency('boost', version: '>=1.81', required: required), range_v3]}
endif
if 'json' in wanted
  needs += {'assay-json': [dependency('boost', version: '>=1.81', modules: ['json'], required: required)]}
endif
if 'zip' in wanted
  # ISA-L makes archives of tensors quicker to read, and nothing needs it.
  isal = dependency('libisal', required: false)
  needs += {'assay-zip': [dependency('libzip', required: required), dependency('zlib', required: required),
                          declare_dependency(dependencies: isal,
                                             compile_args: isal.found() ? '-DASSAY_WITH_ISAL' : [])]}
endif
if 'xlsx' in wanted
  # On Debian 13, its pkg-config file requires packages that it does not bring.
  xlsxwriter = dependency('xlsxwriter', method: 'pkg-config', required: false)
  if not xlsxwriter.found()
    xlsxwriter = cpp.find_library('xlsxwriter', has_headers: 'xlsxwriter.h', required: required)
  endif
  needs += {'assay-xlsx': [dependency('libzip', required: required), dependency('pugixml', required: required),
                           xlsxwriter]}
endif
if 'yaml' in wanted
  needs += {'assay-yaml': [dependency('yaml-cpp', required: required)]}
endif
if 'png' in wanted
  stb = dependency('stb', include_type: 'system', required: required)
  needs += {'assay-png': [stb.found() ? stb.partial_dependency(compile_args: true) : stb]}
endif
if 'onnx' in wanted
  protozero = cpp.has_header('protozero/varint.hpp') ? declare_dependency() : dependency('protozero', required: required)
  needs += {'assay-onnx': [protozero]}
endif

all_components = []
compiled_parts = []
foreach name, libraries : needs
  found = true
  foreach library : libraries
    found = found and library.found()
  endforeach
  if found
    component = declare_dependency(include_directories: 'include', dependencies: libraries)
    meson.override_dependency(name, component)
    set_variable(name.underscorify() + '_dep', component)
    all_components += component
    compiled_parts += '-DASSAY_WITH_' + (name == 'assay' ? 'jobs' : name.substring(6)).to_upper()
  endif
endforeach

# Meson has no globbing: after adding a source file, run `meson setup --reconfigure`.
glob = ['sh', '-c', 'for pattern; do ls -d $pattern; done', 'glob']
warnings = meson.is_subproject() ? [] : ['-Wconversion', '-Wshadow']

# The heavy functions, with stand-ins for the components left out. Only a target that depends on it builds it.
compiled_sources = []
foreach layer : ['components', 'io', 'stats', 'write', 'results', 'tensor', 'dump', 'baseline', 'profile', 'trend',
                 'trace', 'testing']
  compiled_sources += f'include/assay/compiled/@layer@.cpp'
endforeach
assay_compiled_dep = declare_dependency(
  include_directories: 'include', compile_args: '-DASSAY_SEPARATE_COMPILATION',
  link_with: static_library('assay_compiled', compiled_sources, dependencies: all_components, build_by_default: false,
                            cpp_args: ['-DASSAY_SEPARATE_COMPILATION', compiled_parts, warnings],
                            gnu_symbol_visibility: 'hidden', override_options: ['unity=on', 'unity_size=100']))
meson.override_dependency('assay-compiled', assay_compiled_dep)
all_components += assay_compiled_dep

if not meson.is_subproject()
  install_subdir('include/assay', install_dir: get_option('includedir'))
  pc_folder = get_option('datadir') / 'pkgconfig'
  include_from_here = ''
  foreach part : pc_folder.split('/')
    include_from_here += '../'
  endforeach
  foreach name, pc : {
    'assay-core': {},
    'assay': {},
    'assay-json': {'libs': '-lboost_json'},
    'assay-zip': {'requires': 'libzip zlib'},
    'assay-xlsx': {'requires': 'libzip pugixml', 'libs': '-lxlsxwriter'},
    'assay-yaml': {'requires': 'yaml-cpp'},
    'assay-png': {},
    'assay-onnx': {},
  }
    configure_file(input: 'cmake/assay.pc.in', output: name + '.pc', install_dir: pc_folder, configuration: {
      'name': name, 'version': meson.project_version(), 'requires': pc.get('requires', ''), 'libs': pc.get('libs', ''),
      'include_from_here': include_from_here + get_option('includedir')})
  endforeach
endif

if build_cli
  subdir('examples/cli')
endif
if get_option('tests')
  subdir('tests')
endif
