/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-notice-table.h"

static bool
run (TdmCli *cli)
{
  g_autofree char *id = NULL;
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("id", &id, N_ ("Keep only the messages with this id"), "ID"), G_OPTION_ENTRY_NULL
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);

  if (input == NULL || (input->trace->journal.messages.length == 0 && !tdm_cli_require_calls (cli, input)))
    return false;

  uint32_t group = id != NULL ? tdm_trace_find_message_group (input->trace, id) : TDM_NONE;

  if (id != NULL && group == TDM_NONE)
    return tdm_cli_refuse (cli, _ ("No message has the id “%s”; “tidemark-cli info” lists the ids"), id);

  g_autoptr (TdmTable) table = tdm_message_table_new (input->trace, group);

  return tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_messages = {
  .name = "messages",
  .operands = "TRACE",
  .summary = N_ ("List what the driver and the validation layer said during a recording"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .run = run,
};
