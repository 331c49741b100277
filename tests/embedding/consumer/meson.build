# A user's project: one program for each component, from an installed assay or else from subprojects/assay.
project('consumer', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=plain'])

foreach component : get_option('wanted')
  assay = dependency(component == 'assay' ? 'assay' : 'assay-' + component, version: '>=0.1', fallback: 'assay')
  test(component, executable('use_' + component, 'use_' + component + '.cpp', dependencies: assay))
endforeach

# Only a subproject can be compiled once.
compiled = dependency('assay-compiled', required: false)
if compiled.found()
  test('compiled', executable('use_compiled', 'use_compiled.cpp', dependencies: compiled, build_by_default: false))
endif
