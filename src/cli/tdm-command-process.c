/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-process.h"

static bool
run (TdmCli *cli)
{
  gboolean heaps = FALSE;
  const GOptionEntry entries[] = { TDM_FLAG_OPTION ("heaps", &heaps,
                                                    N_ ("List each Vulkan heap’s usage and budget instead")),
                                   G_OPTION_ENTRY_NULL };
  const TdmInput *input = tdm_cli_begin (cli, entries);

  if (input == NULL
      || ((!heaps || input->trace->journal.samples.length == 0) && !tdm_cli_require_calls (cli, input)))
    return false;

  g_autoptr (TdmTable) table = (heaps ? tdm_budget_table_new : tdm_process_table_new) (input->trace);

  if (heaps && table->n_rows == 0 && tdm_cli_is_for_people (cli))
    tdm_cli_message ("%s", _ ("The driver did not report its heaps’ budgets"));
  return tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_process = {
  .name = "process",
  .operands = "TRACE",
  .summary = N_ ("List the recorded process’s own memory over time"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .run = run,
};
