launch_lib = static_library(
  'launch',
  'tdm-background.c',
  'tdm-environment.c',
  'tdm-follower.c',
  'tdm-module-file.c',
  'tdm-recorded-file.c',
  'tdm-recorded-process.c',
  'tdm-recording-output.c',
  'tdm-recording.c',
  'tdm-rust-names.c',
  'tdm-symbols.c',
  dependencies: [
    import_dep,
    live_dep,
    rmv_dep,
    dependency('libdw', version: '>= 0.175', include_type: 'system'),
    dependency('dl'),
  ],
)
launch_dep = declare_dependency(link_with: launch_lib, include_directories: '.', dependencies: live_dep)
