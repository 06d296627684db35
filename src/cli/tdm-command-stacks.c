/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-flame.h"

static bool
run (TdmCli *cli)
{
  g_autofree char *at = NULL;
  g_autofree char *since = NULL;
  gboolean allocations = FALSE;
  gboolean folded = FALSE;
  const GOptionEntry entries[] = {
    TDM_AT_OPTION (&at),
    TDM_TEXT_OPTION ("base", &since, N_ ("Show the change since this moment"), N_ ("MOMENT")),
    TDM_FLAG_OPTION ("allocations", &allocations, N_ ("Count allocations rather than resources")),
    TDM_FLAG_OPTION ("folded", &folded, N_ ("Write a line for each stack, for flame graph tools")),
    G_OPTION_ENTRY_NULL,
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  uint64_t ticks;
  uint64_t base_ticks;

  if (input == NULL || !tdm_cli_require_stacks (cli, input)
      || !tdm_cli_parse_moment (cli, input, at, "end", &ticks)
      || !tdm_cli_parse_moment (cli, input, since, "start", &base_ticks))
    return false;
  if (folded && !tdm_cli_is_for_people (cli))
    return tdm_cli_refuse (cli, _ ("Choose one of --folded, --json and --csv"));

  g_autoptr (TdmState) state = tdm_state_new (input->trace, ticks);
  g_autoptr (TdmState) base = since != NULL ? tdm_state_new (input->trace, base_ticks) : NULL;
  g_autoptr (TdmFlame) flame = tdm_flame_new (state, base, allocations);
  g_autoptr (TdmTable) table = tdm_flame_table_new (flame);

  if (!folded)
    return tdm_cli_write_list (cli, table, NULL);
  tdm_flame_write_folded (flame, stdout);
  return true;
}

const TdmCommand tdm_command_stacks = {
  .name = "stacks",
  .operands = "TRACE",
  .summary = N_ ("Show live bytes by call stack, or their change"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .run = run,
};
