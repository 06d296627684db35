/* SPDX-License-Identifier: MIT */

#pragma once

/* Everything about one resource or allocation at one time. */

#include "tdm-facts.h"
#include "tdm-state.h"

/* Its figures, its description, its allocation and where it physically is. */
TdmFacts *tdm_state_get_resource_facts (const TdmState *self, uint32_t row);
/* The description alone, of a resource that is not in the state. */
TdmFacts *tdm_get_absent_resource_facts (const TdmState *state, uint32_t id);
/* A translated sentence if it is orphaned or not in its preferred heap; else NULL. */
char *tdm_state_get_resource_warning (const TdmState *self, uint32_t row, const TdmUnits *units);
/* Why a resource is not in a state, as a translated sentence. */
char *tdm_explain_absence (const TdmTrace *trace, uint32_t id, uint64_t ticks, const TdmUnits *units);

typedef enum
{
  TDM_HEAP_HAS_ROOM,
  TDM_HEAP_NEARLY_FULL,
  TDM_HEAP_OVERSUBSCRIBED,
} TdmHeapPressure;

TdmHeapPressure tdm_state_get_heap_pressure (const TdmState *self, TdmHeap heap);
/* The counted bytes of each usage in the allocations that prefer @heap. */
void tdm_state_get_heap_usages (const TdmState *self, TdmHeap heap, uint64_t bytes[TDM_N_USAGES]);
/* Where it lives, who can see it, and the sizes of its allocations. */
TdmFacts *tdm_state_get_heap_facts (const TdmState *self, TdmHeap heap);
