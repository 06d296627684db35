/* SPDX-License-Identifier: MIT */

/* A finding with its evidence, and a part of the peak with its members. */

#include "tdm-inspection.h"

#include <glib/gi18n.h>

#include "report/tdm-report.h"
#include "tdm-group-table.h"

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

/* The window draws the spans beside these columns. */
static void
add_spans (TdmInspection *self, const TdmFinding *finding)
{
  static const char *const columns[] = { "name", "size_bytes", NULL };

  tdm_inspection_add_list (self, _ ("Targets in One Frame"), tdm_finding_list_evidence (finding))->columns =
      columns;
}

void
tdm_inspect_finding (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  const TdmFindings *findings = target->summary->findings;
  const TdmFinding *finding = tdm_findings_get (findings, target->row);

  self->kind = _ (tdm_finding_severity_words[finding->severity].title);
  self->title = g_strdup (finding->title);
  self->ticks = finding->ticks;
  tdm_inspection_add_paragraph (self, g_strdup (finding->detail->str));
  self->markdown = tdm_findings_copy_one (findings, target->row);
  if (finding->trace != findings->trace)
    {
      tdm_inspection_add_paragraph (
          self, g_strdup_printf (_ ("Choose device %u in the header bar to see the evidence."),
                                 finding->trace->origin.device));
      return;
    }
  if (finding->kind == &tdm_kind_crash)
    add_markers (self);
  if (finding->evidence == TDM_EVIDENCE_SPANS)
    add_spans (self, finding);
  else if (finding->evidence == TDM_EVIDENCE_ADDRESS)
    tdm_inspection_add_occupants (self, _ ("Owners of the Address"), finding->address);
  else
    tdm_inspection_add_list (
        self, finding->evidence == TDM_EVIDENCE_HEAPS ? _ ("Largest Families") : _ ("Evidence"),
        tdm_finding_list_evidence (finding));
  tdm_inspection_add_stack (self, finding->stack);
}

/* The rows (uint32_t) of its resources, whatever their usage. */
static GArray *
find_in_folder (const TdmState *state, const TdmPart *folder)
{
  TdmGrouper grouper = tdm_grouper_new (state->trace, TDM_GROUP_BY_FOLDER, folder->group.depth);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t row = 0; row < state->n_resources; row++)
    {
      TdmMember member = tdm_trace_get_member (state->trace, state->resources[row].id, state->time.ticks);

      if (g_strcmp0 (tdm_grouper_get_name (&grouper, member), folder->name) == 0)
        g_array_append_val (rows, row);
    }
  return rows;
}

void
tdm_inspect_part (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  const TdmAccount *peak = &target->summary->peak;
  const TdmPart *part = tdm_account_get_part (peak, target->row);
  bool is_folder = part->kind == TDM_PART_FOLDER;
  g_autoptr (TdmTable) parts = tdm_account_table_new (peak);
  g_autoptr (TdmState) state = tdm_state_new (target->summary->findings->trace, peak->to);
  g_autoptr (GArray) rows =
      is_folder ? find_in_folder (state, part) : tdm_group_find_members (part->group, state, NULL);
  g_autoptr (TdmTable) members = tdm_resource_table_new (state, rows);

  self->kind = _ ("Part of the Peak");
  self->title = g_strdup (part->name);
  self->ticks = peak->to;
  self->has_group = !is_folder;
  self->group = (TdmRowGroup){ .trace = state->trace, .id = part->group, .first = part->member };
  tdm_inspection_add_cells (self, parts, target->row, TDM_ALL_BUT_FIRST_COLUMN);
  if (is_folder)
    tdm_inspection_add_list (self, _ ("Largest Families"),
                             tdm_group_table_new (members, TDM_GROUP_BY_FAMILY));
  else
    tdm_inspection_add_list (self, _ ("Members"), g_steal_pointer (&members));
}
