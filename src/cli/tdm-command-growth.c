/* SPDX-License-Identifier: MIT */

#include "gate/tdm-growth-gate.h"
#include "tdm-cli-findings.h"
#include "tdm-commands.h"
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

static GArray *
list_moments (TdmCli *cli, const TdmInput *input, char *const *texts, bool is_gate)
{
  g_autoptr (GArray) moments = g_array_new (FALSE, FALSE, sizeof (uint64_t));

  for (size_t i = 0; texts[i] != NULL; i++)
    {
      guint before = moments->len;

      if (!add_moments (cli, input, texts[i], moments))
        return NULL;
      if (i > 0
          && !check_step (cli, input, texts + i - 1, &g_array_index (moments, uint64_t, before - 1), is_gate))
        return NULL;
    }
  if (moments->len >= TDM_GROWTH_LEAST_MOMENTS)
    return g_steal_pointer (&moments);
  tdm_cli_refuse (cli,
                  _ ("Growth needs three or more moments: give --at for each, or none for the whole run"));
  return NULL;
}

static bool
refuse_many_moments (TdmCli *cli)
{
  return tdm_cli_refuse (cli, _ ("There are too many moments for so many resources: choose fewer with --at"));
}

/* A search chooses what is judged. The list may not show all of that: it is of one device, may be cut by a
 * limit, and may be of snapshots that missed the leak. */
static bool
judge (TdmCli *cli, const TdmInput *input, TdmGrowthQuery query)
{
  g_autofree char *obstacle = NULL;
  g_autofree char *rank_obstacle = NULL;
  TdmGate gate = { .traces = input->devices };
  bool is_any_judged = false;

  for (guint i = 0; i < input->devices->len; i++)
    {
      const TdmTrace *trace = input->devices->pdata[i];
      g_autoptr (GPtrArray) growing = tdm_growth_gate_list_growing (trace, query, cli->search);

      if (growing == NULL)
        return refuse_many_moments (cli);

      g_autofree char *own_obstacle = tdm_growth_gate_find_obstacle (trace, query, cli->search);

      is_any_judged |= own_obstacle == NULL;
      /* One file can have a device that was hardly used, but every rank should have trained. */
      if (own_obstacle != NULL && trace->origin.is_rank && cli->search == NULL && rank_obstacle == NULL)
        rank_obstacle = g_strdup_printf (_ ("Device %u: %s"), trace->origin.device, own_obstacle);
      if (obstacle == NULL)
        obstacle = g_steal_pointer (&own_obstacle);
      gate.found |= growing->len > 0;
      if (growing->len > 0 && input->devices->len > 1)
        tdm_cli_message (_ ("“%s” keeps growing on device %u"), (char *) growing->pdata[0],
                         trace->origin.device);
      else if (growing->len > 0)
        tdm_cli_message (_ ("“%s” keeps growing"), (char *) growing->pdata[0]);
    }
  gate.obstacle = is_any_judged ? rank_obstacle : obstacle;
  return tdm_cli_apply_gate (cli, &gate);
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
    TDM_REPEATED_OPTION (
        "at", &at,
        N_ ("A moment, or a pattern for snapshots; give three or more (default: the snapshots, or the whole run)"),
        N_ ("MOMENT")),
    TDM_FLAG_OPTION ("fail", &fail, N_ ("Exit with status 1 if any group is growing")),
    TDM_FLAG_OPTION ("unbound", &unbound, N_ ("Add the row of unbound bytes to JSON and CSV too")),
    TDM_BY_OPTIONS (cli),
    G_OPTION_ENTRY_NULL,
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  g_autoptr (GArray) moments = NULL;

  if (input == NULL || !tdm_cli_parse_grouping (cli, &grouping))
    return false;
  cli->refuses_ambiguous_moments = true;
  if (at != NULL)
    {
      moments = list_moments (cli, input, at, fail);
      if (moments == NULL)
        return false;
    }

  TdmGrowthQuery query = { .moments = moments,
                           .snapshots = input->snapshots,
                           .grouping = grouping,
                           .with_unbound = unbound || tdm_cli_is_for_people (cli) };
  g_autoptr (TdmTable) table = tdm_growth_table_new (input->trace, query, NULL);

  if (table == NULL)
    return refuse_many_moments (cli);
  if (!tdm_cli_check_list_options (cli, table) || (fail && !judge (cli, input, query)))
    return false;
  return cli->json ? write_json (cli, table) : tdm_cli_write_list (cli, table, NULL);
}

const TdmCommand tdm_command_growth = {
  .name = "growth",
  .operands = "TRACE",
  .summary = N_ ("Tell leaks from caches, over three or more moments"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .judges = true,
  .run = run,
};
