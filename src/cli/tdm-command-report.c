/* SPDX-License-Identifier: MIT */

#include "report/tdm-report.h"
#include "tdm-cli-findings.h"
#include "tdm-commands.h"
#include "tdm-output.h"

static bool
run (TdmCli *cli)
{
  g_autofree char *output = NULL;
  g_auto (GStrv) suppress = NULL;
  gboolean full_paths = FALSE;
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("output", &output,
                     N_ ("The .html or .md file to write, or “-” for Markdown on standard output"),
                     N_ ("FILE")),
    TDM_SUPPRESS_OPTION (&suppress),
    TDM_FLAG_OPTION ("full-paths", &full_paths, N_ ("Keep home folders and long paths as they are")),
    G_OPTION_ENTRY_NULL,
  };
  TdmDocumentFormat format = TDM_DOCUMENT_MARKDOWN;

  if (!tdm_cli_parse (cli, entries))
    return false;
  if (output == NULL)
    return tdm_cli_refuse (cli, _ ("Give --output"));
  if (!g_str_equal (output, "-") && !tdm_document_find_format (output, &format))
    return tdm_cli_refuse (cli, _ ("A report’s name must end in .html or .md"));

  for (guint i = 0; tdm_cli_get_operand (cli, i) != NULL; i++)
    if (tdm_cli_load (cli, tdm_cli_get_operand (cli, i)) == NULL)
      return false;

  /* Of two traces the first is the base, as in a comparison. */
  const TdmInput *input = &cli->inputs[cli->n_inputs - 1];
  const TdmInput *baseline = cli->n_inputs > 1 ? &cli->inputs[0] : NULL;
  g_autoptr (TdmFindings) findings =
      tdm_cli_find (cli, tdm_cli_query_findings (cli, input, baseline), suppress);
  g_autoptr (GFile) file = g_file_new_for_path (output);
  TdmReport report = {
    .format = format, .findings = findings, .snapshots = input->snapshots, .keeps_paths = full_paths
  };

  if (findings == NULL)
    return false;
  if (g_str_equal (output, "-"))
    tdm_report_write (stdout, &report);
  else if (!tdm_output_save (
               file, format == TDM_DOCUMENT_HTML ? TDM_OUTPUT_HTML_REPORT : TDM_OUTPUT_MARKDOWN_REPORT,
               tdm_report_write, &report, NULL, &cli->error))
    return tdm_cli_fail_to_write (cli, output);
  return true;
}

const TdmCommand tdm_command_report = {
  .name = "report",
  .operands = "TRACE [OTHER]",
  .summary = N_ ("Write the summary, the findings and the graph as HTML or Markdown"),
  .least_operands = 1,
  .most_operands = 2,
  .judges = true,
  .run = run,
};
