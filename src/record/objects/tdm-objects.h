/* SPDX-License-Identifier: MIT */

#pragma once

/* The program's live objects by their handles, and their ids and addresses in the trace. All of this
 * needs the recorder's lock.
 *
 * A hook records a creation after the driver's call and a destruction before it. A handle that the driver
 * reuses on another thread is then always gone from here by the time it comes back. */

#include "journal/tdm-work.h"
#include "objects/tdm-describe.h"
#include "objects/tdm-device.h"
#include "output/tdm-recorder.h"

/* Where a part lies in a sparse resource: a range of bytes, in the whole or in the tiles of one subresource.
 */
typedef struct
{
  uint64_t subresource;
  uint64_t from;
  uint64_t to;
  uint64_t address; /* that it is bound to */
} TdmSparseRange;

typedef struct TdmObject TdmObject;
struct TdmObject
{
  TdmObject *next_in_bucket;
  const TdmDevice *device;
  VkObjectType type;
  uint64_t handle;

  uint32_t id;      /* of its resource; 0 if it has none */
  uint32_t serial;  /* without a resource, its place among such objects, from 1 */
  uint32_t number;  /* in the journal; 0 until it is first logged */
  uint32_t name;    /* a text of the journal, or 0 */
  uint64_t size;    /* the memory that it is or needs */
  uint64_t address; /* of its own allocation; 0 if it has none */
  /* What ends with it: an image's further planes, the bound parts of a sparse resource, a swapchain's images,
   * a pool's command buffers or descriptor sets. */
  TdmObject *first_part;
  TdmObject *next_part;
  TdmObject **part_link;                /* what points to it in its owner's list */
  void (*before_end) (TdmObject *self); /* optional */
  bool is_estimated;
  bool is_opaque; /* a buffer over a whole chunk */
  bool is_sparse;
  uint64_t alignment;
  void *tiles;     /* of a sparse resource: its parts, as a tree for tsearch() */
  char *name_text; /* of that too, and of a buffer that covers its memory */
  union
  {
    TdmImageInfo image;
    TdmBufferInfo buffer;
    TdmSparseRange range;
    struct
    {
      TdmMiscKind submit_kind;
      TdmOpenLabels *labels; /* owned */
    } queue;
    struct
    {
      uint64_t cover;                 /* the handle of a buffer over all of it */
      struct TdmSharedMemory *shared; /* NULL unless it was exported, imported or lent */
      struct TdmOffer *mapping;       /* while the host could import it by its mapped address */
      bool is_external;
      bool is_dedicated;
      bool has_placed;
    } memory;
    struct
    {
      uint32_t family;
      bool is_protected;
    } pool;                      /* of commands */
    uint32_t n_views;            /* the most in any of a render pass's subpasses, or 0 */
    bool has_invented_addresses; /* of a device: for memory whose true ones it should have had */
    VkImage viewed;
    VkImageView *views; /* a framebuffer's, owned, up to a null one */
    TdmWorkList *work;  /* a command buffer's, owned */
  };
};

/* Where pointers have 32 bits, most handles still have 64. */
#define TDM_HANDLE(handle)                                                                                   \
  (sizeof (__typeof__ (handle)) == sizeof (uint64_t) ? (uint64_t) (handle) : (uint32_t) (uint64_t) (handle))

/* These return NULL when out of memory. A part with the handle 0 cannot be found, only listed. */
TdmObject *tdm_objects_add (const TdmDevice *device, VkObjectType type, uint64_t handle);
TdmObject *tdm_object_add_part (TdmObject *self, VkObjectType type, uint64_t handle);
TdmObject *tdm_objects_find (const TdmDevice *device, VkObjectType type, uint64_t handle);
/* Drops a device's objects, or with NULL all, without a word in the trace. */
void tdm_objects_forget (const TdmDevice *device);

/* For a resource that is no object's. */
uint32_t tdm_objects_take_id (void);
/* Gives the object the next id, and returns that. */
uint32_t tdm_object_take_id (TdmObject *self);
/* Writes the start of an object that has no resource, and returns it. It may be NULL. */
TdmObject *tdm_object_begin (TdmObject *self, TdmTokenWriter *out);
/* Writes an allocation of the object's size at its address. If that is 0 or taken, the object gets an
 * invented one. */
void tdm_object_allocate (TdmObject *self, TdmTokenWriter *out, TdmHeap heap);

void tdm_object_name (TdmObject *self, TdmTokenWriter *out, const char *name);
/* Adds to a buffer's name, now and whenever it is renamed, that nobody can tell what is used in it. */
void tdm_object_mark_opaque (TdmObject *self, TdmTokenWriter *out);
/* Writes the end of the object and its parts, and frees it. */
void tdm_object_destroy (TdmObject *self, TdmTokenWriter *out);

void tdm_object_destroy_parts (TdmObject *self, TdmTokenWriter *out);

/* This takes the lock itself. NULL for an unknown command buffer. A thread that stays with one needs no lock
 * after the first time. */
TdmWorkList *tdm_objects_get_work (const TdmDevice *device, VkCommandBuffer handle);
