/* SPDX-License-Identifier: MIT */

/* A row of a table: a group, a function, an event, a call or a notice. */

#include "tdm-inspection.h"

#include "growth/tdm-growth-table.h"
#include "tdm-alignment.h"
#include "tdm-breakdown.h"
#include "tdm-call-table.h"
#include "tdm-event-table.h"
#include "tdm-flame.h"
#include "tdm-group-table.h"
#include "tdm-notice-table.h"
#include "tdm-resource-table.h"

#include <glib/gi18n.h>

static char *
spell_cell (const TdmInspection *self, const TdmTarget *target, uint32_t column)
{
  g_auto (TdmScratch) scratch = { 0 };

  return tdm_cell_to_string (tdm_table_get_cell (target->table, target->row, column, &scratch), &self->units);
}

static TdmColumnSet
get_default_columns (const TdmInspection *self, const TdmTarget *target)
{
  return tdm_table_kind_get_default_columns (&target->table->kind, &self->units.profile);
}

void
tdm_inspect_cells (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  self->title = spell_cell (self, target, 0);
  tdm_inspection_add_cells (self, target->table, target->row, TDM_ALL_BUT_FIRST_COLUMN);
}

static TdmTable *
list_branch_members (const TdmBreakdown *tree, const TdmBranch *branch)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t i = branch->first; i < branch->first + branch->n_portions; i++)
    if (tree->portions[i].resource != TDM_NONE)
      g_array_append_val (rows, tree->portions[i].resource);
  return tdm_resource_table_new (tree->state, rows);
}

/* NULL for a row that stands for what is in no group. */
static TdmTable *
list_group_members (const TdmInspection *self, const TdmTarget *target)
{
  const TdmGroup *group = tdm_group_table_get (target->table, target->row);

  if (group->remainder != NULL)
    return NULL;
  if (tdm_table_get_groups (target->table)->resources != NULL)
    return tdm_group_table_unfold (target->table, target->row);
  if (target->comparison != NULL)
    return tdm_comparison_get_members (target->comparison, group->id);

  g_autoptr (TdmState) state = tdm_state_new (self->trace, self->ticks);
  g_autoptr (GArray) rows = tdm_group_find_members (group->id, state, NULL);

  return tdm_resource_table_new (state, rows);
}

/* Takes @members. */
static void
describe_group (TdmInspection *self, const TdmTarget *target, TdmTable *members)
{
  self->kind = _ ("Group");
  self->has_group = tdm_listing_get_group (target->table, target->row, &self->group);
  self->title = spell_cell (self, target, 0);
  tdm_inspection_add_cells (self, target->table, target->row,
                            get_default_columns (self, target) & TDM_ALL_BUT_FIRST_COLUMN);
  tdm_inspection_add_list (self, _ ("Members"), members);
  if (!self->has_group || self->group.trace != self->trace)
    return;

  TdmGrouping grouping = self->group.id.grouping;

  /* The members of other groups have little code in common. */
  if (grouping == TDM_GROUP_BY_FAMILY || grouping == TDM_GROUP_BY_CALL_SITE)
    tdm_inspection_add_stack (self, tdm_stacks_get_of_resource (&self->trace->stacks, self->group.first.id));
}

void
tdm_inspect_group (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  const TdmBreakdown *tree = tdm_table_get_breakdown (target->table);

  if (tree != NULL)
    describe_group (self, target, list_branch_members (tree, tdm_breakdown_get (tree, target->row + 1)));
  else
    describe_group (self, target, list_group_members (self, target));
}

void
tdm_inspect_growth (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  bool has_members = tdm_group_table_get (target->table, target->row)->remainder == NULL;

  describe_group (self, target,
                  has_members ? tdm_growth_table_get_members (target->table, target->row) : NULL);
}

void
tdm_inspect_function (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  const TdmFlame *flame = tdm_flame_table_get_flame (target->table);

  self->kind = _ ("Function");
  self->title = g_strdup (tdm_flame_get_name (flame, target->row));
  tdm_facts_add (self->facts, NULL, N_ ("Size"), tdm_flame_get_bytes (flame, target->row));
  tdm_inspection_add_list (self, _ ("Members"), tdm_flame_get_members (flame, target->row));
}

void
tdm_inspect_event (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  g_auto (TdmScratch) scratch = { 0 };
  TdmEvent event = tdm_event_table_get (target->table, target->row, &scratch);
  uint32_t call =
      tdm_journal_find_call (&self->trace->journal, tdm_table_get_identity (target->table, target->row));

  self->kind = _ ("Event");
  self->title =
      g_strdup (tdm_word_get_title (tdm_event_get_action (self->trace, &event), &self->units.profile));
  tdm_inspection_add_cells (self, target->table, target->row, get_default_columns (self, target));
  if (call != TDM_NONE)
    tdm_inspection_add_paragraph (self, tdm_call_describe (&self->trace->journal, call, true));
}

void
tdm_inspect_call (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  uint32_t call = (uint32_t) tdm_table_get_identity (target->table, target->row);

  self->kind = _ ("Vulkan Call");
  self->title = spell_cell (self, target, tdm_table_kind_find_column (&target->table->kind, "call"));
  tdm_inspection_add_paragraph (self, tdm_call_describe (&self->trace->journal, call, true));
  tdm_inspection_add_stack (self, self->trace->journal.calls.items[call].stack);
}

static void
add_call (TdmInspection *self, const char *side, const TdmTrace *trace, uint32_t call)
{
  if (call == TDM_NONE)
    return;

  g_autofree char *text = tdm_call_describe (&trace->journal, call, true);

  tdm_inspection_add_paragraph (self, g_strdup_printf ("%s: %s", side, text));
}

void
tdm_inspect_call_pair (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  static const char *const titles[] = {
    [TDM_CALL_SAME] = N_ ("The same in both runs"),
    [TDM_CALL_CHANGED] = N_ ("Changed"),
    [TDM_CALL_ONLY_IN_BASE] = N_ ("Only in the base"),
    [TDM_CALL_ONLY_IN_DIFF] = N_ ("Only in the diff"),
  };
  const TdmAlignment *alignment = tdm_alignment_table_get_alignment (target->table);
  const TdmCallPair *pair =
      tdm_alignment_get (alignment, tdm_table_get_identity (target->table, target->row));

  self->kind = _ ("Vulkan Call");
  self->title = g_strdup (_ (titles[pair->difference]));
  if (pair->difference == TDM_CALL_CHANGED)
    {
      g_autoptr (GString) changes = g_string_new (NULL);

      tdm_alignment_append_changes (alignment, pair, changes);
      /* Translators: %s is the names of a call's arguments */
      self->warning = g_strdup_printf (_ ("This call differs in %s."), changes->str);
    }
  add_call (self, _ ("Base"), alignment->traces[0], pair->calls[0]);
  add_call (self, _ ("Diff"), alignment->traces[1], pair->calls[1]);
}

void
tdm_inspect_notice (TdmInspection *self, const TdmTarget *target, GCancellable *cancellable)
{
  TdmNotice notice = tdm_notice_table_get (target->table, target->row);
  TdmTable *occurrences;

  if (notice.message_group != TDM_NONE)
    occurrences = tdm_message_table_new (self->trace, notice.message_group);
  else
    occurrences =
        tdm_event_table_new (self->trace, tdm_events_of_notice (self->trace, notice.kind), &self->units);

  TdmList *list = tdm_inspection_add_list (self, _ ("Occurrences"), occurrences);

  self->kind = _ ("Notice");
  self->title = spell_cell (self, target, tdm_table_kind_find_column (&target->table->kind, "kind"));
  tdm_inspection_add_paragraph (
      self, spell_cell (self, target, tdm_table_kind_find_column (&target->table->kind, "explanation")));
  if (list != NULL)
    list->kind = TDM_LIST_OF_TIMES;
}
