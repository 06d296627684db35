/* SPDX-License-Identifier: MIT */

#pragma once

/* Everything that is alive at one time. It is immutable, and making one costs only its own size.
 * A row is a place in one of its two arrays. */

#include "groups/tdm-grouping.h"
#include "tdm-trace.h"

typedef struct
{
  uint32_t id;
  uint32_t binding;    /* in the trace, or TDM_NONE */
  uint32_t name;       /* in the trace's strings, or TDM_NONE */
  uint32_t allocation; /* its row; TDM_NONE if it is unbound, outside every allocation or orphaned */
  TdmRange range;
  uint64_t counted;
  uint32_t description; /* in the trace */
  TdmUsage usage : 8;
  TdmActivity activity : 8;
  bool orphaned : 1;
  bool aliased : 1;
} TdmLiveResource;

typedef struct
{
  uint32_t id;
  uint32_t name;
  TdmHeap heap;
  TdmRange range;
  uint32_t first_member; /* its resources, heap resources aside, are these of the state's members */
  uint32_t n_members;
  uint32_t n_gaps;
  uint64_t bound;
  uint64_t largest_gap;
  uint64_t saved; /* how much more its resources would take without aliasing */
} TdmLiveAllocation;

typedef struct _TdmResidency TdmResidency;

typedef struct
{
  TdmTrace *trace;
  TdmTime time;
  TdmTotals totals;
  bool is_range;              /* see tdm_state_new_over() */
  TdmLiveResource *resources; /* by id, without the hidden ones */
  uint32_t n_resources;
  uint32_t n_objects;             /* follow the resources, in the same array */
  TdmLiveAllocation *allocations; /* by address */
  uint32_t n_allocations;
  uint32_t *members; /* rows of resources, by allocation and then by address */
  TdmIdMap allocation_rows;
  TdmResidency *residency; /* made on first use */
} TdmState;

typedef enum
{
  TDM_COMMIT_COMMITTED,
  TDM_COMMIT_PLACED,
  TDM_COMMIT_VIRTUAL,
  TDM_N_COMMIT_TYPES
} TdmCommitType;

extern const TdmWord tdm_commit_words[TDM_N_COMMIT_TYPES];

TdmState *tdm_state_new (const TdmTrace *trace, uint64_t ticks);

/* Which of the resources that are alive at some time of a range. The range's first tick is not in it. */
typedef enum
{
  TDM_FATE_CREATED,
  TDM_FATE_DESTROYED,
  TDM_FATE_KEPT,      /* created, and not destroyed */
  TDM_FATE_TRANSIENT, /* both */
  TDM_FATE_ANY,
} TdmFate;

extern const TdmWord tdm_fate_words[TDM_FATE_ANY];

/* Each resource as it last was in the range. They never lived together, so nothing is counted or laid out. */
TdmState *tdm_state_new_over (const TdmTrace *trace, uint64_t from, uint64_t to, TdmFate fate);
TdmState *tdm_state_ref (const TdmState *self);
void tdm_state_unref (TdmState *self);

/* The row of the resource or allocation with that id, or TDM_NONE. */
uint32_t tdm_state_find_resource (const TdmState *self, uint32_t id);
uint32_t tdm_state_find_allocation (const TdmState *self, uint32_t id);
TdmCommitType tdm_state_get_commit_type (const TdmState *self, const TdmLiveResource *resource);
bool tdm_state_is_cpu_mapped (const TdmState *self, const TdmLiveAllocation *allocation);
bool tdm_state_is_evicted (const TdmState *self, const TdmLiveAllocation *allocation);
/* 0 when the unbound bytes are in one piece, and towards 100 as the largest piece gets smaller. */
unsigned tdm_live_allocation_get_fragmentation (const TdmLiveAllocation *self);

/* Of resources and objects together. */
static inline uint32_t
tdm_state_count_rows (const TdmState *self)
{
  return self->n_resources + self->n_objects;
}

static inline TdmMember
tdm_live_resource_get_member (const TdmLiveResource *self)
{
  return (TdmMember){ .id = self->id,
                      .name = self->name,
                      .usage = self->usage,
                      .activity = self->activity,
                      .size = self->range.size };
}

static inline const char *
tdm_state_get_text (const TdmState *self, uint32_t name)
{
  return tdm_strings_get (&self->trace->strings, name);
}

static inline const TdmLiveResource *
tdm_state_get_member (const TdmState *self, const TdmLiveAllocation *allocation, uint32_t index)
{
  return &self->resources[self->members[allocation->first_member + index]];
}

/* The part of a resource that lies inside its allocation; its size is 0 if it has none. */
static inline TdmRange
tdm_state_get_held_range (const TdmState *self, const TdmLiveResource *resource)
{
  if (resource->allocation == TDM_NONE)
    return (TdmRange){ .base = resource->range.base, .size = 0 };
  return tdm_range_intersect (resource->range, self->allocations[resource->allocation].range);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmState, tdm_state_unref)
