/* SPDX-License-Identifier: MIT */

#include "tdm-budget.h"

static bool
counts_towards (TdmRule rule, const TdmChange *change)
{
  if (rule.kind == TDM_RULE_BOUND || rule.kind == TDM_RULE_GROWTH)
    return change->account < TDM_N_USAGES;
  return change->account == TDM_ACCOUNT_REQUESTED
         && (rule.kind == TDM_RULE_VIRTUAL || change->heap == rule.heap);
}

static int64_t
find_highest (const TdmLedger *ledger, TdmRule rule, uint64_t *ticks)
{
  int64_t value = 0;
  int64_t highest = 0;

  *ticks = 0;
  for (const TdmChange *change = ledger->changes; change < ledger->changes + ledger->length; change++)
    {
      value += counts_towards (rule, change) ? change->bytes : 0;
      if (value > highest && tdm_change_ends_instant (change))
        {
          highest = value;
          *ticks = change->ticks;
        }
    }
  return highest;
}

int64_t
tdm_trace_get_highest_bound (const TdmTrace *trace, uint64_t *ticks)
{
  return find_highest (&trace->ledger, (TdmRule){ TDM_RULE_BOUND }, ticks);
}

static void
blame_growth (TdmRuling *ruling, const TdmTrace *trace, const TdmTrace *baseline)
{
  uint64_t baseline_ticks;
  g_auto (TdmScratch) scratch = { 0 };

  ruling->actual -= tdm_trace_get_highest_bound (baseline, &baseline_ticks);

  g_autoptr (TdmComparison) comparison = tdm_comparison_new (baseline, baseline_ticks, trace, ruling->ticks);
  uint32_t column = tdm_table_kind_find_column (&comparison->groups->kind, "delta_bytes");
  ruling->groups = tdm_table_ref (comparison->groups);
  for (uint32_t row = 0; row < ruling->groups->n_rows && ruling->blamed->len < TDM_BLAMED_GROUPS; row++)
    if (tdm_table_get_cell (ruling->groups, row, column, &scratch).change > 0)
      g_array_append_val (ruling->blamed, row);
}

static void
blame_largest (TdmRuling *ruling, const TdmTrace *trace)
{
  g_autoptr (TdmState) state = tdm_state_new (trace, ruling->ticks);
  g_autoptr (GArray) rows = tdm_state_filter_resources (
      state,
      &(TdmFilter){ .hidden_heaps = ruling->rule.kind == TDM_RULE_HEAP ? ~(1u << ruling->rule.heap) : 0 });

  g_autoptr (TdmTable) resources = tdm_resource_table_new (state, rows);

  ruling->groups = tdm_group_table_new (resources, TDM_GROUP_BY_NAME);
  for (uint32_t row = 0; row < MIN (ruling->groups->n_rows, TDM_BLAMED_GROUPS); row++)
    g_array_append_val (ruling->blamed, row);
}

TdmRuling
tdm_rule_judge (TdmRule rule, const TdmTrace *trace, const TdmTrace *baseline)
{
  TdmRuling ruling = { rule, .blamed = g_array_new (FALSE, FALSE, sizeof (uint32_t)) };

  ruling.actual = find_highest (&trace->ledger, rule, &ruling.ticks);
  if (rule.kind == TDM_RULE_GROWTH)
    blame_growth (&ruling, trace, baseline);
  else
    blame_largest (&ruling, trace);
  ruling.passed = ruling.actual <= 0 || (uint64_t) ruling.actual <= rule.limit;
  return ruling;
}

void
tdm_ruling_clear (TdmRuling *self)
{
  g_clear_pointer (&self->groups, tdm_table_unref);
  g_clear_pointer (&self->blamed, g_array_unref);
}
