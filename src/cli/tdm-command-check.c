/* SPDX-License-Identifier: MIT */

#include "tdm-budget.h"
#include "tdm-commands.h"

static bool
add_rule (TdmCli *cli, GArray *rules, TdmRuleKind kind, TdmHeap heap, const char *size)
{
  TdmRule rule = { kind, heap };

  if (size != NULL && !tdm_cli_parse_size (cli, size, &rule.limit))
    return false;
  g_array_append_vals (rules, &rule, size != NULL);
  return true;
}

static bool
add_count_rule (TdmCli *cli, GArray *rules, const char *text)
{
  TdmRule rule = { TDM_RULE_ALLOCATIONS };
  g_auto (TdmQuantity) count = { 0 };

  if (text != NULL
      && (!tdm_quantity_parse (&count, text) || *count.unit != '\0'
          || !tdm_quantity_count (&count, &rule.limit)))
    return tdm_cli_refuse (cli, _ ("--max-allocations takes a whole number"));
  g_array_append_vals (rules, &rule, text != NULL);
  return true;
}

static bool
add_heap_rules (TdmCli *cli, GArray *rules, char **texts)
{
  for (size_t i = 0; texts != NULL && texts[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit (texts[i], "=", 2);
      uint32_t heap;

      if (g_strv_length (parts) != 2)
        return tdm_cli_refuse (cli, _ ("--max-heap takes a heap and a size, as in local=256MiB"));
      if (!tdm_cli_parse_word (cli, tdm_heap_words, TDM_N_HEAPS, parts[0], &heap)
          || !add_rule (cli, rules, TDM_RULE_HEAP, heap, parts[1]))
        return false;
    }
  return true;
}

static bool
add_growth_rule (TdmCli *cli, GArray *rules, const char *text, const TdmTrace *baseline)
{
  TdmRule rule = { TDM_RULE_GROWTH };
  g_auto (TdmQuantity) share = { 0 };

  if (!tdm_quantity_parse (&share, text) || !g_str_equal (share.unit, "%"))
    return add_rule (cli, rules, TDM_RULE_GROWTH, 0, text);
  if (!tdm_quantity_scale (&share, tdm_trace_get_highest_bound (baseline).bytes, 100, &rule.limit,
                           &cli->error))
    return false;
  g_array_append_val (rules, rule);
  return true;
}

static void
write_json (TdmCli *cli, const TdmTable *table, uint32_t row)
{
  const TdmRuling *ruling = tdm_ruling_table_get (table, row);
  g_auto (TdmScratch) scratch = { 0 };

  tdm_json_begin_object (&cli->writer, NULL);
  tdm_excerpt_write_json_members (&(TdmExcerpt){ table, NULL, TDM_ALL_COLUMNS }, row, &cli->writer, &scratch);
  tdm_excerpt_write_json (&(TdmExcerpt){ ruling->groups, NULL, TDM_ALL_COLUMNS }, &cli->writer, "groups");
  tdm_json_end_object (&cli->writer);
}

static TdmShortText
format_figure (const TdmCli *cli, TdmRule rule, uint64_t value)
{
  return rule.kind == TDM_RULE_ALLOCATIONS ? tdm_format_count (value) : tdm_format_size (&cli->units, value);
}

static void
write_text (TdmCli *cli, const TdmRuling *ruling)
{
  const TdmUnits *units = &cli->units;
  TdmRule rule = ruling->rule;
  TdmShortText actual = rule.kind == TDM_RULE_GROWTH ? tdm_format_size_change (units, ruling->actual)
                                                     : format_figure (cli, rule, ruling->actual);

  const char *verdict = ruling->passed && cli->inputs[0].trace->damage->len > 0
                            ? _ ("PASS, as far as the trace can be read")
                        : ruling->passed ? _ ("PASS")
                                         : _ ("FAIL");
  g_autofree char *name = rule.kind == TDM_RULE_HEAP
                              ? g_strdup_printf ("%s (%s)", _ (tdm_rule_words[rule.kind].title),
                                                 _ (tdm_heap_words[rule.heap].title))
                              : g_strdup (tdm_term (cli->units.dialect, _ (tdm_rule_words[rule.kind].title)));

  /* Translators: PASS or FAIL, a rule's name, the size that was found, a time, and a size */
  printf (_ ("%s  %s: %s at %s, limit %s\n"), verdict, name, actual.text,
          tdm_format_time (units, ruling->ticks).text, format_figure (cli, rule, rule.limit).text);
  if (ruling->passed)
    return;

  printf ("%*s  ", (int) g_utf8_strlen (verdict, -1), "");
  /* Translators: %s is the size by which a limit was passed */
  printf (_ ("Over by %s.\n"), format_figure (cli, rule, ruling->actual - rule.limit).text);
  if (ruling->groups->n_rows == 0)
    return;
  printf ("\n%s", rule.kind == TDM_RULE_GROWTH ? _ ("Groups that grew the most against the baseline:")
                                               : _ ("Largest groups at that time:"));
  tdm_cli_write_aside (cli, ruling->groups, NULL);
  putchar ('\n');
}

static void
write_doubts (TdmCli *cli, const TdmTrace *trace, const TdmTrace *baseline)
{
  g_auto (GStrv) doubts = tdm_budget_list_doubts (trace, baseline);

  for (size_t i = 0; doubts[i] != NULL; i++)
    tdm_cli_message (_ ("Warning: %s"), doubts[i]);
  if (!cli->json)
    return;

  tdm_json_begin_array (&cli->writer, "warnings");
  for (size_t i = 0; doubts[i] != NULL; i++)
    tdm_json_string (&cli->writer, NULL, doubts[i]);
  tdm_json_end_array (&cli->writer);
}

static void
judge_all (TdmCli *cli, const GArray *rules, const TdmTrace *trace, const TdmTrace *baseline,
           TdmGrouping grouping)
{
  g_autoptr (TdmTable) table = tdm_ruling_table_new (rules, trace, baseline, grouping);

  tdm_cli_begin_object (cli);
  write_doubts (cli, trace, baseline);
  if (cli->json)
    tdm_json_begin_array (&cli->writer, "rules");
  else if (cli->csv)
    tdm_excerpt_write_csv (&(TdmExcerpt){ table, NULL, TDM_ALL_COLUMNS }, stdout);
  for (uint32_t row = 0; row < table->n_rows; row++)
    {
      cli->found |= !tdm_ruling_table_get (table, row)->passed;
      if (cli->json)
        write_json (cli, table, row);
      else if (!cli->csv)
        write_text (cli, tdm_ruling_table_get (table, row));
    }
  if (!cli->json)
    return;
  tdm_json_end_array (&cli->writer);
  tdm_json_boolean (&cli->writer, "passed", !cli->found);
  tdm_cli_end_object (cli);
}

static bool
run (TdmCli *cli)
{
  g_autofree char *bound = NULL;
  g_autofree char *virtual = NULL;
  g_autofree char *growth = NULL;
  g_autofree char *baseline_path = NULL;
  g_autofree char *allocations = NULL;
  g_auto (GStrv) heaps = NULL;
  TdmGrouping grouping = TDM_GROUP_BY_FAMILY;
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("max-bound", &bound, N_ ("The most that bound bytes may reach"), N_ ("SIZE")),
    TDM_TEXT_OPTION ("max-virtual", &virtual, N_ ("The most that virtual bytes may reach"), N_ ("SIZE")),
    { "max-heap", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &heaps,
      N_ ("The most that one heap’s requested bytes may reach; can be repeated"), N_ ("HEAP=SIZE") },
    TDM_TEXT_OPTION ("max-allocations", &allocations, N_ ("The most allocations that may live at once"), "N"),
    TDM_TEXT_OPTION ("baseline", &baseline_path, N_ ("The trace to measure growth against"), "OTHER"),
    TDM_TEXT_OPTION ("max-growth", &growth,
                     N_ ("How much higher than the baseline’s bound bytes may get: a size or a percentage"),
                     N_ ("SIZE")),
    TDM_BY_OPTIONS (cli),
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GArray) rules = g_array_new (FALSE, FALSE, sizeof (TdmRule));

  if (!tdm_cli_parse (cli, entries) || !add_rule (cli, rules, TDM_RULE_BOUND, 0, bound)
      || !add_rule (cli, rules, TDM_RULE_VIRTUAL, 0, virtual) || !add_heap_rules (cli, rules, heaps)
      || !add_count_rule (cli, rules, allocations))
    return false;
  if ((growth == NULL) != (baseline_path == NULL))
    return tdm_cli_refuse (cli, _ ("--baseline and --max-growth go together"));
  if (rules->len == 0 && growth == NULL)
    return tdm_cli_refuse (
        cli,
        _ ("Give at least one rule: --max-bound, --max-virtual, --max-heap, --max-allocations or --max-growth"));

  const TdmInput *input = tdm_cli_load (cli, tdm_cli_get_operand (cli, 0));
  const TdmInput *baseline = input != NULL && growth != NULL ? tdm_cli_load (cli, baseline_path) : input;
  if (baseline == NULL || !tdm_cli_parse_grouping (cli, &grouping)
      || (growth != NULL && !add_growth_rule (cli, rules, growth, baseline->trace)))
    return false;
  judge_all (cli, rules, input->trace, growth != NULL ? baseline->trace : NULL, grouping);
  return true;
}

const TdmCommand tdm_command_check = {
  "check", "TRACE", N_ ("Fail if memory passes a limit, or grew against a baseline"), 1, 1, false, run
};
