compare_lib = static_library(
  'compare',
  'tdm-alignment-table.c',
  'tdm-alignment.c',
  'tdm-blame.c',
  'tdm-call-match.c',
  'tdm-comparison.c',
  'tdm-diff.c',
  'tdm-lifetimes.c',
  'tdm-peaks.c',
  kwargs: gio_pch,
  dependencies: events_dep,
)
compare_dep = declare_dependency(link_with: compare_lib, include_directories: '.', dependencies: events_dep)
