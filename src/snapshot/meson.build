snapshot_lib = static_library(
  'snapshot',
  'tdm-allocation-sizes.c',
  'tdm-allocation-table.c',
  'tdm-group-table.c',
  'tdm-groups.c',
  'tdm-occupancy.c',
  'tdm-residency.c',
  'tdm-resource-table.c',
  'tdm-snapshot-table.c',
  'tdm-state.c',
  'tdm-totals-table.c',
  dependencies: trace_dep,
)
snapshot_dep = declare_dependency(link_with: snapshot_lib, include_directories: '.', dependencies: trace_dep)
