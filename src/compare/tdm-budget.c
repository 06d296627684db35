/* SPDX-License-Identifier: MIT */

#include "tdm-budget.h"

#include <glib/gi18n.h>

/* A baseline that ran this many times as long has had time to leak as much as the build. */
#define MUCH_LONGER 2

const TdmWord tdm_rule_words[TDM_N_RULE_KINDS] = {
  { "max-bound", N_ ("Bound memory") },
  { "max-virtual", N_ ("Virtual memory") },
  { "max-heap", N_ ("Requested memory") },
  { "max-growth", N_ ("Growth of bound memory") },
};

static TdmPeak
find_peak (const TdmTrace *trace, TdmRule rule)
{
  bool of_bound = rule.kind == TDM_RULE_BOUND || rule.kind == TDM_RULE_GROWTH;

  return tdm_ledger_find_peak (&trace->ledger, of_bound ? TDM_PEAK_OF_BOUND : TDM_PEAK_OF_REQUESTED,
                               rule.kind == TDM_RULE_HEAP ? 1u << rule.heap : TDM_ALL_HEAPS, 0,
                               trace->duration);
}

TdmPeak
tdm_trace_get_highest_bound (const TdmTrace *trace)
{
  return find_peak (trace, (TdmRule){ TDM_RULE_BOUND });
}

/* Frames say best how far a run got, since a slow machine takes longer over them. */
static bool
ran_much_longer (const TdmTrace *baseline, const TdmTrace *trace)
{
  if (baseline->presents.length > 0 && trace->presents.length > 0)
    return baseline->presents.length >= MUCH_LONGER * trace->presents.length;
  return baseline->ticks_per_second != 0 && trace->ticks_per_second != 0
         && (TdmWide) baseline->duration * trace->ticks_per_second
                > (TdmWide) MUCH_LONGER * trace->duration * baseline->ticks_per_second;
}

static char *
describe_run (const TdmTrace *trace)
{
  TdmShortText time =
      tdm_format_time (&(TdmUnits){ TDM_TIME_SECONDS, false, trace->ticks_per_second }, trace->duration);
  size_t frames = trace->presents.length;

  /* Translators: a count and a time */
  return frames > 0 ? g_strdup_printf (ngettext ("%s frame in %s", "%s frames in %s", frames),
                                       tdm_format_count (frames).text, time.text)
                    : g_strdup (time.text);
}

static const char *
get_program (const TdmTrace *trace)
{
  return tdm_system_get_process_name (&trace->system, trace->system.process_id);
}

GStrv
tdm_budget_list_doubts (const TdmTrace *trace, const TdmTrace *baseline)
{
  GPtrArray *doubts = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  if (trace->n_allocations == 0)
    g_ptr_array_add (doubts, g_strdup (_ ("The trace has no allocations, so it passes any limit")));
  if (baseline != NULL && get_program (trace) != NULL && get_program (baseline) != NULL
      && !g_str_equal (get_program (trace), get_program (baseline)))
    g_ptr_array_add (doubts, g_strdup_printf (_ ("The baseline is of another program: “%s”, not “%s”"),
                                              get_program (baseline), get_program (trace)));
  if (baseline != NULL && ran_much_longer (baseline, trace))
    {
      g_autofree char *longer = describe_run (baseline);
      g_autofree char *shorter = describe_run (trace);

      g_ptr_array_add (
          doubts,
          g_strdup_printf (_ ("The baseline is a much longer run, which can hide growth: %s against %s"),
                           longer, shorter));
    }
  return (GStrv) g_ptr_array_free (doubts, FALSE);
}

static void
blame_growth (TdmRuling *ruling, const TdmTrace *trace, const TdmTrace *baseline)
{
  TdmPeak before = tdm_trace_get_highest_bound (baseline);
  g_auto (TdmScratch) scratch = { 0 };

  ruling->actual -= before.bytes;

  g_autoptr (TdmComparison) comparison = tdm_comparison_new (baseline, before.ticks, trace, ruling->ticks);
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

static TdmRuling
judge (TdmRule rule, const TdmTrace *trace, const TdmTrace *baseline)
{
  TdmPeak peak = find_peak (trace, rule);
  TdmRuling ruling = { rule, peak.bytes, peak.ticks,
                       .blamed = g_array_new (FALSE, FALSE, sizeof (uint32_t)) };

  if (rule.kind == TDM_RULE_GROWTH)
    blame_growth (&ruling, trace, baseline);
  else
    blame_largest (&ruling, trace);
  ruling.passed = ruling.actual <= 0 || (uint64_t) ruling.actual <= rule.limit;
  return ruling;
}

static void
ruling_clear (void *data)
{
  TdmRuling *self = data;

  g_clear_pointer (&self->groups, tdm_table_unref);
  g_clear_pointer (&self->blamed, g_array_unref);
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmRuling *ruling = &g_array_index ((const GArray *) data, TdmRuling, row);
  const TdmCell cells[] = { tdm_cell_word (&tdm_rule_words[ruling->rule.kind]),
                            ruling->rule.kind == TDM_RULE_HEAP
                                ? tdm_cell_word (&tdm_heap_words[ruling->rule.heap])
                                : TDM_NULL_CELL,
                            tdm_cell_bytes (ruling->rule.limit),
                            tdm_cell_bytes_change (ruling->actual),
                            tdm_cell_ticks (ruling->ticks),
                            tdm_cell_flag (ruling->passed) };

  return cells[column];
}

TdmTable *
tdm_ruling_table_new (const GArray *rules, const TdmTrace *trace, const TdmTrace *baseline)
{
  /* People get sentences instead, so these have no titles. */
  static const TdmColumn columns[] = {
    { "rule", NULL, TDM_CELL_WORD },         { "heap", NULL, TDM_CELL_WORD },
    { "limit_bytes", NULL, TDM_CELL_BYTES }, { "actual_bytes", NULL, TDM_CELL_BYTES_CHANGE },
    { "ticks", NULL, TDM_CELL_TICKS },       { "passed", NULL, TDM_CELL_FLAG },
  };
  GArray *rulings = g_array_new (FALSE, FALSE, sizeof (TdmRuling));

  g_array_set_clear_func (rulings, ruling_clear);
  for (guint i = 0; i < rules->len; i++)
    {
      TdmRuling ruling = judge (g_array_index (rules, TdmRule, i), trace, baseline);

      g_array_append_val (rulings, ruling);
    }
  return tdm_table_new (&(TdmTableKind){ columns, G_N_ELEMENTS (columns), get_cell }, rulings->len, rulings,
                        (GDestroyNotify) g_array_unref);
}

const TdmRuling *
tdm_ruling_table_get (const TdmTable *table, uint32_t row)
{
  return &g_array_index ((const GArray *) table->data, TdmRuling, row);
}
