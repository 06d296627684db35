/* SPDX-License-Identifier: MIT */

#pragma once

/* Where a state's virtual addresses physically are. */

#include "tdm-state.h"

typedef struct
{
  uint64_t heaps[TDM_N_HEAPS];
  uint64_t unmapped;
} TdmPlacement;

/* Flattened layers: the latest free over each address up to @time. Its items are the frees' events. */
GArray *tdm_trace_find_frees (const TdmTrace *trace, TdmTime time);

/* How many bytes of @range are mapped to each heap. Pages that were mapped for an allocation that has been
 * freed since are not those of whatever has its addresses now, and count as unmapped. */
TdmPlacement tdm_state_get_placement (const TdmState *self, TdmRange range);
/* The same for the bytes that a resource holds; all the rest of it is unmapped. */
TdmPlacement tdm_state_get_resource_placement (const TdmState *self, const TdmLiveResource *resource);
/* The heap with the most bytes, or TDM_N_HEAPS if nothing is mapped. */
TdmHeap tdm_placement_get_main_heap (const TdmPlacement *self);
/* The mapped bytes that are not in @preferred. None is misplaced without a preference. */
uint64_t tdm_placement_get_misplaced (const TdmPlacement *self, TdmHeap preferred);

void tdm_residency_free (TdmResidency *self);
