/* SPDX-License-Identifier: MIT */

#include "tdm-details.h"

#include <glib/gi18n.h>

#include "tdm-allocation-sizes.h"
#include "tdm-event.h"
#include "tdm-residency.h"
#include "tdm-resource-table.h"

#define NEARLY_FULL_PERCENT 80

static GArray *
single_row (uint32_t row)
{
  return g_array_append_val (g_array_new (FALSE, FALSE, sizeof (uint32_t)), row);
}

/* Adds those of some columns that a table of one row has, so that a figure has one name and one source. */
static void
add_columns (TdmFacts *facts, const TdmTable *table, const char *const *keys)
{
  g_auto (TdmScratch) scratch = { 0 };

  for (; *keys != NULL; keys++)
    {
      uint32_t column = tdm_table_kind_find_column (&table->kind, *keys);
      const char *dot = strchr (*keys, '.');

      if (column == TDM_NONE)
        continue;

      const TdmColumn *known = &table->kind.columns[column];
      TdmWord word = {
        .key = dot != NULL ? dot + 1 : *keys,
        .title = known->title,
        .explanation = known->explanation,
        .noun = known->noun,
        .needs = known->needs,
      };

      tdm_facts_add_word (facts, &word, tdm_table_get_value (table, 0, column, &scratch));
    }
}

typedef struct
{
  TdmFacts *facts;
  const TdmDescription *description;
} Described;

/* A recording knows formats that its events have no code for. */
static TdmCell
correct_format (const Described *described, TdmWord name, TdmCell cell)
{
  const TdmDescription *description = described->description;

  return g_str_equal (name.key, "format") && description->format == 0 && description->format_name != NULL
             ? tdm_cell_text (description->format_name)
             : cell;
}

static void
add_for_people (TdmWord name, TdmCell cell, void *described)
{
  tdm_facts_add (((Described *) described)->facts, NULL, name.title, cell);
}

static void
add_for_programs (TdmWord name, TdmCell cell, void *described)
{
  tdm_facts_add (((Described *) described)->facts, name.key, NULL, correct_format (described, name, cell));
}

static void
add_driver_id (TdmWord name, TdmCell cell, void *facts)
{
  if (g_str_equal (name.key, "driver_id"))
    tdm_facts_add (facts, name.key, name.title, cell);
}

static void
add_description (TdmFacts *facts, const TdmState *state, uint32_t id)
{
  static const TdmWord section = { .key = "description",
                                   .title = N_ ("Description"),
                                   .needs = TDM_HAS_USAGES };
  static const TdmWord updated = { .key = "updated_usage_flags", .title = N_ ("Usage flags now") };
  const TdmTrace *trace = state->trace;
  g_autoptr (TdmEventReader) reader = tdm_event_reader_new (trace);
  TdmEvent created = tdm_event_reader_get (reader, trace->resources[id].created_event);
  uint32_t flags = tdm_revisions_get (&trace->buffer_usage_flags, id, state->time.ticks, TDM_NONE);
  g_autoptr (GString) text = g_string_new (NULL);
  Described described = { .facts = facts, .description = tdm_trace_get_description (trace, id) };
  const TdmFieldVisitor visitors[] = {
    { .func = add_for_people, .data = &described, .for_people = true, .text = text },
    { .func = add_for_programs, .data = &described, .for_people = false, .text = text }
  };

  tdm_facts_begin_section (facts, &section);
  tdm_facts_add (facts, "object", N_ ("Vulkan type"), tdm_cell_text (described.description->object));
  if (described.description->is_object)
    return;
  tdm_facts_add (facts, "type", N_ ("Type"),
                 tdm_cell_word (&tdm_resource_type_words[tdm_trace_get_description (trace, id)->type]));
  for (const TdmFieldVisitor *visitor = visitors; visitor < visitors + G_N_ELEMENTS (visitors); visitor++)
    {
      tdm_event_visit_fields (trace, &created, TDM_FIELDS_DESCRIPTION, visitor);
      if (flags != TDM_NONE)
        visitor->func (
            updated, tdm_cell_of_flags (flags, TDM_WORDS (tdm_buffer_usage_words), visitor->for_people, text),
            &described);
    }
  tdm_event_visit_fields (
      trace, &created, TDM_FIELDS_OWN,
      &(TdmFieldVisitor){ .func = add_driver_id, .data = facts, .for_people = false, .text = text });
}

TdmFacts *
tdm_state_get_resource_facts (const TdmState *self, uint32_t row)
{
  static const TdmWord own_section = { .title = N_ ("Resource"), .noun = TDM_NOUN_RESOURCE };
  static const TdmWord physical_section = { .key = "physical",
                                            .title = N_ ("Physical Memory"),
                                            .needs = TDM_HAS_DRIVER_DETAIL };
  static const TdmWord allocation_section = { .key = "allocation",
                                              .title = N_ ("Allocation"),
                                              .noun = TDM_NOUN_ALLOCATION };
  static const char *const resource_keys[] = {
    "id",   "name",        "call_site", "usage",    "address",       "size_bytes",      "counted_bytes",
    "heap", "commit_type", "aliased",   "orphaned", "created_ticks", "destroyed_ticks", NULL
  };
  static const char *const use_keys[] = {
    "use", "unknown_because", "first_used_ticks", "last_used_ticks", "idle_ticks", NULL
  };
  static const char *const physical_keys[] = { "physical.local_bytes",    "physical.invisible_bytes",
                                               "physical.host_bytes",     "physical.unspecified_bytes",
                                               "physical.unmapped_bytes", NULL };
  static const char *const allocation_keys[] = { "address",   "name",          "size_bytes", "heap",
                                                 "resources", "unbound_bytes", "cpu_mapped", "evicted",
                                                 "external",  "call_site",     NULL };
  const TdmLiveResource *resource = &self->resources[row];
  g_autoptr (GArray) rows = single_row (row);
  g_autoptr (TdmTable) table = tdm_resource_table_new (self, rows);
  TdmFacts *facts = tdm_facts_new ();

  tdm_facts_begin_section (facts, &own_section);
  add_columns (facts, table, resource_keys);
  if (self->trace->resources[resource->id].life.to == TDM_NEVER && tdm_trace_has (self->trace, TDM_HAS_TIME))
    tdm_facts_add (
        facts, NULL, N_ ("Destroyed"),
        tdm_cell_text (self->trace->system.crash != NULL ? _ ("Not before the crash") : _ ("Never")));
  add_columns (facts, table, use_keys);
  add_description (facts, self, resource->id);
  tdm_facts_begin_section (facts, &physical_section);
  add_columns (facts, table, physical_keys);
  if (resource->allocation == TDM_NONE)
    return facts;

  g_autoptr (GArray) allocation_rows = single_row (resource->allocation);
  g_autoptr (TdmTable) allocation = tdm_allocation_table_new (self, allocation_rows);
  tdm_facts_begin_section (facts, &allocation_section);
  add_columns (facts, allocation, allocation_keys);
  tdm_facts_add (facts, "offset_bytes", N_ ("Offset in it"),
                 tdm_cell_number (TDM_CELL_OFFSET,
                                  resource->range.base - self->allocations[resource->allocation].range.base));
  return facts;
}

TdmFacts *
tdm_get_absent_resource_facts (const TdmState *state, uint32_t id)
{
  TdmFacts *facts = tdm_facts_new ();

  add_description (facts, state, id);
  return facts;
}

char *
tdm_state_get_resource_warning (const TdmState *self, uint32_t row, const TdmUnits *units)
{
  const TdmLiveResource *resource = &self->resources[row];

  if (resource->orphaned)
    return g_strdup (_ ("Its allocation has been freed. Using it on the GPU would be a page fault."));
  if (resource->allocation == TDM_NONE)
    return NULL;

  TdmHeap preferred = self->allocations[resource->allocation].heap;
  TdmPlacement placement = tdm_state_get_resource_placement (self, resource);
  uint64_t misplaced = tdm_placement_get_misplaced (&placement, preferred);
  /* Translators: a size and a heap's name */
  return misplaced > 0
             ? g_strdup_printf (_ ("%s of it is not in its preferred heap, %s, which can make it slower."),
                                tdm_format_size (units, misplaced).text, _ (tdm_heap_words[preferred].title))
             : NULL;
}

char *
tdm_explain_absence (const TdmTrace *trace, uint32_t id, uint64_t ticks, const TdmUnits *units)
{
  const TdmResource *resource = &trace->resources[id];

  if (resource->hidden)
    return g_strdup (_ ("The runtime made it behind the program’s back, so it is in no figure."));
  if (ticks < trace->instants[resource->life.from] || resource->life.to == TDM_NEVER)
    return g_strdup_printf (_ ("It is not created until %s."),
                            tdm_format_time (units, trace->instants[resource->life.from]).text);
  return g_strdup_printf (_ ("It was destroyed at %s."),
                          tdm_format_time (units, trace->instants[resource->life.to]).text);
}

TdmHeapPressure
tdm_state_get_heap_pressure (const TdmState *self, TdmHeap heap)
{
  TdmWide size = tdm_heaps_get_size (&self->trace->heaps, heap);
  TdmWide requested = (uint64_t) self->totals.heaps[heap].requested;

  if (size == 0 || requested * 100 <= size * NEARLY_FULL_PERCENT)
    return TDM_HEAP_HAS_ROOM;
  return requested > size ? TDM_HEAP_OVERSUBSCRIBED : TDM_HEAP_NEARLY_FULL;
}

void
tdm_state_get_heap_usages (const TdmState *self, TdmHeap heap, uint64_t bytes[TDM_N_USAGES])
{
  memset (bytes, 0, TDM_N_USAGES * sizeof *bytes);
  for (uint32_t row = 0; row < self->n_resources; row++)
    if (self->resources[row].counted > 0 && self->allocations[self->resources[row].allocation].heap == heap)
      bytes[self->resources[row].usage] += self->resources[row].counted;
}

TdmFacts *
tdm_state_get_heap_facts (const TdmState *self, TdmHeap heap)
{
  TdmSizeSpread spread = tdm_state_get_size_spread (self, heap);
  TdmFacts *facts = tdm_facts_new ();

  if (heap != TDM_HEAP_UNSPECIFIED)
    {
      tdm_facts_add (facts, NULL, N_ ("Lives in"),
                     tdm_cell_text (heap == TDM_HEAP_HOST ? _ ("System memory") : _ ("Video memory")));
      tdm_facts_add (facts, NULL, N_ ("CPU can see it"), tdm_cell_flag (heap != TDM_HEAP_INVISIBLE));
    }
  tdm_facts_add (facts, NULL, N_ ("Allocations"), tdm_cell_count (self->totals.heaps[heap].allocations));
  tdm_facts_add (facts, NULL, N_ ("Smallest allocation"), tdm_cell_bytes (spread.smallest));
  tdm_facts_add (facts, NULL, N_ ("Mean allocation"), tdm_cell_bytes (spread.mean));
  tdm_facts_add (facts, NULL, N_ ("Largest allocation"), tdm_cell_bytes (spread.largest));
  return facts;
}
