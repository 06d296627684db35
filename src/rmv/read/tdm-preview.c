/* SPDX-License-Identifier: MIT */

/* The graph of the heaps needs only allocations and frees, which the scan has picked out. */

#include "read/tdm-reader.h"
#include "tdm-sort.h"

#define LEAST_EVENTS 1000000

void
tdm_reader_preview (TdmReader *self)
{
  const TdmTrace *whole = self->builder.trace;
  uint32_t length = self->previewed.length;

  if (length == 0 || length == TDM_MAX_PREVIEWED || self->n_events < LEAST_EVENTS)
    return;

  g_autofree TdmPair *order = g_new (TdmPair, length);
  TdmLoad load = { .path = self->load->path, .cancellable = self->load->cancellable };
  g_auto (TdmBuilder) builder;

  for (uint32_t i = 0; i < length; i++)
    order[i] = (TdmPair){ .key = self->previewed.items[i].ticks - whole->start_ticks, .value = i };
  tdm_sort_pairs (order, length);
  tdm_builder_init (&builder, &load);
  builder.trace->heaps = whole->heaps;
  builder.trace->duration = whole->duration;
  builder.trace->ticks_per_second = whole->ticks_per_second;
  if (!tdm_builder_reserve (
          &builder, (TdmCapacity){ .events = length, .likely_instants = length, .allocations = length }))
    return;
  for (uint32_t i = 0; i < length; i++)
    {
      const TdmPreviewed *event = &self->previewed.items[order[i].value];

      tdm_builder_begin_event (&builder, tdm_clock_advance (&builder.clock, order[i].key));
      if (tdm_token_type (event->token) == TDM_TOKEN_VIRTUAL_ALLOCATE)
        tdm_reader_apply_allocate (&builder, event->token, event->version);
      else
        tdm_builder_free (&builder, tdm_field_get (event->token, TDM_FREE_ADDRESS));
    }

  g_autoptr (TdmTrace) trace = tdm_builder_finish (&builder);

  if (trace != NULL)
    self->load->preview (trace, self->load->progress_data);
}
