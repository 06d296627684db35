import_lib = static_library(
  'import',
  'pytorch/tdm-pickle.c',
  'pytorch/tdm-pytorch.c',
  'pytorch/tdm-torch-file.c',
  'pytorch/tdm-torch-memory.c',
  'pytorch/tdm-torch-rewind.c',
  'pytorch/tdm-torch-stacks.c',
  'pytorch/tdm-torch-steps.c',
  'store/tdm-sidecar-owner.c',
  'store/tdm-sidecar.c',
  'store/tdm-snapshot-store.c',
  'tdm-open.c',
  'vma/tdm-vma-layout.c',
  'vma/tdm-vma.c',
  kwargs: gio_pch,
  dependencies: [json_dep, rmv_dep],
)
import_dep = declare_dependency(link_with: import_lib, include_directories: ['.', 'store'], dependencies: trace_dep)
