/* SPDX-License-Identifier: MIT */

#include "uses/tdm-tracker.h"

#include <stdlib.h>

bool
tdm_tracker_lock (TdmTracker *self)
{
  if (!tdm_recorder_lock ())
    {
      self->has_stopped = true;
      return false;
    }
  if (!self->has_stopped)
    return true;
  tdm_recorder_leave ();
  return false;
}

void *
tdm_tracker_add (TdmTracker *self, TdmReference reference, size_t size, TdmTracked *owner)
{
  TdmTracked *object = calloc (1, size);

  if (object == NULL || !tdm_handle_table_add (&self->tables[reference.kind], reference.handle, object))
    {
      free (object);
      tdm_recorder_note_no_memory ();
      self->has_stopped = true;
      return NULL;
    }
  if (owner == NULL)
    owner = &self->all;
  object->reference = reference;
  LIST_INSERT_HEAD (&owner->parts, object, in_owner);
  return object;
}

TdmTracked *
tdm_tracker_get_owner (TdmTracker *self, TdmReference reference)
{
  TdmTracked *owner = tdm_tracker_find (self, reference);

  return owner != NULL ? owner : tdm_tracker_add (self, reference, sizeof *owner, NULL);
}

static void
remove_alone (TdmTracker *self, TdmTracked *object)
{
  if (object->end != NULL)
    object->end (self, object);
  tdm_handle_table_remove (&self->tables[object->reference.kind], object->reference.handle, object);
  LIST_REMOVE (object, in_owner);
  free (object);
}

void
tdm_tracker_remove (TdmTracker *self, TdmTracked *object)
{
  if (object == NULL)
    return;
  for (TdmTracked *part = LIST_FIRST (&object->parts), *next; part != NULL; part = next)
    {
      next = LIST_NEXT (part, in_owner);
      remove_alone (self, part);
    }
  remove_alone (self, object);
}

void
tdm_tracker_destroy (TdmTracker *self, TdmReference reference)
{
  if (!tdm_tracker_lock (self))
    return;
  tdm_tracker_remove (self, tdm_tracker_find (self, reference));
  tdm_recorder_leave ();
}

void
tdm_tracker_write (const TdmTracker *self, TdmUseChangeKind change, uint32_t object, uint32_t value)
{
  if (!self->has_stopped)
    tdm_journal_put (tdm_recorder_get_journal (), TDM_RECORD_USE, TDM_FIELDS (change, object, value));
}
