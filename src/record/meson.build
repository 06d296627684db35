vulkan_dep = dependency('vulkan', version: '>= 1.3', required: get_option('recorder'), include_type: 'system')
if not vulkan_dep.found()
  subdir_done()
endif

layer_sources = files(
  'driver/tdm-address-reports.c',
  'driver/tdm-device-loss.c',
  'driver/tdm-driver-memory.c',
  'driver/tdm-extensions.c',
  'driver/tdm-progress.c',
  'driver/tdm-watch.c',
  'gpu-times/tdm-batches.c',
  'gpu-times/tdm-execution.c',
  'gpu-times/tdm-gpu-times.c',
  'gpu-times/tdm-results.c',
  'gpu-times/tdm-stamps.c',
  'hooks/tdm-hooks-commands.c',
  'hooks/tdm-hooks-transfers.c',
  'hooks/tdm-hooks-memory.c',
  'hooks/tdm-hooks-objects.c',
  'hooks/tdm-hooks-passes.c',
  'hooks/tdm-hooks-pools.c',
  'hooks/tdm-hooks-queue.c',
  'hooks/tdm-hooks-resources.c',
  'hooks/tdm-hooks-sparse.c',
  'hooks/tdm-hooks-swapchain.c',
  'journal/tdm-call.c',
  'journal/tdm-messages.c',
  'journal/tdm-unwind.c',
  'journal/tdm-vulkan-words.c',
  'journal/tdm-work.c',
  'objects/tdm-address-space.c',
  'objects/tdm-describe.c',
  'objects/tdm-device.c',
  'objects/tdm-objects.c',
  'objects/tdm-shared-memory.c',
  'output/tdm-kernel-memory.c',
  'output/tdm-machine.c',
  'output/tdm-recorder.c',
  'output/tdm-sampler.c',
  'output/tdm-spool.c',
  'tdm-layer.c',
  'uses/tdm-commands.c',
  'uses/tdm-descriptors.c',
  'uses/tdm-handle-table.c',
  'uses/tdm-plans.c',
  'uses/tdm-runs.c',
  'uses/tdm-tracker.c',
  'uses/tdm-unknown-commands.c',
  'uses/tdm-use-descriptors.c',
  'uses/tdm-use-doubts.c',
  'uses/tdm-use-draws.c',
  'uses/tdm-use-passes.c',
  'uses/tdm-use-resources.c',
  'uses/tdm-use-tracking.c',
  'uses/tdm-use-transfers.c',
)
layer_sources += custom_target(
  output: 'tdm-vulkan-words.inc',
  input: vulkan_dep.get_variable('includedir') / 'vulkan/vulkan_core.h',
  command: [find_program('list-vulkan-words.py'), '@INPUT@'],
  capture: true,
)
vulkan_headers_dep = vulkan_dep.partial_dependency(compile_args: true, includes: true)

# It runs inside other people's programs: no GLib, one exported symbol, and never unloaded, so that a
# recording outlives the instance that began it.
shared_module(
  'VkLayer_tidemark',
  layer_sources,
  dependencies: [dependency('dl'), format_dep, dependency('threads'), vulkan_headers_dep],
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,-z,nodelete',
  override_options: ['b_lundef=' + (get_option('b_sanitize') == 'none').to_string()],
  install: true,
  install_dir: layer_dir,
)
configure_file(
  input: 'VkLayer_tidemark.json.in',
  output: 'VkLayer_tidemark.json',
  configuration: {'NAME': 'VkLayer_tidemark', 'BITS': 8 * meson.get_compiler('c').sizeof('void *')},
  install_dir: layer_dir,
)

# A second one for 32-bit programs, where the compiler can make those.
has_32_bit_layer = (
  host_machine.cpu_family() == 'x86_64' and get_option('b_sanitize') == 'none'
  and meson.get_compiler('c').links('#include <errno.h>\nint main (void) { return errno; }', args: '-m32', name: '32-bit programs')
)
if has_32_bit_layer
  # A Debian package cannot be built against another architecture's libraries. So this links to an empty
  # library of the right name, and the program finds the real one when it runs.
  stand_in_command = meson.get_compiler('c').cmd_array() + [
    '-m32', '-shared', '-x', 'c', '/dev/null', '-o', '@OUTPUT@',
  ]
  zstd_stand_in = custom_target(output: 'zstd32.stand-in', command: stand_in_command + '-Wl,-soname,libzstd.so.1')
  shared_module(
    'VkLayer_tidemark32',
    layer_sources,
    format_sources,
    c_args: ['-m32', '-Wno-pointer-to-int-cast'],
    dependencies: [format_dep.partial_dependency(includes: true), vulkan_headers_dep],
    gnu_symbol_visibility: 'hidden',
    link_args: ['-m32', '-pthread', '-Wl,-z,nodelete', '-Wl,--no-as-needed', zstd_stand_in.full_path()],
    link_depends: zstd_stand_in,
    override_options: ['b_lundef=false'],
    install: true,
    install_dir: layer_dir,
  )
  configure_file(
    input: 'VkLayer_tidemark.json.in',
    output: 'VkLayer_tidemark32.json',
    configuration: {'NAME': 'VkLayer_tidemark32', 'BITS': 32},
    install_dir: layer_dir,
  )
endif
