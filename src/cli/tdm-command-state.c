/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"

static bool
run (TdmCli *cli)
{
  g_autofree char *at = NULL;
  const GOptionEntry entries[] = { TDM_AT_OPTION (&at), G_OPTION_ENTRY_NULL };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  uint64_t ticks;

  if (input == NULL || !tdm_cli_parse_moment (cli, input, at, "end", &ticks))
    return false;

  TdmTotals totals = tdm_ledger_get_totals_at (&input->trace->ledger, ticks);
  tdm_cli_write_totals (cli, NULL, tdm_cell_ticks (ticks), &totals, false);
  return true;
}

const TdmCommand tdm_command_state = {
  .name = "state",
  .operands = "TRACE",
  .summary = N_ ("Show the totals at one moment, by heap and by usage"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = false,
  .run = run,
};
