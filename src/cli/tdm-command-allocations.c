/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"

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

  g_autoptr (GArray) rows = tdm_state_filter_allocations (state, &filter);
  g_autoptr (TdmTable) table = tdm_allocation_table_new (state, rows);
  return tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_allocations = {
  "allocations", "TRACE", N_ ("List the allocations that are alive at one moment"), 1, 1, true, run
};
