/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-segment.h"

static bool
run (TdmCli *cli)
{
  g_autofree char *at = NULL;
  g_autofree char *heap_text = NULL;
  const GOptionEntry entries[] = {
    TDM_TEXT_OPTION ("heap", &heap_text, N_ ("The heap to lay out (default: local)"), N_ ("HEAP")),
    TDM_AT_OPTION (&at),
    G_OPTION_ENTRY_NULL,
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  uint64_t ticks;
  uint32_t heap;

  if (input == NULL
      || !tdm_cli_parse_word (cli, tdm_heap_words, TDM_N_HEAPS, heap_text != NULL ? heap_text : "local",
                              &heap)
      || !tdm_cli_parse_moment (cli, input, at, "end", &ticks))
    return false;

  g_autoptr (TdmState) state = tdm_state_new (input->trace, ticks);
  g_autoptr (TdmSegmentEvents) events = tdm_segment_events_new (input->trace, heap);
  g_autoptr (TdmSegment) segment = tdm_segment_new (state, events);
  g_autoptr (TdmFacts) facts = tdm_segment_get_facts (segment);
  g_autoptr (TdmTable) blocks = tdm_segment_table_new (segment);
  if (!tdm_cli_check_list_options (cli, blocks))
    return false;

  tdm_cli_begin_object (cli);
  if (!cli->csv)
    tdm_cli_write_facts (cli, facts);
  if (tdm_cli_is_for_people (cli))
    printf (
        segment->physical ? "\n" : "\n%s\n\n",
        _ ("The trace has no physical addresses for this heap, so its allocations are laid out end to end."));
  tdm_cli_write_list (cli, blocks, "blocks");
  tdm_cli_end_object (cli);
  return true;
}

const TdmCommand tdm_command_segment = {
  .name = "segment",
  .operands = "TRACE",
  .summary = N_ ("Show the physical layout of one heap at one moment"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .run = run,
};
