/* SPDX-License-Identifier: MIT */

#pragma once

/* What is kept of one device to follow uses. Changes need the recorder's lock. Finding an object needs none,
 * so neither does recording a command. */

#include <sys/queue.h>

#include "hooks/tdm-hooks.h"
#include "tdm-use-kinds.h"
#include "uses/tdm-handle-table.h"
#include "uses/tdm-use-calls.h"

#define TDM_MAX_UNKNOWN_COMMANDS 64

typedef enum
{
  TDM_TRACKED_BUFFER,
  TDM_TRACKED_IMAGE,
  TDM_TRACKED_BUFFER_VIEW,
  TDM_TRACKED_IMAGE_VIEW,
  TDM_TRACKED_SET,
  TDM_TRACKED_SET_LAYOUT,
  TDM_TRACKED_TEMPLATE,
  TDM_TRACKED_DESCRIPTOR_POOL,
  TDM_TRACKED_RENDER_PASS,
  TDM_TRACKED_FRAMEBUFFER,
  TDM_TRACKED_COMMAND_BUFFER,
  TDM_TRACKED_COMMAND_POOL,
  TDM_TRACKED_SWAPCHAIN,
  TDM_N_TRACKED_KINDS
} TdmTrackedKind;

/* An object by its handle. It may be gone, or null. */
typedef struct
{
  uint64_t handle;
  TdmTrackedKind kind;
} TdmReference;

#define TDM_REFERENCE(KIND, object)                                                                          \
  ((TdmReference){ .handle = TDM_HANDLE (object), .kind = TDM_TRACKED_##KIND })

typedef struct TdmTracker TdmTracker;
typedef struct TdmTracked TdmTracked;

/* The start of each tracked object. */
struct TdmTracked
{
  TdmReference reference;
  void (*end) (TdmTracker *tracker, TdmTracked *self); /* optional: before it is freed */
  LIST_HEAD (, TdmTracked) parts;                      /* what ends with it */
  LIST_ENTRY (TdmTracked) in_owner;
};

struct TdmTracker
{
  const TdmDevice *device;
  PFN_vkGetDeviceProcAddr get_next;
  PFN_vkVoidFunction next[TDM_N_USE_CALLS];
  _Atomic PFN_vkVoidFunction next_unknown[TDM_MAX_UNKNOWN_COMMANDS];
  TdmHandleTable tables[TDM_N_TRACKED_KINDS];
  atomic_bool has_stopped; /* so its objects may be stale */
  atomic_bool is_blind;    /* any submit may touch anything */

  TdmTracked all; /* owns what has no other owner */
  uint32_t round;
  uint32_t n_submits; /* in this round */
  uint64_t position;  /* how many steps have been submitted */
  bool has_frames;
  bool has_undoubted; /* a resource was made since all were last doubted */
  LIST_HEAD (, TdmFollowed) running;
  LIST_HEAD (, TdmFollowed) targets;
  LIST_HEAD (, TdmSet) running_sets;
  TdmDictionary plans;
};

/* The call below the hook use_NAME(), with that hook's type. */
#define TDM_NEXT(tracker, Name) ((__typeof__ (&use_##Name)) (tracker)->next[TDM_CALL_##Name])
#define TDM_LIST_USE_HOOK(Name, ...) TDM_HOOK (Name, use_##Name),

/* Defines the hook of the vkDestroy call for a KIND of object. */
#define TDM_DEFINE_DESTROY_HOOK(Name, KIND)                                                                  \
  static void use_##Name (VkDevice device, uint64_t object, const VkAllocationCallbacks *allocator)          \
  {                                                                                                          \
    TdmTracker *tracker = tdm_tracker_of (device);                                                           \
    tdm_tracker_destroy (tracker, TDM_REFERENCE (KIND, object));                                             \
    TDM_NEXT (tracker, Name) (device, object, allocator);                                                    \
  }

extern const TdmHook tdm_use_resource_hooks[];
extern const TdmHook tdm_use_doubt_hooks[];
extern const TdmHook tdm_use_descriptor_hooks[];
extern const TdmHook tdm_use_pass_hooks[];
extern const TdmHook tdm_use_draw_hooks[];
extern const TdmHook tdm_use_transfer_hooks[];

/* Of a VkDevice, a VkQueue or a VkCommandBuffer. */
static inline TdmTracker *
tdm_tracker_of (const void *handle)
{
  return tdm_device_of (handle)->uses;
}

/* NULL if it is unknown. */
static inline void *
tdm_tracker_find (const TdmTracker *self, TdmReference reference)
{
  return self->has_stopped ? NULL : tdm_handle_table_find (&self->tables[reference.kind], reference.handle);
}

/* Takes the recorder's lock, unless nothing is being recorded. */
bool tdm_tracker_lock (TdmTracker *self);
/* Takes the lock itself. */
void tdm_tracker_destroy (TdmTracker *self, TdmReference reference);

/* The rest needs the lock. */

/* A zeroed object of @size bytes, or NULL when out of memory, which stops the recording. @owner may be NULL.
 */
void *tdm_tracker_add (TdmTracker *self, TdmReference reference, size_t size, TdmTracked *owner);
/* An object that only owns others, which is added on first use. */
TdmTracked *tdm_tracker_get_owner (TdmTracker *self, TdmReference reference);
/* With its parts. @object may be NULL. */
void tdm_tracker_remove (TdmTracker *self, TdmTracked *object);
/* Writes to the journal. @object is a number there, or 0. */
void tdm_tracker_write (const TdmTracker *self, TdmUseChangeKind change, uint32_t object, uint32_t value);
