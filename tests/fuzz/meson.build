# scripts/fuzz builds for libFuzzer. In any other build a target only runs the files that it is given.
for_libfuzzer = get_option('c_args').contains('-fsanitize=fuzzer-no-link')

exercised_deps = [export_dep, findings_dep, import_dep, rmv_writer_dep]
exercise_lib = static_library(
  'exercise',
  'harness.c',
  'queries-journal.c',
  'queries-output.c',
  'queries.c',
  'random-events.c',
  'random-records.c',
  c_args: for_libfuzzer ? '-fno-sanitize=fuzzer-no-link' : [],
  dependencies: exercised_deps,
)
exercise_dep = declare_dependency(
  link_with: exercise_lib,
  include_directories: '.',
  dependencies: exercised_deps,
)

executable('write-random-trace', 'write-random-trace.c', dependencies: exercise_dep)

# The other formats are whole files too, and differ only in their seeds.
foreach name : ['container', 'dump', 'journal', 'pickle', 'text', 'tokens']
  executable(
    'fuzz-' + name,
    'fuzz-' + (name in ['dump', 'pickle'] ? 'container' : name) + '.c',
    for_libfuzzer ? [] : 'replay.c',
    dependencies: exercise_dep,
    link_args: for_libfuzzer ? '-fsanitize=fuzzer' : [],
  )
endforeach
