# Each folder is a static library that sees only the headers of the dependencies it names.
subdir('format')
subdir('base')
subdir('trace')
subdir('timeline')
subdir('snapshot')
subdir('events')
subdir('compare')
subdir('record')
subdir('launch')
subdir('cli')
if get_option('gui')
  subdir('app')
endif
