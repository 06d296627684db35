/* SPDX-License-Identifier: MIT */

#include "tdm-cli-findings.h"
#include "tdm-commands.h"

static void
write_text (const TdmCli *cli, const TdmFindings *findings, const TdmExcerpt *excerpt, bool is_narrowed)
{
  for (uint32_t i = 0; i < tdm_rows_count (excerpt->table, excerpt->rows); i++)
    {
      fputs (i > 0 ? "\n" : "", stdout);
      tdm_cli_print_finding (tdm_findings_get (findings, tdm_rows_get (excerpt->rows, i)), stdout);
    }
  if (findings->items->len > 0)
    return;

  g_autofree char *checks = tdm_findings_describe_checks (findings);
  g_autofree char *peak = tdm_trace_describe_peak (findings->trace, &cli->units);
  g_autofree char *printable = tdm_text_printable (peak);

  puts (_ ("No problems found."));
  if (!is_narrowed)
    printf ("%s\n%s\n", checks, printable);
}

/* Neither a search nor a limit lets a finding pass. */
static void
judge (TdmCli *cli, const TdmFindings *findings, TdmFindingKinds chosen)
{
  for (guint i = 0; i < findings->items->len; i++)
    cli->found |= chosen != 0 || tdm_findings_get (findings, i)->severity == TDM_SEVERITY_ERROR;
  if (cli->found)
    return;
  if (findings->trace->n_allocations == 0 && findings->trace->n_objects == 0)
    tdm_cli_message (_ ("Warning: %s"), _ ("The trace has no allocations, so there was nothing to check."));
  else if (findings->is_too_short && (chosen == 0 || chosen >> TDM_FINDING_LEAK & 1))
    tdm_cli_message (_ ("Warning: %s"), _ ("The run is too short to show a leak."));
}

static bool
run (TdmCli *cli)
{
  g_autofree char *kinds = NULL;
  g_autofree char *from_text = NULL;
  g_autofree char *to_text = NULL;
  g_autofree char *suppress = NULL;
  gboolean fail = FALSE;
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("kind", &kinds, N_ ("Look only for these kinds, such as leak"), N_ ("KIND,…")),
    TDM_FROM_OPTION (&from_text),
    TDM_TO_OPTION (&to_text),
    TDM_FLAG_OPTION ("fail", &fail, N_ ("Exit with status 1 for any error, or with --kind for any finding")),
    TDM_SUPPRESS_OPTION (&suppress),
    G_OPTION_ENTRY_NULL,
  };
  TdmFindingKinds chosen;
  uint64_t from;
  uint64_t to;

  if (!tdm_cli_parse (cli, entries)
      || !tdm_cli_parse_words (cli, TDM_WORDS (tdm_finding_words), kinds, &chosen))
    return false;

  const TdmInput *input = tdm_cli_load (cli, tdm_cli_get_operand (cli, 0));

  if (input == NULL || !tdm_cli_parse_range (cli, input, from_text, to_text, &from, &to))
    return false;

  TdmFindingKinds wanted = chosen != 0 ? chosen : TDM_ALL_FINDINGS;
  g_autoptr (TdmFindings) findings = tdm_findings_new (input->trace, wanted, from, to, &cli->units, NULL);

  if (!tdm_cli_suppress (cli, findings, wanted, suppress))
    return false;

  g_autoptr (TdmTable) table = tdm_findings_table_new (findings);
  g_autoptr (GArray) rows = NULL;
  TdmExcerpt excerpt;

  if (!tdm_cli_select (cli, table, &excerpt, &rows))
    return false;
  if (fail)
    judge (cli, findings, chosen);
  if (cli->json)
    tdm_findings_write_json (&excerpt, &cli->writer, NULL);
  else if (cli->csv || cli->columns != NULL)
    return tdm_cli_write_list (cli, table, NULL);
  else
    write_text (cli, findings, &excerpt, chosen != 0);
  return true;
}

const TdmCommand tdm_command_findings = {
  "findings", "TRACE", N_ ("Say what is wrong: leaks, crashes, full heaps and waste"), 1, 1, true, run
};
