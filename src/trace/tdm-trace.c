/* SPDX-License-Identifier: MIT */

#include "tdm-trace.h"

#include <glib/gi18n.h>

#include "tdm-error.h"
#include "tdm-sort.h"

#define MAX_DAMAGE_SENTENCES 3
/* An object's handle is this and its place among the objects. Any other is the subject itself. */
#define HANDLE_OF_OBJECT (UINT64_C (1) << 32)

G_STATIC_ASSERT (sizeof (TdmResource) == 24 && sizeof (TdmBinding) == 32 && sizeof (TdmChange) == 8);

TdmTrace *
tdm_trace_ref (const TdmTrace *self)
{
  return g_atomic_rc_box_acquire ((TdmTrace *) self);
}

static void
trace_clear (void *data)
{
  TdmTrace *self = data;

  g_free (self->classes);
  if (self->original != NULL)
    {
      if (self->stacks.has_own_rule)
        {
          g_free (self->resources);
          g_clear_pointer (&self->families, tdm_families_free);
          tdm_strings_clear (&self->strings);
        }
      tdm_strings_clear (&self->stacks.sites);
      tdm_vector_clear (&self->stacks.stacks.vector);
      tdm_trace_unref (self->original);
      return;
    }

  void *arrays[] = { self->path,          self->instants,       self->allocations, self->resources,
                     self->bindings,      self->mappings,       self->subjects,    self->origin.digest,
                     self->by_allocation, self->binding_starts, self->roles };
  TdmVector *vectors[] = { &self->resource_names,   &self->resource_bindings, &self->buffer_usage_flags,
                           &self->cpu_mapped,       &self->evicted,           &self->presents,
                           &self->submits,          &self->failures.vector,   &self->descriptions.vector,
                           &self->allocation_names, &self->allocation_ranges, &self->resizes.vector };

  for (size_t i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_free (arrays[i]);
  for (size_t i = 0; i < G_N_ELEMENTS (vectors); i++)
    tdm_vector_clear (vectors[i]);
  for (TdmNoticeKind kind = 0; kind < TDM_N_NOTICE_KINDS; kind++)
    tdm_vector_clear (&self->notices[kind]);
  tdm_span_index_clear (&self->live_allocations);
  tdm_span_index_clear (&self->live_resources);
  tdm_span_index_clear (&self->live_mappings);
  tdm_span_index_clear (&self->live_objects);
  g_clear_pointer (&self->families, tdm_families_free);
  tdm_strings_clear (&self->strings);
  tdm_ledger_clear (&self->ledger);
  tdm_cache_clear (&self->cache);
  tdm_journal_clear (&self->journal);
  tdm_uses_clear (&self->uses);
  tdm_tracks_clear (&self->tracks);
  tdm_stacks_clear (&self->stacks);
  tdm_system_clear (&self->system);
  if (self->events.kind != NULL)
    self->events.kind->free (self->events.data);
  g_array_unref (self->saved_snapshots);
  g_array_unref (self->damage);
  g_array_unref (self->recorded_snapshots);
}

void
tdm_trace_unref (TdmTrace *self)
{
  g_atomic_rc_box_release_full (self, trace_clear);
}

TdmProfile
tdm_trace_get_profile (const TdmTrace *self)
{
  TdmProfile profile = self->stated_profile;

  if (self->n_mappings > 0)
    profile.features |= TDM_HAS_PHYSICAL_MEMORY;
  if (self->presents.length > 0)
    profile.features |= TDM_HAS_FRAMES | TDM_HAS_WORK;
  if (self->submits.length > 0)
    profile.features |= TDM_HAS_WORK;
  if (self->stacks.stacks.length > 0)
    profile.features |= TDM_HAS_STACKS;
  if (self->journal.calls.length > 0)
    profile.features |= TDM_HAS_CALLS;
  if (self->n_objects > 0)
    profile.features |= TDM_HAS_OBJECTS;
  if (self->strings.offsets.length > 0)
    profile.features |= TDM_HAS_NAMES;
  if (self->uses.resources != NULL)
    profile.features |= TDM_HAS_USES;
  return profile;
}

bool
tdm_trace_has (const TdmTrace *self, TdmFeatures needs)
{
  TdmProfile profile = tdm_trace_get_profile (self);

  return tdm_profile_has (&profile, needs);
}

const char *
tdm_trace_get_noun (const TdmTrace *self, TdmNoun noun, const char *usual)
{
  return tdm_profile_get_noun (&self->stated_profile, noun, usual);
}

const char *
tdm_trace_get_title (const TdmTrace *self, const TdmWord *word)
{
  return tdm_word_get_title (word, &self->stated_profile);
}

TdmUnits
tdm_trace_get_units (const TdmTrace *self, const TdmUnits *chosen)
{
  TdmUnits units = *chosen;

  units.ticks_per_second = self->ticks_per_second;
  units.profile = tdm_trace_get_profile (self);
  return units;
}

TdmHandle
tdm_trace_get_handle (const TdmTrace *self, TdmSubject subject)
{
  if (tdm_subject_is_resource (subject) && subject >= self->n_resources)
    return HANDLE_OF_OBJECT | (subject - self->n_resources);
  return subject;
}

TdmSubject
tdm_trace_find_handle (const TdmTrace *self, TdmHandle handle)
{
  uint32_t number = (uint32_t) handle;

  if (handle > (HANDLE_OF_OBJECT | UINT32_MAX))
    return TDM_NONE;
  if (handle & HANDLE_OF_OBJECT)
    return number < self->n_objects ? self->n_resources + number : TDM_NONE;
  if (tdm_subject_is_resource (number))
    return number < self->n_resources ? number : TDM_NONE;
  return tdm_subject_get_allocation (number) < self->n_allocations ? number : TDM_NONE;
}

uint32_t
tdm_trace_get_event_types (const TdmTrace *self)
{
  uint32_t types = (1u << TDM_N_EVENT_TYPES) - 1;

  if (self->failures.length == 0)
    types &= ~(1u << TDM_EVENT_FAILED_ALLOCATION);
  if (!tdm_trace_has (self, TDM_HAS_OBJECTS))
    types &= ~(1u << TDM_EVENT_OBJECT_CREATE | 1u << TDM_EVENT_OBJECT_DESTROY);
  if (!tdm_trace_has (self, TDM_HAS_DRIVER_DETAIL))
    types &= ~(1u << TDM_EVENT_RESOURCE_UPDATE | 1u << TDM_EVENT_PAGE_TABLE_UPDATE
               | 1u << TDM_EVENT_RESOURCE_REFERENCE | 1u << TDM_EVENT_RESOURCE_BIND
               | 1u << TDM_EVENT_PROCESS_EVENT | 1u << TDM_EVENT_PAGE_REFERENCE | 1u << TDM_EVENT_CPU_MAP);
  return types;
}

TdmRange
tdm_trace_get_allocation_range (const TdmTrace *self, uint32_t allocation, uint64_t ticks)
{
  uint32_t resize = self->allocations[allocation].resized
                        ? tdm_revisions_get (&self->allocation_ranges, allocation, ticks, TDM_NONE)
                        : TDM_NONE;

  return resize != TDM_NONE ? self->resizes.items[resize].range : self->allocations[allocation].range;
}

bool
tdm_trace_shows_heap (const TdmTrace *self, const TdmTotals *totals, TdmHeap heap)
{
  if (heap == TDM_HEAP_UNSPECIFIED)
    return totals != NULL && totals->heaps[heap].requested + totals->heaps[heap].committed > 0;
  return tdm_heaps_has (&self->heaps, heap)
         && (heap == TDM_HEAP_LOCAL || tdm_trace_has (self, TDM_HAS_HEAPS));
}

const TdmFamilies *
tdm_trace_try_get_families (const TdmTrace *self)
{
  bool shares_names = self->original != NULL && !self->stacks.has_own_rule;
  TdmFamilies **kept = (TdmFamilies **) &(shares_names ? self->original : self)->families;
  TdmFamilies *made = g_atomic_pointer_get (kept) == NULL ? tdm_families_new (&self->strings) : NULL;

  /* Another thread may have been faster. */
  if (made != NULL && !g_atomic_pointer_compare_and_exchange (kept, NULL, made))
    tdm_families_free (made);
  return g_atomic_pointer_get (kept);
}

const TdmFamilies *
tdm_trace_get_families (const TdmTrace *self)
{
  const TdmFamilies *families = tdm_trace_try_get_families (self);

  tdm_need_memory (families != NULL);
  return families;
}

TdmTable *
tdm_trace_table_new (const TdmTableKind *kind, const TdmTrace *trace, uint32_t n_rows)
{
  return tdm_table_new (kind, n_rows, tdm_trace_ref (trace), (GDestroyNotify) tdm_trace_unref);
}

TdmTime
tdm_trace_get_time (const TdmTrace *self, uint64_t ticks)
{
  return (TdmTime){ .ticks = MIN (ticks, self->duration),
                    .instant = tdm_count_up_to (self->instants, self->n_instants, ticks) - 1 };
}

uint64_t
tdm_trace_get_damaged_from (const TdmTrace *self)
{
  uint64_t from = UINT64_MAX;

  for (guint i = 0; i < self->damage->len; i++)
    if (g_array_index (self->damage, TdmDamage, i).in_stream)
      from = MIN (from, g_array_index (self->damage, TdmDamage, i).from_ticks);
  return from;
}

char *
tdm_trace_describe_damage (const TdmTrace *self, const TdmUnits *units)
{
  guint told = MIN (self->damage->len, MAX_DAMAGE_SENTENCES);
  guint untold = self->damage->len - told;

  if (told == 0)
    return NULL;

  GString *text = g_string_new (NULL);
  for (guint i = 0; i < told; i++)
    {
      g_autofree char *sentence = tdm_damage_describe (&g_array_index (self->damage, TdmDamage, i), units);

      g_string_append_printf (text, "%s ", sentence);
    }
  if (untold > 0)
    g_string_append_printf (
        text, ngettext ("%u more stream is damaged.", "%u more streams are damaged.", untold), untold);
  return g_strchomp (g_string_free (text, FALSE));
}

uint32_t
tdm_trace_get_resource_name (const TdmTrace *self, uint32_t resource, uint64_t ticks)
{
  const TdmResource *record = &self->resources[resource];

  return record->renamed ? tdm_revisions_get (&self->resource_names, resource, ticks, record->name)
                         : record->name;
}

TdmUsage
tdm_trace_get_resource_usage (const TdmTrace *self, uint32_t resource, uint64_t ticks)
{
  const TdmResource *record = &self->resources[resource];
  uint32_t flags =
      record->updated ? tdm_revisions_get (&self->buffer_usage_flags, resource, ticks, TDM_NONE) : TDM_NONE;

  return flags != TDM_NONE ? tdm_usage_of_buffer (flags) : record->usage;
}

uint32_t
tdm_trace_get_resource_binding (const TdmTrace *self, uint32_t resource, TdmTime time)
{
  const TdmResource *record = &self->resources[resource];

  if (record->rebound)
    return tdm_revisions_get (&self->resource_bindings, resource, time.ticks, TDM_NONE);
  return record->binding != TDM_NONE && self->bindings[record->binding].life.from <= time.instant
             ? record->binding
             : TDM_NONE;
}

uint64_t
tdm_trace_clamp_to_life (const TdmTrace *self, TdmSpan life, uint64_t ticks)
{
  uint64_t first = self->instants[life.from];

  if (life.to == life.from)
    return first;
  return CLAMP (ticks, first, life.to == TDM_NEVER ? self->duration : self->instants[life.to] - 1);
}

TdmInstant
tdm_trace_get_bind_instant (const TdmTrace *self, uint32_t binding)
{
  const TdmBinding *current = &self->bindings[binding];

  if (!current->continued)
    return current->life.from;

  const TdmRevision *revision =
      tdm_revisions_find (&self->resource_bindings, current->resource, self->instants[current->life.from]);
  while (revision->value > binding || self->bindings[revision->value].continued)
    revision--;
  return self->bindings[revision->value].life.from;
}
