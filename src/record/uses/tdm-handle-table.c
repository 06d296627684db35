/* SPDX-License-Identifier: MIT */

#include "uses/tdm-handle-table.h"

#include <sched.h>
#include <stdlib.h>

#define FIRST_SLOTS 64

typedef struct
{
  _Atomic uint64_t handle; /* 0 in an empty slot */
  void *_Atomic object;
} Slot;

typedef struct TdmHandleSlots
{
  struct TdmHandleSlots *outgrown; /* is kept, since a reader may still be in it */
  size_t mask;
  Slot items[];
} TdmHandleSlots;

static void
fill (Slot *slot, uint64_t handle, void *object)
{
  atomic_store_explicit (&slot->object, object, memory_order_release);
  atomic_store_explicit (&slot->handle, handle, memory_order_release);
}

static void
place (TdmHandleSlots *slots, uint64_t handle, void *object)
{
  size_t at = tdm_hash_handle (handle) & slots->mask;

  while (slots->items[at].handle != 0)
    at = (at + 1) & slots->mask;
  fill (&slots->items[at], handle, object);
}

static bool
make_room (TdmHandleTable *self)
{
  TdmHandleSlots *old = self->slots;
  size_t n_old = old != NULL ? old->mask + 1 : 0;

  if (2 * self->length < n_old)
    return true;

  size_t n_new = n_old > 0 ? 2 * n_old : FIRST_SLOTS;
  TdmHandleSlots *grown = calloc (1, sizeof *grown + n_new * sizeof (Slot));

  if (grown == NULL)
    return false;
  grown->outgrown = old;
  grown->mask = n_new - 1;
  for (size_t i = 0; i < n_old; i++)
    if (old->items[i].handle != 0)
      place (grown, old->items[i].handle, old->items[i].object);
  self->slots = grown;
  return true;
}

bool
tdm_handle_table_add (TdmHandleTable *self, uint64_t handle, void *object)
{
  if (!make_room (self))
    return false;
  place (self->slots, handle, object);
  self->length++;
  return true;
}

/* The entries after the hole move up into it, so that no search ends too early. */
void
tdm_handle_table_remove (TdmHandleTable *self, uint64_t handle, const void *object)
{
  Slot *items = self->slots->items;
  size_t mask = self->slots->mask;
  size_t hole = tdm_hash_handle (handle) & mask;

  while (items[hole].object != object)
    hole = (hole + 1) & mask;
  self->version++;
  for (size_t at = (hole + 1) & mask; items[at].handle != 0; at = (at + 1) & mask)
    if (((at - tdm_hash_handle (items[at].handle)) & mask) >= ((at - hole) & mask))
      {
        fill (&items[hole], items[at].handle, items[at].object);
        hole = at;
      }
  fill (&items[hole], 0, NULL);
  self->version++;
  self->length--;
}

static void *
search (const TdmHandleSlots *slots, uint64_t handle)
{
  for (size_t at = tdm_hash_handle (handle);; at++)
    {
      const Slot *slot = &slots->items[at & slots->mask];
      uint64_t found = slot->handle;

      if (found == 0)
        return NULL;
      if (found == handle)
        return slot->object;
    }
}

void *
tdm_handle_table_find (const TdmHandleTable *self, uint64_t handle)
{
  for (;; sched_yield ())
    {
      unsigned version = self->version;
      const TdmHandleSlots *slots = self->slots;
      void *object = slots != NULL ? search (slots, handle) : NULL;

      if (version % 2 == 0 && version == self->version)
        return object;
    }
}

void
tdm_handle_table_clear (TdmHandleTable *self)
{
  for (TdmHandleSlots *slots = self->slots, *next; slots != NULL; slots = next)
    {
      next = slots->outgrown;
      free (slots);
    }
  self->slots = NULL;
  self->length = 0;
}
