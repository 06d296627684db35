/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-growth.h"
#include "time/tdm-snapshots.h"

/* A step of no time shows no growth, and a step back shows it as a fall: either would pass a leak. */
static bool
check_order (TdmCli *cli, const TdmInput *input, char **texts, const GArray *moments, bool is_gate)
{
  const uint64_t *ticks = (const uint64_t *) moments->data;

  for (guint i = 1; i < moments->len; i++)
    if (ticks[i] == ticks[i - 1])
      return tdm_cli_refuse (cli, _ ("“%s” and “%s” are the same moment of this trace, which ends at %s"),
                             texts[i - 1], texts[i],
                             tdm_format_time (&cli->units, input->trace->duration).text);
    else if (is_gate && ticks[i] < ticks[i - 1])
      return tdm_cli_refuse (cli, _ ("“%s” is later than “%s”; give the moments in order"), texts[i - 1],
                             texts[i]);
  return true;
}

static GArray *
list_moments (TdmCli *cli, const TdmInput *input, char **texts, bool is_gate)
{
  g_autoptr (GArray) moments = texts == NULL ? tdm_snapshots_list_times (input->snapshots)
                                             : g_array_new (FALSE, FALSE, sizeof (uint64_t));

  for (size_t i = 0; texts != NULL && texts[i] != NULL; i++)
    {
      uint64_t ticks;

      if (!tdm_cli_parse_moment (cli, input, texts[i], NULL, &ticks))
        return NULL;
      g_array_append_val (moments, ticks);
    }
  if (moments->len < TDM_GROWTH_LEAST_MOMENTS)
    {
      tdm_cli_refuse (
          cli, _ ("Growth needs three or more moments: give --at for each, or add snapshots to the trace"));
      return NULL;
    }
  return texts == NULL || check_order (cli, input, texts, moments, is_gate) ? g_steal_pointer (&moments)
                                                                            : NULL;
}

static guint
count_growing (const TdmTable *table, const GArray *rows)
{
  guint count = 0;

  for (uint32_t i = 0; i < tdm_rows_count (table, rows); i++)
    {
      TdmTrend trend = tdm_growth_table_get (table, tdm_rows_get (rows, i));

      count += trend.group != NULL && trend.verdict == TDM_VERDICT_GROWING;
    }
  return count;
}

/* A search chooses what is judged. A limit only shortens the list, and must not let a leak pass. */
static bool
judge (TdmCli *cli, const TdmTable *table)
{
  g_autoptr (GArray) matching = tdm_table_select (table, &(TdmTableQuery){ cli->search, TDM_NONE }, NULL);
  g_autoptr (GArray) shown = NULL;
  TdmExcerpt excerpt;

  if (!tdm_cli_select (cli, table, &excerpt, &shown))
    return false;

  guint unseen = count_growing (table, matching) - count_growing (table, shown);

  cli->found = count_growing (table, matching) > 0;
  if (unseen > 0)
    tdm_cli_message (
        ngettext ("%u growing group lies past --limit", "%u growing groups lie past --limit", unseen),
        unseen);
  return true;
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
  g_autoptr (GArray) moments = input != NULL ? list_moments (cli, input, at, fail) : NULL;

  if (moments == NULL || (by_site && !tdm_cli_require_stacks (cli, input)))
    return false;

  g_autoptr (TdmTable) table = tdm_growth_table_new (
      input->trace, (const uint64_t *) moments->data, moments->len,
      by_site ? TDM_GROUP_BY_CALL_SITE : TDM_GROUP_BY_NAME, unbound || tdm_cli_is_for_people (cli), NULL);
  if (table == NULL)
    return tdm_cli_refuse (cli,
                           _ ("There are too many moments for so many resources: choose fewer with --at"));
  if (fail && !judge (cli, table))
    return false;
  return cli->json ? write_json (cli, table) : tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_growth = {
  "growth", "TRACE", N_ ("Tell leaks from caches, over three or more moments"), 1, 1, true, run
};
