/* SPDX-License-Identifier: MIT */

#include "tdm-breakdown.h"
#include "tdm-commands.h"
#include "tdm-facet.h"
#include "tdm-treemap.h"

static bool
parse_levels (TdmCli *cli, const TdmInput *input, const char *text, TdmBreakdownQuery *query)
{
  g_auto (GStrv) keys = g_strsplit (text, ",", -1);

  if (g_strv_length (keys) > TDM_BREAKDOWN_LEVELS)
    return tdm_cli_refuse (cli, _ ("--levels takes at most %d"), TDM_BREAKDOWN_LEVELS);
  for (guint i = 0; i < TDM_BREAKDOWN_LEVELS; i++)
    {
      uint32_t facet = TDM_FACET_NONE;

      if ((i < g_strv_length (keys)
           && !tdm_cli_parse_word (cli, TDM_WORDS (tdm_facet_words), keys[i], &facet))
          || (facet == TDM_FACET_CALL_SITE && !tdm_cli_require_stacks (cli, input))
          || ((tdm_facet_words[facet].needs & TDM_HAS_USES) && !tdm_cli_require_uses (cli, input)))
        return false;
      query->levels[i] = facet;
    }
  return true;
}

static bool
run (TdmCli *cli)
{
  g_auto (TdmFilterOptions) options = { 0 };
  g_autofree char *levels = NULL;
  const GOptionEntry entries[] = {
    TDM_FILTER_OPTIONS (options), TDM_USE_OPTIONS (options),
    TDM_TEXT_OPTION ("levels", &levels,
                     N_ ("What to nest (default: usage,folder,family, or for tensors role,family)"),
                     N_ ("WHAT,…")),
    G_OPTION_ENTRY_NULL
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);

  if (input == NULL)
    return false;

  TdmBreakdownQuery query = tdm_trace_get_usual_breakdown (input->trace);
  g_autoptr (TdmState) state = tdm_cli_apply_filter_options (cli, input, &options, &query.filter);

  if (state == NULL || (levels != NULL && !parse_levels (cli, input, levels, &query)))
    return false;

  g_autoptr (TdmBreakdown) tree = tdm_breakdown_new (state, &query, &cli->units);
  g_autoptr (TdmTable) table = tdm_breakdown_table_new (tree);
  g_autoptr (GArray) rows = NULL;
  TdmExcerpt excerpt;

  if (!tdm_cli_is_for_people (cli) || cli->search != NULL || cli->sort != NULL)
    return tdm_cli_write_list (cli, table, NULL);
  if (!tdm_cli_select (cli, table, &excerpt, &rows))
    return false;

  g_autoptr (GArray) groups = tdm_breakdown_list_groups (tree, 0);

  excerpt.rows = g_array_set_size (groups, MIN (groups->len, (guint) cli->limit));
  tdm_excerpt_write_text (&excerpt, &cli->units, stdout);
  return true;
}

const TdmCommand tdm_command_breakdown = {
  .name = "breakdown",
  .operands = "TRACE",
  .summary = N_ ("Show where the memory is at one moment, as a tree"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .run = run,
};
