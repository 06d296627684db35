compare_lib = static_library('compare', 'tdm-comparison.c', dependencies: snapshot_dep)
compare_dep = declare_dependency(link_with: compare_lib, include_directories: '.', dependencies: snapshot_dep)
