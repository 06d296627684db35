/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-frames.h"

/* Each frame with its submits inside. */
static bool
write_tree (TdmCli *cli, const TdmFrames *frames, const TdmTable *table)
{
  g_autoptr (GArray) rows = NULL;
  g_auto (TdmScratch) scratch = { 0 };
  TdmExcerpt excerpt;

  if (!tdm_cli_select (cli, table, &excerpt, &rows))
    return false;
  tdm_json_begin_array (&cli->writer, NULL);
  for (uint32_t i = 0; i < tdm_rows_count (table, rows); i++)
    {
      g_autoptr (TdmTable) submits = tdm_submit_table_new (frames, tdm_rows_get (rows, i));

      tdm_json_begin_object (&cli->writer, NULL);
      tdm_excerpt_write_json_members (&excerpt, tdm_rows_get (rows, i), &cli->writer, &scratch);
      tdm_cli_write_aside (cli, submits, "groups");
      tdm_json_end_object (&cli->writer);
    }
  tdm_json_end_array (&cli->writer);
  return true;
}

static bool
run (TdmCli *cli)
{
  gboolean submits = FALSE;
  const GOptionEntry entries[] = {
    TDM_FLAG_OPTION ("submits", &submits, N_ ("List all submits instead, also those outside any frame")),
    G_OPTION_ENTRY_NULL
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);

  if (input == NULL)
    return false;

  g_autoptr (TdmFrames) frames = tdm_frames_new (input->trace);
  g_autoptr (TdmTable) table =
      submits ? tdm_submit_table_new (frames, TDM_NONE) : tdm_frame_table_new (frames);
  if (table->n_rows == 0 && tdm_cli_is_for_people (cli))
    tdm_cli_message ("%s", submits ? _ ("This trace has no submits") : _ ("This trace has no frames"));
  return cli->json && !submits ? write_tree (cli, frames, table) : tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_frames = {
  "frames", "TRACE", N_ ("List the frames, with what each did to memory"), 1, 1, true, run
};
