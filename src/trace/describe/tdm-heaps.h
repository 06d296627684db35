/* SPDX-License-Identifier: MIT */

#pragma once

/* Which heaps a trace has, how large they are, and where they lie. */

#include "tdm-kinds.h"
#include "tdm-range.h"
#include "tdm-text.h"

typedef struct
{
  TdmRange segments[TDM_N_SEGMENTS]; /* in physical memory; a size of 0 is unknown */
  bool has_segments;
  bool invisible_is_local; /* the CPU sees all video memory */
} TdmHeaps;

extern const TdmWord tdm_heap_words[TDM_N_HEAPS];

/* A translated sentence. */
const char *tdm_heap_explain (TdmHeap heap);

bool tdm_heaps_has (const TdmHeaps *self, TdmHeap heap);
bool tdm_heaps_has_resizable_bar (const TdmHeaps *self);

/* 0 if unknown. */
uint64_t tdm_heaps_get_size (const TdmHeaps *self, TdmHeap heap);

/* The physical ranges of the local or the invisible heap, without overlap. Returns how many. */
size_t tdm_heaps_get_ranges (const TdmHeaps *self, TdmHeap heap, TdmRange ranges[2]);

/* Adds the bytes of a run of pages to the heaps that they lie in. Physical address 0 is the host's. */
void tdm_heaps_split (const TdmHeaps *self, TdmRange physical, uint64_t bytes[TDM_N_HEAPS]);
