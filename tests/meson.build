write_trace = executable('write-trace', 'tools/write-trace.c', dependencies: rmv_writer_dep)
shared_module('interrupt', 'tools/interrupt.c', override_options: ['b_sanitize=none'])

if vulkan_dep.found()
  executable('vulkan-workload', 'tools/vulkan-workload.c', dependencies: [vulkan_dep, dependency('threads')])
  scene_sources = files(
    'tools/scene.c',
    'tools/scenes-drivers.c',
    'tools/scenes-engines.c',
    'tools/scenes-features.c',
    'tools/scenes-objects.c',
    'tools/scenes-shared.c',
    'tools/scenes-timed.c',
    'tools/scenes-use-costs.c',
    'tools/scenes-targets.c',
    'tools/scenes-uses.c',
    'tools/use-kit.c',
  )
  executable('vulkan-scene', scene_sources, dependencies: [vulkan_dep, dependency('threads')], c_args: '-g')
  if has_32_bit_layer
    loader_stand_in = custom_target(
      output: 'vulkan32.stand-in',
      command: stand_in_command + '-Wl,-soname,libvulkan.so.1',
    )
    # Only a library may leave its symbols to a loader that is not there yet, so main() is in one.
    scenes32 = shared_module(
      'scenes32',
      scene_sources,
      c_args: ['-m32', '-g', '-Wno-pointer-to-int-cast'],
      dependencies: vulkan_headers_dep,
      link_args: ['-m32', '-Wl,-soname,libscenes32.so', '-Wl,--no-as-needed', loader_stand_in.full_path()],
      link_depends: loader_stand_in,
    )
    custom_target(
      output: 'vulkan-scene32',
      input: scenes32,
      command: [
        meson.get_compiler('c').cmd_array(), '-m32', '@INPUT@', '-o', '@OUTPUT@',
        '-Wl,--allow-shlib-undefined,-rpath,$ORIGIN',
      ],
      build_by_default: true,
    )
  endif
  shared_module('mock-features', 'tools/mock-features.c', dependencies: vulkan_dep.partial_dependency(includes: true))
  shared_module('mock-gpu', 'tools/mock-gpu.c', dependencies: vulkan_dep.partial_dependency(includes: true))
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
