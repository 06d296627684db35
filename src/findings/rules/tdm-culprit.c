/* SPDX-License-Identifier: MIT */

/* Says what a finding is about. */

#include "rules/tdm-analysis.h"

#include "tdm-blame.h"

#define NAME_CHARACTERS 80
#define BLAMED_FAMILIES 3

char *
tdm_quote (const char *name)
{
  g_autofree char *part = tdm_text_shorten (name, NAME_CHARACTERS);

  return g_strdup_printf (_ ("“%s”"), part);
}

char *
tdm_finding_blame_kind (TdmFinding *self, uint32_t id)
{
  const TdmTrace *trace = self->trace;
  const TdmDescription *description = tdm_trace_get_description (trace, id);
  TdmMember member = tdm_trace_get_member (trace, id, self->ticks);

  self->usage = &tdm_usage_words[member.usage];
  self->object = description->object;
  self->call_site = tdm_trace_name_site (trace, id);
  self->subject = id;
  self->stack = tdm_stacks_get_of_resource (&trace->stacks, id);

  if (description->object != NULL && self->size == 0)
    return g_strdup (description->object);
  /* The call site comes at the end of the title. */
  if (self->call_site != NULL)
    return g_strdup (tdm_trace_get_title (trace, self->usage));

  TdmGrouper grouper = tdm_grouper_new (trace, TDM_GROUP_BY_FAMILY, 0);

  member.name = TDM_NONE;
  return tdm_grouper_make_title (&grouper, member);
}

char *
tdm_finding_blame_group (TdmFinding *self, uint32_t id, TdmGroupId group)
{
  TdmGrouper grouper = tdm_grouper_new (self->trace, group.grouping, group.depth);
  g_autofree char *kind = tdm_finding_blame_kind (self, id);

  self->name = tdm_grouper_get_name (&grouper, tdm_trace_get_member (self->trace, id, self->ticks));
  self->evidence = TDM_EVIDENCE_GROUP;
  self->group = group;
  return self->name != NULL ? tdm_quote (self->name) : g_steal_pointer (&kind);
}

char *
tdm_finding_blame_family (TdmFinding *self, uint32_t id)
{
  TdmGrouper grouper = tdm_grouper_new (self->trace, TDM_GROUP_BY_FAMILY, 0);
  uint64_t key = tdm_grouper_get_key (&grouper, tdm_trace_get_member (self->trace, id, self->ticks));

  return tdm_finding_blame_group (self, id, (TdmGroupId){ .grouping = TDM_GROUP_BY_FAMILY, .key = key });
}

void
tdm_finding_blame_allocations (TdmFinding *self, uint32_t typical, GArray *ids)
{
  const TdmTrace *trace = self->trace;

  self->subject = typical | TDM_SUBJECT_ALLOCATION;
  self->heap = &tdm_heap_words[trace->allocations[typical].heap];
  self->stack = tdm_stacks_get_of_allocation (&trace->stacks, typical);
  self->call_site = tdm_stacks_name_site (&trace->stacks, self->stack);
  self->object = trace->system.recording_version > 0 ? "VkDeviceMemory" : NULL;
  self->evidence = TDM_EVIDENCE_ALLOCATIONS;
  self->ids = ids;
}

void
tdm_finding_blame_heaps (TdmFinding *self, uint32_t heaps, const TdmUnits *units)
{
  g_autoptr (TdmState) state = tdm_state_new (self->trace, self->ticks);
  g_autoptr (TdmTable) table = tdm_blame_total (state, heaps, TDM_GROUP_BY_FAMILY, false);
  const TdmGroupList *list = tdm_table_get_groups (table);
  g_autoptr (GString) largest = g_string_new (NULL);

  for (uint32_t row = 0;
       row < MIN (table->n_rows, BLAMED_FAMILIES) && tdm_group_table_get (table, row)->remainder == NULL;
       row++)
    {
      g_autofree char *title =
          tdm_groups_make_title (list->groups, g_array_index (list->order, uint32_t, row));
      g_autofree char *quoted = tdm_quote (title);

      g_string_append_printf (
          largest, "%s%s (%s)", row > 0 ? ", " : "", quoted,
          tdm_format_size (units, tdm_group_table_get_tallies (table, row)[1].counted).text);
    }
  if (largest->len > 0)
    {
      g_free (tdm_finding_blame_family (self, tdm_group_table_get (table, 0)->first.id));
      tdm_finding_say (self, _ ("The most was held by %s."), largest->str);
    }
  self->evidence = TDM_EVIDENCE_HEAPS;
  self->heaps = heaps;
}
