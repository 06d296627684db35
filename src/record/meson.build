vulkan_dep = dependency('vulkan', version: '>= 1.3', required: get_option('recorder'), include_type: 'system')

if vulkan_dep.found()
  vulkan_words = custom_target(
    output: 'tdm-vulkan-words.inc',
    input: vulkan_dep.get_variable('includedir') / 'vulkan/vulkan_core.h',
    command: [find_program('list-vulkan-words.py'), '@INPUT@'],
    capture: true,
  )

  # It runs inside other people's programs: no GLib, one exported symbol, and never unloaded, so that a
  # recording outlives the instance that began it.
  shared_module(
    'VkLayer_tidemark',
    'tdm-call.c',
    'tdm-describe.c',
    'tdm-device.c',
    'tdm-hooks-commands.c',
    'tdm-hooks-memory.c',
    'tdm-hooks-objects.c',
    'tdm-hooks-passes.c',
    'tdm-hooks-queue.c',
    'tdm-hooks-resources.c',
    'tdm-hooks-sparse.c',
    'tdm-hooks-swapchain.c',
    'tdm-layer.c',
    'tdm-machine.c',
    'tdm-messages.c',
    'tdm-objects.c',
    'tdm-recorder.c',
    'tdm-sampler.c',
    'tdm-spool.c',
    'tdm-unwind.c',
    'tdm-vulkan-words.c',
    'tdm-work.c',
    vulkan_words,
    dependencies: [
      dependency('dl'),
      format_dep,
      dependency('threads'),
      vulkan_dep.partial_dependency(compile_args: true, includes: true),
    ],
    gnu_symbol_visibility: 'hidden',
    link_args: '-Wl,-z,nodelete',
    override_options: ['b_lundef=' + (get_option('b_sanitize') == 'none').to_string()],
    install: true,
    install_dir: layer_dir,
  )
  import('fs').copyfile('VkLayer_tidemark.json', install: true, install_dir: layer_dir)
endif
