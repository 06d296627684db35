/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-details.h"
#include "tdm-event-table.h"
#include "tdm-questions.h"
#include "tdm-stack-table.h"

static bool
parse_id (TdmCli *cli, const TdmTrace *trace, uint32_t *id)
{
  const char *text = tdm_cli_get_operand (cli, 1);
  guint64 value = 0;

  if (!g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT32, &value, NULL)
      || value >= tdm_trace_count_ids (trace))
    return tdm_cli_refuse (cli, _ ("There is no resource “%s”; “tidemark-cli resources” lists the ids"),
                           text);
  *id = (uint32_t) value;
  return true;
}

static void
write_details (TdmCli *cli, const TdmState *state, uint32_t row)
{
  g_autoptr (TdmFacts) facts = tdm_state_get_resource_facts (state, row);
  g_autofree char *warning = tdm_state_get_resource_warning (state, row, &cli->units);
  g_autoptr (TdmTable) overlaps = tdm_list_overlaps (state, row);
  g_autoptr (TdmTable) history =
      tdm_list_history (state->trace, state->resources[row].id, cli->json ? NULL : &cli->units, NULL);
  g_autoptr (TdmTable) stack = tdm_stack_table_new (
      state->trace, tdm_stacks_get_of_resource (&state->trace->stacks, state->resources[row].id));

  g_array_prepend_vals (facts->items,
                        /* Translators: the label of the time that is looked at */
                        &(TdmFact){
                            .section = g_array_index (facts->items, TdmFact, 0).section,
                            .key = "ticks",
                            .title = N_ ("At"),
                            .value = tdm_cell_ticks (state->time.ticks),
                            .needs = TDM_HAS_TIME,
                        },
                        1);
  tdm_cli_begin_object (cli);
  tdm_cli_write_facts (cli, facts);
  if (cli->json)
    tdm_json_string (&cli->writer, "warning", warning);
  else if (!cli->csv && warning != NULL)
    printf ("\n%s\n", warning);
  if (tdm_cli_is_for_people (cli) && overlaps->n_rows > 0)
    printf ("\n%s", _ ("It overlaps:"));
  tdm_cli_write_aside (cli, overlaps, "overlaps");
  if (tdm_trace_has (state->trace, TDM_HAS_STACKS))
    tdm_cli_write_aside (cli, stack, "stack");
  tdm_cli_write_aside (cli, history, "history");
  tdm_cli_end_object (cli);
}

static bool
run (TdmCli *cli)
{
  g_autofree char *at = NULL;
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("at", &at, N_ ("The moment to look at (default: the last of its life)"), N_ ("MOMENT")),
    G_OPTION_ENTRY_NULL
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  uint64_t ticks;
  uint32_t id = 0;

  if (input == NULL || !parse_id (cli, input->trace, &id)
      || !tdm_cli_parse_moment (cli, input, at, "end", &ticks))
    return false;

  g_autoptr (TdmState) state = tdm_state_new (
      input->trace,
      at != NULL ? ticks : tdm_trace_clamp_to_life (input->trace, input->trace->resources[id].life, ticks));
  uint32_t row = tdm_state_find_resource (state, id);
  if (row == TDM_NONE)
    {
      g_autofree char *why = tdm_explain_absence (input->trace, id, state->time.ticks, &cli->units);

      return tdm_cli_refuse (cli, _ ("Resource %u is not there at that moment. %s"), id, why);
    }
  write_details (cli, state, row);
  return true;
}

const TdmCommand tdm_command_resource = {
  .name = "resource",
  .operands = "TRACE ID",
  .summary = N_ ("Show everything about one resource, with its history"),
  .least_operands = 2,
  .most_operands = 2,
  .lists = false,
  .run = run,
};
