/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-questions.h"

static bool
run (TdmCli *cli)
{
  g_auto (TdmFilterOptions) options = { 0 };
  gboolean group = FALSE;
  gboolean objects = FALSE;
  const GOptionEntry entries[] = {
    TDM_FILTER_OPTIONS (options),
    TDM_USE_OPTIONS (options),
    TDM_TEXT_OPTION ("from", &options.from, N_ ("List all that is alive at some time from this moment on"),
                     N_ ("MOMENT")),
    TDM_TEXT_OPTION ("to", &options.to, N_ ("The last moment of that range"), N_ ("MOMENT")),
    TDM_TEXT_OPTION ("only", &options.only,
                     N_ ("Keep what the range created, destroyed, kept, or did both to (transient)"),
                     N_ ("FATE")),
    TDM_OBJECTS_OPTION (&objects),
    TDM_BY_OPTIONS (cli),
    TDM_FLAG_OPTION ("group", &group, N_ ("The same as --by name")),
    G_OPTION_ENTRY_NULL,
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  TdmResourceQuery query = { .grouping = TDM_GROUP_BY_NAME };
  g_autoptr (TdmState) state =
      input != NULL ? tdm_cli_apply_filter_options (cli, input, &options, &query.filter) : NULL;

  if (state == NULL || !tdm_cli_parse_grouping (cli, &query.grouping))
    return false;
  query.filter.with_objects |= objects;
  query.is_grouped = group || cli->by_site || cli->by != NULL;

  g_autoptr (TdmTable) table = tdm_list_resources (state, &query);

  return tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_resources = {
  .name = "resources",
  .operands = "TRACE",
  .summary = N_ ("List the resources that are alive at one moment, or in a range"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .run = run,
};
