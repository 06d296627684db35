/* SPDX-License-Identifier: MIT */

#include "report/tdm-report.h"
#include "tdm-cli-findings.h"
#include "tdm-commands.h"
#include "tdm-output.h"

static bool
run (TdmCli *cli)
{
  g_autofree char *output = NULL;
  g_autofree char *suppress = NULL;
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("output", &output,
                     N_ ("The .html or .md file to write, or “-” for Markdown on standard output"),
                     N_ ("FILE")),
    TDM_SUPPRESS_OPTION (&suppress),
    G_OPTION_ENTRY_NULL,
  };
  TdmDocumentFormat format = TDM_DOCUMENT_MARKDOWN;

  if (!tdm_cli_parse (cli, entries))
    return false;
  if (output == NULL)
    return tdm_cli_refuse (cli, _ ("Give --output"));
  if (!g_str_equal (output, "-") && !tdm_document_find_format (output, &format))
    return tdm_cli_refuse (cli, _ ("A report’s name must end in .html or .md"));

  const TdmInput *input = tdm_cli_load (cli, tdm_cli_get_operand (cli, 0));
  const TdmInput *other = input != NULL && tdm_cli_get_operand (cli, 1) != NULL
                              ? tdm_cli_load (cli, tdm_cli_get_operand (cli, 1))
                              : input;

  if (other == NULL)
    return false;

  g_autoptr (TdmFindings) findings =
      tdm_findings_new (input->trace, TDM_ALL_FINDINGS, 0, input->trace->duration, &cli->units, NULL);
  g_autoptr (GFile) file = g_file_new_for_path (output);
  TdmReport report = { format, cli->units, findings, input->snapshots, other != input ? other->trace : NULL };

  if (!tdm_cli_suppress (cli, findings, TDM_ALL_FINDINGS, suppress))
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
  "report",
  "TRACE [OTHER]",
  N_ ("Write the findings, the graph and the breakdown as HTML or Markdown"),
  1,
  2,
  false,
  run
};
