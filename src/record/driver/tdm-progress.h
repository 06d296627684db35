/* SPDX-License-Identifier: MIT */

#pragma once

/* How far each of a device's queues is known to have got, from the program's own waits. A submit is known by
 * the number of calls that the journal had when it was made. All zeros is a device without submits. */

#include <stdint.h>
#include <vulkan/vulkan.h>

#define TDM_MAX_FOLLOWED_QUEUES 32
/* Programs wait for recent work. A wait for an older signal only leaves more of it in doubt. */
#define TDM_KEPT_SIGNALS 128

typedef struct
{
  VkQueue handle;
  uint32_t submitted;
  uint32_t finished;
} TdmQueueProgress;

/* A fence, or a value of a timeline semaphore, which says that its queue has finished a submit. */
typedef struct
{
  VkObjectType type;
  uint64_t handle;
  uint64_t value;
  uint32_t queue;
  uint32_t submit;
} TdmSignal;

typedef struct
{
  TdmQueueProgress queues[TDM_MAX_FOLLOWED_QUEUES];
  uint32_t n_queues;
  TdmSignal signals[TDM_KEPT_SIGNALS]; /* a ring */
  uint32_t n_signals;
} TdmProgress;

/* NULL if there are too many. */
TdmQueueProgress *tdm_progress_get_queue (TdmProgress *self, VkQueue handle);
/* The @signal comes when all that @queue has been given so far is finished. */
void tdm_progress_expect (TdmProgress *self, const TdmQueueProgress *queue, TdmSignal signal);
/* The host has seen that fence signalled, or that semaphore at @value or above. */
void tdm_progress_see (TdmProgress *self, VkObjectType type, uint64_t handle, uint64_t value);
/* With a null @handle, all queues are idle. */
void tdm_progress_see_idle (TdmProgress *self, VkQueue handle);
