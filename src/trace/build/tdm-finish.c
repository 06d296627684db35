/* SPDX-License-Identifier: MIT */

/* What is derived once every lifetime is known. */

#include <malloc.h>

#include "build/tdm-stages.h"

#include "calls/tdm-sites.h"
#include "tdm-parallel.h"
#include "tdm-sort.h"
#include "uses/tdm-uses-build.h"

#define EVENTS_WORTH_A_TRIM 500000

typedef struct
{
  bool (*func) (void *data);
  void *data;
  bool succeeded;
} Finisher;

static int
compare_events (const void *a, const void *b)
{
  return TDM_COMPARE (*(const uint32_t *) a, *(const uint32_t *) b);
}

/* The builder has counted each allocation's one place further on, and placing them moves the starts back. */
static inline void
list_binding (TdmBuilder *self, uint32_t number, TdmInstant *last_ends)
{
  TdmTrace *trace = self->trace;
  const TdmBinding *binding = &trace->bindings[number];
  uint32_t place = trace->binding_starts[(uint32_t) (binding->allocation + 2)]++;

  trace->by_allocation[place] = number;
  if (binding->allocation == TDM_NONE)
    return;

  TdmSpan held = tdm_trace_get_held_span (trace, binding);
  TdmSpan life = trace->resources[binding->resource].life;
  TdmInstant *last_end = &last_ends[binding->allocation];

  if (held.from >= *last_end)
    self->cuts[place / 64] |= UINT64_C (1) << place % 64;
  if (!tdm_usage_is_heap (binding->usage))
    *last_end = MAX (*last_end, held.to);
  self->counted_by_binding[binding->resource] =
      held.from == life.from && held.to == life.to && !tdm_usage_is_heap (binding->usage);
}

/* The builder ends a binding only when its resource moves: touching it at every destroy costs a cache miss.
 */
static bool
finish_bindings (TdmBuilder *self)
{
  TdmTrace *trace = self->trace;
  TdmVector *notices = &trace->notices[TDM_NOTICE_FREED_WHILE_BOUND];
  const TdmRevision *updates = trace->buffer_usage_flags.items;
  g_autofree bool *noticed = tdm_try_new (bool, trace->n_allocations);
  tdm_autodiscard TdmInstant *last_ends = tdm_try_new (TdmInstant, trace->n_allocations);

  trace->by_allocation = tdm_try_new (uint32_t, trace->n_bindings);
  self->cuts = tdm_try_new (uint64_t, trace->n_bindings / 64 + 1);
  self->counted_by_binding = tdm_try_new (bool, trace->n_resources);
  if (noticed == NULL || last_ends == NULL || trace->by_allocation == NULL || self->cuts == NULL
      || self->counted_by_binding == NULL)
    return false;
  for (size_t i = 1; i < (size_t) trace->n_allocations + 3; i++)
    trace->binding_starts[i] += trace->binding_starts[i - 1];
  for (uint32_t i = 0; i < trace->n_bindings && !tdm_load_is_cancelled (self->load, i); i++)
    {
      TdmBinding *binding = &trace->bindings[i];
      const TdmResource *resource = &trace->resources[binding->resource];

      binding->life.to = MIN (binding->life.to, resource->life.to);
      binding->hidden = self->has_hidden && resource->hidden;
      list_binding (self, i, last_ends);
      if (!tdm_binding_is_placed (binding)
          || binding->life.to <= trace->allocations[binding->allocation].life.to
          || noticed[binding->allocation])
        continue;

      uint32_t *event = tdm_vector_push (notices, uint32_t);
      if (event == NULL)
        return false;
      *event = trace->allocations[binding->allocation].freed_event;
      noticed[binding->allocation] = true;
    }
  for (size_t i = 0; i < trace->buffer_usage_flags.length; i++)
    self->counted_by_binding[updates[i].object] = false;
  if (notices->length > 0)
    qsort (notices->items, notices->length, sizeof (uint32_t), compare_events);
  return true;
}

/* A record has followed its buffer's updates so far. */
static void
restore_first_usages (TdmTrace *trace)
{
  const TdmRevision *updates = trace->buffer_usage_flags.items;

  for (size_t i = 0; i < trace->buffer_usage_flags.length; i++)
    trace->resources[updates[i].object].usage = tdm_trace_get_description (trace, updates[i].object)->usage;
}

static void
widen_resized_allocations (TdmTrace *trace)
{
  for (size_t i = 0; i < trace->resizes.length; i++)
    {
      TdmRange once = trace->resizes.items[i].range;
      TdmRange *range = &trace->allocations[trace->resizes.items[i].allocation].range;
      uint64_t base = MIN (range->base, once.base);

      *range = (TdmRange){ .base = base, .size = MAX (tdm_range_end (*range), tdm_range_end (once)) - base };
    }
}

static bool
finish_lifetimes (void *data)
{
  TdmBuilder *self = data;
  TdmTrace *trace = self->trace;

  return finish_bindings (self) && tdm_revisions_seal (&trace->resource_bindings)
         && tdm_revisions_seal (&trace->buffer_usage_flags) && tdm_revisions_seal (&trace->cpu_mapped)
         && tdm_revisions_seal (&trace->evicted) && tdm_revisions_seal (&trace->allocation_names)
         && tdm_revisions_seal (&trace->allocation_ranges);
}

static bool
index_lifetimes (void *data)
{
  TdmBuilder *self = data;
  TdmTrace *trace = self->trace;

  return tdm_span_index_init (&trace->live_allocations, trace->allocations, sizeof (TdmAllocation),
                              trace->n_allocations)
         && tdm_span_index_init (&trace->live_resources, trace->resources, sizeof (TdmResource),
                                 trace->n_resources)
         && tdm_span_index_init (&trace->live_objects, trace->resources + trace->n_resources,
                                 sizeof (TdmResource), trace->n_objects)
         && tdm_span_index_init (&trace->live_mappings, trace->mappings, sizeof (TdmMapping),
                                 trace->n_mappings);
}

static void
run_finisher (size_t job, void *data)
{
  Finisher *finisher = (Finisher *) data + job;

  finisher->succeeded = finisher->func (finisher->data);
}

bool
tdm_builder_end_events (TdmBuilder *self, bool (*give_names) (void *data), void *data)
{
  Finisher finishers[] = { { .func = give_names, .data = data, .succeeded = true },
                           { .func = finish_lifetimes, .data = self },
                           { .func = index_lifetimes, .data = self } };
  size_t first = give_names != NULL ? 0 : 1;

  self->trace->n_instants = self->clock.now + 1;
  self->trace->n_mappings = self->page_table.n_mappings;
  self->events_have_ended = true;
  tdm_page_table_clear (&self->page_table);
  tdm_ordered_map_clear (&self->allocations);
  restore_first_usages (self->trace);
  widen_resized_allocations (self->trace);
  if (!tdm_builder_check (self))
    return false;
  tdm_parallel_run (G_N_ELEMENTS (finishers) - first, run_finisher, finishers + first);
  for (size_t i = 0; i < G_N_ELEMENTS (finishers); i++)
    if (!finishers[i].succeeded)
      return tdm_fail_no_memory (self->load->error);
  return true;
}

/* A track for each queue. */
static bool
add_timed_work (TdmTrace *trace)
{
  const TdmJournal *journal = &trace->journal;
  g_autoptr (GString) queue = g_string_new (NULL);
  g_autoptr (GString) name = g_string_new (NULL);

  for (uint32_t i = 0; i < journal->timings.length; i++)
    {
      const TdmTiming *timing = &journal->timings.items[i];
      const TdmSubmission *submission = &journal->submissions.items[timing->submission];
      TdmWorkNode node = tdm_journal_get_timed_node (journal, i);

      if (i == submission->first_timing)
        tdm_journal_get_object_cell (
            journal, tdm_journal_get_call_object (journal, &journal->calls.items[submission->call]), queue);
      if (timing->from != UINT64_MAX
          && !tdm_tracks_add (&trace->tracks, queue->str, node.depth,
                              (TdmSlice){ .from = timing->from, .to = timing->to, .timing = i + 1 },
                              tdm_journal_name_node (journal, &node, name)))
        return false;
    }
  return true;
}

TdmTrace *
tdm_builder_finish (TdmBuilder *self)
{
  TdmTrace *trace = self->trace;

  if ((!self->events_have_ended && !tdm_builder_end_events (self, NULL, NULL)) || !tdm_builder_check (self))
    return NULL;
  tdm_strings_seal (&trace->strings);
  trace->duration = MAX (trace->duration, trace->instants[trace->n_instants - 1]);
  tdm_stacks_seal (&trace->stacks);

  if (!tdm_revisions_seal (&trace->resource_names)
      || !tdm_trace_find_sites (trace, (TdmSiteRules){ 0 }, self->load->cancellable)
      || !tdm_journal_seal (&trace->journal) || !add_timed_work (trace))
    {
      tdm_fail_no_memory (self->load->error);
      return NULL;
    }
  tdm_tracks_seal (&trace->tracks);
  if (!tdm_load_continue (self->load, 0.6) || !tdm_builder_resolve_aliasing (self))
    return NULL;
  /* The next stage is the peak. */
  if (trace->n_events > EVENTS_WORTH_A_TRIM)
    malloc_trim (0);
  if (!tdm_load_continue (self->load, 0.8) || !tdm_builder_fill_ledger (self)
      || !tdm_load_continue (self->load, 1))
    return NULL;
  if (tdm_trace_seal_uses (trace))
    return g_steal_pointer (&self->trace);
  tdm_fail_no_memory (self->load->error);
  return NULL;
}
