write_trace = executable('write-trace', 'tools/write-trace.c', dependencies: trace_dep)
shared_module('interrupt', 'tools/interrupt.c', override_options: ['b_sanitize=none'])

executable('make-workload', 'bench/make-workload.c', dependencies: trace_dep)
executable('measure', 'bench/measure.c', dependencies: [compare_dep, timeline_dep])
