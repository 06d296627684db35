/* SPDX-License-Identifier: MIT */

#include "tdm-comparison.h"

#include <glib/gi18n.h>

#include "tdm-parallel.h"

typedef struct
{
  const TdmTrace *trace;
  uint64_t ticks;
  TdmState *state;
} Side;

static void
make_side (size_t job, void *data)
{
  Side *side = (Side *) data + job;

  side->state = tdm_state_new (side->trace, side->ticks);
}

TdmComparison *
tdm_comparison_new (const TdmTrace *base, uint64_t base_ticks, const TdmTrace *diff, uint64_t diff_ticks)
{
  TdmComparison *self = g_atomic_rc_box_new0 (TdmComparison);
  Side sides[] = { { .trace = base, .ticks = base_ticks }, { .trace = diff, .ticks = diff_ticks } };

  tdm_parallel_run (G_N_ELEMENTS (sides), make_side, sides);
  self->base = sides[0].state;
  self->diff = sides[1].state;
  self->delta = tdm_totals_subtract (&self->diff->totals, &self->base->totals);

  return self;
}

TdmTable *
tdm_comparison_group (const TdmComparison *self, TdmGrouping grouping)
{
  TdmGroups *groups = tdm_groups_new (self->base->trace, self->diff->trace, 2, grouping);

  tdm_groups_add (groups, 0, self->base, NULL, false);
  tdm_groups_add (groups, 1, self->diff, NULL, false);
  return tdm_group_list_table_new ((TdmGroupList){
      .groups = groups, .order = tdm_groups_list_changed (groups, true), .figures = TDM_FIGURES_CHANGE });
}

TdmComparison *
tdm_comparison_ref (const TdmComparison *self)
{
  return g_atomic_rc_box_acquire ((TdmComparison *) self);
}

static void
comparison_clear (void *data)
{
  TdmComparison *self = data;

  tdm_state_unref (self->base);
  tdm_state_unref (self->diff);
}

void
tdm_comparison_unref (TdmComparison *self)
{
  g_atomic_rc_box_release_full (self, comparison_clear);
}

/* Of the lower of the next ids on each side. */
static TdmPresence
get_presence (uint32_t base_id, uint32_t diff_id)
{
  if (base_id == diff_id)
    return TDM_IN_BOTH;
  return base_id < diff_id ? TDM_ONLY_IN_BASE : TDM_ONLY_IN_DIFF;
}

TdmTable *
tdm_comparison_list_resources (const TdmComparison *self, TdmPresenceQuery query,
                               TdmTally tallies[TDM_N_PRESENCES])
{
  const TdmState *base = self->base;
  const TdmState *diff = self->diff;
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  uint32_t n_in_base = base->n_resources + (query.with_objects ? base->n_objects : 0);
  uint32_t n_in_diff = diff->n_resources + (query.with_objects ? diff->n_objects : 0);

  memset (tallies, 0, TDM_N_PRESENCES * sizeof *tallies);
  for (uint32_t in_base = 0, in_diff = 0; in_base < n_in_base || in_diff < n_in_diff;)
    {
      uint32_t base_id = in_base < n_in_base ? base->resources[in_base].id : TDM_NONE;
      uint32_t diff_id = in_diff < n_in_diff ? diff->resources[in_diff].id : TDM_NONE;
      TdmPresence presence = get_presence (base_id, diff_id);
      const TdmLiveResource *resource =
          presence == TDM_ONLY_IN_BASE ? &base->resources[in_base] : &diff->resources[in_diff];
      uint32_t row = presence == TDM_ONLY_IN_DIFF ? in_diff | TDM_ROW_OF_SECOND : in_base;

      if (presence != TDM_ONLY_IN_DIFF)
        in_base++;
      if (presence != TDM_ONLY_IN_BASE)
        in_diff++;
      if (tdm_usage_is_heap (resource->usage)
          || (query.never_destroyed && base->trace->resources[resource->id].life.to != TDM_NEVER))
        continue;
      tallies[presence].count++;
      tallies[presence].bytes += (int64_t) resource->range.size;
      if (query.presences >> presence & 1)
        g_array_append_val (rows, row);
    }
  return tdm_resource_table_new_for_two (base, diff, rows);
}

void
tdm_comparison_tally (const TdmComparison *self, TdmTally tallies[TDM_N_PRESENCES])
{
  tdm_table_unref (tdm_comparison_list_resources (self, (TdmPresenceQuery){ .presences = 0 }, tallies));
}

TdmTable *
tdm_comparison_get_members (const TdmComparison *self, TdmGroupId group)
{
  g_autoptr (GArray) rows = tdm_group_find_members (group, self->base, NULL);
  g_autoptr (GArray) in_diff = tdm_group_find_members (group, self->diff, NULL);
  guint n_in_base = tdm_comparison_is_of_one_trace (self) ? rows->len : 0;

  for (guint i = 0, next = 0; i < in_diff->len; i++)
    {
      uint32_t row = g_array_index (in_diff, uint32_t, i);
      uint32_t id = self->diff->resources[row].id;

      while (next < n_in_base && self->base->resources[g_array_index (rows, uint32_t, next)].id < id)
        next++;
      row |= TDM_ROW_OF_SECOND;
      if (next == n_in_base || self->base->resources[g_array_index (rows, uint32_t, next)].id != id)
        g_array_append_val (rows, row);
    }
  return tdm_resource_table_new_compared (self->base, self->diff, rows);
}
