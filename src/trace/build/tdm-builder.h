/* SPDX-License-Identifier: MIT */

#pragma once

/* The one way to make a trace. A reader begins each event in order of time, and makes the calls that say
 * what it does. The rules of docs/memory-model.md are applied here, so they hold for every format.
 *
 * No call fails: the builder remembers, and tdm_builder_check() tells. */

#include "build/tdm-load.h"
#include "build/tdm-page-table.h"
#include "tdm-parallel.h"
#include "tdm-trace.h"

/* The most that the reader will make of each, so that nothing grows or moves. Unused room costs nothing. */
typedef struct
{
  uint32_t events;
  uint32_t likely_instants;
  size_t allocations; /* and shareable images, which can bring their own */
  size_t resources;
  size_t bindings; /* and updates of buffers */
  size_t page_updates;
  size_t objects; /* with any, @resources must be exact */
} TdmCapacity;

/* Numbers the distinct times. */
typedef struct
{
  uint64_t *instants;
  uint64_t ticks;
  TdmInstant now;
} TdmClock;

typedef struct
{
  /* The reader may read all of it, and fills in what it says of the file as a whole: the origin, the system,
   * the heaps (before the first event), times, damage, saved snapshots, stacks, journal and event source. */
  TdmTrace *trace;
  const TdmLoad *load;

  uint32_t event; /* the current one */
  TdmInstant now;

  /* Private. */
  TdmOrderedMap allocations; /* the live ones, by address */
  TdmIdMap descriptions;     /* by hash */
  uint64_t total_bytes;
  uint32_t first_object;
  bool has_shareable;
  bool has_hidden;
  bool events_have_ended;
  bool has_too_many_descriptions;
  _Atomic bool out_of_memory;
  uint64_t *cuts; /* a bit for each of the trace's by_allocation that overlaps no earlier one in time */
  bool *counted_by_binding; /* of each resource: it lives exactly as long as a binding holds */
  TdmVector *alias_changes; /* TdmAliasChange; a vector for each thread */
  size_t n_alias_vectors;

  /* These two share nothing with the rest, so a reader may drive each from a thread of its own. */
  TDM_OWN_CACHE_LINE TdmClock clock;
  TDM_OWN_CACHE_LINE TdmPageTable page_table;
} TdmBuilder;

void tdm_builder_init (TdmBuilder *self, const TdmLoad *load);
void tdm_builder_clear (TdmBuilder *self);

/* Call once, before the first event. These two return false with the load's error set. */
bool tdm_builder_reserve (TdmBuilder *self, TdmCapacity capacity);
bool tdm_builder_check (TdmBuilder *self);

/* The instant of an event at @ticks from the start, which is no earlier than the last. */
static inline TdmInstant
tdm_clock_advance (TdmClock *self, uint64_t ticks)
{
  /* Writing ahead needs no branch, and leaves alone the instants that another thread is reading. */
  self->instants[self->now + 1] = ticks;
  self->now += ticks != self->ticks ? 1 : 0;
  self->ticks = ticks;
  return self->now;
}

/* The event is about whatever its last call is about. */
static inline void
tdm_builder_begin_event (TdmBuilder *self, TdmInstant instant)
{
  self->event = self->trace->n_events++;
  self->now = instant;
  self->trace->subjects[self->event] = TDM_NONE;
}

/* Allocations are found by any address inside them. */
void tdm_builder_allocate (TdmBuilder *self, TdmRange range, TdmHeap heap, bool external);
void tdm_builder_free (TdmBuilder *self, uint64_t address);
/* For one that was made at an earlier time. Its live resources must lie inside @range. */
void tdm_builder_resize (TdmBuilder *self, uint64_t address, TdmRange range);
/* An empty name is none. */
void tdm_builder_name_allocation (TdmBuilder *self, uint32_t allocation, const char *name);
void tdm_builder_set_cpu_mapped (TdmBuilder *self, uint64_t address, bool mapped);
void tdm_builder_set_evicted (TdmBuilder *self, uint64_t address, bool evicted);

/* The event concerns these pages. What it maps or unmaps goes to the page table. */
void tdm_builder_touch_pages (TdmBuilder *self, TdmRange range);

/* Returns the description's number, which is the same for equal ones. */
uint32_t tdm_builder_describe (TdmBuilder *self, TdmDescription description);

/* Returns the resource's number. They count from 0. */
uint32_t tdm_builder_create (TdmBuilder *self, uint32_t description);

/* The same for an object without memory, whose numbers follow those of all resources. */
uint32_t tdm_builder_create_object (TdmBuilder *self, uint32_t description);
/* These take a live resource, or TDM_NONE for one that the file does not know. */
void tdm_builder_bind (TdmBuilder *self, uint32_t resource, TdmRange range);
void tdm_builder_update_buffer (TdmBuilder *self, uint32_t resource, uint32_t usage_flags);
void tdm_builder_destroy (TdmBuilder *self, uint32_t resource);

void tdm_builder_fail (TdmBuilder *self, uint64_t size, TdmHeap heap);
void tdm_builder_submit (TdmBuilder *self, TdmQueueKind queue);
void tdm_builder_present (TdmBuilder *self);
void tdm_builder_snapshot (TdmBuilder *self, const char *name, size_t length);
void tdm_builder_note (TdmBuilder *self, TdmNoticeKind kind);
/* Of the file as a whole, at any time. */
void tdm_builder_add_damage (TdmBuilder *self, TdmDamageKind kind);

/* These can come later than their events: names in order of @ticks, and stacks after the last event. */
void tdm_builder_set_subject (TdmBuilder *self, uint32_t event, TdmSubject subject);
void tdm_builder_name (TdmBuilder *self, uint32_t resource, uint64_t ticks, const char *name, size_t length);
void tdm_builder_set_stack (TdmBuilder *self, TdmSubject subject, uint32_t stack);

void tdm_builder_set_format (TdmBuilder *self, uint32_t resource, const char *interned_name);
/* Takes a resource out of every figure. Only before tdm_builder_end_events(). */
void tdm_builder_hide (TdmBuilder *self, uint32_t resource);

/* Optional, for a reader with work left after the events. @give_names, if not NULL, runs on another thread
 * meanwhile; it may set names and subjects, and returns false when out of memory. */
bool tdm_builder_end_events (TdmBuilder *self, bool (*give_names) (void *data), void *data);

/* NULL with the load's error set. */
TdmTrace *tdm_builder_finish (TdmBuilder *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmBuilder, tdm_builder_clear)
