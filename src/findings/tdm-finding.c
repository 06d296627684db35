/* SPDX-License-Identifier: MIT */

#include "tdm-finding.h"

#include <glib/gi18n.h>

#include "tdm-address.h"
#include "tdm-blame.h"
#include "tdm-resource-table.h"
#include "tdm-span-table.h"

const TdmWord tdm_finding_change_words[TDM_FINDING_NOT_COMPARED] = {
  [TDM_FINDING_NEW] = { .key = "new", .title = N_ ("New") },
  [TDM_FINDING_WORSE] = { .key = "worse", .title = N_ ("Worse") },
  [TDM_FINDING_SAME] = { .key = "same", .title = N_ ("As before") },
  [TDM_FINDING_FIXED] = { .key = "fixed", .title = N_ ("Fixed") },
};

TdmFinding *
tdm_finding_new (const TdmTrace *trace, const TdmFindingKind *kind)
{
  TdmFinding *self = g_new (TdmFinding, 1);

  *self = (TdmFinding){ .trace = tdm_trace_ref (trace),
                        .kind = kind,
                        .severity = kind->severity,
                        .detail = g_string_new (NULL),
                        .subject = TDM_NONE,
                        .stack = TDM_NONE,
                        .cause_id = TDM_NONE,
                        .follows = TDM_NONE,
                        .change = TDM_FINDING_NOT_COMPARED };
  return self;
}

void
tdm_finding_free (TdmFinding *self)
{
  g_free (self->title);
  g_string_free (self->detail, TRUE);
  g_clear_pointer (&self->ids, g_array_unref);
  g_clear_pointer (&self->spans, g_array_unref);
  g_clear_pointer (&self->saving.resources, g_array_unref);
  tdm_trace_unref (self->trace);
  g_free (self);
}

void
tdm_finding_say (TdmFinding *self, const char *format, ...)
{
  va_list arguments;

  if (self->detail->len > 0)
    g_string_append_c (self->detail, ' ');
  va_start (arguments, format);
  g_string_append_vprintf (self->detail, format, arguments);
  va_end (arguments);
}

static GArray *
find_rows (const TdmState *state, const GArray *ids, uint32_t (*find_row) (const TdmState *, uint32_t))
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (guint i = 0; i < ids->len; i++)
    {
      uint32_t row = find_row (state, g_array_index (ids, uint32_t, i));

      if (row != TDM_NONE)
        g_array_append_val (rows, row);
    }
  return rows;
}

TdmTable *
tdm_finding_list_evidence (const TdmFinding *self)
{
  if (self->evidence == TDM_EVIDENCE_NONE)
    return NULL;
  if (self->evidence == TDM_EVIDENCE_SPANS)
    return tdm_span_table_new (self->trace, self->spans, self->ticks);
  if (self->evidence == TDM_EVIDENCE_ADDRESS)
    return tdm_address_table_new (self->trace, self->address, TDM_ADDRESS_BINDINGS | TDM_ADDRESS_ALLOCATIONS);

  g_autoptr (TdmState) state = tdm_state_new (self->trace, self->ticks);
  g_autoptr (GArray) rows = NULL;

  switch (self->evidence)
    {
    case TDM_EVIDENCE_HEAPS:
      return tdm_blame_total (state, self->heaps, TDM_GROUP_BY_FAMILY, true);
    case TDM_EVIDENCE_ALLOCATIONS:
      rows = find_rows (state, self->ids, tdm_state_find_allocation);
      return tdm_allocation_table_new (state, rows);
    case TDM_EVIDENCE_RESOURCES:
      rows = find_rows (state, self->ids, tdm_state_find_resource);
      return tdm_resource_table_new (state, rows);
    default:
      rows = tdm_group_find_members (self->group, state, NULL);
      return tdm_resource_table_new (state, rows);
    }
}
