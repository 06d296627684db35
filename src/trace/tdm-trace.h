/* SPDX-License-Identifier: MIT */

#pragma once

/* A trace, decoded once into lifetimes. It never changes after loading, so any thread may read it.
 * build/tdm-builder.h is the only way to make one. */

#include "calls/tdm-journal.h"
#include "calls/tdm-stacks.h"
#include "describe/tdm-cache.h"
#include "describe/tdm-damage.h"
#include "describe/tdm-notice.h"
#include "describe/tdm-system.h"
#include "describe/tdm-tracks.h"
#include "groups/tdm-families.h"
#include "groups/tdm-roles.h"
#include "index/tdm-ledger.h"
#include "index/tdm-revisions.h"
#include "tdm-event-source.h"
#include "tdm-records.h"
#include "tdm-table.h"
#include "uses/tdm-uses.h"

/* The file that a trace came from. */
typedef struct
{
  const TdmWord *format; /* static */
  uint32_t n_streams;
  uint64_t weight; /* what the limits go by; see tdm-limits.h */

  uint64_t devices; /* a bit for each that the file has; 0 in a format without that choice */
  uint32_t device;
  /* Of files that were opened together, each has one that stands for it. Its others only share its number. */
  bool is_rank;
  char *digest; /* NULL in RMV's format, the only one that is written to */
} TdmFileFacts;

/* A time, and the last instant at or before it. */
typedef struct
{
  uint64_t ticks;
  TdmInstant instant;
} TdmTime;

typedef struct _TdmClasses TdmClasses;
typedef struct _TdmTrace TdmTrace;

struct _TdmTrace
{
  TdmTrace *original; /* set in a copy that owns only its call sites, and the names that come from them */
  char *path;
  TdmFileFacts origin;
  TdmProfile stated_profile; /* by the reader; see tdm_trace_get_profile() */
  TdmSystem system;
  TdmHeaps heaps;
  GArray *damage; /* TdmDamage */

  uint64_t start_ticks; /* absolute; all other times count from here */
  uint64_t duration;
  uint32_t ticks_per_second;
  uint64_t *instants; /* the time of each */
  uint32_t n_instants;

  TdmAllocation *allocations;
  TdmResource *resources;
  TdmBinding *bindings;
  TdmMapping *mappings;
  uint32_t n_allocations;
  uint32_t n_resources;
  uint32_t n_objects; /* follow the resources, in the same array */
  uint32_t n_bindings;
  uint32_t n_mappings;
  uint32_t *by_allocation;  /* the bindings without one, and then each allocation's, in order of time */
  uint32_t *binding_starts; /* see tdm_trace_get_bindings_in() */
  bool has_stray_pages;     /* some page update is outside all allocations */

  TdmSpanIndex live_allocations;
  TdmSpanIndex live_resources;
  TdmSpanIndex live_objects; /* numbers them from 0 */
  TdmSpanIndex live_mappings;

  TdmStrings strings;
  uint32_t n_own_names; /* see tdm_trace_is_site_name() */
  uint8_t *roles;       /* TdmRole by resource, or NULL */
  TDM_VECTOR_OF (TdmDescription) descriptions;
  TdmRevisions resource_names;
  TdmRevisions resource_bindings;
  TdmRevisions buffer_usage_flags;
  TdmRevisions cpu_mapped; /* of allocations */
  TdmRevisions evicted;    /* of allocations */

  TdmRevisions allocation_names;
  TdmRevisions allocation_ranges; /* places in @resizes */
  TDM_VECTOR_OF (TdmResize) resizes;
  TdmLedger ledger;
  TdmCache cache;

  uint32_t n_events;
  TdmSubject *subjects; /* of each event */
  TdmEventSource events;
  TdmVector presents;                    /* TdmQueueEvent */
  TdmVector submits;                     /* TdmQueueEvent */
  TdmVector notices[TDM_N_NOTICE_KINDS]; /* uint32_t events, ascending */
  TDM_VECTOR_OF (TdmFailure) failures;
  GArray *recorded_snapshots;
  GArray *saved_snapshots; /* in the file when it was opened */
  TdmTracks tracks;
  TdmStacks stacks;
  TdmJournal journal;
  TdmUses uses;
  TdmFamilies *families; /* these two are made on first use */
  TdmClasses *classes;
};

TdmTrace *tdm_trace_ref (const TdmTrace *self);
void tdm_trace_unref (TdmTrace *self);

/* What its reader stated, and what follows from its content. It may outlive the trace. */
TdmProfile tdm_trace_get_profile (const TdmTrace *self);
/* Whether it has all of @needs. */
bool tdm_trace_has (const TdmTrace *self, TdmFeatures needs);
/* The word of the trace's users for @noun, or else @usual. Both are translated. */
const char *tdm_trace_get_noun (const TdmTrace *self, TdmNoun noun, const char *usual);
/* The same for a word. */
const char *tdm_trace_get_title (const TdmTrace *self, const TdmWord *word);
/* The units that somebody has @chosen, with this trace's clock and profile. */
TdmUnits tdm_trace_get_units (const TdmTrace *self, const TdmUnits *chosen);
/* A bit for each TdmEventType that it may have. */
uint32_t tdm_trace_get_event_types (const TdmTrace *self);

/* Ids run from 0 to this: first the resources', then those of the objects without memory. */
static inline uint32_t
tdm_trace_count_ids (const TdmTrace *self)
{
  return self->n_resources + self->n_objects;
}

/* Like a TdmSubject, but the same in every reading of a recording that grows, where each new resource moves
 * the ids of all objects up. Keep one of these, never an id, from one reading to the next. */
typedef uint64_t TdmHandle;

/* TDM_NONE stays TDM_NONE. */
TdmHandle tdm_trace_get_handle (const TdmTrace *self, TdmSubject subject);
/* TDM_NONE if this reading does not have it. */
TdmSubject tdm_trace_find_handle (const TdmTrace *self, TdmHandle handle);

static inline bool
tdm_trace_has_device (const TdmTrace *self, uint32_t device)
{
  return (self->origin.devices >> device & 1) != 0;
}

/* The CPU sees all memory of an integrated GPU too, but not for that reason. */
static inline bool
tdm_trace_has_resizable_bar (const TdmTrace *self)
{
  return tdm_heaps_has_resizable_bar (&self->heaps) && !tdm_system_is_integrated (&self->system);
}

/* Whether it has any allocation that the driver did not make for itself. */
static inline bool
tdm_trace_has_own_allocations (const TdmTrace *self)
{
  for (uint32_t i = 0; i < self->n_allocations; i++)
    if (!tdm_system_heap_is_drivers (&self->system, self->allocations[i].heap))
      return true;
  return false;
}

/* Whether the heap belongs in a view of these totals. That of no preference does only while it is in use. */
bool tdm_trace_shows_heap (const TdmTrace *self, const TdmTotals *totals, TdmHeap heap);

const TdmFamilies *tdm_trace_get_families (const TdmTrace *self);
/* NULL when out of memory. */
const TdmFamilies *tdm_trace_try_get_families (const TdmTrace *self);

/* A table whose data is the trace itself. */
TdmTable *tdm_trace_table_new (const TdmTableKind *kind, const TdmTrace *trace, uint32_t n_rows);

/* A time past the end reads as the end. */
TdmTime tdm_trace_get_time (const TdmTrace *self, uint64_t ticks);
/* When the earliest loss of events begins, or UINT64_MAX. */
uint64_t tdm_trace_get_damaged_from (const TdmTrace *self);
/* Sentences about all the damage, or NULL. */
char *tdm_trace_describe_damage (const TdmTrace *self, const TdmUnits *units);

/* Where an allocation lies at that time, or did last. */
TdmRange tdm_trace_get_allocation_range (const TdmTrace *self, uint32_t allocation, uint64_t ticks);

/* How large an allocation is at the start of its life, or at the end. */
static inline uint64_t
tdm_trace_get_allocation_size (const TdmTrace *self, uint32_t allocation, bool at_end)
{
  const TdmAllocation *record = &self->allocations[allocation];

  if (!record->resized)
    return record->range.size;
  return tdm_trace_get_allocation_range (self, allocation,
                                         at_end ? UINT64_MAX : self->instants[record->life.from])
      .size;
}

/* The name's number in the trace's strings, or TDM_NONE. */
uint32_t tdm_trace_get_resource_name (const TdmTrace *self, uint32_t resource, uint64_t ticks);
TdmUsage tdm_trace_get_resource_usage (const TdmTrace *self, uint32_t resource, uint64_t ticks);
/* The binding's number, or TDM_NONE before the first. */
uint32_t tdm_trace_get_resource_binding (const TdmTrace *self, uint32_t resource, TdmTime time);
/* When the bind happened that this binding goes back to, across changes of usage. */
TdmInstant tdm_trace_get_bind_instant (const TdmTrace *self, uint32_t binding);
/* The nearest time to @ticks at which something with this @life exists. */
uint64_t tdm_trace_clamp_to_life (const TdmTrace *self, TdmSpan life, uint64_t ticks);

static inline const TdmDescription *
tdm_trace_get_description (const TdmTrace *self, uint32_t resource)
{
  return &self->descriptions.items[self->resources[resource].description];
}

/* Where a resource was made, or NULL. */
static inline const char *
tdm_trace_name_site (const TdmTrace *self, uint32_t resource)
{
  return tdm_stacks_name_site (&self->stacks, tdm_stacks_get_of_resource (&self->stacks, resource));
}

/* Whether a resource with that name, which may be TDM_NONE, has it from its call site. */
static inline bool
tdm_trace_is_site_name (const TdmTrace *self, uint32_t name)
{
  return self->stacks.has_own_rule && name != TDM_NONE && name >= self->n_own_names;
}

static inline TdmRole
tdm_trace_get_role (const TdmTrace *self, uint32_t resource)
{
  return self->roles != NULL ? self->roles[resource] : TDM_ROLE_OTHER;
}

/* The peak that is worth a look. A cache holds on to its allocations however little is in them, so there it
 * is that of bound bytes. Otherwise it is that of virtual bytes. */
static inline TdmPeak
tdm_trace_get_main_peak (const TdmTrace *self)
{
  return tdm_profile_has (&self->stated_profile, TDM_HAS_CACHING_ALLOCATOR) ? self->ledger.bound_peak
                                                                            : self->ledger.peak;
}

/* Numbers of bindings, ascending. */
typedef struct
{
  const uint32_t *first;
  const uint32_t *end;
} TdmBindingList;

/* All that ever were in an allocation, or with TDM_NONE in none. */
static inline TdmBindingList
tdm_trace_get_bindings_in (const TdmTrace *self, uint32_t allocation)
{
  const uint32_t *start = &self->binding_starts[(uint32_t) (allocation + 1)];

  return (TdmBindingList){ .first = self->by_allocation + start[0], .end = self->by_allocation + start[1] };
}

/* The part of a binding's life in which its allocation lives. Empty if from >= to. */
static inline TdmSpan
tdm_trace_get_held_span (const TdmTrace *self, const TdmBinding *binding)
{
  TdmInstant freed = binding->allocation == TDM_NONE ? 0 : self->allocations[binding->allocation].life.to;

  return (TdmSpan){ .from = binding->life.from, .to = MIN (binding->life.to, freed) };
}

/* Whether a binding's bytes count at any time. */
static inline bool
tdm_binding_holds_bytes (const TdmTrace *trace, const TdmBinding *binding)
{
  TdmSpan span = tdm_trace_get_held_span (trace, binding);

  return span.from < span.to && binding->size > 0 && tdm_binding_is_counted (binding);
}

/* The part of a binding that lies inside its allocation, which it must have. */
static inline TdmRange
tdm_trace_get_held_range (const TdmTrace *self, const TdmBinding *binding)
{
  uint64_t room = tdm_range_end (self->allocations[binding->allocation].range) - binding->address;

  return (TdmRange){ .base = binding->address, .size = MIN (binding->size, room) };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmTrace, tdm_trace_unref)
