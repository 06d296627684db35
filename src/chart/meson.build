chart_lib = static_library(
  'chart',
  'tdm-chart-export.c',
  'tdm-chart-marks.c',
  'tdm-chart.c',
  'tdm-frame-track.c',
  'tdm-paint.c',
  'tdm-palette.c',
  'tdm-process-track.c',
  'tdm-slice-track.c',
  kwargs: gio_pch,
  dependencies: [timeline_dep, pangocairo_dep],
)
chart_dep = declare_dependency(link_with: chart_lib, include_directories: '.', dependencies: [timeline_dep, pangocairo_dep])
