/* SPDX-License-Identifier: MIT */

#include "index/tdm-revisions.h"

#include "tdm-sort.h"

bool
tdm_revisions_add (TdmRevisions *self, uint32_t object, uint64_t ticks, uint32_t value)
{
  TdmRevision *revision = tdm_vector_push (self, TdmRevision);

  if (revision != NULL)
    *revision = (TdmRevision){ .ticks = ticks, .object = object, .value = value };
  return revision != NULL;
}

bool
tdm_revisions_seal (TdmRevisions *self)
{
  const TdmRevision *by_time = self->items;
  g_autofree TdmPair *order = tdm_try_new (TdmPair, self->length);
  g_autofree TdmRevision *by_object = tdm_try_new (TdmRevision, self->length);

  if (order == NULL || by_object == NULL)
    return false;
  for (uint32_t i = 0; i < self->length; i++)
    order[i] = (TdmPair){ .key = by_time[i].object, .value = i };
  tdm_sort_pairs (order, self->length);
  for (size_t i = 0; i < self->length; i++)
    by_object[i] = by_time[order[i].value];

  g_free (self->items);
  self->items = g_steal_pointer (&by_object);
  self->capacity = self->length;
  return true;
}

const TdmRevision *
tdm_revisions_find (const TdmRevisions *self, uint32_t object, uint64_t ticks)
{
  const TdmRevision *revisions = self->items;
  size_t low = TDM_BISECT (i, self->length,
                           revisions[i].object < object
                               || (revisions[i].object == object && revisions[i].ticks <= ticks));
  return low > 0 && revisions[low - 1].object == object ? &revisions[low - 1] : NULL;
}

uint32_t
tdm_revisions_get (const TdmRevisions *self, uint32_t object, uint64_t ticks, uint32_t fallback)
{
  const TdmRevision *revision = tdm_revisions_find (self, object, ticks);

  return revision != NULL ? revision->value : fallback;
}
