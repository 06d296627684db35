launch_lib = static_library(
  'launch',
  'tdm-recording.c',
  c_args: [
    '-DTDM_LAYER_DIR="@0@"'.format(layer_dir),
    '-DTDM_FULL_LAYER_DIR="@0@"'.format(get_option('prefix') / layer_dir),
  ],
  dependencies: trace_dep,
)
launch_dep = declare_dependency(link_with: launch_lib, include_directories: '.', dependencies: trace_dep)
