/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-finding.h"

static bool
run (TdmCli *cli)
{
  const TdmInput *input = tdm_cli_begin (cli, NULL);

  if (input == NULL)
    return false;
  if (input->trace->system.crash == NULL)
    return tdm_cli_refuse (cli, _ ("This trace is not a crash dump, nor a recording of a lost device"));

  g_autoptr (TdmTable) table = tdm_marker_table_new (input->trace);

  return tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_markers = {
  .name = "markers",
  .operands = "TRACE",
  .summary = N_ ("List how far the GPU had got when it crashed"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .run = run,
};
