export_lib = static_library(
  'export',
  'tdm-perfetto.c',
  kwargs: gio_pch,
  dependencies: events_dep,
)
export_dep = declare_dependency(link_with: export_lib, include_directories: '.', dependencies: events_dep)
