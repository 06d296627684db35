/* SPDX-License-Identifier: MIT */

#pragma once

/* The timestamps that the layer puts into the program's command buffers, and the queries that take them. */

#include <pthread.h>

#include "journal/tdm-work.h"
#include "objects/tdm-device.h"

#define TDM_BLOCK_QUERIES 64u
/* Of one command buffer. Its later labels and passes have no times. */
#define TDM_MAX_STAMP_BLOCKS 128

typedef struct TdmQueryBlock TdmQueryBlock;

struct TdmQueryBlock
{
  VkQueryPool pool;
  TdmQueryBlock *next_spare;
  TdmQueryBlock *next; /* of the device's */
};

/* A device's blocks. Nothing is called while its lock is held. */
typedef struct TdmQuerySupply
{
  pthread_mutex_t lock;
  TdmQueryBlock *all;
  TdmQueryBlock *spare;
} TdmQuerySupply;

/* The queries of one recording of a command buffer, which its submits share. */
typedef struct TdmStamps
{
  _Atomic uint32_t n_users;
  TdmQuerySupply *supply;
  uint32_t n_queries;
  TdmQueryBlock *blocks[TDM_MAX_STAMP_BLOCKS];
  uint64_t written[TDM_MAX_STAMP_BLOCKS]; /* a bit for each query that takes a time */
} TdmStamps;

/* NULL where the driver refuses. */
TdmQueryBlock *tdm_query_supply_take (const TdmDevice *device);
/* Destroys all of the device's blocks. */
void tdm_query_supply_clear (const TdmDevice *device);
/* @stamps may be NULL. It calls no driver. */
void tdm_stamps_release (TdmStamps *stamps);

/* After vkBeginCommandBuffer() and the list's reset. */
void tdm_stamps_begin (TdmWorkList *work, const VkCommandBufferBeginInfo *info);
/* Writes a timestamp if one is allowed here, and makes it the list's present moment. Not with the recorder's
 * lock. */
void tdm_stamps_write (const TdmDevice *device, VkCommandBuffer handle, TdmWorkList *work);
/* The same for the end of a label or of a secondary command buffer. */
void tdm_stamps_write_end (const TdmDevice *device, VkCommandBuffer handle, TdmWorkList *work);
/* Call before a pass begins, and after it has ended; each writes a timestamp. */
void tdm_stamps_enter_pass (const TdmDevice *device, VkCommandBuffer handle, TdmWorkList *work,
                            VkRenderingFlags flags, uint32_t n_views);
void tdm_stamps_leave_pass (const TdmDevice *device, VkCommandBuffer handle, TdmWorkList *work);
