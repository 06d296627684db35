rmv_lib = static_library(
  'rmv',
  'container/tdm-container.c',
  'container/tdm-crash-chunks.c',
  'container/tdm-legacy-file.c',
  'container/tdm-legacy-reader.c',
  'container/tdm-rdf-file.c',
  'container/tdm-rdf-journal.c',
  'container/tdm-rdf-reader.c',
  'container/tdm-system-json.c',
  'container/tdm-token-cache.c',
  'events/tdm-description-fields.c',
  'events/tdm-event-fields.c',
  'events/tdm-event-source.c',
  'events/tdm-field-info.c',
  'events/tdm-token-search.c',
  'journal/tdm-journal-append.c',
  'journal/tdm-journal-link.c',
  'journal/tdm-journal-records.c',
  'read/tdm-merge.c',
  'read/tdm-names.c',
  'read/tdm-preview.c',
  'read/tdm-reader.c',
  'read/tdm-replay.c',
  'read/tdm-scan.c',
  'read/tdm-sequence.c',
  'save/tdm-legacy-save.c',
  'save/tdm-rdf-save.c',
  'save/tdm-save.c',
  kwargs: gio_pch,
  dependencies: [trace_dep, format_dep, json_dep],
)
rmv_dep = declare_dependency(link_with: rmv_lib, include_directories: '.', dependencies: [trace_dep, format_dep])

# Writes whole files, for the sample and the tests. No installed program has it.
rmv_writer_dep = declare_dependency(
  link_with: static_library('rmv-writer', 'writer/tdm-container-writer.c', dependencies: rmv_dep),
  dependencies: rmv_dep,
)
