/* SPDX-License-Identifier: MIT */

#pragma once

/* One submit of one of the program's command buffers, from its timestamps to its record in the journal. */

#include "gpu-times/tdm-results.h"

/* Two command buffers of the layer's own that go around one of the program's. They write the first two
 * queries of the block. */
typedef struct TdmBracket
{
  struct TdmBracket *next_spare;
  VkCommandBuffer start;
  VkCommandBuffer end;
  TdmQueryBlock *block;
} TdmBracket;

enum
{
  TDM_START_QUERY,
  TDM_END_QUERY,
  TDM_BRACKET_QUERIES
};

typedef struct TdmExecution
{
  struct TdmExecution *next;
  VkCommandBuffer buffer;
  TdmWorkTiming timing;
  uint32_t submission; /* in the journal */
  TdmBracket *bracket; /* or NULL */
  bool has_start;      /* which halves of the bracket run */
  bool has_end;
  TdmResultSlot *bracket_results;
  TdmResultSlot **results; /* for each block of its stamps */
  size_t n_spans;
  TdmWorkSpan spans[];
} TdmExecution;

/* One moment on the GPU's clock, and on ours. */
typedef struct
{
  uint64_t timestamp;
  uint64_t nanoseconds;
} TdmCalibration;

/* With the recorder's lock held: puts the next command buffer of a submit, @buffer, at the list's @end, and
 * returns the new end. @defined is what its SUBMISSION record holds. */
TdmExecution **tdm_execution_append (TdmExecution **end, VkCommandBuffer buffer, const TdmWorkList *work,
                                     const TdmWorkList *defined, uint32_t submission);
/* The bracket stays the caller's. */
void tdm_execution_free (TdmExecution *self, TdmResultPool *pool);

/* These record into @commands, which run before it and after it. */
void tdm_execution_reset_queries (const TdmExecution *self, const TdmDevice *device,
                                  VkCommandBuffer commands);
void tdm_execution_copy_results (TdmExecution *self, const TdmDevice *device, VkCommandBuffer commands,
                                 TdmResultPool *pool);

/* Once the copy is over. It takes the recorder's lock. */
void tdm_execution_write_times (const TdmExecution *self, const TdmDevice *device,
                                TdmCalibration calibration);
