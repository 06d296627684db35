/* SPDX-License-Identifier: MIT */

#include "build/tdm-builder.h"

#include <glib/gi18n.h>

#include "time/tdm-snapshots.h"

#define SHARED_PAGE_BYTES UINT64_C (4096)

G_STATIC_ASSERT (sizeof (TdmDescription) == 2 * sizeof (char *) + 24);

void
tdm_builder_init (TdmBuilder *self, const TdmLoad *load)
{
  TdmTrace *trace = g_atomic_rc_box_new0 (TdmTrace);

  *self = (TdmBuilder){ .trace = trace, .load = load };
  trace->path = g_strdup (load->path);
  trace->stated_profile.features = TDM_DRIVER_FEATURES;
  trace->damage = g_array_new (FALSE, FALSE, sizeof (TdmDamage));
  trace->recorded_snapshots = tdm_snapshots_new ();
  trace->saved_snapshots = tdm_snapshots_new ();
  trace->journal.stacks = &trace->stacks;
  tdm_system_init (&trace->system);
}

void
tdm_builder_clear (TdmBuilder *self)
{
  for (size_t i = 0; i < self->n_alias_vectors; i++)
    tdm_vector_clear (&self->alias_changes[i]);
  g_free (self->alias_changes);
  g_free (self->cuts);
  g_free (self->counted_by_binding);
  tdm_page_table_clear (&self->page_table);
  tdm_ordered_map_clear (&self->allocations);
  tdm_id_map_clear (&self->descriptions);
  g_clear_pointer (&self->trace, tdm_trace_unref);
}

bool
tdm_builder_reserve (TdmBuilder *self, TdmCapacity capacity)
{
  TdmTrace *trace = self->trace;

  /* Each would be granted alone, since none is in use before the last is made. */
  if (!tdm_memory_has_room (
          capacity.events * sizeof (TdmSubject) + capacity.allocations * sizeof (TdmAllocation)
          + (capacity.resources + capacity.objects) * sizeof (TdmResource)
          + capacity.bindings * sizeof (TdmBinding) + capacity.page_updates * sizeof (TdmMapping)
          + capacity.likely_instants * sizeof *trace->instants))
    return tdm_fail_no_memory (self->load->error);
  trace->instants = self->clock.instants = tdm_try_new (uint64_t, (size_t) capacity.events + 1);
  trace->subjects = tdm_try_new (TdmSubject, capacity.events);
  trace->allocations = tdm_try_new (TdmAllocation, capacity.allocations);
  trace->resources = tdm_try_new (TdmResource, capacity.resources + capacity.objects);
  self->first_object = capacity.resources;
  trace->bindings = tdm_try_new (TdmBinding, capacity.bindings);
  trace->binding_starts = tdm_try_new (uint32_t, capacity.allocations + 3);
  trace->mappings = self->page_table.mappings =
      tdm_try_new (TdmMapping, capacity.page_updates * TDM_MAPPINGS_PER_UPDATE);
  return (trace->instants != NULL && trace->subjects != NULL && trace->allocations != NULL
          && trace->resources != NULL && trace->bindings != NULL && trace->mappings != NULL
          && trace->binding_starts != NULL
          && tdm_vector_reserve (&trace->descriptions.vector, 1, sizeof (TdmDescription)))
         || tdm_fail_no_memory (self->load->error);
}

bool
tdm_builder_check (TdmBuilder *self)
{
  if (self->out_of_memory)
    return tdm_fail_no_memory (self->load->error);
  if (self->has_too_many_descriptions)
    return tdm_fail (self->load->error, TDM_ERROR_LIMIT,
                     _ ("It has more than %s different kinds of resource"),
                     tdm_format_count (TDM_MAX_DESCRIPTIONS).text);
  return self->total_bytes <= TDM_MAX_TOTAL_BYTES
         || tdm_fail (self->load->error, TDM_ERROR_LIMIT,
                      _ ("Its allocations, binds and page updates add up to more than %s"),
                      tdm_format_size (&(TdmUnits){ 0 }, TDM_MAX_TOTAL_BYTES).text);
}

/* Returns @succeeded. */
static inline bool
require (TdmBuilder *self, bool succeeded)
{
  if (G_UNLIKELY (!succeeded))
    self->out_of_memory = true;
  return succeeded;
}

static inline void
append (TdmBuilder *self, TdmVector *vector, const void *item, size_t size)
{
  void *place = tdm_vector_grow (vector, size);

  if (require (self, place != NULL))
    memcpy (place, item, size);
}

static inline uint64_t
get_ticks (const TdmBuilder *self)
{
  return self->trace->instants[self->now];
}

void
tdm_builder_set_subject (TdmBuilder *self, uint32_t event, TdmSubject subject)
{
  self->trace->subjects[event] = subject;
}

void
tdm_builder_note (TdmBuilder *self, TdmNoticeKind kind)
{
  append (self, &self->trace->notices[kind], &self->event, sizeof self->event);
}

void
tdm_builder_add_damage (TdmBuilder *self, TdmDamageKind kind)
{
  TdmDamage damage = { .kind = kind };

  g_array_append_val (self->trace->damage, damage);
}

static inline uint32_t
find_allocation (TdmBuilder *self, uint64_t address)
{
  uint32_t found = tdm_ordered_map_seek (&self->allocations, address);

  return found != TDM_NONE && tdm_range_contains (self->trace->allocations[found].range, address) ? found
                                                                                                  : TDM_NONE;
}

/* Makes the allocation at @address the event's subject, and returns it. */
static inline uint32_t
concern_allocation (TdmBuilder *self, uint64_t address)
{
  uint32_t number = find_allocation (self, address);

  self->trace->subjects[self->event] = number | TDM_SUBJECT_ALLOCATION;
  return number;
}

static uint32_t
add_allocation (TdmBuilder *self, TdmRange range, TdmHeap heap)
{
  uint32_t number = self->trace->n_allocations++;

  self->trace->allocations[number] = (TdmAllocation){
    .life = { .from = self->now, .to = TDM_NEVER },
    .range = range,
    .created_event = self->event,
    .freed_event = TDM_NONE,
    .unspecified_from = TDM_NEVER,
    .heap = tdm_heaps_has (&self->trace->heaps, heap) ? heap : TDM_HEAP_LOCAL,
  };
  self->total_bytes += range.size;
  require (self, tdm_ordered_map_set (&self->allocations, range.base, number));
  return number;
}

static void
end_allocation (TdmBuilder *self, uint32_t number)
{
  TdmAllocation *allocation = &self->trace->allocations[number];

  if (allocation->life.to != TDM_NEVER || self->out_of_memory)
    return;
  allocation->life.to = self->now;
  allocation->freed_event = self->event;
  tdm_ordered_map_remove (&self->allocations, allocation->range.base);
}

void
tdm_builder_allocate (TdmBuilder *self, TdmRange range, TdmHeap heap, bool external)
{
  if (concern_allocation (self, range.base) != TDM_NONE)
    {
      tdm_builder_note (self, TDM_NOTICE_ALLOCATION_OVERLAPS);
      return;
    }

  uint32_t number = add_allocation (self, range, heap);

  self->trace->allocations[number].external = external;
  self->trace->subjects[self->event] = number | TDM_SUBJECT_ALLOCATION;
}

void
tdm_builder_free (TdmBuilder *self, uint64_t address)
{
  uint32_t number = concern_allocation (self, address);

  if (number == TDM_NONE)
    tdm_builder_note (self, TDM_NOTICE_FREE_OF_NOTHING);
  else
    end_allocation (self, number);
}

static void
add_resize (TdmBuilder *self, TdmResize resize)
{
  TdmTrace *trace = self->trace;

  require (self, tdm_revisions_add (&trace->allocation_ranges, resize.allocation,
                                    trace->instants[resize.instant], trace->resizes.length));
  append (self, &trace->resizes.vector, &resize, sizeof resize);
}

void
tdm_builder_resize (TdmBuilder *self, uint64_t address, TdmRange range)
{
  uint32_t number = concern_allocation (self, address);

  if (number == TDM_NONE || self->out_of_memory)
    return;

  TdmAllocation *allocation = &self->trace->allocations[number];

  if (!allocation->resized)
    add_resize (self, (TdmResize){
                          .range = allocation->range,
                          .growth = 0,
                          .instant = allocation->life.from,
                          .allocation = number,
                          .event = allocation->created_event,
                      });
  add_resize (self, (TdmResize){
                        .range = range,
                        .growth = (int64_t) (range.size - allocation->range.size),
                        .instant = self->now,
                        .allocation = number,
                        .event = self->event,
                    });
  tdm_ordered_map_remove (&self->allocations, allocation->range.base);
  require (self, tdm_ordered_map_set (&self->allocations, range.base, number));
  self->total_bytes += range.size - MIN (range.size, allocation->range.size);
  allocation->range = range;
  allocation->resized = true;
}

void
tdm_builder_name_allocation (TdmBuilder *self, uint32_t allocation, const char *name)
{
  uint32_t text = *name != '\0'
                      ? tdm_strings_intern (&self->trace->strings, name, strnlen (name, TDM_MAX_NAME_BYTES))
                      : TDM_NONE;

  require (self, *name == '\0'
                     || (text != TDM_NONE
                         && tdm_revisions_add (&self->trace->allocation_names, allocation, 0, text)));
}

static void
set_flag (TdmBuilder *self, TdmRevisions *revisions, uint64_t address, bool value)
{
  uint32_t number = concern_allocation (self, address);

  if (number == TDM_NONE)
    tdm_builder_note (self, TDM_NOTICE_UNKNOWN_ADDRESS);
  else
    require (self, tdm_revisions_add (revisions, number, get_ticks (self), value));
}

void
tdm_builder_set_cpu_mapped (TdmBuilder *self, uint64_t address, bool mapped)
{
  set_flag (self, &self->trace->cpu_mapped, address, mapped);
}

void
tdm_builder_set_evicted (TdmBuilder *self, uint64_t address, bool evicted)
{
  set_flag (self, &self->trace->evicted, address, evicted);
}

void
tdm_builder_touch_pages (TdmBuilder *self, TdmRange range)
{
  self->total_bytes += range.size;
  self->trace->has_stray_pages |= concern_allocation (self, range.base) == TDM_NONE;
}

uint32_t
tdm_builder_describe (TdmBuilder *self, TdmDescription description)
{
  TdmVector *known = &self->trace->descriptions.vector;
  uint32_t number;

  description.usage = tdm_description_find_usage (&description);

  uint64_t hash = tdm_hash_bytes (&description, sizeof description);
  uint32_t key = hash >> 32;

  for (; (number = tdm_id_map_get (&self->descriptions, key)) != TDM_NONE; key += (uint32_t) hash | 1)
    if (memcmp (&self->trace->descriptions.items[number], &description, sizeof description) == 0)
      return number;
  self->has_too_many_descriptions |= known->length == TDM_MAX_DESCRIPTIONS;
  if (self->has_too_many_descriptions)
    return 0;
  append (self, known, &description, sizeof description);
  self->has_shareable |= description.is_shareable;
  return !self->out_of_memory
                 && require (self, tdm_id_map_set (&self->descriptions, key, known->length - 1, NULL))
             ? known->length - 1
             : 0;
}

static inline uint32_t
add_resource (TdmBuilder *self, uint32_t number, uint32_t description)
{
  TdmTrace *trace = self->trace;

  trace->resources[number] = (TdmResource){
    .life = { .from = self->now, .to = TDM_NEVER },
    .created_event = self->event,
    .description = description,
    .usage = trace->descriptions.items[description].usage,
    .binding = TDM_NONE,
    .name = TDM_NONE,
  };
  return trace->subjects[self->event] = number;
}

uint32_t
tdm_builder_create (TdmBuilder *self, uint32_t description)
{
  return add_resource (self, self->trace->n_resources++, description);
}

uint32_t
tdm_builder_create_object (TdmBuilder *self, uint32_t description)
{
  return add_resource (self, self->first_object + self->trace->n_objects++, description);
}

void
tdm_builder_set_format (TdmBuilder *self, uint32_t resource, const char *interned_name)
{
  TdmDescription description = *tdm_trace_get_description (self->trace, resource);

  description.format_name = interned_name;
  self->trace->resources[resource].description = tdm_builder_describe (self, description);
}

/* Makes the resource the event's subject, and returns whether it is known. */
static inline bool
concern_resource (TdmBuilder *self, uint32_t resource)
{
  self->trace->subjects[self->event] = resource;
  if (resource == TDM_NONE)
    tdm_builder_note (self, TDM_NOTICE_UNKNOWN_RESOURCE);
  return resource != TDM_NONE;
}

void
tdm_builder_destroy (TdmBuilder *self, uint32_t resource)
{
  if (!concern_resource (self, resource))
    return;

  TdmResource *record = &self->trace->resources[resource];

  record->life.to = self->now;
  /* Reading the record is a cache miss, which most traces can do without. */
  if (self->has_shareable && record->owns_allocation)
    end_allocation (self, self->trace->bindings[record->binding].allocation);
}

/* Starts a binding now, in place of the resource's last one. */
static inline TdmBinding *
add_binding (TdmBuilder *self, uint32_t number, TdmRange range, uint32_t allocation)
{
  TdmTrace *trace = self->trace;
  TdmResource *resource = &trace->resources[number];
  TdmBinding *binding = &trace->bindings[trace->n_bindings];

  if (resource->binding != TDM_NONE)
    {
      TdmSpan *last = &trace->bindings[resource->binding].life;

      if (!resource->rebound)
        require (self, tdm_revisions_add (&trace->resource_bindings, number, trace->instants[last->from],
                                          resource->binding));
      require (self,
               tdm_revisions_add (&trace->resource_bindings, number, get_ticks (self), trace->n_bindings));
      last->to = self->now;
      resource->rebound = true;
    }
  *binding = (TdmBinding){ .life = { .from = self->now, .to = TDM_NEVER },
                           .address = range.base,
                           .usage = resource->usage,
                           .size = range.size,
                           .resource = number,
                           .allocation = allocation };
  resource->binding = trace->n_bindings++;
  trace->binding_starts[(uint32_t) (allocation + 3)]++;
  resource->placed |= allocation != TDM_NONE;
  self->total_bytes += range.size;
  return binding;
}

/* The allocation that a bind lands in, or TDM_NONE. */
static inline uint32_t
place (TdmBuilder *self, uint32_t number, TdmRange range)
{
  TdmTrace *trace = self->trace;
  const TdmDescription *description = tdm_trace_get_description (trace, number);
  uint32_t found = find_allocation (self, range.base);

  if (found == TDM_NONE && description->is_shareable && range.base != 0 && range.size != 0)
    {
      found = add_allocation (
          self,
          (TdmRange){ .base = range.base, .size = (range.size + SHARED_PAGE_BYTES - 1) & -SHARED_PAGE_BYTES },
          TDM_HEAP_LOCAL);
      trace->allocations[found].for_shared_image = trace->resources[number].owns_allocation = true;
    }
  if (found == TDM_NONE)
    {
      /* A sparse resource's addresses need no allocation. */
      if (!description->is_sparse)
        tdm_builder_note (self, TDM_NOTICE_BIND_OUTSIDE);
      return TDM_NONE;
    }

  TdmAllocation *allocation = &trace->allocations[found];

  if (tdm_range_end (range) > tdm_range_end (allocation->range))
    {
      allocation->is_overrun = true;
      tdm_builder_note (self, TDM_NOTICE_BIND_PAST_END);
    }
  if (description->is_sparse && description->type == TDM_RESOURCE_IMAGE)
    allocation->unspecified_from = MIN (allocation->unspecified_from, self->now);
  return found;
}

void
tdm_builder_bind (TdmBuilder *self, uint32_t resource, TdmRange range)
{
  if (!concern_resource (self, resource))
    return;

  const TdmResource *record = &self->trace->resources[resource];
  const TdmDescription *description = tdm_trace_get_description (self->trace, resource);
  TdmResourceType type = description->type;

  if (!record->placed || tdm_description_can_move (description))
    add_binding (self, resource, range, place (self, resource, range));
  else if ((type == TDM_RESOURCE_PIPELINE || type == TDM_RESOURCE_IMAGE) && range.size > 0
           && !tdm_range_contains (tdm_binding_get_range (&self->trace->bindings[record->binding]),
                                   range.base))
    tdm_builder_note (self, TDM_NOTICE_FURTHER_BIND);
}

void
tdm_builder_update_buffer (TdmBuilder *self, uint32_t resource, uint32_t usage_flags)
{
  if (!concern_resource (self, resource)
      || tdm_trace_get_description (self->trace, resource)->type != TDM_RESOURCE_BUFFER)
    return;

  TdmResource *record = &self->trace->resources[resource];

  require (self,
           tdm_revisions_add (&self->trace->buffer_usage_flags, resource, get_ticks (self), usage_flags));
  record->updated = true;
  if (record->usage == tdm_usage_of_buffer (usage_flags))
    return;
  /* The record follows the updates until the events end. */
  record->usage = tdm_usage_of_buffer (usage_flags);
  if (record->binding != TDM_NONE)
    {
      const TdmBinding *last = &self->trace->bindings[record->binding];

      add_binding (self, resource, tdm_binding_get_range (last), last->allocation)->continued = true;
    }
}

void
tdm_builder_fail (TdmBuilder *self, uint64_t size, TdmHeap heap)
{
  append (self, &self->trace->failures.vector,
          &(TdmFailure){ .ticks = get_ticks (self),
                         .size = size,
                         .needed = size,
                         .heap = heap,
                         .event = self->event,
                         .stack = TDM_NONE },
          sizeof (TdmFailure));
  tdm_builder_note (self, TDM_NOTICE_FAILED_ALLOCATION);
}

void
tdm_builder_submit (TdmBuilder *self, TdmQueueKind queue)
{
  append (self, &self->trace->submits,
          &(TdmQueueEvent){ .instant = self->now, .event = self->event, .queue = queue },
          sizeof (TdmQueueEvent));
}

void
tdm_builder_present (TdmBuilder *self)
{
  append (self, &self->trace->presents, &(TdmQueueEvent){ .instant = self->now, .event = self->event },
          sizeof (TdmQueueEvent));
}

void
tdm_builder_snapshot (TdmBuilder *self, const char *name, size_t length)
{
  GArray *snapshots = self->trace->recorded_snapshots;

  if (self->out_of_memory || !require (self, tdm_snapshots_can_grow (snapshots))
      || snapshots->len == TDM_MAX_READ_SNAPSHOTS)
    return;

  TdmSnapshot snapshot = tdm_snapshot_new_recorded (name, length, self->trace->start_ticks, get_ticks (self));

  g_array_append_val (snapshots, snapshot);
}

void
tdm_builder_name (TdmBuilder *self, uint32_t resource, uint64_t ticks, const char *name, size_t length)
{
  TdmResource *record = &self->trace->resources[resource];
  uint32_t text = tdm_strings_intern (&self->trace->strings, name, MIN (length, TDM_MAX_NAME_BYTES));

  if (!require (self, text != TDM_NONE))
    return;
  if (record->name == TDM_NONE)
    record->name = text;
  if (record->name == text && !record->renamed)
    return;
  record->renamed = true;
  require (self, tdm_revisions_add (&self->trace->resource_names, resource, ticks, text));
}

void
tdm_builder_hide (TdmBuilder *self, uint32_t resource)
{
  self->trace->resources[resource].hidden = self->has_hidden = true;
}

void
tdm_builder_set_stack (TdmBuilder *self, TdmSubject subject, uint32_t stack)
{
  bool is_resource = tdm_subject_is_resource (subject);
  uint32_t **stacks = is_resource ? &self->trace->stacks.of_resources : &self->trace->stacks.of_allocations;
  uint32_t count = is_resource ? tdm_trace_count_ids (self->trace) : self->trace->n_allocations;

  if (*stacks == NULL && !self->out_of_memory
      && require (self, (*stacks = tdm_try_new (uint32_t, count)) != NULL))
    memset (*stacks, 0xff, count * sizeof **stacks);
  if (*stacks != NULL && subject != TDM_NONE)
    (*stacks)[subject & ~TDM_SUBJECT_ALLOCATION] = stack;
}
