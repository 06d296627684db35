/* SPDX-License-Identifier: MIT */

#include "gpu-times/tdm-stamps.h"

#include <stdatomic.h>
#include <stdlib.h>

#define NO_QUERY UINT32_MAX

TdmQueryBlock *
tdm_query_supply_take (const TdmDevice *device)
{
  TdmQuerySupply *supply = device->queries;

  pthread_mutex_lock (&supply->lock);

  TdmQueryBlock *block = supply->spare;

  supply->spare = block != NULL ? block->next_spare : NULL;
  pthread_mutex_unlock (&supply->lock);
  if (block != NULL || (block = calloc (1, sizeof *block)) == NULL)
    return block;
  if (device->CreateQueryPool (device->handle,
                               &(VkQueryPoolCreateInfo){ .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                                         .queryCount = TDM_BLOCK_QUERIES },
                               NULL, &block->pool)
      != VK_SUCCESS)
    {
      free (block);
      return NULL;
    }
  pthread_mutex_lock (&supply->lock);
  block->next = supply->all;
  supply->all = block;
  pthread_mutex_unlock (&supply->lock);
  return block;
}

void
tdm_query_supply_clear (const TdmDevice *device)
{
  TdmQuerySupply *supply = device->queries;

  while (supply->all != NULL)
    {
      TdmQueryBlock *block = supply->all;

      supply->all = block->next;
      device->DestroyQueryPool (device->handle, block->pool, NULL);
      free (block);
    }
  supply->spare = NULL;
}

void
tdm_stamps_release (TdmStamps *stamps)
{
  if (stamps == NULL || --stamps->n_users > 0)
    return;
  pthread_mutex_lock (&stamps->supply->lock);
  for (size_t i = 0; i < TDM_N_ELEMENTS (stamps->blocks) && stamps->blocks[i] != NULL; i++)
    {
      stamps->blocks[i]->next_spare = stamps->supply->spare;
      stamps->supply->spare = stamps->blocks[i];
    }
  pthread_mutex_unlock (&stamps->supply->lock);
  free (stamps);
}

/* One that can run twice at once would write a query twice. So would a secondary one. */
void
tdm_stamps_begin (TdmWorkList *work, const VkCommandBufferBeginInfo *info)
{
  work->timing.is_stamped = work->timing.is_timed && work->timing.is_primary
                            && !(info->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
}

/* Under multiview a timestamp takes a query for each view, and the first has the time. */
static uint32_t
take_queries (const TdmDevice *device, TdmWorkTiming *timing, uint32_t count)
{
  if (timing->stamps == NULL && (timing->stamps = calloc (1, sizeof *timing->stamps)) != NULL)
    {
      timing->stamps->n_users = 1;
      timing->stamps->supply = device->queries;
    }

  TdmStamps *stamps = timing->stamps;

  if (stamps == NULL)
    return NO_QUERY;

  uint32_t room = TDM_BLOCK_QUERIES - stamps->n_queries % TDM_BLOCK_QUERIES;
  uint32_t first = stamps->n_queries + (count > room ? room : 0);
  uint32_t block = first / TDM_BLOCK_QUERIES;

  if (block >= TDM_N_ELEMENTS (stamps->blocks)
      || (stamps->blocks[block] == NULL && (stamps->blocks[block] = tdm_query_supply_take (device)) == NULL))
    return NO_QUERY;
  stamps->n_queries = first + count;
  stamps->written[block] |= UINT64_C (1) << first % TDM_BLOCK_QUERIES;
  return first;
}

void
tdm_stamps_write (const TdmDevice *device, VkCommandBuffer handle, TdmWorkList *work)
{
  TdmWorkTiming *timing = &work->timing;

  work->now = TDM_UNTIMED;
  if (!timing->is_stamped || timing->takes_only_secondaries || timing->is_suspended)
    return;
  /* Until it has acted, a command buffer may turn out to lie between a suspended pass and its resumption. */
  if (!timing->has_acted)
    {
      work->now = TDM_AT_START;
      return;
    }

  uint32_t query = take_queries (device, timing, timing->n_views > 0 ? timing->n_views : 1);

  if (query == NO_QUERY)
    return;
  work->now = TDM_FIRST_QUERY + query;
  device->CmdWriteTimestamp (handle, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                             timing->stamps->blocks[query / TDM_BLOCK_QUERIES]->pool,
                             query % TDM_BLOCK_QUERIES);
}

void
tdm_stamps_write_end (const TdmDevice *device, VkCommandBuffer handle, TdmWorkList *work)
{
  tdm_stamps_write (device, handle, work);
  /* A command that the layer does not know may have come since the start. */
  if (work->now == TDM_AT_START)
    work->now = TDM_UNTIMED;
}

void
tdm_stamps_enter_pass (const TdmDevice *device, VkCommandBuffer handle, TdmWorkList *work,
                       VkRenderingFlags flags, uint32_t n_views)
{
  TdmWorkTiming *timing = &work->timing;

  timing->is_suspended = (flags & VK_RENDERING_RESUMING_BIT) != 0;
  timing->resumes |= timing->is_suspended && !timing->has_acted;
  timing->has_acted = true;
  tdm_stamps_write (device, handle, work);
  timing->is_suspended = false;
  timing->will_suspend = (flags & VK_RENDERING_SUSPENDING_BIT) != 0;
  timing->takes_only_secondaries = (flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT) != 0;
  timing->n_views = n_views > 0 ? n_views : 1;
}

void
tdm_stamps_leave_pass (const TdmDevice *device, VkCommandBuffer handle, TdmWorkList *work)
{
  work->timing.is_suspended = work->timing.will_suspend;
  work->timing.takes_only_secondaries = false;
  work->timing.n_views = 0;
  tdm_stamps_write (device, handle, work);
}
