timeline_lib = static_library(
  'timeline',
  'tdm-axis.c',
  'tdm-chart-export.c',
  'tdm-chart.c',
  'tdm-frame-track.c',
  'tdm-frames.c',
  'tdm-paint.c',
  'tdm-palette.c',
  'tdm-series.c',
  'tdm-timeline-table.c',
  'tdm-timeline.c',
  'tdm-trace-events.c',
  'tdm-viewport.c',
  dependencies: [trace_dep, pangocairo_dep],
)
timeline_dep = declare_dependency(
  link_with: timeline_lib,
  include_directories: '.',
  dependencies: [trace_dep, pangocairo_dep],
)
