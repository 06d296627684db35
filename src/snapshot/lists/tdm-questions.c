/* SPDX-License-Identifier: MIT */

#include "tdm-questions.h"

#include "tdm-group-table.h"
#include "tdm-occupancy.h"

TdmTable *
tdm_list_resources (const TdmState *state, const TdmResourceQuery *query)
{
  g_autoptr (GArray) rows = tdm_state_filter_resources (state, &query->filter);
  g_autoptr (TdmTable) resources = tdm_resource_table_new (state, rows);

  return query->is_grouped ? tdm_group_table_new (resources, query->grouping) : g_steal_pointer (&resources);
}

TdmTable *
tdm_list_allocations (const TdmState *state, const TdmFilter *filter)
{
  g_autoptr (GArray) rows = tdm_state_filter_allocations (state, filter);

  return tdm_allocation_table_new (state, rows);
}

TdmTable *
tdm_list_overlaps (const TdmState *state, uint32_t row)
{
  g_autoptr (GArray) rows = tdm_state_get_overlaps (state, row);

  return tdm_resource_table_new (state, rows);
}
