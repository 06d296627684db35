timeline_lib = static_library(
  'timeline',
  'tdm-axis.c',
  'tdm-marks.c',
  'tdm-memberships.c',
  'tdm-series.c',
  'tdm-stacking.c',
  'tdm-timeline-table.c',
  'tdm-timeline.c',
  'tdm-viewport.c',
  kwargs: gio_pch,
  dependencies: live_dep,
)
timeline_dep = declare_dependency(link_with: timeline_lib, include_directories: '.', dependencies: live_dep)
