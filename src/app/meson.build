gtk_dep = declare_dependency(
  dependencies: [
    dependency('gtk4', version: '>= 4.8', include_type: 'system'),
    dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  ],
  compile_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
    '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
    '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  ],
)

app_sources = files(
  'compare/tdm-compare-bar.c',
  'compare/tdm-delta-pane.c',
  'session/tdm-job.c',
  'session/tdm-loader.c',
  'session/tdm-place.c',
  'session/tdm-session-actions.c',
  'session/tdm-session-navigation.c',
  'session/tdm-session-snapshots.c',
  'session/tdm-session.c',
  'tdm-application.c',
  'tdm-page.c',
  'tdm-trace-view.c',
  'tdm-window.c',
  'timeline/tdm-legend.c',
  'timeline/tdm-snapshot-list.c',
  'timeline/tdm-system-pane.c',
  'timeline/tdm-timeline-page.c',
  'widgets/tdm-bars.c',
  'widgets/tdm-canvas.c',
  'widgets/tdm-check-menu.c',
  'widgets/tdm-chooser.c',
  'widgets/tdm-controls.c',
  'widgets/tdm-cursor-bar.c',
  'widgets/tdm-fact-list.c',
  'widgets/tdm-graph-input.c',
  'widgets/tdm-graph-overlay.c',
  'widgets/tdm-graph.c',
  'widgets/tdm-member-list.c',
  'widgets/tdm-mode-chooser.c',
  'widgets/tdm-moment-button.c',
  'widgets/tdm-pane.c',
  'widgets/tdm-row-model.c',
  'widgets/tdm-snapshot-menu.c',
  'widgets/tdm-swatch.c',
  'widgets/tdm-table-view-cells.c',
  'widgets/tdm-table-view-columns.c',
  'widgets/tdm-table-view-export.c',
  'widgets/tdm-table-view-input.c',
  'widgets/tdm-table-view.c',
  'widgets/tdm-toast.c',
  'widgets/tdm-wrap-box.c',
)

app_lib = static_library(
  'app',
  app_sources,
  import('gnome').compile_resources('tdm-resources', 'tidemark.gresource.xml', c_name: 'tdm'),
  c_args: '-DTDM_PKGDATADIR="@0@"'.format(get_option('prefix') / get_option('datadir') / 'tidemark'),
  dependencies: [compare_dep, timeline_dep, gtk_dep],
)
app_dep = declare_dependency(
  link_whole: app_lib,
  include_directories: '.',
  dependencies: [compare_dep, timeline_dep, gtk_dep],
)

executable('tidemark', 'main.c', dependencies: app_dep, install: true)
