/* SPDX-License-Identifier: MIT */

#include "gpu-times/tdm-execution.h"

#include <stdlib.h>
#include <string.h>

#include "output/tdm-recorder.h"
#include "tdm-record-protocol.h"

#define UNKNOWN_TIME 0

/* The fields of a TIMING record. */
typedef struct
{
  uint64_t submission;
  uint64_t earliest;
  struct
  {
    uint64_t start; /* the ticks from the earliest plus one, or UNKNOWN_TIME */
    uint64_t length;
  } spans[];
} Timing;

TdmExecution **
tdm_execution_append (TdmExecution **end, VkCommandBuffer buffer, const TdmWorkList *work,
                      const TdmWorkList *defined, uint32_t submission)
{
  if (!work->timing.is_timed)
    return end;

  TdmExecution *self = malloc (sizeof *self + defined->spans.length);

  if (self == NULL)
    return end;
  *self = (TdmExecution){
    .buffer = buffer,
    .timing = work->timing,
    .submission = submission,
    .n_spans = defined->spans.length / sizeof (TdmWorkSpan),
  };
  if (self->n_spans > 0)
    memcpy (self->spans, defined->spans.bytes, defined->spans.length);
  if (self->timing.stamps != NULL)
    self->timing.stamps->n_users++;
  *end = self;
  return &self->next;
}

static uint32_t
count_blocks (const TdmExecution *self)
{
  const TdmStamps *stamps = self->timing.stamps;

  return stamps != NULL ? (stamps->n_queries + TDM_BLOCK_QUERIES - 1) / TDM_BLOCK_QUERIES : 0;
}

static uint32_t
count_queries (const TdmExecution *self, uint32_t block)
{
  return TDM_MIN (self->timing.stamps->n_queries - block * TDM_BLOCK_QUERIES, TDM_BLOCK_QUERIES);
}

void
tdm_execution_free (TdmExecution *self, TdmResultPool *pool)
{
  for (uint32_t block = 0; self->results != NULL && block < count_blocks (self); block++)
    tdm_result_pool_give_back (pool, self->results[block]);
  tdm_result_pool_give_back (pool, self->bracket_results);
  tdm_stamps_release (self->timing.stamps);
  free (self->results);
  free (self);
}

void
tdm_execution_reset_queries (const TdmExecution *self, const TdmDevice *device, VkCommandBuffer commands)
{
  if (self->bracket != NULL)
    device->CmdResetQueryPool (commands, self->bracket->block->pool, 0, TDM_BRACKET_QUERIES);
  for (uint32_t block = 0; block < count_blocks (self); block++)
    device->CmdResetQueryPool (commands, self->timing.stamps->blocks[block]->pool, 0,
                               count_queries (self, block));
}

void
tdm_execution_copy_results (TdmExecution *self, const TdmDevice *device, VkCommandBuffer commands,
                            TdmResultPool *pool)
{
  uint64_t written = 0;

  if (self->has_start)
    written |= 1 << TDM_START_QUERY;
  if (self->has_end)
    written |= 1 << TDM_END_QUERY;
  if (written != 0)
    self->bracket_results = tdm_result_pool_copy (pool, device, commands, self->bracket->block, written);
  if (count_blocks (self) > 0)
    self->results = calloc (count_blocks (self), sizeof (TdmResultSlot *));
  for (uint32_t block = 0; self->results != NULL && block < count_blocks (self); block++)
    self->results[block] = tdm_result_pool_copy (pool, device, commands, self->timing.stamps->blocks[block],
                                                 self->timing.stamps->written[block]);
}

/* NULL if the moment has no query, or there was no room for its result. */
static const TdmQueryResult *
find_result (const TdmExecution *self, uint32_t moment)
{
  if (moment == TDM_UNTIMED)
    return NULL;
  if (moment < TDM_FIRST_QUERY)
    return self->bracket_results != NULL ? &self->bracket_results->results[moment - TDM_AT_START] : NULL;

  uint32_t query = moment - TDM_FIRST_QUERY;
  const TdmResultSlot *slot = self->results != NULL ? self->results[query / TDM_BLOCK_QUERIES] : NULL;

  return slot != NULL ? &slot->results[query % TDM_BLOCK_QUERIES] : NULL;
}

/* The GPU's clock has only so many bits, and may have wrapped since it was paired with ours. */
static uint64_t
get_ticks (const TdmExecution *self, const TdmDevice *device, TdmCalibration calibration, uint32_t moment)
{
  const TdmQueryResult *result = find_result (self, moment);

  if (result == NULL || !result->is_available)
    return UNKNOWN_TIME;

  unsigned spare_bits = 64 - TDM_MIN (device->families[self->timing.family].timestampValidBits, 64u);
  int64_t since = (int64_t) ((result->timestamp - calibration.timestamp) << spare_bits) >> spare_bits;
  double nanoseconds = (double) since * (double) device->facts.properties.limits.timestampPeriod;

  return (calibration.nanoseconds + (uint64_t) (int64_t) nanoseconds) / TDM_TICK_NANOSECONDS;
}

void
tdm_execution_write_times (const TdmExecution *self, const TdmDevice *device, TdmCalibration calibration)
{
  const TdmWorkSpan whole = { .from = TDM_AT_START, .to = TDM_AT_END };
  size_t n_spans = 1 + self->n_spans;
  Timing *timing;
  size_t size = sizeof *timing + n_spans * sizeof timing->spans[0];

  timing = calloc (1, size);
  if (timing == NULL)
    return;
  timing->submission = self->submission;
  timing->earliest = UINT64_MAX;
  for (size_t i = 0; i < n_spans; i++)
    {
      TdmWorkSpan span = i == 0 ? whole : self->spans[i - 1];
      uint64_t from = get_ticks (self, device, calibration, span.from);
      uint64_t to = get_ticks (self, device, calibration, span.to);

      if (from == UNKNOWN_TIME || to < from)
        continue;
      timing->earliest = TDM_MIN (timing->earliest, from);
      timing->spans[i].start = from;
      timing->spans[i].length = to - from;
    }
  for (size_t i = 0; i < n_spans; i++)
    if (timing->spans[i].start != UNKNOWN_TIME)
      timing->spans[i].start = timing->spans[i].start - timing->earliest + 1;
  if (timing->earliest != UINT64_MAX && tdm_recorder_enter () != NULL)
    {
      tdm_journal_put (tdm_recorder_get_journal (), TDM_RECORD_TIMING, (const uint64_t *) timing,
                       size / sizeof (uint64_t));
      tdm_recorder_leave ();
    }
  free (timing);
}
