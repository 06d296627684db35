/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-symbols.h"

static bool
run (TdmCli *cli)
{
  g_auto (GStrv) folders = NULL;
  gboolean asks_servers = FALSE;
  const GOptionEntry entries[] = {
    {
        .long_name = "from",
        .short_name = 0,
        .flags = 0,
        .arg = G_OPTION_ARG_FILENAME_ARRAY,
        .arg_data = &folders,
        .description = N_ ("Look for programs and libraries in this folder first; can be repeated"),
        .arg_description = N_ ("FOLDER"),
    },
    TDM_FLAG_OPTION ("debuginfod", &asks_servers,
                     N_ ("Ask the symbol servers that DEBUGINFOD_URLS names too")),
    G_OPTION_ENTRY_NULL,
  };
  TdmSymbolCounts counts;

  if (!tdm_cli_parse (cli, entries) || (asks_servers && !tdm_symbol_servers_allow (&cli->error)))
    return false;
  if (!tdm_resolve_symbols (tdm_cli_get_operand (cli, 0), (const char *const *) folders, &counts, NULL,
                            &cli->error))
    {
      g_autofree char *shown = g_filename_display_name (tdm_cli_get_operand (cli, 0));

      g_prefix_error (&cli->error, _ ("Cannot add symbols to “%s”: "), shown);
      return false;
    }

  g_autoptr (TdmFacts) facts = tdm_facts_new ();

  tdm_facts_add (facts, "addresses", N_ ("Return addresses"), tdm_cell_count (counts.n_frames));
  tdm_facts_add (facts, "with_function", N_ ("With a function"), tdm_cell_count (counts.n_named));
  tdm_facts_add (facts, "with_line", N_ ("With a line"), tdm_cell_count (counts.n_with_line));
  tdm_cli_begin_object (cli);
  tdm_cli_write_facts (cli, facts);
  tdm_cli_end_object (cli);
  return true;
}

const TdmCommand tdm_command_symbolize = {
  .name = "symbolize",
  .operands = "TRACE",
  .summary = N_ ("Store the functions and lines that a recording’s stacks still lack"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = false,
  .run = run,
};
