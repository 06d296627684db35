/* SPDX-License-Identifier: MIT */

#include "tdm-budget.h"

#include <glib/gi18n.h>

#include "tdm-blame.h"

/* A baseline that ran this many times as long has had time to leak as much as the build. */
#define MUCH_LONGER 2

const TdmWord tdm_rule_words[TDM_N_RULE_KINDS] = {
  { "max-bound", N_ ("Bound memory") },      { "max-virtual", N_ ("Virtual memory") },
  { "max-heap", N_ ("Requested memory") },   { "max-growth", N_ ("Growth of bound memory") },
  { "max-allocations", N_ ("Allocations") },
};

TdmPeak
tdm_trace_find_most_allocations (const TdmTrace *trace, uint64_t from, uint64_t to)
{
  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, from);
  int64_t count = tdm_totals_sum (&totals).allocations;
  TdmPeak peak = { count, from };

  for (size_t i = tdm_ledger_count_up_to (&trace->ledger, from),
              end = tdm_ledger_count_up_to (&trace->ledger, to);
       i < end; i++)
    {
      const TdmChange *change = &trace->ledger.changes[i];

      count += change->account == TDM_ACCOUNT_REQUESTED ? change->count : 0;
      if (count > peak.bytes && tdm_ledger_ends_instant (&trace->ledger, i))
        peak = (TdmPeak){ count, tdm_ledger_get_ticks (&trace->ledger, i + 1) };
    }
  return peak;
}

static TdmPeak
find_peak (const TdmTrace *trace, TdmRule rule)
{
  bool of_bound = rule.kind == TDM_RULE_BOUND || rule.kind == TDM_RULE_GROWTH;

  if (rule.kind == TDM_RULE_ALLOCATIONS)
    return tdm_trace_find_most_allocations (trace, 0, trace->duration);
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

static bool
rose_unbound (const TdmTrace *trace, const TdmTrace *baseline)
{
  int64_t rise = trace->ledger.peak.bytes - baseline->ledger.peak.bytes;

  return rise > baseline->ledger.peak.bytes / 100
         && tdm_trace_get_highest_bound (trace).bytes - tdm_trace_get_highest_bound (baseline).bytes
                < rise / 2;
}

GStrv
tdm_budget_list_doubts (const TdmTrace *trace, const TdmTrace *baseline)
{
  GPtrArray *doubts = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  if (trace->damage->len > 0 || (baseline != NULL && baseline->damage->len > 0))
    g_ptr_array_add (doubts,
                     g_strdup (_ ("Only a part of the run was checked, and the peak may be in the rest")));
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
  if (baseline != NULL && rose_unbound (trace, baseline))
    g_ptr_array_add (
        doubts,
        g_strdup_printf (
            _ ("The peak of virtual memory rose by %s, mostly in unbound memory, which --max-growth does not limit"),
            tdm_format_size (&(TdmUnits){ 0 }, trace->ledger.peak.bytes - baseline->ledger.peak.bytes).text));
  return (GStrv) g_ptr_array_free (doubts, FALSE);
}

static TdmRuling
judge (TdmRule rule, const TdmTrace *trace, const TdmTrace *baseline, TdmGrouping grouping)
{
  TdmPeak peak = find_peak (trace, rule);
  TdmRuling ruling = { rule, peak.bytes, peak.ticks };
  g_autoptr (TdmState) state = tdm_state_new (trace, peak.ticks);

  if (rule.kind == TDM_RULE_GROWTH)
    {
      TdmPeak before = tdm_trace_get_highest_bound (baseline);
      g_autoptr (TdmState) base = tdm_state_new (baseline, before.ticks);

      ruling.actual -= before.bytes;
      ruling.groups = tdm_blame_rise (base, state, grouping, rose_unbound (trace, baseline));
    }
  else
    ruling.groups = tdm_blame_total (state, rule.kind == TDM_RULE_HEAP ? 1u << rule.heap : TDM_ALL_HEAPS,
                                     grouping, rule.kind == TDM_RULE_VIRTUAL || rule.kind == TDM_RULE_HEAP);
  ruling.passed = ruling.actual <= 0 || (uint64_t) ruling.actual <= rule.limit;
  return ruling;
}

static void
ruling_clear (void *data)
{
  TdmRuling *self = data;

  g_clear_pointer (&self->groups, tdm_table_unref);
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmRuling *ruling = &g_array_index ((const GArray *) data, TdmRuling, row);
  bool counts = ruling->rule.kind == TDM_RULE_ALLOCATIONS;
  const TdmCell cells[] = { tdm_cell_word (&tdm_rule_words[ruling->rule.kind]),
                            ruling->rule.kind == TDM_RULE_HEAP
                                ? tdm_cell_word (&tdm_heap_words[ruling->rule.heap])
                                : TDM_NULL_CELL,
                            counts ? TDM_NULL_CELL : tdm_cell_bytes (ruling->rule.limit),
                            counts ? TDM_NULL_CELL : tdm_cell_bytes_change (ruling->actual),
                            tdm_cell_ticks (ruling->ticks),
                            tdm_cell_flag (ruling->passed),
                            counts ? tdm_cell_count (ruling->rule.limit) : TDM_NULL_CELL,
                            counts ? tdm_cell_count (ruling->actual) : TDM_NULL_CELL };

  return cells[column];
}

TdmTable *
tdm_ruling_table_new (const GArray *rules, const TdmTrace *trace, const TdmTrace *baseline,
                      TdmGrouping grouping)
{
  /* People get sentences instead, so these have no titles. */
  static const TdmColumn columns[] = {
    { "rule", NULL, TDM_CELL_WORD },         { "heap", NULL, TDM_CELL_WORD },
    { "limit_bytes", NULL, TDM_CELL_BYTES }, { "actual_bytes", NULL, TDM_CELL_BYTES_CHANGE },
    { "ticks", NULL, TDM_CELL_TICKS },       { "passed", NULL, TDM_CELL_FLAG },
    { "limit_count", NULL, TDM_CELL_COUNT }, { "actual_count", NULL, TDM_CELL_COUNT },
  };
  GArray *rulings = g_array_new (FALSE, FALSE, sizeof (TdmRuling));

  g_array_set_clear_func (rulings, ruling_clear);
  for (guint i = 0; i < rules->len; i++)
    {
      TdmRuling ruling = judge (g_array_index (rules, TdmRule, i), trace, baseline, grouping);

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
