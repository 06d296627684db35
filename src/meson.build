# Most of a file's compile time is its libraries' headers. The folder is on the include path for clang-tidy,
# which cannot read GCC's precompiled form.
pch_folder = include_directories('pch')
gio_pch = {'c_pch': '../pch/tdm-gio-pch.h', 'include_directories': pch_folder}
adwaita_pch = {'c_pch': '../pch/tdm-adwaita-pch.h', 'include_directories': pch_folder}

# A header of enums alone, which the model shares with the recorder's writers.
kinds_dep = declare_dependency(include_directories: 'trace/kinds')

# Each folder is a static library that sees only the headers of the dependencies it names.
subdir('format')
subdir('base')
subdir('trace')
subdir('live')
subdir('rmv')
subdir('import')
subdir('timeline')
subdir('chart')
subdir('snapshot')
subdir('events')
subdir('compare')
subdir('findings')
subdir('inspect')
subdir('export')
subdir('record')
subdir('launch')
subdir('cli')
if get_option('gui')
  subdir('app')
endif
