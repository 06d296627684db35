/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-questions.h"

static bool
run (TdmCli *cli)
{
  g_auto (TdmFilterOptions) options = { 0 };
  const GOptionEntry entries[] = { TDM_FILTER_OPTIONS (options), G_OPTION_ENTRY_NULL };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  TdmFilter filter;
  g_autoptr (TdmState) state =
      input != NULL ? tdm_cli_apply_filter_options (cli, input, &options, &filter) : NULL;

  if (state == NULL)
    return false;

  g_autoptr (TdmTable) table = tdm_list_allocations (state, &filter);
  g_autofree char *aliasing = tdm_state_describe_aliasing (state, &cli->units);

  if (!tdm_cli_write_list (cli, table, NULL))
    return false;
  if (tdm_cli_is_for_people (cli) && cli->columns == NULL && aliasing != NULL)
    printf ("\n%s\n", aliasing);
  return true;
}

const TdmCommand tdm_command_allocations = {
  .name = "allocations",
  .operands = "TRACE",
  .summary = N_ ("List the allocations that are alive at one moment"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .run = run,
};
