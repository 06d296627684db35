/* SPDX-License-Identifier: MIT */

#include "objects/tdm-objects.h"

#include "gpu-times/tdm-stamps.h"
#include "objects/tdm-address-space.h"
#include "output/tdm-recorder.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_BUCKETS 1024
#define MAX_NAME 512

static TdmObject **buckets;
static size_t n_buckets;
static size_t n_objects;
static uint32_t last_id;
static uint32_t last_serial;
static _Atomic uint64_t n_freed_command_buffers;

static TdmObject **
bucket_of (uint64_t handle)
{
  return &buckets[(handle * UINT64_C (0x9e3779b97f4a7c15)) >> 32 & (n_buckets - 1)];
}

static void
link_object (TdmObject *object)
{
  object->next_in_bucket = *bucket_of (object->handle);
  *bucket_of (object->handle) = object;
}

static bool
make_room (void)
{
  TdmObject **old = buckets;
  size_t n_old = n_buckets;

  if (n_objects < n_buckets)
    return true;

  size_t n_new = n_old > 0 ? 2 * n_old : FIRST_BUCKETS;
  TdmObject **grown = calloc (n_new, sizeof (TdmObject *));
  if (grown == NULL)
    return false;
  buckets = grown;
  n_buckets = n_new;
  for (size_t i = 0; i < n_old; i++)
    for (TdmObject *object = old[i], *next; object != NULL; object = next)
      {
        next = object->next_in_bucket;
        link_object (object);
      }
  free (old);
  return true;
}

TdmObject *
tdm_objects_add (const TdmDevice *device, VkObjectType type, uint64_t handle)
{
  TdmObject *object = make_room () ? malloc (sizeof *object) : NULL;

  if (object == NULL)
    {
      tdm_recorder_note_no_memory ();
      return NULL;
    }
  *object = (TdmObject){ .device = device, .type = type, .handle = handle };
  /* A part without a handle is filed under its own address, where no lookup has its type. */
  if (handle == 0)
    {
      object->type = VK_OBJECT_TYPE_UNKNOWN;
      object->handle = TDM_HANDLE (object);
    }
  link_object (object);
  tdm_recorder_note_objects (++n_objects);
  return object;
}

TdmObject *
tdm_object_add_part (TdmObject *self, VkObjectType type, uint64_t handle)
{
  TdmObject *part = tdm_objects_add (self->device, type, handle);

  if (part == NULL)
    return NULL;
  part->next_part = self->first_part;
  part->part_link = &self->first_part;
  if (part->next_part != NULL)
    part->next_part->part_link = &part->next_part;
  return self->first_part = part;
}

TdmObject *
tdm_objects_find (const TdmDevice *device, VkObjectType type, uint64_t handle)
{
  TdmObject *object = n_buckets > 0 && type != VK_OBJECT_TYPE_UNKNOWN ? *bucket_of (handle) : NULL;

  while (object != NULL && (object->handle != handle || object->type != type || object->device != device))
    object = object->next_in_bucket;
  return object;
}

static void
keep_part (void *part)
{
}

static void
free_linked (TdmObject **link)
{
  TdmObject *object = *link;

  *link = object->next_in_bucket;
  tdm_recorder_note_objects (--n_objects);
  tdestroy (object->tiles, keep_part);
  free (object->name_text);
  if (object->type == VK_OBJECT_TYPE_QUEUE)
    free (object->queue.labels);
  if (object->type == VK_OBJECT_TYPE_FRAMEBUFFER)
    free (object->views);
  if (object->type == VK_OBJECT_TYPE_COMMAND_BUFFER && object->work != NULL)
    {
      n_freed_command_buffers++;
      tdm_stamps_release (object->work->timing.stamps);
      free (object->work->spans.bytes);
      free (object->work->fields.bytes);
      free (object->work);
    }
  free (object);
}

void
tdm_objects_forget (const TdmDevice *device)
{
  if (device == NULL)
    last_serial = 0;
  for (size_t i = 0; i < n_buckets; i++)
    for (TdmObject **link = &buckets[i]; *link != NULL;)
      if (device == NULL || (*link)->device == device)
        free_linked (link);
      else
        link = &(*link)->next_in_bucket;
}

uint32_t
tdm_objects_take_id (void)
{
  /* 0 means no id. */
  last_id = last_id < UINT32_MAX ? last_id + 1 : 1;
  return last_id;
}

uint32_t
tdm_object_take_id (TdmObject *self)
{
  self->id = tdm_objects_take_id ();
  return self->id;
}

TdmObject *
tdm_object_begin (TdmObject *self, TdmTokenWriter *out)
{
  if (self == NULL)
    return NULL;
  tdm_write_object_mark (out, TDM_OBJECT_BEGINS, self->type, NULL);
  self->serial = ++last_serial;
  return self;
}

void
tdm_object_allocate (TdmObject *self, TdmTokenWriter *out, TdmHeap heap)
{
  if (!tdm_address_space_claim (self->address, self->size))
    self->address = tdm_address_space_invent (self->size);
  tdm_recorder_note_allocated (&self->device->facts, (int64_t) self->size);
  for (uint64_t done = 0; done < self->size; done += TDM_MAX_ALLOCATION)
    {
      uint64_t part = TDM_MIN (self->size - done, TDM_MAX_ALLOCATION);

      if (self->type == VK_OBJECT_TYPE_DEVICE_MEMORY && self->memory.is_external)
        tdm_write_external_allocate (out, self->address + done, part, heap);
      else
        tdm_write_allocate (out, self->address + done, part, heap);
    }
}

static void
name_resource (const TdmObject *self, TdmTokenWriter *out, const char *name)
{
  char marked[MAX_NAME];

  if (self->is_estimated || self->is_opaque)
    {
      snprintf (marked, sizeof marked, "%.400s (%s)", name,
                self->is_estimated ? "estimated size" : "opaque: used or free");
      name = marked;
    }
  tdm_write_name (out, self->id, name, 0);
}

void
tdm_object_mark_opaque (TdmObject *self, TdmTokenWriter *out)
{
  self->is_opaque = true;
  name_resource (self, out, self->name_text != NULL ? self->name_text : "Rest of a chunk");
}

void
tdm_object_name (TdmObject *self, TdmTokenWriter *out, const char *name)
{
  if (self->is_sparse || self->type == VK_OBJECT_TYPE_BUFFER)
    {
      free (self->name_text);
      self->name_text = strdup (name);
    }
  if (self->serial != 0)
    tdm_write_object_mark (out, TDM_OBJECT_IS_NAMED, self->serial - 1, name);
  if (self->id != 0)
    name_resource (self, out, name);
  for (const TdmObject *part = self->first_part;
       part != NULL && (self->type == VK_OBJECT_TYPE_IMAGE || self->type == VK_OBJECT_TYPE_BUFFER);
       part = part->next_part)
    if (part->id != 0)
      tdm_write_name (out, part->id, name, 0);
}

static void
destroy_alone (TdmObject *self, TdmTokenWriter *out)
{
  TdmObject **link = bucket_of (self->handle);

  if (self->before_end != NULL)
    self->before_end (self);
  if (self->id != 0)
    tdm_write_destroy (out, self->id);
  if (self->serial != 0)
    tdm_write_object_mark (out, TDM_OBJECT_ENDS, self->serial - 1, NULL);
  if (self->address != 0)
    {
      tdm_recorder_note_allocated (&self->device->facts, -(int64_t) self->size);
      tdm_address_space_release (self->address);
    }
  for (uint64_t done = 0; self->address != 0 && done < self->size; done += TDM_MAX_ALLOCATION)
    tdm_write_free (out, self->address + done);
  if (self->part_link != NULL)
    *self->part_link = self->next_part;
  if (self->next_part != NULL)
    self->next_part->part_link = self->part_link;
  while (*link != self)
    link = &(*link)->next_in_bucket;
  free_linked (link);
}

void
tdm_object_destroy_parts (TdmObject *self, TdmTokenWriter *out)
{
  for (TdmObject *part = self->first_part, *next; part != NULL; part = next)
    {
      next = part->next_part;
      destroy_alone (part, out);
    }
}

void
tdm_object_destroy (TdmObject *self, TdmTokenWriter *out)
{
  tdm_object_destroy_parts (self, out);
  destroy_alone (self, out);
}

TdmWorkList *
tdm_objects_get_work (const TdmDevice *device, VkCommandBuffer handle)
{
  static _Thread_local struct
  {
    VkCommandBuffer handle;
    TdmWorkList *work;
    uint64_t n_freed;
  } last;

  if (last.handle == handle && last.n_freed == n_freed_command_buffers && last.work != NULL)
    return last.work;
  if (!tdm_recorder_lock ())
    return NULL;

  const TdmObject *object = tdm_objects_find (device, VK_OBJECT_TYPE_COMMAND_BUFFER, TDM_HANDLE (handle));

  last.handle = handle;
  last.work = object != NULL ? object->work : NULL;
  last.n_freed = n_freed_command_buffers;
  tdm_recorder_leave ();
  return last.work;
}
