# Needs only libc, so that it can run inside a traced program.
format_lib = static_library(
  'format',
  'tdm-journal-writer.c',
  'tdm-token.c',
  'tdm-token-writer.c',
  gnu_symbol_visibility: 'hidden',
)
format_dep = declare_dependency(link_with: format_lib, include_directories: '.')
