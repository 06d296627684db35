/* SPDX-License-Identifier: MIT */

#pragma once

/* Mapped memory that the GPU copies timestamps into. Asking the driver for them instead can wait for the
 * whole device, and so for ever if the device waits for the program. */

#include "gpu-times/tdm-stamps.h"

typedef struct
{
  uint64_t timestamp;
  uint64_t is_available;
} TdmQueryResult;

/* Room for the results of one block of queries. */
typedef struct TdmResultSlot
{
  struct TdmResultSlot *next_spare;
  VkBuffer buffer;
  VkDeviceSize offset;
  TdmQueryResult *results;
} TdmResultSlot;

/* Each is twice as large as the last, because a device allows only so many allocations. */
#define TDM_MAX_RESULT_BUFFERS 10

/* All zeros is an empty one. */
typedef struct
{
  struct
  {
    VkBuffer buffer;
    VkDeviceMemory memory;
    TdmResultSlot *slots;
  } buffers[TDM_MAX_RESULT_BUFFERS];
  uint32_t n_buffers;
  TdmResultSlot *spare;
} TdmResultPool;

/* Records a copy of the queries of @block that have a bit in @written. The GPU waits for those, so it must be
 * sure to write them. Returns NULL if there is no room. */
TdmResultSlot *tdm_result_pool_copy (TdmResultPool *self, const TdmDevice *device, VkCommandBuffer commands,
                                     const TdmQueryBlock *block, uint64_t written);
/* @slot may be NULL. */
void tdm_result_pool_give_back (TdmResultPool *self, TdmResultSlot *slot);
void tdm_result_pool_clear (TdmResultPool *self, const TdmDevice *device);
