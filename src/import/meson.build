import_lib = static_library(
  'import',
  'tdm-open.c',
  'tdm-sidecar.c',
  'tdm-snapshot-store.c',
  kwargs: gio_pch,
  dependencies: rmv_dep,
)
import_dep = declare_dependency(link_with: import_lib, include_directories: '.', dependencies: trace_dep)
