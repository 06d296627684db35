/* SPDX-License-Identifier: MIT */

#include "uses/tdm-runs.h"

static void
merge (TdmRoundUse *self, const TdmRoundUse *other)
{
  if (self->call == 0 || other->round > self->round)
    *self = *other;
  else if (other->round == self->round)
    {
      if (other->call > self->call)
        self->call = other->call;
      if (other->queue != self->queue)
        self->queue = TDM_SEVERAL_QUEUES;
      if (other->first < self->first)
        self->first = other->first;
      if (other->last > self->last)
        self->last = other->last;
    }
}

TdmFollowed *
tdm_tracker_resolve (const TdmTracker *self, TdmReference reference)
{
  if (reference.kind != TDM_TRACKED_BUFFER_VIEW && reference.kind != TDM_TRACKED_IMAGE_VIEW)
    return tdm_tracker_find (self, reference);

  const TdmView *view = tdm_tracker_find (self, reference);

  return view != NULL ? tdm_tracker_find (self, view->viewed) : NULL;
}

static void
begin_run (TdmFollowed *self, const TdmTracker *tracker, bool only_fills)
{
  if (!self->is_running)
    tdm_tracker_write (tracker, TDM_USE_RUN_BEGINS, self->object, 0);
  self->is_running = true;
  if (only_fills || self->does_more_than_fill)
    return;
  tdm_tracker_write (tracker, TDM_USE_DOES_MORE_THAN_FILL, self->object, 0);
  self->does_more_than_fill = true;
}

static uint32_t
count_calls_since (const TdmRoundUse *use)
{
  return tdm_recorder_get_journal ()->counts[TDM_RECORD_CALL] - use->call;
}

static void
end_run (TdmFollowed *self, const TdmTracker *tracker)
{
  tdm_tracker_write (tracker, TDM_USE_RUN_ENDS, self->object, count_calls_since (&self->use));
  self->is_running = false;
}

static void
list (TdmFollowed *self, TdmTracker *tracker)
{
  if (!self->is_listed)
    LIST_INSERT_HEAD (&tracker->running, self, in_running);
  self->is_listed = true;
}

static void
unlist (TdmFollowed *self)
{
  if (self->is_listed)
    LIST_REMOVE (self, in_running);
  self->is_listed = false;
}

static void
hold (TdmSlot *slot, const TdmTracker *tracker)
{
  if (slot->resource == NULL || slot->holds)
    return;
  slot->holds = true;
  slot->resource->n_holders++;
  begin_run (slot->resource, tracker, false);
}

static void
let_go (TdmSlot *slot, TdmTracker *tracker)
{
  if (!slot->holds)
    return;
  slot->holds = false;
  merge (&slot->resource->use, &slot->set->use);
  if (--slot->resource->n_holders == 0)
    list (slot->resource, tracker);
}

static void
empty (TdmSlot *slot, TdmTracker *tracker)
{
  if (slot->resource == NULL)
    return;
  let_go (slot, tracker);
  LIST_REMOVE (slot, in_resource);
  slot->resource = NULL;
}

static void
end_followed (TdmTracker *tracker, TdmTracked *tracked)
{
  TdmFollowed *self = (TdmFollowed *) tracked;

  while (!LIST_EMPTY (&self->slots))
    empty (LIST_FIRST (&self->slots), tracker);
  if (self->target.is_listed && !tracker->has_stopped)
    tdm_followed_note_keeping (self, tracker);
  if (self->is_running && !tracker->has_stopped)
    end_run (self, tracker);
  unlist (self);
  if (self->target.is_listed)
    LIST_REMOVE (self, target.link);
}

TdmFollowed *
tdm_followed_new (TdmTracker *tracker, TdmReference reference, TdmTracked *owner)
{
  VkObjectType type = reference.kind == TDM_TRACKED_IMAGE ? VK_OBJECT_TYPE_IMAGE : VK_OBJECT_TYPE_BUFFER;
  uint32_t object = tdm_define_object (tdm_objects_find (tracker->device, type, reference.handle));
  TdmFollowed *self = object != 0 ? tdm_tracker_add (tracker, reference, sizeof *self, owner) : NULL;

  if (self == NULL)
    return NULL;
  self->tracked.end = end_followed;
  self->object = object;
  tracker->has_undoubted = true;
  tdm_tracker_write (tracker, TDM_USE_IS_FOLLOWED, object, 0);
  return self;
}

void
tdm_followed_use (TdmFollowed *self, TdmTracker *tracker, const TdmRoundUse *use, bool only_fills)
{
  merge (&self->use, use);
  begin_run (self, tracker, only_fills);
  list (self, tracker);
}

TdmRoundUse
tdm_followed_get_use (const TdmFollowed *self)
{
  TdmRoundUse use = self->use;

  for (const TdmSlot *slot = LIST_FIRST (&self->slots); slot != NULL && self->n_holders > 0;
       slot = LIST_NEXT (slot, in_resource))
    if (slot->holds)
      merge (&use, &slot->set->use);
  return use;
}

void
tdm_followed_note_keeping (const TdmFollowed *self, const TdmTracker *tracker)
{
  TdmRoundUse use = tdm_followed_get_use (self);

  if (use.call != 0 && (!self->target.was_discarded || use.round > self->target.discard_round))
    tdm_tracker_write (tracker, TDM_USE_KEPT_CONTENTS, self->object, count_calls_since (&use));
}

void
tdm_followed_doubt (TdmFollowed *self, const TdmTracker *tracker, TdmDoubt doubt)
{
  if (self == NULL || (self->doubts & 1u << doubt) != 0)
    return;
  self->doubts |= 1u << doubt;
  tdm_tracker_write (tracker, TDM_USE_IS_DOUBTED, self->object, doubt);
}

void
tdm_set_use (TdmSet *self, TdmTracker *tracker, const TdmRoundUse *use)
{
  merge (&self->use, use);
  if (!self->is_running)
    {
      self->is_running = true;
      LIST_INSERT_HEAD (&tracker->running_sets, self, in_running);
      for (uint32_t i = 0; i < self->n_slots; i++)
        hold (&self->slots[i], tracker);
    }
  while (self->first_written != 0)
    {
      TdmSlot *slot = &self->slots[self->first_written - 1];

      self->first_written = slot->next_written;
      slot->is_written = false;
      hold (slot, tracker);
    }
}

void
tdm_set_write (TdmSet *self, TdmTracker *tracker, uint32_t index, TdmFollowed *resource)
{
  if (index >= self->n_slots || self->slots[index].resource == resource)
    return;

  TdmSlot *slot = &self->slots[index];

  empty (slot, tracker);
  if (resource == NULL)
    return;
  slot->resource = resource;
  slot->set = self;
  LIST_INSERT_HEAD (&resource->slots, slot, in_resource);
  if (!self->is_running || slot->is_written)
    return;
  slot->is_written = true;
  slot->next_written = self->first_written;
  self->first_written = index + 1;
}

void
tdm_set_empty (TdmSet *self, TdmTracker *tracker)
{
  for (uint32_t i = 0; i < self->n_slots; i++)
    empty (&self->slots[i], tracker);
  if (self->is_running)
    LIST_REMOVE (self, in_running);
}

static bool
is_idle (const TdmRoundUse *use, const TdmTracker *tracker)
{
  return tracker->round - use->round > TDM_LATELY_ROUNDS;
}

void
tdm_runs_end_idle (TdmTracker *tracker)
{
  for (TdmSet *set = LIST_FIRST (&tracker->running_sets), *next; set != NULL; set = next)
    {
      next = LIST_NEXT (set, in_running);
      if (!is_idle (&set->use, tracker))
        continue;
      for (uint32_t i = 0; i < set->n_slots; i++)
        let_go (&set->slots[i], tracker);
      LIST_REMOVE (set, in_running);
      set->is_running = false;
    }
  for (TdmFollowed *resource = LIST_FIRST (&tracker->running), *next; resource != NULL; resource = next)
    {
      next = LIST_NEXT (resource, in_running);
      if (resource->n_holders > 0)
        unlist (resource);
      else if (is_idle (&resource->use, tracker))
        {
          end_run (resource, tracker);
          unlist (resource);
        }
    }
}
