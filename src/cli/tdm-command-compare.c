/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-comparison.h"

static void
write_presences (TdmCli *cli, const TdmComparison *comparison)
{
  static const TdmWord resources = { .key = "resources",
                                     .title = N_ ("Resources"),
                                     .noun = TDM_NOUN_RESOURCES };
  TdmTally tallies[TDM_N_PRESENCES];
  g_autoptr (TdmFacts) facts = tdm_facts_new ();

  tdm_comparison_tally (comparison, tallies);
  for (TdmPresence presence = 0; presence < TDM_N_PRESENCES; presence++)
    {
      tdm_facts_begin_section (facts, &tdm_presence_words[presence]);
      tdm_facts_add_word (facts, &resources, tdm_cell_count (tallies[presence].count));
      tdm_facts_add (facts, "size_bytes", N_ ("Size"), tdm_cell_bytes (tallies[presence].bytes));
    }
  if (!cli->json)
    putchar ('\n');
  tdm_cli_write_facts (cli, facts);
}

static void
write_summary (TdmCli *cli, const TdmComparison *comparison, const TdmTable *groups)
{
  const TdmState *base = comparison->base;
  const TdmState *diff = comparison->diff;
  TdmUnits diff_units = tdm_trace_get_units (diff->trace, &cli->units);

  if (cli->json)
    {
      tdm_cli_write_totals (cli, "base", tdm_cell_ticks (base->time.ticks), &base->totals, false);
      tdm_cli_write_totals (cli, "diff", tdm_cell_ticks (diff->time.ticks), &diff->totals, false);
    }
  else
    printf (_ ("Change from %s (base) to %s (diff)\n\n"),
            tdm_format_time (&cli->units, base->time.ticks).text,
            tdm_format_time (&diff_units, diff->time.ticks).text);
  tdm_cli_write_totals (cli, "delta", tdm_cell_count_change (diff->time.ticks - base->time.ticks),
                        &comparison->delta, true);
  if (tdm_comparison_is_of_one_trace (comparison))
    write_presences (cli, comparison);
  if (!cli->json)
    printf ("\n%s\n", groups->n_rows > 0 ? _ ("Groups that changed") : _ ("No group changed."));
}

/* A dump has only one moment, which need not be named. */
static bool
lacks_moment (const TdmInput *input, const char *text)
{
  return text == NULL && tdm_trace_has (input->trace, TDM_HAS_TIME);
}

static bool
run (TdmCli *cli)
{
  g_autofree char *base_text = NULL;
  g_autofree char *diff_text = NULL;
  TdmGrouping grouping = TDM_GROUP_BY_NAME;
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("base", &base_text, N_ ("The moment in TRACE to compare from"), N_ ("MOMENT")),
    TDM_TEXT_OPTION ("diff", &diff_text, N_ ("The moment to compare to, in OTHER if that is given"),
                     N_ ("MOMENT")),
    TDM_BY_OPTIONS (cli),
    G_OPTION_ENTRY_NULL,
  };
  uint64_t base_ticks;
  uint64_t diff_ticks;

  if (!tdm_cli_parse (cli, entries))
    return false;

  const char *other = tdm_cli_get_operand (cli, 1);

  /* One trace always needs both, so this is refused before a long load. */
  if (other == NULL && (base_text == NULL || diff_text == NULL))
    return tdm_cli_refuse (cli, _ ("Give both --base and --diff"));

  const TdmInput *base = tdm_cli_load (cli, tdm_cli_get_operand (cli, 0));

  if (base == NULL)
    return false;

  const TdmInput *diff = other != NULL ? tdm_cli_load (cli, other) : base;

  if (diff == NULL)
    return false;
  if (lacks_moment (base, base_text) || lacks_moment (diff, diff_text))
    return tdm_cli_refuse (cli, _ ("Give both --base and --diff"));
  if (!tdm_cli_parse_grouping (cli, &grouping)
      || !tdm_cli_parse_moment (cli, base, base_text, "end", &base_ticks)
      || !tdm_cli_parse_moment (cli, diff, diff_text, "end", &diff_ticks))
    return false;

  g_autoptr (TdmComparison) comparison =
      tdm_comparison_new (base->trace, base_ticks, diff->trace, diff_ticks);
  g_autoptr (TdmTable) groups = tdm_comparison_group (comparison, grouping);

  if (!tdm_cli_check_list_options (cli, groups))
    return false;
  if (base == diff && base_ticks > diff_ticks)
    tdm_cli_message (_ ("The base is the later moment, so what was freed shows as an increase"));
  tdm_cli_begin_object (cli);
  if (!cli->csv)
    write_summary (cli, comparison, groups);
  if (groups->n_rows > 0 || !tdm_cli_is_for_people (cli))
    tdm_cli_write_list (cli, groups, "groups");
  tdm_cli_end_object (cli);
  return true;
}

const TdmCommand tdm_command_compare = {
  .name = "compare",
  .operands = "TRACE [OTHER]",
  .summary = N_ ("Show what changed between two moments, of one trace or of two"),
  .least_operands = 1,
  .most_operands = 2,
  .lists = true,
  .run = run,
};
