/* SPDX-License-Identifier: MIT */

#include "uses/tdm-commands.h"

#include <stdlib.h>
#include <string.h>

#include "uses/tdm-plans.h"

#define FIRST_INDEX_LENGTH 32
#define NO_STEP UINT32_MAX
/* A submit's time goes to cache misses, which can overlap. */
#define FETCHED_AT_ONCE 32

typedef struct
{
  TdmDescriptorPlace place;
  uint32_t touched_in; /* the last step */
  TdmReference object;
} Bound;

static size_t
count_touches (const TdmCommands *self)
{
  return self->touches.length / sizeof (TdmTouch);
}

static TdmTouch *
get_touch (const TdmCommands *self, size_t place)
{
  return (TdmTouch *) self->touches.bytes + place;
}

static void
end_commands (TdmTracker *tracker, TdmTracked *tracked)
{
  TdmCommands *self = (TdmCommands *) tracked;

  free (self->touches.bytes);
  free (self->index);
  for (TdmBindPoint point = 0; point < TDM_N_POINTS; point++)
    free (self->bound[point].bytes);
}

void
tdm_commands_add (TdmTracker *tracker, VkCommandBuffer handle, TdmTracked *pool)
{
  TdmCommands *self = tdm_tracker_add (tracker, TDM_REFERENCE (COMMAND_BUFFER, handle), sizeof *self, pool);

  if (self != NULL)
    self->tracked.end = end_commands;
}

void
tdm_commands_reset (TdmCommands *self)
{
  if (self->touches.length > 0)
    memset (self->index, 0, self->index_length * sizeof *self->index);
  self->touches.length = 0;
  for (TdmBindPoint point = 0; point < TDM_N_POINTS; point++)
    self->bound[point].length = 0;
  self->step = 0;
  self->is_blind = false;
}

/* The index's entry for touches like that one, which may be empty. */
static inline uint32_t *
find_entry (const TdmCommands *self, const TdmTouch *touch)
{
  for (size_t at = tdm_hash_handle (touch->handle);; at++)
    {
      uint32_t *entry = &self->index[at & (self->index_length - 1)];

      if (*entry == 0)
        return entry;

      const TdmTouch *known = get_touch (self, *entry - 1);

      if (known->handle == touch->handle && known->kind == touch->kind && known->access == touch->access)
        return entry;
    }
}

/* There is always room for half as many touches as the index has entries. */
static bool
grow (TdmCommands *self)
{
  size_t length = self->index_length > 0 ? 2 * self->index_length : FIRST_INDEX_LENGTH;
  uint32_t *index = calloc (length, sizeof *index);

  if (index == NULL
      || tdm_buffer_reserve (&self->touches, length / 2 * sizeof (TdmTouch) - self->touches.length) == NULL)
    {
      free (index);
      return false;
    }
  free (self->index);
  self->index = index;
  self->index_length = length;
  for (size_t i = 0; i < count_touches (self); i++)
    *find_entry (self, get_touch (self, i)) = i + 1;
  return true;
}

static inline void
add_touch (TdmCommands *self, const TdmTouch *touch)
{
  if (2 * count_touches (self) >= self->index_length && !grow (self))
    {
      self->is_blind = true;
      return;
    }

  uint32_t *entry = find_entry (self, touch);

  if (*entry != 0)
    {
      get_touch (self, *entry - 1)->last = touch->last;
      return;
    }
  *get_touch (self, count_touches (self)) = *touch;
  self->touches.length += sizeof *touch;
  *entry = count_touches (self);
}

void
tdm_commands_touch (TdmCommands *self, TdmReference object, TdmAccess access)
{
  if (object.handle != 0)
    add_touch (self, &(TdmTouch){ .handle = object.handle,
                                  .kind = object.kind,
                                  .access = access,
                                  .first = self->step,
                                  .last = self->step });
}

void
tdm_commands_discard (TdmCommands *self, TdmReference image)
{
  add_touch (self, &(TdmTouch){ .handle = image.handle,
                                .kind = image.kind,
                                .access = TDM_ACCESS_DISCARD,
                                .first = self->step + 1,
                                .last = self->step + 1 });
}

void
tdm_commands_bind (TdmCommands *self, TdmBindPoint point, TdmDescriptorPlace place, TdmReference object)
{
  TdmBuffer *list = &self->bound[point];
  Bound bound = { .place = place, .touched_in = NO_STEP, .object = object };

  for (size_t i = 0; i < list->length / sizeof bound; i++)
    {
      Bound *earlier = (Bound *) list->bytes + i;

      if (earlier->place.set == place.set && earlier->place.binding == place.binding
          && earlier->place.element == place.element)
        {
          *earlier = bound;
          return;
        }
    }

  Bound *added = (Bound *) tdm_buffer_reserve (list, sizeof bound);

  if (added == NULL)
    {
      self->is_blind = true;
      return;
    }
  *added = bound;
  list->length += sizeof bound;
}

void
tdm_commands_run (TdmCommands *self, TdmBindPoint point)
{
  Bound *bound = (Bound *) self->bound[point].bytes;

  for (size_t i = 0; i < self->bound[point].length / sizeof *bound; i++)
    if (bound[i].touched_in != self->step)
      {
        tdm_commands_touch (self, bound[i].object, TDM_ACCESS_ANY);
        bound[i].touched_in = self->step;
      }
}

/* One that continues a render pass has only the step 0, which is that pass. */
void
tdm_commands_execute (TdmCommands *self, const TdmCommands *secondary)
{
  if (secondary == self)
    return;
  for (size_t i = 0; i < count_touches (secondary); i++)
    {
      TdmTouch touch = *get_touch (secondary, i);

      touch.first += self->step;
      touch.last += self->step;
      add_touch (self, &touch);
    }
  self->step += secondary->step;
  self->is_blind |= secondary->is_blind;
}

/* The set or resource that is touched, or NULL. It is on its way into the cache. */
static void *
fetch (const TdmTouch *touch, const TdmTracker *tracker)
{
  TdmReference reference = { .handle = touch->handle, .kind = touch->kind };

  if (touch->kind == TDM_TRACKED_SET)
    {
      TdmSet *set = tdm_tracker_find (tracker, reference);

      if (set != NULL)
        {
          __builtin_prefetch (&set->use);
          __builtin_prefetch (&set->first_written);
        }
      return set;
    }

  TdmFollowed *resource = tdm_tracker_resolve (tracker, reference);

  if (resource != NULL)
    {
      __builtin_prefetch (&resource->use);
      __builtin_prefetch (&resource->does_more_than_fill);
    }
  return resource;
}

static void
apply (const TdmTouch *touch, void *object, TdmTracker *tracker, TdmRoundUse *use)
{
  use->first = tracker->position + touch->first;
  use->last = tracker->position + touch->last;
  if (touch->kind == TDM_TRACKED_SET)
    tdm_set_use (object, tracker, use);
  else if (touch->access == TDM_ACCESS_DISCARD)
    tdm_followed_discard (object, tracker, use->first);
  else
    tdm_followed_use (object, tracker, use, touch->access == TDM_ACCESS_FILL);
}

void
tdm_commands_submit (const TdmCommands *self, TdmTracker *tracker, uint32_t call, uint32_t queue)
{
  TdmRoundUse use = { .call = call, .round = tracker->round, .queue = queue };

  for (size_t first = 0; first < count_touches (self); first += FETCHED_AT_ONCE)
    {
      size_t length = TDM_MIN (count_touches (self) - first, FETCHED_AT_ONCE);
      void *objects[FETCHED_AT_ONCE];

      for (size_t i = 0; i < length; i++)
        objects[i] = fetch (get_touch (self, first + i), tracker);
      for (size_t i = 0; i < length; i++)
        if (objects[i] != NULL)
          apply (get_touch (self, first + i), objects[i], tracker, &use);
    }
  tracker->position += self->step;
}
