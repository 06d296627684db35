launch_lib = static_library('launch', 'tdm-recording.c', dependencies: trace_dep)
launch_dep = declare_dependency(link_with: launch_lib, include_directories: '.', dependencies: trace_dep)
