events_lib = static_library(
  'events',
  'tdm-address.c',
  'tdm-call-table.c',
  'tdm-counters.c',
  'tdm-event-filter.c',
  'tdm-event-search.c',
  'tdm-event-table.c',
  'tdm-frame-lists.c',
  'tdm-frame-tree.c',
  'tdm-frames.c',
  'tdm-gpu-summary.c',
  'tdm-notice-table.c',
  'tdm-process.c',
  'tdm-queue-labels.c',
  'tdm-work-table.c',
  kwargs: gio_pch,
  dependencies: [snapshot_dep, timeline_dep],
)
events_dep = declare_dependency(
  link_with: events_lib,
  include_directories: '.',
  dependencies: [snapshot_dep, timeline_dep],
)
