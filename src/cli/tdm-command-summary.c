/* SPDX-License-Identifier: MIT */

#include "tdm-cli-findings.h"
#include "tdm-commands.h"

static void
print_found (const TdmFindings *findings)
{
  for (uint32_t place = 0; place < findings->items->len; place++)
    {
      const TdmFinding *finding = tdm_findings_get (findings, place);
      g_autofree char *title = tdm_text_printable (finding->title);

      if (finding->follows == TDM_NONE)
        printf ("%s%s [%s]: %s\n", place == 0 ? "\n" : "",
                _ (tdm_finding_severity_words[finding->severity].title), finding->kind->word.key, title);
    }
}

static void
print_budget (const TdmSummary *summary, TdmBudgetFit fit)
{
  g_autofree char *sentence = tdm_summary_describe_budget (summary, fit);

  putchar ('\n');
  tdm_cli_print_wrapped (sentence, "", stdout);
  for (uint32_t i = 0; i < fit.n_savings; i++)
    {
      const TdmSavingStep *saving = tdm_summary_get_saving (summary, i);
      g_autofree char *title =
          tdm_text_printable (tdm_findings_get (summary->findings, saving->finding)->title);

      printf ("  %12s  %s\n", tdm_format_size (&summary->findings->units, saving->size).text, title);
    }
}

static bool
run (TdmCli *cli)
{
  g_autofree char *budget_text = NULL;
  g_autofree char *from_text = NULL;
  g_autofree char *to_text = NULL;
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("budget", &budget_text,
                     N_ ("Say how far the peak is over this, and what would save enough"), N_ ("SIZE")),
    TDM_FROM_OPTION (&from_text),
    TDM_TO_OPTION (&to_text),
    G_OPTION_ENTRY_NULL,
  };
  uint64_t budget = 0;

  if (!tdm_cli_parse (cli, entries)
      || (budget_text != NULL && !tdm_cli_parse_size (cli, budget_text, &budget)))
    return false;

  const TdmInput *input = tdm_cli_load_ranks (cli);

  if (input == NULL)
    return false;

  TdmFindingsQuery query = tdm_cli_query_findings (cli, input, NULL);

  if (!tdm_cli_parse_range (cli, input, from_text, to_text, &query.from, &query.to))
    return false;

  g_autoptr (TdmFindings) findings = tdm_findings_new (&query, NULL);
  g_autoptr (TdmSummary) summary = tdm_summary_new (findings);
  g_autoptr (TdmTable) parts = tdm_account_table_new (&summary->peak);
  TdmBudgetFit fit = tdm_summary_fit_budget (summary, budget);

  if (cli->csv)
    return tdm_cli_write_list (cli, parts, NULL);
  if (cli->json)
    {
      tdm_cli_begin_object (cli);
      tdm_summary_write_json (summary, budget_text != NULL ? &fit : NULL, &cli->writer);
      tdm_cli_end_object (cli);
      return true;
    }
  tdm_cli_print_summary (summary, stdout);
  print_found (findings);
  if (budget_text != NULL)
    print_budget (summary, fit);
  return true;
}

const TdmCommand tdm_command_summary = {
  .name = "summary",
  .operands = "TRACE…",
  .summary = N_ ("Account for the peak and for what was gained, and say what was checked"),
  .least_operands = 1,
  .most_operands = G_MAXINT,
  .judges = true,
  .run = run,
};
