# Needs only libc and zstd, so that it can run inside a traced program.
format_sources = files(
  'tdm-backlog.c',
  'tdm-file-name.c',
  'tdm-journal-writer.c',
  'tdm-record-protocol.c',
  'tdm-recovery.c',
  'tdm-seal.c',
  'tdm-token-writer.c',
  'tdm-token.c',
  'tdm-trace-file.c',
)
format_lib = static_library(
  'format',
  format_sources,
  dependencies: [kinds_dep, zstd_dep],
  gnu_symbol_visibility: 'hidden',
)
format_dep = declare_dependency(link_with: format_lib, include_directories: '.', dependencies: [kinds_dep, zstd_dep])
