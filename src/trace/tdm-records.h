/* SPDX-License-Identifier: MIT */

#pragma once

/* The lifetimes that a trace is made of. docs/memory-model.md says what they mean. */

#include "describe/tdm-description.h"
#include "index/tdm-span-index.h"
#include "tdm-limits.h"
#include "tdm-range.h"

typedef struct
{
  TdmSpan life;
  TdmRange range;
  uint32_t created_event;
  uint32_t freed_event;        /* or TDM_NONE */
  TdmInstant unspecified_from; /* when a sparse image was first bound in it */
  TdmHeap heap : 8;            /* before that */
  bool external : 1;
  bool for_shared_image : 1; /* stands for another process's memory, and ends with the image */
  bool resized : 1;          /* @range is then all that it ever covers */
  bool is_overrun : 1;       /* a binding reaches past its end */
  bool is_private : 1;       /* of a cache: only one pool, such as a CUDA graph's, may use it */
} TdmAllocation;

/* An allocation grows or shrinks under its resources. */
typedef struct
{
  TdmRange range;
  int64_t growth;
  TdmInstant instant;
  uint32_t allocation;
  uint32_t event;
} TdmResize;

typedef struct
{
  TdmSpan life;
  uint32_t created_event;
  uint32_t description : TDM_DESCRIPTION_BITS;
  TdmUsage usage : 4; /* at creation */
  bool hidden : 1;    /* see tdm_builder_hide() */
  bool rebound : 1;   /* these three have revisions */
  bool renamed : 1;
  bool updated : 1;
  bool placed : 1; /* has been bound in an allocation */
  bool owns_allocation : 1;
  uint32_t binding; /* its last, or TDM_NONE */
  uint32_t name;    /* its first, or TDM_NONE */
} TdmResource;

/* A resource at one address with one usage. It holds bytes only while its allocation lives too. */
typedef struct
{
  TdmSpan life;
  uint64_t address : 48;
  TdmUsage usage : 8;
  bool continued : 1; /* only the usage differs from the resource's previous binding */
  bool hidden : 1;
  bool may_overlap : 1; /* false if it never overlaps another binding */
  uint64_t size;
  uint32_t resource;
  uint32_t allocation; /* or TDM_NONE */
} TdmBinding;

/* A run of virtual pages with consecutive physical ones. Changing part of it ends it and starts others. */
typedef struct
{
  TdmSpan life;
  TdmRange range;
  uint64_t physical; /* 0 for host memory */
  uint32_t event;    /* the update that mapped these pages */
  uint32_t process_id;
} TdmMapping;

typedef enum
{
  TDM_QUEUE_GRAPHICS,
  TDM_QUEUE_COMPUTE,
  TDM_QUEUE_COPY,
  TDM_N_QUEUE_KINDS
} TdmQueueKind;

/* A present or a submit. */
typedef struct
{
  TdmInstant instant;
  uint32_t event : 30;
  TdmQueueKind queue : 2;
} TdmQueueEvent;

/* An allocation that the driver refused. */
typedef struct
{
  uint64_t ticks;
  uint64_t size;
  uint64_t needed; /* what the device would have had to give, after an allocator has rounded @size up */
  TdmHeap heap;
  uint32_t event;
  uint32_t stack;       /* or TDM_NONE */
  uint64_t device_free; /* where the file says */
} TdmFailure;

/* What an event is about: a resource's number, an allocation's with this bit, or TDM_NONE. */
typedef uint32_t TdmSubject;

#define TDM_SUBJECT_ALLOCATION (1u << 31)

static inline bool
tdm_subject_is_resource (TdmSubject subject)
{
  return (subject & TDM_SUBJECT_ALLOCATION) == 0;
}

/* The allocation's number, or TDM_NONE. */
static inline uint32_t
tdm_subject_get_allocation (TdmSubject subject)
{
  return subject == TDM_NONE || tdm_subject_is_resource (subject) ? TDM_NONE
                                                                  : subject & ~TDM_SUBJECT_ALLOCATION;
}

static inline TdmHeap
tdm_allocation_get_heap (const TdmAllocation *self, TdmInstant instant)
{
  return instant >= self->unspecified_from ? TDM_HEAP_UNSPECIFIED : self->heap;
}

/* Whether it counts in lists and figures: it is not hidden, and not a heap resource. */
static inline bool
tdm_resource_is_counted (const TdmResource *self)
{
  return !self->hidden && !tdm_usage_is_heap (self->usage);
}

static inline bool
tdm_binding_is_counted (const TdmBinding *self)
{
  return !self->hidden && !tdm_usage_is_heap (self->usage);
}

/* Whether it counts, and lies in an allocation. */
static inline bool
tdm_binding_is_placed (const TdmBinding *self)
{
  return self->allocation != TDM_NONE && tdm_binding_is_counted (self);
}

/* Of overlapping resources, that of the lowest rank is charged with a byte: by usage, then the smaller. Of
 * equals it is the later. */
static inline uint64_t
tdm_get_alias_rank (TdmUsage usage, uint64_t size)
{
  return (uint64_t) usage << 56 | size;
}

static inline TdmUsage
tdm_alias_rank_get_usage (uint64_t rank)
{
  return (TdmUsage) (rank >> 56);
}

static inline TdmRange
tdm_binding_get_range (const TdmBinding *self)
{
  return (TdmRange){ .base = self->address, .size = self->size };
}
