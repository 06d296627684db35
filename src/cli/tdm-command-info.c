/* SPDX-License-Identifier: MIT */

#include "describe/tdm-info.h"
#include "tdm-commands.h"
#include "tdm-notice-table.h"

static bool
run (TdmCli *cli)
{
  const TdmInput *input = tdm_cli_begin (cli, NULL);

  if (input == NULL)
    return false;

  g_autoptr (TdmFacts) facts = tdm_trace_get_info (input->trace);
  g_autoptr (TdmTable) experiments = tdm_experiments_table_new (input->trace);
  g_autoptr (TdmTable) damage = tdm_damage_table_new (input->trace);
  g_autoptr (TdmTable) notices = tdm_notice_table_new (input->trace);

  tdm_cli_begin_object (cli);
  tdm_cli_write_facts (cli, facts);
  tdm_cli_write_aside (cli, experiments, "driver_experiments");
  tdm_cli_write_aside (cli, damage, "damage");
  tdm_cli_write_aside (cli, notices, "notices");
  tdm_cli_end_object (cli);
  return true;
}

const TdmCommand tdm_command_info = {
  .name = "info",
  .operands = "TRACE",
  .summary = N_ ("Describe the trace and the machine that it was taken on"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = false,
  .run = run,
};
