inspect_lib = static_library(
  'inspect',
  'tdm-changes.c',
  'tdm-contents.c',
  'tdm-group-colors.c',
  'tdm-inspect-rows.c',
  'tdm-inspect-subject.c',
  'tdm-inspect-summary.c',
  'tdm-inspect-trace.c',
  'tdm-inspection.c',
  'tdm-tree-order.c',
  kwargs: gio_pch,
  dependencies: findings_dep,
)
inspect_dep = declare_dependency(link_with: inspect_lib, include_directories: '.', dependencies: findings_dep)
