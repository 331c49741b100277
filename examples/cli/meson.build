assay_cli = executable('assay', run_command(glob, '*.cpp', 'commands/*.cpp', check: true).stdout().split(),
                       dependencies: [all_components, dependency('CLI11')], cpp_args: warnings,
                       override_options: ['unity=on', 'unity_size=100'], install: true)
