/* SPDX-License-Identifier: MIT */

#pragma once

/* What a PyTorch memory snapshot holds, in flat arrays. Texts are the pickle's, and TDM_NONE is nothing. */

#include "tdm-key-set.h"
#include "tdm-pickle.h"
#include "tdm-range.h"

#define TDM_TORCH_ADDRESS_BITS 48

enum
{
  TDM_TORCH_FRAME = TDM_PICKLE_DICT + 1,
  TDM_TORCH_EVENT,
  TDM_TORCH_BLOCK,
  TDM_TORCH_SEGMENT,
  TDM_TORCH_ANNOTATION,
  TDM_TORCH_SETTINGS,
  TDM_TORCH_ROOT,
};

typedef enum
{
  TDM_TORCH_ALLOC,
  TDM_TORCH_FREE,
  TDM_TORCH_SEGMENT_ALLOC,
  TDM_TORCH_SEGMENT_FREE,
  TDM_TORCH_SEGMENT_MAP,
  TDM_TORCH_SEGMENT_UNMAP,
  TDM_TORCH_OOM,
  TDM_TORCH_SNAPSHOT,
  TDM_TORCH_ANNOTATE,
  TDM_TORCH_FREE_REQUEST, /* this and the next are no events of the trace */
  TDM_TORCH_OTHER,
} TdmTorchAction;

typedef struct
{
  uint64_t address : TDM_TORCH_ADDRESS_BITS; /* in a refusal, the bytes that the device had free */
  TdmTorchAction action : 8;
  bool misfits : 1;
  bool size_differs : 1; /* from that of the free or the final block */
  bool is_malformed : 1; /* lacks a figure that its action needs */
  bool is_private : 1;   /* of a segment in a pool of its own */
  uint64_t size;
  uint64_t microseconds; /* or 0 */
  uint32_t stack;
  uint32_t name;
} TdmTorchEvent;

typedef struct
{
  uint32_t file;
  uint32_t function;
  uint32_t line;
} TdmTorchFrame;

typedef struct
{
  uint32_t first; /* in @stack_frames, the innermost first */
  uint32_t depth;
} TdmTorchStack;

typedef struct
{
  TdmRange range; /* a base of 0 is right after the block before */
  uint64_t requested;
  uint32_t stack;
  uint32_t name;
  bool is_active;
  bool is_allocated; /* active, and not waiting to be freed */
  bool states_request;
  bool is_malformed;
} TdmTorchBlock;

typedef struct
{
  TdmRange range;
  uint64_t device;
  TdmPickleRef blocks;
  uint32_t stack;
  uint32_t name;
  bool is_expandable;
  bool is_private;
  bool is_inconsistent; /* its blocks do not fill it, or do not give its sums */
} TdmTorchSegment;

typedef struct
{
  uint64_t microseconds;
  uint64_t device;
  uint32_t name;
  bool starts;
} TdmTorchAnnotation;

typedef struct
{
  TdmPickle pickle;
  TDM_VECTOR_OF (TdmTorchEvent) events;
  TDM_VECTOR_OF (TdmTorchFrame) frames;
  TDM_VECTOR_OF (uint32_t) stack_frames;
  TDM_VECTOR_OF (TdmTorchStack) stacks;
  TDM_VECTOR_OF (TdmTorchBlock) blocks;
  TDM_VECTOR_OF (TdmTorchSegment) segments;
  TDM_VECTOR_OF (TdmTorchAnnotation) annotations;
  TdmKeySet frame_keys;
  TdmKeySet stack_keys;
  uint64_t n_checked_blocks;

  /* The root's lists. */
  TdmPickleRef segment_list;
  TdmPickleRef device_lists;
  TdmPickleRef annotation_list;
  bool has_event_stacks;
  bool has_free_requests;
  bool has_host_memory;
  bool has_overflowed;
  bool asks_for_expandable;
  bool has_other_events; /* of host memory */
} TdmTorchFile;

bool tdm_torch_file_read (TdmTorchFile *self, const TdmSource *source, const TdmLoad *load);
/* Whether its lists hold what they should, and every segment agrees with its blocks. */
bool tdm_torch_file_is_consistent (const TdmTorchFile *self);
void tdm_torch_file_clear (TdmTorchFile *self);

/* One device's events, oldest first. */
typedef struct
{
  TdmTorchFile *file;
  uint32_t device;
  TdmPickleList refs;
  uint64_t first_microseconds; /* 0 without times, and until it is replayed */
} TdmTorchHistory;

TdmTorchHistory tdm_torch_file_get_history (TdmTorchFile *self, uint32_t device);

/* NULL for an item that is no event. */
static inline TdmTorchEvent *
tdm_torch_history_get (const TdmTorchHistory *self, size_t place)
{
  uint32_t number = tdm_pickle_get (self->refs.items[place], TDM_TORCH_EVENT);

  return number != TDM_NONE ? &self->file->events.items[number] : NULL;
}

/* Empty for TDM_NONE. */
static inline const char *
tdm_torch_file_get_text (const TdmTorchFile *self, uint32_t text)
{
  return text != TDM_NONE ? tdm_strings_get (&self->pickle.texts, text) : "";
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmTorchFile, tdm_torch_file_clear)
