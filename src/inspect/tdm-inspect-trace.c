/* SPDX-License-Identifier: MIT */

/* What is said of a whole trace: its machine, a change in it, and what a search finds. */

#include "tdm-inspection.h"

#include "describe/tdm-info.h"

#include "tdm-allocation-sizes.h"
#include "tdm-quantity.h"
#include "tdm-resource-table.h"
#include "tdm-table-select.h"
#include "tdm-totals-table.h"

#include <glib/gi18n.h>

/* Without 0x, a smaller number is more likely part of a name, or an id. */
#define LEAST_BARE_ADDRESS 0x100000

void
tdm_inspect_machine (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  self->kind = _ ("System Information");
  self->title = self->trace->system.gpu != NULL ? g_strdup (self->trace->system.gpu)
                                                : g_filename_display_basename (self->trace->path);
  tdm_facts_free (self->facts);
  self->facts = tdm_trace_get_info (self->trace);
  tdm_inspection_add_list (self, _ ("Driver Experiments"), tdm_experiments_table_new (self->trace));
}

void
tdm_inspect_change (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  const TdmComparison *comparison = target->comparison;
  g_autoptr (TdmTable) heaps = tdm_heap_table_new (&comparison->delta, true);
  g_auto (TdmScratch) scratch = { 0 };

  self->kind = _ ("Snapshot Delta");
  self->title = g_strdup (_ ("Change in the totals"));
  for (uint32_t row = 0; row < heaps->n_rows && tdm_profile_has (&self->units.profile, TDM_HAS_HEAPS); row++)
    {
      tdm_facts_begin_section (self->facts, tdm_table_get_cell (heaps, row, 0, &scratch).word);
      tdm_inspection_add_cells (self, heaps, row, TDM_ALL_BUT_FIRST_COLUMN);
    }
  if (tdm_profile_has (&self->units.profile, TDM_HAS_USAGES))
    tdm_inspection_add_list (self, _ ("By Usage"), tdm_usage_table_new (&comparison->delta, true));
  tdm_inspection_add_list (self, _ ("By Size"),
                           tdm_size_class_table_new (comparison->diff, comparison->base));
}

bool
tdm_search_get_address (const TdmTrace *trace, const char *text, uint64_t *address)
{
  g_autofree char *folded = tdm_text_fold (text);

  if (g_str_equal (folded, "fault") && trace->system.crash != NULL)
    {
      *address = tdm_trace_find_fault_address (trace);
      return *address != 0;
    }
  if (!tdm_parse_address (text, address))
    return false;
  /* Without a digit it is a word, such as “facade”. */
  return g_str_has_prefix (folded, "0x")
         || (*address >= LEAST_BARE_ADDRESS && strpbrk (folded, "0123456789") != NULL);
}

static void
inspect_address (TdmInspection *self, uint64_t address)
{
  self->kind = _ ("Address");
  self->title = g_strdup (tdm_format_address (address).text);
  if (!tdm_inspection_add_occupants (self, _ ("Owners"), address))
    tdm_inspection_add_paragraph (
        self, g_strdup (_ ("Nothing was ever there. An overrun of a neighbour below may have reached it.")));
}

GArray *
tdm_state_search_resources (const TdmState *state, const TdmFilter *filter, const char *text,
                            GCancellable *cancellable)
{
  g_autoptr (GArray) passed = tdm_state_filter_resources (state, filter);
  g_autoptr (TdmTable) table = tdm_resource_table_new (state, passed);
  TdmTableQuery query = { .search = text,
                          .sort_column = tdm_table_kind_find_column (&table->kind, "size_bytes"),
                          .descending = true };
  GArray *rows = tdm_table_select (table, &query, cancellable);

  for (guint i = 0; i < rows->len; i++)
    g_array_index (rows, uint32_t, i) = g_array_index (passed, uint32_t, g_array_index (rows, uint32_t, i));
  return rows;
}

static TdmTable *
list_matches (const TdmTrace *trace, const char *text, GCancellable *cancellable)
{
  TdmFilter filter = { .hidden_usages = 1u << TDM_USAGE_HEAP, .with_objects = true };
  g_autoptr (TdmState) ever = tdm_state_new_over (trace, 0, trace->duration, TDM_FATE_ANY);
  g_autoptr (GArray) rows = tdm_state_search_resources (ever, &filter, text, cancellable);

  return tdm_resource_table_new (ever, rows);
}

void
tdm_inspect_search (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  uint64_t address;

  if (tdm_search_get_address (self->trace, target->text, &address))
    {
      inspect_address (self, address);
      return;
    }

  TdmList *list =
      tdm_inspection_add_list (self, _ ("Matches"), list_matches (self->trace, target->text, cancellable));

  self->kind = _ ("In the Whole Trace");
  self->title = g_strdup (target->text);
  if (list == NULL)
    tdm_inspection_add_paragraph (
        self,
        g_strdup (_ ("Nothing that ever lived has this in its name, its description or its call stack.")));
}
