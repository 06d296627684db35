write_trace = executable('write-trace', 'tools/write-trace.c', dependencies: rmv_writer_dep)
shared_module('interrupt', 'tools/interrupt.c', override_options: ['b_sanitize=none'])

if vulkan_dep.found()
  executable('vulkan-workload', 'tools/vulkan-workload.c', dependencies: [vulkan_dep, dependency('threads')])
  executable(
    'vulkan-scene',
    files(
      'tools/scene.c',
      'tools/scenes-engines.c',
      'tools/scenes-features.c',
      'tools/scenes-objects.c',
      'tools/scenes-shared.c',
      'tools/scenes-timed.c',
      'tools/scenes-use-costs.c',
      'tools/scenes-uses.c',
      'tools/use-kit.c',
    ),
    dependencies: [vulkan_dep, dependency('threads')],
    c_args: '-g',
  )
  shared_module('mock-features', 'tools/mock-features.c', dependencies: vulkan_dep.partial_dependency(includes: true))
  executable('vulkan-game', 'tools/vulkan-game.c', dependencies: vulkan_dep, c_args: '-g')
endif

subdir('fuzz')
subdir('unit')

test(
  'pytest',
  find_program('/usr/bin/python3', 'python3', required: false, disabler: true),
  args: ['-m', 'pytest'],
  env: {'TIDEMARK_BUILD': meson.project_build_root()},
  workdir: meson.project_source_root(),
  timeout: 900,
)

executable('make-workload', 'bench/make-workload.c', dependencies: rmv_writer_dep)
executable('measure', 'bench/measure.c', dependencies: [findings_dep, import_dep, rmv_dep])
if get_option('gui')
  shared_module(
    'exact-extents',
    'tools/exact-extents.c',
    dependencies: dependency('libadwaita-1', include_type: 'system'),
  )
  executable('measure-live', 'bench/measure-live.c', dependencies: app_dep)
  executable(
    'measure-window',
    'bench/measure-window.c',
    'bench/window-probe.c',
    dependencies: app_dep,
    link_args: '-Wl,--wrap=g_task_run_in_thread',
  )
endif
