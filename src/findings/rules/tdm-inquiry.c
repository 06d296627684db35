/* SPDX-License-Identifier: MIT */

#include "rules/tdm-rules.h"

#include "tdm-blame.h"
#include "tdm-group-table.h"

#define NAME_CHARACTERS 80
#define BLAMED_FAMILIES 3

TdmFinding *
tdm_inquiry_add (TdmInquiry *self, TdmFindingKind kind, uint64_t ticks, uint64_t count, uint64_t size)
{
  TdmFinding *finding = g_new (TdmFinding, 1);
  TdmSeverity severity = kind < TDM_FINDING_OVER_HEAP     ? TDM_SEVERITY_ERROR
                         : kind < TDM_FINDING_IDLE_MEMORY ? TDM_SEVERITY_WARNING
                                                          : TDM_SEVERITY_INFO;

  *finding = (TdmFinding){
    kind, severity, NULL, g_string_new (NULL), ticks, count, size, .subject = TDM_NONE, .stack = TDM_NONE
  };
  g_ptr_array_add (self->findings, finding);
  return finding;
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

char *
tdm_quote (const char *name)
{
  g_autofree char *part = tdm_text_shorten (name, NAME_CHARACTERS);

  return g_strdup_printf (_ ("“%s”"), part);
}

char *
tdm_inquiry_blame (const TdmInquiry *self, TdmFinding *finding, uint32_t id, TdmGroupId group)
{
  const TdmDescription *description = tdm_trace_get_description (self->trace, id);
  TdmGrouper grouper = tdm_grouper_new (
      self->trace, group.grouping == TDM_GROUP_BY_FOLDER ? TDM_GROUP_BY_FOLDER : TDM_GROUP_BY_FAMILY,
      group.depth);
  TdmMember member = tdm_trace_get_member (self->trace, id, finding->ticks);
  g_autoptr (GString) flags = g_string_new (NULL);

  finding->name = group.grouping != TDM_GROUP_BY_STACK ? tdm_grouper_get_name (&grouper, member) : NULL;
  finding->usage = &tdm_usage_words[member.usage];
  finding->object = description->object;
  finding->call_site = tdm_trace_name_site (self->trace, id);
  finding->subject = id;
  finding->stack = tdm_stacks_get_of_resource (&self->trace->stacks, id);
  finding->evidence = TDM_EVIDENCE_GROUP;
  finding->group = group;
  if (finding->name != NULL)
    return tdm_quote (finding->name);

  const char *kind = description->object != NULL && finding->size == 0
                         ? description->object
                         : tdm_trace_term (self->trace, _ (finding->usage->title));
  const char *trait = description->format_name;

  if (trait == NULL && tdm_description_get_flags (description, flags).kind != TDM_CELL_NULL && flags->len > 0)
    trait = flags->str;
  return trait != NULL && finding->call_site == NULL ? g_strdup_printf ("%s (%s)", kind, trait)
                                                     : g_strdup (kind);
}

char *
tdm_inquiry_blame_family (const TdmInquiry *self, TdmFinding *finding, uint32_t id)
{
  TdmGrouper grouper = tdm_grouper_new (self->trace, TDM_GROUP_BY_FAMILY, 0);

  return tdm_inquiry_blame (
      self, finding, id,
      (TdmGroupId){ TDM_GROUP_BY_FAMILY, 0,
                    tdm_grouper_get_key (&grouper, tdm_trace_get_member (self->trace, id, finding->ticks)) });
}

char *
tdm_list_largest (const TdmTable *groups, uint32_t most, const TdmUnits *units)
{
  const TdmGroupList *list = tdm_table_get_groups (groups);
  GString *text = g_string_new (NULL);

  for (uint32_t row = 0;
       row < MIN (groups->n_rows, most) && tdm_group_table_get (groups, row)->remainder == NULL; row++)
    {
      g_autofree char *title =
          tdm_groups_make_title (list->groups, g_array_index (list->order, uint32_t, row));
      g_autofree char *quoted = tdm_quote (title);

      g_string_append_printf (
          text, "%s%s (%s)", row > 0 ? ", " : "", quoted,
          tdm_format_size (units, tdm_group_table_get_tallies (groups, row)[1].counted).text);
    }
  return g_string_free (text, text->len == 0);
}

void
tdm_inquiry_blame_heaps (const TdmInquiry *self, TdmFinding *finding, uint32_t heaps)
{
  g_autoptr (TdmState) state = tdm_state_new (self->trace, finding->ticks);
  g_autoptr (TdmTable) groups = tdm_blame_total (state, heaps, TDM_GROUP_BY_FAMILY, false);
  g_autofree char *largest = tdm_list_largest (groups, BLAMED_FAMILIES, self->units);

  if (largest != NULL)
    {
      g_free (tdm_inquiry_blame_family (self, finding, tdm_group_table_get (groups, 0)->first.id));
      tdm_finding_say (finding, _ ("The most was held by %s."), largest);
    }
  finding->evidence = TDM_EVIDENCE_HEAPS;
  finding->heaps = heaps;
}
