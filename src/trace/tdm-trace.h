/* SPDX-License-Identifier: MIT */

#pragma once

/* A trace, decoded once into lifetimes. It never changes after loading, so any thread may read it.
 * docs/memory-model.md says what the records mean. */

#include "journal/tdm-journal.h"
#include "tdm-ledger.h"
#include "tdm-merge.h"
#include "tdm-notice.h"
#include "tdm-revisions.h"
#include "tdm-span-index.h"
#include "tdm-strings.h"
#include "tdm-table.h"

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
} TdmAllocation;

typedef struct
{
  TdmSpan life;
  uint64_t token : 40; /* where its RESOURCE_CREATE lies in the container's tokens */
  TdmResourceType type : 8;
  TdmUsage usage : 8; /* at creation */
  bool narrow : 1;    /* its description is older than version 1.6 */
  bool hidden : 1;
  bool rebound : 1; /* these three have revisions */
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
  bool contested : 1; /* false if it never overlaps another binding */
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

/* A present or a submit. */
typedef struct
{
  TdmInstant instant;
  uint32_t event;
} TdmBeat;

/* An allocation that the driver refused. */
typedef struct
{
  uint64_t ticks;
  uint64_t size;
  TdmHeap heap;
} TdmFailure;

/* What an event is about: a resource's number, an allocation's with this bit, or TDM_NONE. */
typedef uint32_t TdmSubject;

#define TDM_SUBJECT_ALLOCATION (1u << 31)

/* A time, and the last instant at or before it. */
typedef struct
{
  uint64_t ticks;
  TdmInstant instant;
} TdmTime;

typedef struct
{
  char *path;
  TdmContainer container;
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
  uint32_t n_bindings;
  uint32_t n_mappings;
  TdmSpanIndex live_allocations;
  TdmSpanIndex live_resources;
  TdmSpanIndex live_mappings;

  TdmStrings strings;
  TdmRevisions resource_names;
  TdmRevisions resource_bindings;
  TdmRevisions buffer_usage_flags;
  TdmRevisions cpu_mapped; /* of allocations */
  TdmRevisions evicted;    /* of allocations */

  TdmLedger ledger;

  uint32_t n_events;
  TdmSubject *subjects; /* of each event */
  TdmLane *bookmarks;   /* the merge at every bookmark_step-th event, a lane for each stream */
  uint32_t bookmark_step;
  TdmVector presents;                    /* TdmBeat */
  TdmVector submits;                     /* TdmBeat */
  TdmVector notices[TDM_N_NOTICE_KINDS]; /* uint32_t events, ascending */
  TDM_VECTOR_OF (TdmFailure) failures;
  GArray *recorded_snapshots;
  TdmJournal journal;
} TdmTrace;

/* Called on the loading thread, with a share from 0 to 1. */
typedef void (*TdmProgressFunc) (double fraction, void *data);

/* The error's message gives the cause alone; the caller names the file. */
TdmTrace *tdm_trace_load (const char *path, TdmProgressFunc progress, void *progress_data,
                          GCancellable *cancellable, GError **error);
/* Only reads and tokenizes the file: the floor under a load's time. Returns the number of events, or -1. */
int64_t tdm_trace_count_events (const char *path, GError **error);
TdmTrace *tdm_trace_ref (const TdmTrace *self);
void tdm_trace_unref (TdmTrace *self);

/* A table whose data is the trace itself. */
TdmTable *tdm_trace_table_new (const TdmTableKind *kind, const TdmTrace *trace, uint32_t n_rows);

/* A time past the end reads as the end. */
TdmTime tdm_trace_get_time (const TdmTrace *self, uint64_t ticks);
/* When the earliest loss of events begins, or UINT64_MAX. */
uint64_t tdm_trace_get_damaged_from (const TdmTrace *self);
/* Refuses a @path to write to that is this trace or another. */
bool tdm_trace_check_output (const TdmTrace *self, const char *path, GError **error);
/* Sentences about all the damage, or NULL. */
char *tdm_trace_describe_damage (const TdmTrace *self, const TdmUnits *units);

/* The name's number in the trace's strings, or TDM_NONE. */
uint32_t tdm_trace_get_resource_name (const TdmTrace *self, uint32_t resource, uint64_t ticks);
TdmUsage tdm_trace_get_resource_usage (const TdmTrace *self, uint32_t resource, uint64_t ticks);
/* The binding's number, or TDM_NONE before the first. */
uint32_t tdm_trace_get_resource_binding (const TdmTrace *self, uint32_t resource, TdmTime time);
/* When the bind happened that this binding goes back to, across changes of usage. */
TdmInstant tdm_trace_get_bind_instant (const TdmTrace *self, uint32_t binding);
/* The nearest time to @ticks at which something with this @life exists. */
uint64_t tdm_trace_clamp_to_life (const TdmTrace *self, TdmSpan life, uint64_t ticks);

static inline const uint8_t *
tdm_trace_get_create_token (const TdmTrace *self, uint32_t resource)
{
  return self->container.tokens + self->resources[resource].token;
}

/* The journal's text that names where a resource was made, or TDM_NONE. */
static inline uint32_t
tdm_trace_get_resource_site (const TdmTrace *self, uint32_t resource)
{
  return tdm_journal_get_site (&self->journal, tdm_journal_get_resource_stack (&self->journal, resource));
}

static inline TdmHeap
tdm_allocation_get_heap (const TdmAllocation *self, TdmInstant instant)
{
  return instant >= self->unspecified_from ? TDM_HEAP_UNSPECIFIED : self->heap;
}

static inline TdmRange
tdm_binding_get_range (const TdmBinding *self)
{
  return (TdmRange){ self->address, self->size };
}

/* The part of a binding's life in which its allocation lives. Empty if from >= to. */
static inline TdmSpan
tdm_trace_get_held_span (const TdmTrace *self, const TdmBinding *binding)
{
  TdmInstant freed = binding->allocation == TDM_NONE ? 0 : self->allocations[binding->allocation].life.to;

  return (TdmSpan){ binding->life.from, MIN (binding->life.to, freed) };
}

/* The part of a binding that lies inside its allocation, which it must have. */
static inline TdmRange
tdm_trace_get_held_range (const TdmTrace *self, const TdmBinding *binding)
{
  uint64_t room = tdm_range_end (self->allocations[binding->allocation].range) - binding->address;

  return (TdmRange){ binding->address, MIN (binding->size, room) };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmTrace, tdm_trace_unref)
