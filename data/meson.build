make_sample = executable('make-sample', 'make-sample.c', dependencies: trace_dep)

sample = custom_target(
  'sample',
  output: 'sample.rmv',
  command: [make_sample, '@OUTPUT@'],
  install: true,
  install_dir: get_option('datadir') / 'tidemark',
)
