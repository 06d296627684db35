compare_lib = static_library(
  'compare',
  'tdm-budget.c',
  'tdm-comparison.c',
  'tdm-growth.c',
  dependencies: snapshot_dep,
)
compare_dep = declare_dependency(link_with: compare_lib, include_directories: '.', dependencies: snapshot_dep)
