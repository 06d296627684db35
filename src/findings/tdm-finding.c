/* SPDX-License-Identifier: MIT */

#include "tdm-finding.h"

#include "tdm-address.h"
#include "tdm-blame.h"
#include "tdm-resource-table.h"

#include <glib/gi18n.h>

const TdmWord tdm_finding_words[TDM_N_FINDING_KINDS] = {
  { "crash", N_ ("Crash") },
  { "out_of_memory", N_ ("Out of memory") },
  { "leak", N_ ("Leak") },
  { "incomplete", N_ ("Incomplete trace") },
  { "over_heap", N_ ("Heap overrun") },
  { "not_destroyed", N_ ("Not destroyed") },
  { "idle_memory", N_ ("Idle memory") },
  { "churn", N_ ("Churn") },
  { "many_allocations", N_ ("Many allocations") },
  { "uncompressed", N_ ("Uncompressed textures") },
};

const TdmWord tdm_finding_severity_words[TDM_N_SEVERITIES] = { { "error", N_ ("Error") },
                                                               { "warning", N_ ("Warning") },
                                                               { "advice", N_ ("Advice") } };

void
tdm_finding_free (TdmFinding *self)
{
  g_free (self->title);
  g_string_free (self->detail, TRUE);
  g_clear_pointer (&self->ids, g_array_unref);
  g_free (self);
}

static GArray *
find_rows (const TdmFinding *self, const TdmState *state)
{
  if (self->evidence == TDM_EVIDENCE_GROUP)
    return tdm_group_find_members (self->group, state, NULL);

  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (guint i = 0; i < self->ids->len; i++)
    {
      uint32_t row = (self->evidence == TDM_EVIDENCE_RESOURCES
                          ? tdm_state_find_resource
                          : tdm_state_find_allocation) (state, g_array_index (self->ids, uint32_t, i));

      g_array_append_vals (rows, &row, row != TDM_NONE);
    }
  return rows;
}

TdmTable *
tdm_finding_list_evidence (const TdmFinding *self, const TdmTrace *trace)
{
  if (self->evidence == TDM_EVIDENCE_NONE)
    return NULL;
  if (self->evidence == TDM_EVIDENCE_ADDRESS)
    return tdm_address_table_new (trace, self->address, TDM_ADDRESS_BINDINGS | TDM_ADDRESS_ALLOCATIONS);

  g_autoptr (TdmState) state = tdm_state_new (trace, self->ticks);

  if (self->evidence == TDM_EVIDENCE_HEAPS)
    return tdm_blame_total (state, self->heaps, TDM_GROUP_BY_FAMILY, true);

  g_autoptr (GArray) rows = find_rows (self, state);

  return (self->evidence == TDM_EVIDENCE_ALLOCATIONS ? tdm_allocation_table_new
                                                     : tdm_resource_table_new) (state, rows);
}

char *
tdm_finding_make_paragraph (const TdmFinding *self, const TdmTrace *trace, const TdmUnits *units)
{
  g_autofree char *file = g_filename_display_basename (trace->path);
  /* Translators: a severity, a file, a time, a sentence without its full stop, and more sentences */
  g_autofree char *text =
      g_strdup_printf (_ ("%s in %s at %s: %s. %s"), _ (tdm_finding_severity_words[self->severity].title),
                       file, tdm_format_time (units, self->ticks).text, self->title, self->detail->str);

  return tdm_text_printable (g_strchomp (text));
}
