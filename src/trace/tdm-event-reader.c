/* SPDX-License-Identifier: MIT */

#include "tdm-event.h"

TdmEventReader *
tdm_event_reader_new (const TdmTrace *trace)
{
  TdmEventReader *self = g_new (TdmEventReader, 1);

  *self = (TdmEventReader){ trace, { g_new0 (TdmLane, trace->container.streams->len) }, TDM_NONE };
  return self;
}

void
tdm_event_reader_free (TdmEventReader *self)
{
  g_free (self->merge.lanes);
  g_free (self);
}

static const TdmLane *
get_bookmark (const TdmTrace *trace, size_t bookmark)
{
  return trace->bookmarks + bookmark * trace->container.streams->len;
}

static uint64_t
ticks_of (const TdmTrace *trace, const TdmLane *lane)
{
  return lane->latest * TDM_TICKS_PER_UNIT - trace->start_ticks;
}

static void
jump_towards (TdmEventReader *self, uint32_t number)
{
  const TdmTrace *trace = self->trace;
  const TdmLane *lanes = get_bookmark (trace, number / trace->bookmark_step);
  TdmMerge *merge = &self->merge;

  self->current = number - number % trace->bookmark_step;
  for (merge->n_lanes = 0;
       merge->n_lanes < trace->container.streams->len && lanes[merge->n_lanes].token != NULL;
       merge->n_lanes++)
    merge->lanes[merge->n_lanes] = lanes[merge->n_lanes];
}

TdmEvent
tdm_event_reader_get (TdmEventReader *self, uint32_t number)
{
  const TdmTrace *trace = self->trace;
  const TdmLane *lane = self->merge.lanes;

  if (number < self->current || number - self->current > trace->bookmark_step / 2)
    jump_towards (self, number);
  for (; self->current < number; self->current++)
    tdm_merge_advance (&self->merge);
  return (TdmEvent){ number, ticks_of (trace, lane), lane->token,
                     &g_array_index (trace->container.streams, TdmStream, lane->stream),
                     trace->subjects[number] };
}

uint32_t
tdm_event_reader_count_up_to (TdmEventReader *self, uint64_t ticks)
{
  const TdmTrace *trace = self->trace;
  uint32_t low = 0;

  for (uint32_t high = (trace->n_events + trace->bookmark_step - 1) / trace->bookmark_step; low + 1 < high;)
    {
      uint32_t middle = (low + high) / 2;

      if (ticks_of (trace, get_bookmark (trace, middle)) <= ticks)
        low = middle;
      else
        high = middle;
    }

  uint32_t count = low * trace->bookmark_step;
  while (count < trace->n_events && tdm_event_reader_get (self, count).ticks <= ticks)
    count++;
  return count;
}

uint32_t
tdm_event_reader_count_before (TdmEventReader *self, uint64_t ticks)
{
  return ticks > 0 ? tdm_event_reader_count_up_to (self, ticks - 1) : 0;
}
