/* SPDX-License-Identifier: MIT */

#include "tdm-contents.h"

TdmContents
tdm_trace_find_contents (const TdmTrace *trace)
{
  TdmContents contents = { 0 };

  for (uint32_t i = 0; i < trace->n_allocations; i++)
    contents.heaps |= 1u << trace->allocations[i].heap;
  for (uint32_t i = 0; i < trace->n_resources; i++)
    if (!trace->resources[i].hidden)
      contents.usages |= 1u << trace->resources[i].usage;
  /* A buffer's usage can change while it is bound. */
  for (uint32_t i = 0; i < trace->n_bindings; i++)
    contents.usages |= 1u << trace->bindings[i].usage;
  if (tdm_trace_has (trace, TDM_HAS_OBJECTS))
    contents.usages |= 1u << TDM_USAGE_OBJECT;
  return contents;
}

bool
tdm_contents_has_series (TdmContents self, const TdmSeries *series)
{
  if (series->kind == TDM_SERIES_OF_HEAP)
    return (self.heaps >> series->number & 1) != 0;
  if (series->kind == TDM_SERIES_OF_USAGE)
    return (self.usages >> series->number & 1) != 0;
  return true;
}
