/* SPDX-License-Identifier: MIT */

#include "describe/tdm-heaps.h"

#include <glib/gi18n.h>

#define PAGE_BYTES UINT64_C (4096)

const TdmWord tdm_heap_words[TDM_N_HEAPS] = {
  [TDM_HEAP_LOCAL] = {
    .key = "local",
    .title = N_ ("Local"),
    .explanation = N_ ("Video memory that the CPU can see. Fast for the GPU, and the place for data that the CPU rewrites often."),
    .noun = TDM_NOUN_LOCAL_HEAP,
  },
  [TDM_HEAP_INVISIBLE] = {
    .key = "invisible",
    .title = N_ ("Invisible"),
    .explanation = N_ ("Video memory that the CPU cannot see. Fast for the GPU, and the place for textures and render targets."),
    .needs = TDM_HAS_HEAPS,
  },
  [TDM_HEAP_HOST] = {
    .key = "host",
    .title = N_ ("Host"),
    .explanation = N_ ("System memory that the GPU reaches over the bus. Slower, and the place for uploads and readbacks."),
    .needs = TDM_HAS_HEAPS,
  },
  [TDM_HEAP_UNSPECIFIED] = {
    .key = "unspecified",
    .title = N_ ("Unspecified"),
    .explanation = N_ ("Address space without a preferred heap, such as ranges reserved for sparse resources. Those need not use any memory. In a recording it is the driver’s own memory."),
    .needs = TDM_HAS_HEAPS,
  },
};

const char *
tdm_heap_explain (TdmHeap heap)
{
  return _ (tdm_heap_words[heap].explanation);
}

bool
tdm_heaps_has (const TdmHeaps *self, TdmHeap heap)
{
  return heap != TDM_HEAP_INVISIBLE || !self->invisible_is_local;
}

bool
tdm_heaps_has_resizable_bar (const TdmHeaps *self)
{
  return self->has_segments && self->segments[TDM_HEAP_INVISIBLE].size == 0;
}

uint64_t
tdm_heaps_get_size (const TdmHeaps *self, TdmHeap heap)
{
  bool merged = self->invisible_is_local;

  if (heap == TDM_HEAP_UNSPECIFIED || (heap == TDM_HEAP_INVISIBLE && merged))
    return 0;
  return self->segments[heap].size
         + (heap == TDM_HEAP_LOCAL && merged ? self->segments[TDM_HEAP_INVISIBLE].size : 0);
}

size_t
tdm_heaps_get_ranges (const TdmHeaps *self, TdmHeap heap, TdmRange ranges[2])
{
  TdmRange local = self->segments[TDM_HEAP_LOCAL];
  TdmRange invisible = self->segments[TDM_HEAP_INVISIBLE];
  TdmRange shared = tdm_range_intersect (local, invisible);
  bool merged = self->invisible_is_local;

  if (heap != TDM_HEAP_LOCAL)
    {
      ranges[0] = invisible;
      return heap == TDM_HEAP_INVISIBLE && !merged ? 1 : 0;
    }
  ranges[0] = local;
  ranges[1] = invisible;
  if (merged && shared.size > 0)
    ranges[0] = (TdmRange){ .base = MIN (local.base, invisible.base),
                            .size = local.size + invisible.size - shared.size };
  return merged && shared.size == 0 ? 2 : 1;
}

void
tdm_heaps_split (const TdmHeaps *self, TdmRange physical, uint64_t bytes[TDM_N_HEAPS])
{
  if (physical.base == 0)
    {
      bytes[TDM_HEAP_HOST] += physical.size;
      return;
    }

  /* A page is where its first byte is, so the segments' edges round up to pages. */
  TdmRange parts[2];
  for (TdmHeap heap = 0; heap < G_N_ELEMENTS (parts); heap++)
    {
      uint64_t base = (self->segments[heap].base + PAGE_BYTES - 1) & -PAGE_BYTES;
      uint64_t end = (tdm_range_end (self->segments[heap]) + PAGE_BYTES - 1) & -PAGE_BYTES;

      parts[heap] = tdm_range_intersect (physical, (TdmRange){ .base = base, .size = end - base });
    }

  uint64_t local = parts[TDM_HEAP_LOCAL].size;
  uint64_t invisible = parts[TDM_HEAP_INVISIBLE].size - tdm_range_intersect (parts[0], parts[1]).size;
  bytes[TDM_HEAP_LOCAL] += local;
  bytes[self->invisible_is_local ? TDM_HEAP_LOCAL : TDM_HEAP_INVISIBLE] += invisible;
  bytes[TDM_HEAP_UNSPECIFIED] += physical.size - local - invisible;
}
