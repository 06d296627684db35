/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-group-table.h"

static bool
run (TdmCli *cli)
{
  g_auto (TdmFilterOptions) options = { 0 };
  gboolean group = FALSE;
  gboolean by_site = FALSE;
  const GOptionEntry entries[] = {
    TDM_FILTER_OPTIONS (options),
    TDM_FLAG_OPTION ("group", &group,
                     N_ ("Fold resources with one usage and name, or description, into a row")),
    TDM_BY_SITE_OPTION (&by_site),
    G_OPTION_ENTRY_NULL,
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  TdmFilter filter;
  g_autoptr (TdmState) state =
      input != NULL ? tdm_cli_apply_filter_options (cli, input, &options, &filter) : NULL;

  if (state == NULL || (by_site && !tdm_cli_require_stacks (cli, input)))
    return false;

  g_autoptr (GArray) rows = tdm_state_filter_resources (state, &filter);
  g_autoptr (TdmTable) resources = tdm_resource_table_new (state, rows);
  g_autoptr (TdmTable) table =
      group || by_site ? tdm_group_table_new (resources, by_site ? TDM_GROUP_BY_CALL_SITE : TDM_GROUP_BY_NAME)
                       : tdm_table_ref (resources);

  return tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_resources = {
  "resources", "TRACE", N_ ("List the resources that are alive at one moment"), 1, 1, true, run
};
