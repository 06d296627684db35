/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-growth.h"
#include "tdm-snapshots.h"

static bool
list_moments (TdmCli *cli, const TdmInput *input, char **texts, GArray *moments)
{
  for (guint i = 0; texts == NULL && i < input->snapshots->len; i++)
    g_array_append_val (moments, tdm_snapshots_get (input->snapshots, i)->ticks);
  for (size_t i = 0; texts != NULL && texts[i] != NULL; i++)
    {
      uint64_t ticks;

      if (!tdm_cli_parse_moment (cli, input, texts[i], NULL, &ticks))
        return false;
      g_array_append_val (moments, ticks);
    }
  return moments->len >= TDM_GROWTH_LEAST_MOMENTS
         || tdm_cli_refuse (
             cli,
             _ ("Growth needs three or more moments: give --at for each, or add snapshots to the trace"));
}

static bool
write_json (TdmCli *cli, const TdmTable *table)
{
  g_autoptr (GArray) rows = NULL;
  g_auto (TdmScratch) scratch = { 0 };
  TdmExcerpt excerpt;

  if (!tdm_cli_select (cli, table, &excerpt, &rows))
    return false;
  tdm_json_begin_array (&cli->writer, NULL);
  for (uint32_t i = 0; i < tdm_rows_count (table, rows); i++)
    {
      TdmTrend trend = tdm_growth_table_get (table, tdm_rows_get (rows, i));

      tdm_json_begin_object (&cli->writer, NULL);
      tdm_excerpt_write_json_members (&excerpt, tdm_rows_get (rows, i), &cli->writer, &scratch);
      tdm_json_begin_array (&cli->writer, "bytes");
      for (uint32_t moment = 0; moment < trend.n_moments; moment++)
        tdm_json_signed (&cli->writer, NULL, trend.tallies[moment].bytes);
      tdm_json_end_array (&cli->writer);
      tdm_json_end_object (&cli->writer);
    }
  tdm_json_end_array (&cli->writer);
  return true;
}

static bool
run (TdmCli *cli)
{
  g_auto (GStrv) at = NULL;
  gboolean fail = FALSE;
  gboolean unbound = FALSE;
  gboolean by_site = FALSE;
  const GOptionEntry entries[] = {
    { "at", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &at,
      N_ ("A moment; give three or more (default: the snapshots)"), N_ ("MOMENT") },
    TDM_FLAG_OPTION ("fail", &fail, N_ ("Exit with status 1 if any group is growing")),
    TDM_FLAG_OPTION ("unbound", &unbound, N_ ("Add the row of unbound bytes to JSON and CSV too")),
    TDM_BY_SITE_OPTION (&by_site),
    G_OPTION_ENTRY_NULL,
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  g_autoptr (GArray) moments = g_array_new (FALSE, FALSE, sizeof (uint64_t));

  if (input == NULL || (by_site && !tdm_cli_require_stacks (cli, input))
      || !list_moments (cli, input, at, moments))
    return false;

  g_autoptr (TdmTable) table = tdm_growth_table_new (
      input->trace, (const uint64_t *) moments->data, moments->len,
      by_site ? TDM_GROUP_BY_CALL_SITE : TDM_GROUP_BY_NAME, unbound || tdm_cli_is_for_people (cli), NULL);
  if (table == NULL)
    return tdm_cli_refuse (cli,
                           _ ("There are too many moments for so many resources: choose fewer with --at"));
  for (uint32_t row = 0; fail && row < table->n_rows; row++)
    cli->found |= tdm_growth_table_get (table, row).group != NULL
                  && tdm_growth_table_get (table, row).verdict == TDM_VERDICT_GROWING;
  return cli->json ? write_json (cli, table) : tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_growth = {
  "growth", "TRACE", N_ ("Tell leaks from caches, over three or more moments"), 1, 1, true, run
};
