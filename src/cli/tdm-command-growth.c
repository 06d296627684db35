/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-growth.h"
#include "tdm-run.h"
#include "time/tdm-snapshots.h"

/* A snapshot that is called that wins over a pattern. */
static bool
add_moments (TdmCli *cli, const TdmInput *input, const char *text, GArray *moments)
{
  uint64_t ticks;

  if (strpbrk (text, "*?") != NULL && g_utf8_validate (text, -1, NULL)
      && tdm_snapshots_find_name (input->snapshots, text) < 0)
    {
      g_autoptr (GArray) times = tdm_snapshots_list_times (input->snapshots, text);

      g_array_append_vals (moments, times->data, times->len);
      return times->len > 0 || tdm_cli_refuse (cli, _ ("No snapshot’s name matches “%s”"), text);
    }
  if (!tdm_cli_parse_moment (cli, input, text, NULL, &ticks))
    return false;
  g_array_append_val (moments, ticks);
  return true;
}

/* A step of no time shows no growth, and a step back shows it as a fall: either would pass a leak. */
static bool
check_step (TdmCli *cli, const TdmInput *input, char *const texts[2], const uint64_t ticks[2], bool is_gate)
{
  if (ticks[1] == ticks[0])
    return tdm_cli_refuse (cli, _ ("“%s” and “%s” are the same moment of this trace, which ends at %s"),
                           texts[0], texts[1], tdm_format_time (&cli->units, input->trace->duration).text);
  return !is_gate || ticks[1] > ticks[0]
         || tdm_cli_refuse (cli, _ ("“%s” is later than “%s”; give the moments in order"), texts[0],
                            texts[1]);
}

/* It is empty for the whole run. */
static GArray *
list_moments (TdmCli *cli, const TdmInput *input, char *const *texts, bool is_gate)
{
  g_autoptr (GArray) moments = texts == NULL ? tdm_snapshots_list_times (input->snapshots, NULL)
                                             : g_array_new (FALSE, FALSE, sizeof (uint64_t));

  for (size_t i = 0; texts != NULL && texts[i] != NULL; i++)
    {
      guint before = moments->len;

      if (!add_moments (cli, input, texts[i], moments)
          || (i > 0
              && !check_step (cli, input, texts + i - 1, &g_array_index (moments, uint64_t, before - 1),
                              is_gate)))
        return NULL;
    }
  if (moments->len >= TDM_GROWTH_LEAST_MOMENTS)
    return g_steal_pointer (&moments);
  if (texts == NULL)
    return g_array_set_size (g_steal_pointer (&moments), 0);
  tdm_cli_refuse (cli,
                  _ ("Growth needs three or more moments: give --at for each, or none for the whole run"));
  return NULL;
}

static guint
count_growing (const TdmTable *table, const GArray *rows)
{
  guint count = 0;

  for (uint32_t i = 0; i < tdm_rows_count (table, rows); i++)
    count += tdm_growth_table_get_verdict (table, tdm_rows_get (rows, i)) == TDM_VERDICT_GROWING;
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
      const TdmTally *tallies = tdm_group_table_get_tallies (table, tdm_rows_get (rows, i));

      tdm_json_begin_object (&cli->writer, NULL);
      tdm_excerpt_write_json_members (&excerpt, tdm_rows_get (rows, i), &cli->writer, &scratch);
      tdm_json_begin_array (&cli->writer, "bytes");
      for (uint32_t moment = 0; moment < tdm_table_get_groups (table)->groups->n_moments; moment++)
        tdm_json_signed (&cli->writer, NULL, tallies[moment].bytes);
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
  TdmGrouping grouping = TDM_GROUP_BY_FAMILY;
  const GOptionEntry entries[] = {
    { "at", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &at,
      N_ ("A moment, or a pattern for snapshots; give three or more (default: the snapshots, or the whole run)"),
      N_ ("MOMENT") },
    TDM_FLAG_OPTION ("fail", &fail, N_ ("Exit with status 1 if any group is growing")),
    TDM_FLAG_OPTION ("unbound", &unbound, N_ ("Add the row of unbound bytes to JSON and CSV too")),
    TDM_BY_OPTIONS (cli),
    G_OPTION_ENTRY_NULL,
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  g_autoptr (GArray) moments = input != NULL ? list_moments (cli, input, at, fail) : NULL;

  if (moments == NULL || !tdm_cli_parse_grouping (cli, &grouping))
    return false;

  TdmRun whole = tdm_run_over (input->trace, 0, input->trace->duration);

  if (fail && moments->len == 0 && tdm_run_is_too_short (&whole))
    return tdm_cli_refuse (cli, _ ("The run is too short to show a leak, so nothing was checked"));

  g_autoptr (TdmTable) table =
      tdm_growth_table_new (input->trace,
                            (TdmGrowthQuery){ (const uint64_t *) moments->data, moments->len, grouping,
                                              unbound || tdm_cli_is_for_people (cli) },
                            NULL);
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
