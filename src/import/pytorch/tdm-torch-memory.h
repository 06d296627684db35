/* SPDX-License-Identifier: MIT */

#pragma once

/* The segments and tensors of one device at one moment. It runs backwards to find the start, and then
 * forwards, telling a builder. All zeros is an empty one. */

#include "build/tdm-builder.h"

/* A tensor or a segment. */
typedef struct
{
  TdmRange range;
  uint32_t stack;
  uint32_t name;
  uint32_t resource;  /* of a tensor, once the builder has it */
  bool is_expandable; /* of a segment */
  bool is_private;    /* of a segment */
  bool is_waiting;    /* of a tensor that is freed, and that another stream still uses */
  bool is_rounded;    /* of a tensor in an old file, which gives only the size of its block */
} TdmTorchRegion;

typedef struct
{
  TdmOrderedMap by_address;
  TDM_VECTOR_OF (TdmTorchRegion) regions;
  uint32_t spare; /* the first unused region plus one; its resource leads on */
  uint32_t n_live;
} TdmTorchSet;

typedef struct
{
  TdmTorchSet segments; /* an expandable one is an unbroken mapped run */
  TdmTorchSet tensors;
  uint64_t reserved;
  uint64_t n_moves;    /* of a tensor to another run, as runs split and merge */
  uint64_t most_moves; /* after which they stop */
  bool has_overlaps;   /* among the final segments */
  bool out_of_memory;
  TdmBuilder *builder; /* NULL while it runs backwards */
} TdmTorchMemory;

/* The region that starts at @address, or the last before it. It is valid until the set changes. */
TdmTorchRegion *tdm_torch_set_seek (TdmTorchSet *self, uint64_t address);

/* The region that starts at @address, or NULL. */
TdmTorchRegion *tdm_torch_set_find (TdmTorchSet *self, uint64_t address);

/* These return false, and change nothing, if the change does not fit. */
bool tdm_torch_memory_add_tensor (TdmTorchMemory *self, TdmTorchRegion tensor);
bool tdm_torch_memory_take_tensor (TdmTorchMemory *self, uint64_t address, TdmTorchRegion *tensor);
/* With @merges it joins the expandable runs that it touches. */
bool tdm_torch_memory_add_segment (TdmTorchMemory *self, TdmTorchRegion segment, bool merges);
bool tdm_torch_memory_take_segment (TdmTorchMemory *self, uint64_t address, TdmTorchRegion *segment);
bool tdm_torch_memory_unmap (TdmTorchMemory *self, TdmRange range);
void tdm_torch_memory_clear (TdmTorchMemory *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmTorchMemory, tdm_torch_memory_clear)
