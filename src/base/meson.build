base_lib = static_library(
  'base',
  'tdm-cell.c',
  'tdm-facts.c',
  'tdm-id-map.c',
  'tdm-json.c',
  'tdm-memory.c',
  'tdm-ordered-map.c',
  'tdm-output.c',
  'tdm-parallel.c',
  'tdm-sort.c',
  'tdm-table.c',
  'tdm-table-select.c',
  'tdm-table-write.c',
  'tdm-text.c',
  'tdm-units.c',
  dependencies: gio_dep,
)
base_dep = declare_dependency(link_with: base_lib, include_directories: '.', dependencies: [gio_dep, math_dep])
