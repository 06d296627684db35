/* SPDX-License-Identifier: MIT */

#include "tdm-listing.h"

#include "groups/tdm-matcher.h"
#include "tdm-table-select.h"

#include <glib/gi18n.h>

static TdmRowGroup
get_group_of (const TdmState *state, const TdmLiveResource *resource, TdmGrouping grouping, uint32_t depth)
{
  TdmGrouper grouper = tdm_grouper_new (state->trace, grouping, depth);
  TdmMember member = tdm_live_resource_get_member (resource);

  return (TdmRowGroup){
    .trace = state->trace,
    .id = { .grouping = grouping, .depth = depth, .key = tdm_grouper_get_key (&grouper, member) },
    .first = member,
  };
}

static bool
get_branch_group (const TdmBreakdown *tree, const TdmBranch *branch, TdmRowGroup *group)
{
  uint32_t resource = tree->portions[branch->first].resource;
  TdmGrouping grouping = branch->facet == TDM_FACET_USAGE ? TDM_GROUP_BY_KIND : TDM_GROUP_BY_FAMILY;

  if (resource == TDM_NONE
      || (branch->facet > TDM_FACET_USAGE && !tdm_facet_get_grouping (branch->facet, &grouping)))
    return false;
  *group = get_group_of (tree->state, &tree->state->resources[resource], grouping,
                         grouping == TDM_GROUP_BY_FOLDER ? branch->folder_depth : 0);
  return true;
}

bool
tdm_listing_get_group (const TdmTable *table, uint32_t row, TdmRowGroup *group)
{
  const TdmBreakdown *tree = tdm_table_get_breakdown (table);
  const TdmState *state;

  if (tree != NULL)
    return get_branch_group (tree, tdm_breakdown_get (tree, row + 1), group);
  if (tdm_table_get_groups (table) != NULL)
    {
      const TdmGroup *found = tdm_group_table_get (table, row);

      *group = (TdmRowGroup){
        .trace = tdm_table_get_groups (table)->groups->traces[found->side],
        .id = found->id,
        .first = found->first,
      };
      return found->remainder == NULL;
    }
  if (!tdm_table_is_of_resources (table))
    return false;

  const TdmLiveResource *resource = tdm_resource_table_get (table, row, &state);

  *group = get_group_of (state, resource, TDM_GROUP_BY_FAMILY, 0);
  return !tdm_usage_is_heap (resource->usage);
}

static void
add (TdmTotals *totals, const TdmState *state, const TdmLiveResource *resource)
{
  int64_t bytes = (int64_t) (state->is_range ? resource->range.size : resource->counted);

  if (resource->usage >= TDM_N_USAGES)
    return;
  totals->usages[resource->usage].count++;
  totals->usages[resource->usage].bytes += bytes;
  if (resource->allocation != TDM_NONE)
    totals->heaps[state->allocations[resource->allocation].heap].bound += bytes;
}

TdmTotals
tdm_listing_add_up (const TdmTable *table, const GArray *rows)
{
  const TdmGroupList *list = tdm_table_get_groups (table);
  const TdmTable *resources = list != NULL ? list->resources : table;
  const GArray *members = list != NULL ? NULL : rows;
  TdmGrouper grouper = tdm_grouper_new (tdm_resource_table_get_state (resources)->trace,
                                        list != NULL ? list->groups->grouping : TDM_GROUP_BY_KIND, 0);
  g_auto (TdmKeySet) keys = { 0 };
  TdmTotals totals = { 0 };

  for (uint32_t i = 0; list != NULL && i < tdm_rows_count (table, rows); i++)
    tdm_key_set_add (&keys, tdm_table_get_identity (table, tdm_rows_get (rows, i)));
  for (uint32_t i = 0; i < tdm_rows_count (resources, members); i++)
    {
      const TdmState *state;
      const TdmLiveResource *resource = tdm_resource_table_get (resources, tdm_rows_get (members, i), &state);

      if (list == NULL
          || tdm_key_set_find (&keys, tdm_grouper_get_key (&grouper, tdm_live_resource_get_member (resource)))
                 != TDM_NONE)
        add (&totals, state, resource);
    }
  return totals;
}

char *
tdm_trace_describe_matches (const TdmTrace *trace, const char *search, const TdmUnits *units,
                            GCancellable *cancellable)
{
  g_autoptr (TdmMatcher) matcher = tdm_matcher_new (trace, search);
  TdmSpan span = { .from = TDM_NEVER, .to = 0 };
  uint32_t count = 0;

  for (uint32_t id = 0; id < tdm_trace_count_ids (trace) && !g_cancellable_is_cancelled (cancellable); id++)
    {
      const TdmResource *resource = &trace->resources[id];

      if (!tdm_resource_is_counted (resource)
          || !tdm_matcher_has_member (matcher, tdm_trace_get_member (trace, id, trace->duration)))
        continue;
      span =
          (TdmSpan){ .from = MIN (span.from, resource->life.from), .to = MAX (span.to, resource->life.to) };
      count++;
    }
  if (count == 0)
    return NULL;
  /* Translators: a count and two times */
  return g_strdup_printf (
      ngettext ("%s match lived between %s and %s. Choose Whole Trace to list it.",
                "%s matches lived between %s and %s. Choose Whole Trace to list them.", count),
      tdm_format_count (count).text, tdm_format_time (units, trace->instants[span.from]).text,
      tdm_format_time (units, span.to != TDM_NEVER ? trace->instants[span.to] : trace->duration).text);
}
