/* SPDX-License-Identifier: MIT */

/* Families that stay alive for most of the run without being used. */

#include "rules/tdm-use-rules.h"

#include "tdm-group-table.h"
#include "tdm-resource-table.h"

#define MOST_FAMILIES 10

/* Whether it lives on for most of the rounds after the last use of its bytes in the whole trace. */
static bool
is_unused (const TdmAnalysis *self, uint32_t id)
{
  const TdmTrace *trace = self->trace;
  TdmSpan life = trace->resources[id].life;
  TdmInstant last = tdm_uses_get_last (&trace->uses, id);
  TdmInstant idle_since =
      MAX (last != TDM_NEVER ? last : life.from, tdm_uses_of (&trace->uses, id).last_shared);
  uint32_t first_idle = tdm_rounds_find (self->rounds, idle_since) + 1;
  uint32_t end = tdm_rounds_find (self->rounds, life.to);

  if (tdm_uses_get_use (&trace->uses, id) == TDM_USE_UNKNOWN || tdm_uses_of (&trace->uses, id).is_lent)
    return false;
  return end > first_idle && end - first_idle > self->rounds->count / 2
         && end - first_idle >= TDM_LATELY_ROUNDS;
}

static GArray *
list_unused (const TdmAnalysis *self, const TdmState *state)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t row = 0; row < state->n_resources; row++)
    {
      uint32_t id = state->resources[row].id;

      if (state->resources[row].counted > 0 && !tdm_analysis_is_explained (self, id) && is_unused (self, id))
        g_array_append_val (rows, row);
    }
  return rows;
}

static char *
describe_round (const TdmAnalysis *self, TdmInstant instant)
{
  bool by_frames = self->rounds->source == TDM_ROUNDS_FRAMES;
  const TdmVector *work = by_frames ? &self->trace->presents : &self->trace->submits;
  size_t number =
      TDM_BISECT (i, work->length, ((const TdmQueueEvent *) work->items)[i].instant < instant) + 1;

  /* Translators: these follow “is not used after” */
  return g_strdup_printf (by_frames ? _ ("frame %s") : _ ("submit %s"), COUNT_TEXT (number));
}

static void
explain (const TdmAnalysis *self, TdmFinding *finding, const char *name)
{
  const TdmUses *uses = &self->trace->uses;
  bool is_seen = false;
  bool does_more_than_fill = false;
  TdmInstant last = 0;

  for (guint i = 0; i < finding->ids->len; i++)
    {
      uint32_t id = g_array_index (finding->ids, uint32_t, i);

      if (tdm_uses_get_use (uses, id) != TDM_USE_SEEN)
        continue;
      is_seen = true;
      does_more_than_fill |= tdm_uses_of (uses, id).does_more_than_fill;
      last = MAX (last, tdm_uses_get_last (uses, id));
    }

  g_autofree char *round = describe_round (self, last);

  if (!is_seen)
    /* Translators: a size and a name */
    finding->title = g_strdup_printf (_ ("%s of %s is never used"), SIZE_TEXT (finding->size), name);
  else if (!does_more_than_fill)
    finding->title =
        g_strdup_printf (_ ("%s of %s is filled, and then never used"), SIZE_TEXT (finding->size), name);
  else
    /* Translators: a size, a name, and “frame 3” or “submit 3” */
    finding->title =
        g_strdup_printf (_ ("%s of %s is not used after %s"), SIZE_TEXT (finding->size), name, round);
  tdm_finding_say (finding,
                   ngettext ("%s resource stays alive for most of the run while no submit could touch it.",
                             "%s resources stay alive for most of the run while no submit could touch them.",
                             finding->count),
                   COUNT_TEXT (finding->count));
  tdm_finding_tell_last_use (finding, self, finding->ids);
  tdm_finding_say (
      finding, "%s",
      _ ("Unless the CPU reads it, or a part of the program needs it that did not run, free it sooner or make it on demand."));
}

static void
report (TdmAnalysis *self, const TdmState *state, const TdmGroup *family, TdmTally tally,
        const GArray *unused)
{
  g_autoptr (GArray) rows = tdm_group_find_members (family->id, state, unused);
  TdmFinding *finding =
      tdm_analysis_add (self, &tdm_kind_unused, state->time.ticks, tally.count, tally.counted);
  g_autofree char *name = tdm_finding_blame_family (finding, family->first.id);

  finding->evidence = TDM_EVIDENCE_RESOURCES;
  finding->ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  for (guint i = 0; i < rows->len; i++)
    g_array_append_val (finding->ids, state->resources[g_array_index (rows, uint32_t, i)].id);
  explain (self, finding, name);
  tdm_finding_tell_unknown (finding, self, state);

  /* What is still in use at the peak, as an upload buffer can be, would not be gone by then. */
  TdmInstant peak = tdm_analysis_get_peak (self)->time.instant;

  finding->saving = (TdmSaving){ .resources = g_array_new (FALSE, FALSE, sizeof (uint32_t)), .percent = 100 };
  for (guint i = 0; i < finding->ids->len; i++)
    {
      uint32_t id = g_array_index (finding->ids, uint32_t, i);

      if (!tdm_uses_of (&self->trace->uses, id).does_more_than_fill
          || tdm_uses_get_last (&self->trace->uses, id) < peak)
        g_array_append_val (finding->saving.resources, id);
    }
}

static void
find (TdmAnalysis *self)
{
  if (tdm_analysis_check_uses (self) != NULL)
    return;

  /* Whatever is idle for most of the rounds is so in the middle one. */
  g_autoptr (TdmState) state =
      tdm_state_new (self->trace, tdm_analysis_get_round_ticks (self, self->rounds->count / 2));
  g_autoptr (GArray) unused = list_unused (self, state);
  g_autoptr (TdmTable) resources = tdm_resource_table_new (state, unused);
  g_autoptr (TdmTable) families = tdm_group_table_new (resources, TDM_GROUP_BY_FAMILY);

  for (uint32_t row = 0; row < MIN (families->n_rows, MOST_FAMILIES); row++)
    {
      TdmTally tally = tdm_group_table_get_tallies (families, row)[1];

      if (tdm_analysis_is_worth_saving (self, tally.counted))
        report (self, state, tdm_group_table_get (families, row), tally, unused);
    }
}

const TdmFindingKind tdm_kind_unused = {
  .word = { .key = "unused",
            .title = N_ ("Unused memory"),
            .explanation = N_ ("Resources stay alive for most of the run, and no submit could touch them.") },
  .severity = TDM_FINDING_ADVICE,
  .help_page = "uses#findings",
  .applies = tdm_trace_could_have_uses,
  .get_obstacle = tdm_analysis_check_uses,
  .find = find,
};
