/* SPDX-License-Identifier: MIT */

#include "gate/tdm-baseline.h"
#include "gate/tdm-limit.h"
#include "tdm-cli-findings.h"
#include "tdm-commands.h"
#include "tdm-peaks.h"

typedef struct
{
  GStrv bound;
  GStrv virtual;
  GStrv heaps;
  GStrv allocations;
  GStrv growth;
  char *baseline;
} Options;

static void
options_clear (Options *self)
{
  g_strfreev (self->bound);
  g_strfreev (self->virtual);
  g_strfreev (self->heaps);
  g_strfreev (self->allocations);
  g_strfreev (self->growth);
  g_free (self->baseline);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static bool
parse_count (TdmCli *cli, const char *text, TdmLimit *limit)
{
  g_auto (TdmQuantity) count = { 0 };

  if (tdm_quantity_parse (&count, text) && *count.unit == '\0' && tdm_quantity_count (&count, &limit->value))
    return true;
  return tdm_cli_refuse (cli, _ ("--max-allocations takes a whole number"));
}

static bool
parse_heap (TdmCli *cli, const char *text, TdmLimit *limit)
{
  g_auto (GStrv) parts = g_strsplit (text, "=", 2);
  uint32_t heap;

  if (g_strv_length (parts) != 2)
    return tdm_cli_refuse (cli, _ ("--max-heap takes a heap and a size, as in local=256MiB"));
  if (!tdm_cli_parse_word (cli, tdm_heap_words, TDM_N_HEAPS, parts[0], &heap))
    return false;
  limit->heap = heap;
  return tdm_cli_parse_size (cli, parts[1], &limit->value);
}

static bool
parse_growth (TdmCli *cli, const char *text, const TdmTrace *baseline, TdmLimit *limit)
{
  g_auto (TdmQuantity) share = { 0 };

  if (!tdm_quantity_parse (&share, text) || !g_str_equal (share.unit, "%"))
    return tdm_cli_parse_size (cli, text, &limit->value);
  return tdm_quantity_scale (&share, baseline->ledger.bound_peak.bytes, 100, &limit->value, &cli->error);
}

static bool
parse_limit (TdmCli *cli, const char *text, const TdmTrace *baseline, TdmLimit *limit)
{
  switch (limit->kind)
    {
    case TDM_LIMIT_HEAP:
      return parse_heap (cli, text, limit);
    case TDM_LIMIT_ALLOCATIONS:
      return parse_count (cli, text, limit);
    case TDM_LIMIT_GROWTH:
      return parse_growth (cli, text, baseline, limit);
    default:
      return tdm_cli_parse_size (cli, text, &limit->value);
    }
}

/* @texts may be NULL. @baseline is needed only for growth. */
static bool
add_limits (TdmCli *cli, GArray *limits, TdmLimitKind kind, char *const *texts, const TdmTrace *baseline)
{
  for (size_t i = 0; texts != NULL && texts[i] != NULL; i++)
    {
      TdmLimit limit = { .kind = kind };

      if (!parse_limit (cli, texts[i], baseline, &limit))
        return false;
      g_array_append_val (limits, limit);
    }
  return true;
}

/* The device with the same number, or else the one with the highest peak. */
static const TdmTrace *
find_counterpart (const TdmInput *baseline, const TdmTrace *trace)
{
  for (guint i = 0; i < baseline->devices->len; i++)
    {
      const TdmTrace *other = baseline->devices->pdata[i];

      if (other->origin.device == trace->origin.device && other->origin.is_rank == trace->origin.is_rank)
        return other;
    }
  return baseline->trace;
}

static bool
lacks_heap (const TdmTrace *trace, TdmHeap heap)
{
  if (heap != TDM_HEAP_HOST)
    return !tdm_heaps_has (&trace->heaps, heap);
  return trace->heaps.has_segments && tdm_heaps_get_size (&trace->heaps, heap) == 0
         && tdm_ledger_find_peak (&trace->ledger, TDM_PEAK_OF_REQUESTED, 1u << heap, 0, trace->duration).bytes
                == 0;
}

/* Why some limit cannot be checked, or NULL. */
static char *
find_obstacle (const GArray *limits, const TdmInput *input, const TdmInput *baseline)
{
  for (guint i = 0; i < limits->len; i++)
    {
      TdmLimit limit = g_array_index (limits, TdmLimit, i);

      if (limit.kind == TDM_LIMIT_HEAP && limit.heap != TDM_HEAP_LOCAL
          && !tdm_trace_has (input->trace, TDM_HAS_HEAPS))
        return g_strdup_printf (_ ("This kind of file does not show the heap “%s”"),
                                tdm_heap_words[limit.heap].key);
      if (limit.kind == TDM_LIMIT_HEAP && lacks_heap (input->trace, limit.heap))
        return g_strdup_printf (_ ("This GPU has no heap “%s”. All its video memory is local"),
                                tdm_heap_words[limit.heap].key);
    }
  return baseline != NULL ? tdm_baseline_find_obstacle (baseline->trace, input->trace) : NULL;
}

/* @baseline is NULL where growth is not to be checked. */
static bool
check_device (TdmCli *cli, GArray *results, const GArray *fixed_limits, char *const *growth,
              const TdmTrace *trace, const TdmTrace *baseline, TdmGrouping grouping)
{
  g_autoptr (GArray) limits = g_array_copy ((GArray *) fixed_limits);

  if (baseline != NULL && !add_limits (cli, limits, TDM_LIMIT_GROWTH, growth, baseline))
    return false;
  if (trace->damage->len > 0)
    g_array_append_vals (limits, &(TdmLimit){ .kind = TDM_LIMIT_DAMAGE }, 1);
  for (guint i = 0; i < limits->len; i++)
    {
      TdmLimitResult result =
          tdm_limit_check (g_array_index (limits, TdmLimit, i), trace, baseline, grouping);

      g_array_append_val (results, result);
    }
  return true;
}

static TdmShortText
format_figure (const TdmCli *cli, TdmLimit limit, uint64_t value)
{
  return tdm_limit_is_count (limit) ? tdm_format_count (value) : tdm_format_size (&cli->units, value);
}

static char *
name_limit (const TdmCli *cli, const TdmLimitResult *result)
{
  TdmLimit limit = result->limit;
  GString *name = g_string_new (tdm_word_get_title (&tdm_limit_words[limit.kind], &cli->units.profile));

  if (limit.kind == TDM_LIMIT_HEAP)
    g_string_append_printf (name, " (%s)", _ (tdm_heap_words[limit.heap].title));
  if (result->is_at_end_of_play)
    g_string_append_printf (name, " (%s)", _ ("at the end of play"));
  if (cli->inputs[0].devices->len > 1)
    {
      g_string_append (name, ", ");
      g_string_append_printf (name, _ ("device %u"), result->device);
    }
  return g_string_free (name, FALSE);
}

static void
write_text (TdmCli *cli, const TdmLimitResult *result)
{
  TdmLimit limit = result->limit;
  TdmShortText actual = limit.kind == TDM_LIMIT_GROWTH ? tdm_format_size_change (&cli->units, result->actual)
                                                       : format_figure (cli, limit, result->actual);
  g_autofree char *name = name_limit (cli, result);
  const char *verdict = result->passed ? _ ("PASS") : _ ("FAIL");

  if (result->passed && cli->inputs[0].trace->damage->len > 0)
    verdict = _ ("PASS, as far as the trace can be read");
  /* Translators: PASS or FAIL, a rule's name, the size that was found, a time, and a size */
  printf (_ ("%s  %s: %s at %s, limit %s\n"), verdict, name, actual.text,
          tdm_format_time (&cli->units, result->ticks).text, format_figure (cli, limit, limit.value).text);
  if (result->passed || limit.kind == TDM_LIMIT_DAMAGE)
    return;

  printf ("%*s  ", (int) g_utf8_strlen (verdict, -1), "");
  /* Translators: %s is the size by which a limit was passed */
  printf (_ ("Over by %s.\n"), format_figure (cli, limit, result->actual - limit.value).text);
  if (result->groups->n_rows == 0)
    return;
  printf ("\n%s", limit.kind == TDM_LIMIT_GROWTH ? _ ("Groups that grew the most against the baseline:")
                                                 : _ ("Largest groups at that time:"));
  tdm_cli_write_aside (cli, result->groups, NULL);
  putchar ('\n');
}

static void
write_json (TdmCli *cli, const TdmExcerpt *excerpt, const GArray *results, const TdmGate *gate)
{
  g_auto (GStrv) doubts = tdm_gate_list_doubts (gate);
  g_auto (TdmScratch) scratch = { 0 };
  TdmJson *json = &cli->writer;

  tdm_json_begin_object (json, NULL);
  tdm_json_begin_array (json, "warnings");
  for (size_t i = 0; doubts[i] != NULL; i++)
    tdm_json_string (json, NULL, doubts[i]);
  tdm_json_end_array (json);
  tdm_json_begin_array (json, "rules");
  for (uint32_t row = 0; row < results->len; row++)
    {
      TdmExcerpt groups = { .table = g_array_index (results, TdmLimitResult, row).groups,
                            .columns = TDM_ALL_COLUMNS };

      tdm_json_begin_object (json, NULL);
      tdm_excerpt_write_json_members (excerpt, row, json, &scratch);
      tdm_excerpt_write_json (&groups, json, "groups");
      tdm_json_end_object (json);
    }
  tdm_json_end_array (json);
  tdm_json_boolean (json, "passed", !cli->found);
  tdm_json_end_object (json);
}

static bool
judge (TdmCli *cli, const GArray *limits, char *const *growth, TdmGrouping grouping)
{
  const TdmInput *input = &cli->inputs[0];
  const TdmInput *baseline = growth != NULL ? &cli->inputs[1] : NULL;
  g_autofree char *obstacle = find_obstacle (limits, input, baseline);
  g_autoptr (GArray) results = tdm_limit_results_new ();
  TdmGate gate = { .traces = input->devices,
                   .baselines = baseline != NULL ? baseline->devices : NULL,
                   .obstacle = obstacle };

  for (guint i = 0; i < input->devices->len; i++)
    {
      const TdmTrace *trace = input->devices->pdata[i];
      const TdmTrace *earlier =
          baseline != NULL && obstacle == NULL ? find_counterpart (baseline, trace) : NULL;

      if (!check_device (cli, results, limits, growth, trace, earlier, grouping))
        return false;
    }
  for (guint i = 0; i < results->len; i++)
    gate.found |= !g_array_index (results, TdmLimitResult, i).passed;
  if (!tdm_cli_apply_gate (cli, &gate))
    return false;

  g_autoptr (TdmTable) table = tdm_limit_table_new (results);
  TdmExcerpt excerpt = { .table = table, .columns = TDM_ALL_COLUMNS };

  if (cli->json)
    write_json (cli, &excerpt, results, &gate);
  else if (cli->csv)
    tdm_excerpt_write_csv (&excerpt, stdout);
  else
    for (guint i = 0; i < results->len; i++)
      write_text (cli, &g_array_index (results, TdmLimitResult, i));
  return true;
}

static bool
run (TdmCli *cli)
{
  g_auto (Options) options = { 0 };
  TdmGrouping grouping = TDM_GROUP_BY_FAMILY;
  const GOptionEntry entries[] = {
    TDM_REPEATED_OPTION ("max-bound", &options.bound, N_ ("The most that bound bytes may reach"),
                         N_ ("SIZE")),
    TDM_REPEATED_OPTION ("max-virtual", &options.virtual, N_ ("The most that virtual bytes may reach"),
                         N_ ("SIZE")),
    TDM_REPEATED_OPTION ("max-heap", &options.heaps,
                         N_ ("The most that one heap’s requested bytes may reach; can be repeated"),
                         N_ ("HEAP=SIZE")),
    TDM_REPEATED_OPTION ("max-allocations", &options.allocations,
                         N_ ("The most allocations that may live at once"), "N"),
    TDM_TEXT_OPTION ("baseline", &options.baseline, N_ ("The trace to measure growth against"), "OTHER"),
    TDM_REPEATED_OPTION (
        "max-growth", &options.growth,
        N_ ("How much higher than the baseline’s bound bytes may get: a size or a percentage"), N_ ("SIZE")),
    TDM_BY_OPTIONS (cli),
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GArray) limits = g_array_new (FALSE, FALSE, sizeof (TdmLimit));

  if (!tdm_cli_parse (cli, entries) || !add_limits (cli, limits, TDM_LIMIT_BOUND, options.bound, NULL)
      || !add_limits (cli, limits, TDM_LIMIT_VIRTUAL, options.virtual, NULL)
      || !add_limits (cli, limits, TDM_LIMIT_HEAP, options.heaps, NULL)
      || !add_limits (cli, limits, TDM_LIMIT_ALLOCATIONS, options.allocations, NULL))
    return false;
  if ((options.growth == NULL) != (options.baseline == NULL))
    return tdm_cli_refuse (cli, _ ("--baseline and --max-growth go together"));
  if (limits->len == 0 && options.growth == NULL)
    return tdm_cli_refuse (
        cli,
        _ ("Give at least one rule: --max-bound, --max-virtual, --max-heap, --max-allocations or --max-growth"));
  if (tdm_cli_load_ranks (cli) == NULL
      || (options.baseline != NULL && tdm_cli_load (cli, options.baseline) == NULL))
    return false;
  return tdm_cli_parse_grouping (cli, &grouping) && judge (cli, limits, options.growth, grouping);
}

const TdmCommand tdm_command_check = {
  .name = "check",
  .operands = "TRACE…",
  .summary = N_ ("Fail if memory passes a limit, or grew against a baseline"),
  .least_operands = 1,
  .most_operands = G_MAXINT,
  .judges = true,
  .run = run,
};
