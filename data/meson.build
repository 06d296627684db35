make_sample = executable('make-sample', 'make-sample.c', dependencies: trace_dep)

sample = custom_target(
  'sample',
  output: 'sample.rmv',
  command: [make_sample, '@OUTPUT@'],
  install: true,
  install_dir: get_option('datadir') / 'tidemark',
)

if get_option('gui')
  install_data(app_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0' / 'schemas')
  # For the program in the build tree.
  gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
  gnome.post_install(glib_compile_schemas: true)
endif
