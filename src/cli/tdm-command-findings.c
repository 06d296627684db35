/* SPDX-License-Identifier: MIT */

#include "gate/tdm-baseline.h"
#include "tdm-cli-findings.h"
#include "tdm-commands.h"

typedef struct
{
  GStrv kinds;
  char *severity;
  char *from;
  char *to;
  char *baseline;
  GStrv suppress;
  gboolean fail;
} Options;

static void
options_clear (Options *self)
{
  g_strfreev (self->kinds);
  g_free (self->severity);
  g_free (self->from);
  g_free (self->to);
  g_free (self->baseline);
  g_strfreev (self->suppress);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static bool
parse_kinds (TdmCli *cli, char *const *lists, TdmFindingKinds *kinds)
{
  *kinds = lists == NULL ? TDM_ALL_FINDING_KINDS : 0;
  for (size_t i = 0; lists != NULL && lists[i] != NULL; i++)
    {
      g_auto (GStrv) keys = g_strsplit (lists[i], ",", -1);

      if (keys[0] == NULL)
        return tdm_cli_refuse (cli, _ ("--kind needs at least one kind"));
      for (size_t j = 0; keys[j] != NULL; j++)
        {
          const TdmFindingKind *kind = tdm_finding_kind_parse (keys[j], &cli->error);

          if (kind == NULL)
            return false;
          *kinds |= tdm_finding_kind_get_bit (kind);
        }
    }
  return true;
}

static void
write_text (const TdmCli *cli, const TdmFindings *findings, const TdmExcerpt *excerpt, bool is_narrowed)
{
  uint32_t n_rows = tdm_rows_count (excerpt->table, excerpt->rows);

  if (is_narrowed)
    {
      g_autofree char *checks = tdm_findings_describe_checks (findings);

      tdm_cli_print_wrapped (checks, "", stdout);
    }
  else
    {
      g_autoptr (TdmSummary) summary = tdm_summary_new (findings);

      tdm_cli_print_summary (summary, stdout);
    }
  for (uint32_t i = 0; i < n_rows; i++)
    {
      uint32_t place = tdm_rows_get (excerpt->rows, i);

      /* A follower is under its lead, unless a search may have left that out. */
      if (tdm_findings_get (findings, place)->follows != TDM_NONE && cli->search == NULL)
        continue;
      putchar ('\n');
      tdm_cli_print_finding (findings, place, stdout);
    }
}

/* Neither a search nor a limit lets a finding pass. */
static bool
judge (TdmCli *cli, const TdmFindings *findings, const Options *options, const char *baseline_obstacle)
{
  TdmFindingsGate rule = { .names_kinds = options->kinds != NULL,
                           .names_severity = options->severity != NULL,
                           .least_severe = findings->least_severe };
  g_autofree char *obstacle = tdm_findings_gate_find_obstacle (rule, findings);
  TdmGate gate = { .traces = cli->inputs[0].devices,
                   .baselines = cli->n_inputs > 1 ? cli->inputs[1].devices : NULL,
                   .found = baseline_obstacle == NULL && tdm_findings_gate_fails (rule, findings),
                   .obstacle = baseline_obstacle != NULL ? baseline_obstacle : obstacle };
  g_autofree char *unjudged = tdm_findings_describe_unjudged_devices (findings);

  if (unjudged != NULL && g_strcmp0 (unjudged, obstacle) != 0)
    tdm_cli_message (_ ("Warning: %s"), unjudged);
  return tdm_cli_apply_gate (cli, &gate);
}

static bool
load (TdmCli *cli, const Options *options, TdmFindingsQuery *query)
{
  TdmFindingKinds kinds;
  uint32_t least_severe = TDM_FINDING_NOTE;

  if (!parse_kinds (cli, options->kinds, &kinds)
      || (options->severity != NULL
          && !tdm_cli_parse_word (cli, TDM_WORDS (tdm_finding_severity_words), options->severity,
                                  &least_severe)))
    return false;

  const TdmInput *input = tdm_cli_load_ranks (cli);

  if (input == NULL || (options->baseline != NULL && tdm_cli_load (cli, options->baseline) == NULL))
    return false;
  *query = tdm_cli_query_findings (cli, input, options->baseline != NULL ? &cli->inputs[1] : NULL);
  query->kinds = kinds;
  query->least_severe = least_severe;
  return tdm_cli_parse_range (cli, input, options->from, options->to, &query->from, &query->to);
}

static bool
run (TdmCli *cli)
{
  g_auto (Options) options = { 0 };
  const GOptionEntry entries[] = {
    TDM_REPEATED_OPTION ("kind", &options.kinds, N_ ("List only these kinds, such as leak"), N_ ("KIND,…")),
    TDM_TEXT_OPTION ("severity", &options.severity,
                     N_ ("List only what is at least an error, a warning or advice"), N_ ("LEVEL")),
    TDM_FROM_OPTION (&options.from),
    TDM_TO_OPTION (&options.to),
    TDM_TEXT_OPTION ("baseline", &options.baseline, N_ ("Mark what is new, worse or fixed since this trace"),
                     "OTHER"),
    TDM_FLAG_OPTION ("fail", &options.fail,
                     N_ ("Exit with status 1 for any error, or with --kind or --severity for any finding")),
    TDM_SUPPRESS_OPTION (&options.suppress),
    G_OPTION_ENTRY_NULL,
  };
  TdmFindingsQuery query;

  if (!tdm_cli_parse (cli, entries))
    return false;
  cli->refuses_ambiguous_moments = options.fail;
  if (!load (cli, &options, &query))
    return false;

  g_autofree char *baseline_obstacle =
      query.baseline != NULL ? tdm_baseline_find_obstacle (query.baseline, query.trace) : NULL;

  if (baseline_obstacle != NULL && !options.fail)
    return tdm_cli_refuse (cli, "%s", baseline_obstacle);

  g_autoptr (TdmFindings) findings = tdm_cli_find (cli, query, options.suppress);

  if (findings == NULL)
    return false;

  g_autoptr (TdmTable) table = tdm_findings_table_new (findings);
  g_autoptr (GArray) rows = NULL;
  TdmExcerpt excerpt;

  if (!tdm_cli_select (cli, table, &excerpt, &rows)
      || (options.fail && !judge (cli, findings, &options, baseline_obstacle)))
    return false;
  if (cli->json)
    tdm_findings_write_json (&excerpt, &cli->writer, NULL);
  else if (cli->csv || cli->columns != NULL)
    return tdm_cli_write_list (cli, table, NULL);
  else
    write_text (cli, findings, &excerpt, options.kinds != NULL);
  return true;
}

static void
list_kinds (GString *help)
{
  g_string_append_printf (help, "%s\n", _ ("Kinds of finding:"));
  for (size_t i = 0; i < TDM_N_FINDING_KINDS; i++)
    g_string_append_printf (help, "  %-18s %s\n", tdm_finding_kinds[i]->word.key,
                            _ (tdm_finding_kinds[i]->word.explanation));
  g_string_append_c (help, '\n');
}

const TdmCommand tdm_command_findings = {
  .name = "findings",
  .operands = "TRACE…",
  .summary = N_ ("Say what is wrong: leaks, crashes, full heaps and waste"),
  .least_operands = 1,
  .most_operands = G_MAXINT,
  .lists = true,
  .judges = true,
  .run = run,
  .add_help = list_kinds,
};
