/* SPDX-License-Identifier: MIT */

#include "load/tdm-load.h"

#include "tdm-parallel.h"
#include "tdm-snapshots.h"
#include "tdm-sort.h"

typedef struct
{
  bool (*func) (TdmLoad *load); /* returns false when out of memory */
  TdmLoad *load;
  bool succeeded;
} Finisher;

bool
tdm_load_continue (const TdmLoad *self, double fraction)
{
  if (self->progress != NULL)
    self->progress (fraction, self->progress_data);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, self->error);
}

static int
compare_events (const void *a, const void *b)
{
  return TDM_COMPARE (*(const uint32_t *) a, *(const uint32_t *) b);
}

/* Replay ends a binding only when its resource moves: touching it at every destroy costs a cache miss. */
static bool
finish_bindings (TdmLoad *self)
{
  TdmTrace *trace = self->trace;
  TdmVector *notices = &trace->notices[TDM_NOTICE_FREED_WHILE_BOUND];
  g_autofree bool *noticed = tdm_try_new (bool, trace->n_allocations);

  if (noticed == NULL)
    return false;
  for (uint32_t i = 0; i < trace->n_bindings && !tdm_load_is_cancelled (self, i); i++)
    {
      TdmBinding *binding = &trace->bindings[i];
      const TdmResource *resource = &trace->resources[binding->resource];

      binding->life.to = MIN (binding->life.to, resource->life.to);
      binding->hidden = self->has_marks && resource->hidden;
      if (binding->allocation == TDM_NONE
          || binding->life.to <= trace->allocations[binding->allocation].life.to || binding->hidden
          || binding->usage == TDM_USAGE_HEAP || noticed[binding->allocation])
        continue;

      uint32_t *event = tdm_vector_push (notices, uint32_t);
      if (event == NULL)
        return false;
      *event = trace->allocations[binding->allocation].freed_event;
      noticed[binding->allocation] = true;
    }
  if (notices->length > 0)
    qsort (notices->items, notices->length, sizeof (uint32_t), compare_events);
  return true;
}

static bool
finish_names (TdmLoad *self)
{
  if (!tdm_load_resolve_labels (self))
    return false;
  tdm_strings_seal (&self->trace->strings);
  return tdm_revisions_seal (&self->trace->resource_names);
}

static bool
finish_lifetimes (TdmLoad *self)
{
  TdmTrace *trace = self->trace;

  return finish_bindings (self) && tdm_load_group_bindings (self)
         && tdm_revisions_seal (&trace->resource_bindings) && tdm_revisions_seal (&trace->buffer_usage_flags)
         && tdm_revisions_seal (&trace->cpu_mapped) && tdm_revisions_seal (&trace->evicted);
}

static bool
index_lifetimes (TdmLoad *self)
{
  TdmTrace *trace = self->trace;

  return tdm_span_index_init (&trace->live_allocations, trace->allocations, sizeof (TdmAllocation),
                              trace->n_allocations)
         && tdm_span_index_init (&trace->live_resources, trace->resources, sizeof (TdmResource),
                                 trace->n_resources)
         && tdm_span_index_init (&trace->live_mappings, trace->mappings, sizeof (TdmMapping),
                                 trace->n_mappings);
}

static void
run_finisher (size_t job, void *data)
{
  Finisher *finisher = (Finisher *) data + job;

  finisher->succeeded = finisher->func (finisher->load);
}

/* The finishers are independent, except that marks hide resources, and so their bindings. */
static bool
finish_records (TdmLoad *self)
{
  Finisher finishers[] = { { finish_names, self }, { finish_lifetimes, self }, { index_lifetimes, self } };
  size_t n_early = self->has_marks ? 1 : 0;

  tdm_parallel_run (n_early, run_finisher, finishers);
  tdm_parallel_run (G_N_ELEMENTS (finishers) - n_early, run_finisher, finishers + n_early);
  for (size_t i = 0; i < G_N_ELEMENTS (finishers); i++)
    if (!finishers[i].succeeded)
      return tdm_fail_no_memory (self->error);
  return true;
}

static bool
read_and_scan (TdmLoad *self, const char *path)
{
  TdmTrace *trace = self->trace = g_atomic_rc_box_new0 (TdmTrace);
  g_autoptr (TdmSource) source = tdm_source_open (path, self->cancellable, self->error);

  trace->path = g_strdup (path);
  trace->damage = g_array_new (FALSE, FALSE, sizeof (TdmDamage));
  trace->recorded_snapshots = tdm_snapshots_new ();
  if (source == NULL || !tdm_container_read (&trace->container, source, self->cancellable, self->error))
    return false;
  g_clear_pointer (&source, tdm_source_free);
  return tdm_load_continue (self, 0.08) && tdm_load_scan (self);
}

static void
load_clear (TdmLoad *self)
{
  for (size_t i = 0; i < self->n_alias_vectors; i++)
    tdm_vector_clear (&self->alias_changes[i]);
  g_free (self->alias_changes);
  g_free (self->members);
  g_free (self->member_starts);
  tdm_vector_clear (&self->labels);
  g_clear_pointer (&self->trace, tdm_trace_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmLoad, load_clear)

TdmTrace *
tdm_trace_load (const char *path, TdmProgressFunc progress, void *progress_data, GCancellable *cancellable,
                GError **error)
{
  g_auto (TdmLoad) load = {
    .cancellable = cancellable, .progress = progress, .progress_data = progress_data, .error = error
  };

  if (read_and_scan (&load, path) && tdm_load_replay (&load) && finish_records (&load)
      && tdm_load_journal (&load) && tdm_load_continue (&load, 0.6) && tdm_load_resolve_aliasing (&load)
      && tdm_load_continue (&load, 0.8) && tdm_load_post (&load) && tdm_load_continue (&load, 1))
    return g_steal_pointer (&load.trace);
  return NULL;
}

int64_t
tdm_trace_count_events (const char *path, GError **error)
{
  g_auto (TdmLoad) load = { .error = error };

  return read_and_scan (&load, path) ? (int64_t) load.trace->n_events : -1;
}
