# test_units.py runs each of these.
foreach name : ['axis', 'maps', 'viewport']
  executable('test-' + name, 'test-' + name + '.c', dependencies: timeline_dep)
endforeach
executable('test-treemap', 'test-treemap.c', dependencies: [import_dep, snapshot_dep])
executable('test-builder', 'test-builder.c', dependencies: events_dep)
executable('test-diff', 'test-diff.c', dependencies: compare_dep)
executable('test-follower', 'test-follower.c', dependencies: [import_dep, launch_dep, rmv_dep, timeline_dep])
executable('test-growth', 'test-growth.c', dependencies: findings_dep)
executable('test-preview', 'test-preview.c', dependencies: [import_dep, rmv_writer_dep])

interruption_args = []
foreach name : [
  'g_cancellable_is_cancelled',
  'g_cancellable_set_error_if_cancelled',
  'g_file_get_contents',
  'g_try_malloc',
  'g_try_malloc0_n',
  'g_try_realloc_n',
]
  interruption_args += '-Wl,--wrap=' + name
endforeach
executable('test-interruptions', 'test-interruptions.c', dependencies: exercise_dep, link_args: interruption_args)

# Other builds compile this without linking it, so that it is linted.
glib_order_lib = static_library('glib-order', 'glib-order.c', dependencies: gio_dep)
glib_order_args = []
foreach name : [
  'g_array_unref',
  'g_atomic_rc_box_release',
  'g_atomic_rc_box_release_full',
  'g_once_init_enter',
  'g_once_init_leave',
  'g_task_propagate_boolean',
  'g_task_return_boolean',
  'g_task_run_in_thread',
]
  glib_order_args += '-Wl,--wrap=' + name
endforeach
glib_order_dep = get_option('b_sanitize') != 'thread' ? [] : declare_dependency(
  link_whole: glib_order_lib,
  link_args: glib_order_args,
)
executable(
  'test-threads',
  'test-threads.c',
  '../../src/app/session/tdm-job.c',
  include_directories: '../../src/app',
  dependencies: [exercise_dep, glib_order_dep],
)
