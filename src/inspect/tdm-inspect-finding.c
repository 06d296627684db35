/* SPDX-License-Identifier: MIT */

/* A finding with its evidence. */

#include "tdm-inspection.h"

#include <glib/gi18n.h>

/* The innermost of the program's own markers that the GPU had begun and not finished, or TDM_NONE. */
static uint32_t
find_running_marker (const TdmCrash *crash)
{
  uint32_t found = TDM_NONE;

  for (uint32_t i = 0; i < crash->markers->len; i++)
    {
      const TdmCrashMarker *marker = tdm_crash_get_marker (crash, i);

      if (found != TDM_NONE && marker->depth <= tdm_crash_get_marker (crash, found)->depth)
        break;
      if (marker->state == TDM_MARKER_IN_PROGRESS && marker->is_own)
        found = i;
    }
  return found;
}

/* The guilty pass comes first, since it is where the programmer must look. */
static void
add_markers (TdmInspection *self)
{
  TdmList *list =
      tdm_inspection_add_list (self, _ ("What the GPU Was Running"), tdm_marker_table_new (self->trace));

  if (list != NULL)
    list->notable_row = find_running_marker (self->trace->system.crash);
}

void
tdm_inspect_finding (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  const TdmFinding *finding = tdm_findings_get (target->findings, target->row);

  self->kind = _ (tdm_finding_severity_words[finding->severity].title);
  self->title = g_strdup (finding->title);
  self->ticks = finding->ticks;
  tdm_inspection_add_paragraph (self, g_strdup (finding->detail->str));
  if (finding->kind == &tdm_kind_crash)
    add_markers (self);
  if (finding->evidence == TDM_EVIDENCE_ADDRESS)
    tdm_inspection_add_occupants (self, _ ("Owners of the Address"), finding->address);
  else
    tdm_inspection_add_list (
        self, finding->evidence == TDM_EVIDENCE_HEAPS ? _ ("Largest Families") : _ ("Evidence"),
        tdm_finding_list_evidence (finding));
  tdm_inspection_add_stack (self, finding->stack);
}
