live_lib = static_library('live', 'tdm-live-totals.c', 'tdm-tail.c', kwargs: gio_pch, dependencies: trace_dep)
live_dep = declare_dependency(link_with: live_lib, include_directories: '.', dependencies: trace_dep)
