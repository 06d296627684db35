/* SPDX-License-Identifier: MIT */

/* The input is a whole file: of any format, perhaps inside zstd or gzip. */

#include "harness.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  harness_write_file (harness_get_path (), data, size);

  TdmTrace *trace = harness_use_trace (harness_get_seed (data, size));

  g_clear_pointer (&trace, tdm_trace_unref);
  return 0;
}
