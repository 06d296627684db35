/* SPDX-License-Identifier: MIT */

#include "rules/tdm-use-rules.h"

#define LEAST_SAVING TDM_MIB
#define LEAST_PERCENT_OF_PEAK 1

bool
tdm_trace_could_have_uses (const TdmTrace *trace)
{
  return tdm_trace_has (trace, TDM_HAS_USES) || tdm_trace_has (trace, TDM_HAS_CALLS);
}

static bool
knows_any_use (const TdmUses *uses)
{
  for (uint32_t id = 0; id < uses->n_resources; id++)
    if (tdm_uses_get_use (uses, id) != TDM_USE_UNKNOWN)
      return true;
  return false;
}

const char *
tdm_analysis_check_uses (const TdmAnalysis *self)
{
  if (!tdm_trace_has (self->trace, TDM_HAS_USES))
    return _ ("It was recorded without uses.");
  if (self->rounds->source == TDM_ROUNDS_TIME || self->rounds->count <= TDM_LATELY_ROUNDS)
    return _ ("The run is too short to judge.");
  return knows_any_use (&self->trace->uses) ? NULL : _ ("The use of every resource is unknown.");
}

bool
tdm_analysis_is_worth_saving (TdmAnalysis *self, uint64_t size)
{
  uint64_t peak = (uint64_t) tdm_totals_sum (&tdm_analysis_get_peak (self)->totals).virtual;

  return size >= MAX (LEAST_SAVING, peak / 100 * LEAST_PERCENT_OF_PEAK);
}

void
tdm_finding_tell_unknown (TdmFinding *finding, const TdmAnalysis *self, const TdmState *state)
{
  uint64_t unknown = 0;

  for (uint32_t row = 0; row < state->n_resources; row++)
    if (state->resources[row].activity == TDM_ACTIVITY_UNKNOWN)
      unknown += state->resources[row].counted;
  if (unknown > 0)
    tdm_finding_say (finding, _ ("The use of another %s is unknown, so none of that was judged."),
                     SIZE_TEXT (unknown));
}

void
tdm_finding_tell_last_use (TdmFinding *finding, const TdmAnalysis *self, const GArray *ids)
{
  const TdmTrace *trace = self->trace;
  TdmInstant now = tdm_trace_get_time (trace, finding->ticks).instant;
  TdmInstant end_of_play = tdm_rounds_get_end_of_play (self->rounds);
  uint32_t counts[TDM_N_USES] = { 0 };
  TdmInstant earliest = TDM_NEVER;
  TdmInstant latest = 0;
  uint32_t n_idle = 0;

  for (guint i = 0; i < ids->len; i++)
    {
      uint32_t id = g_array_index (ids, uint32_t, i);
      TdmUse use = tdm_uses_get_use (&trace->uses, id);

      if (trace->resources[id].life.from > now || trace->resources[id].life.to <= now)
        continue;
      counts[use]++;
      if (tdm_uses_get_activity (&trace->uses, id, MIN (end_of_play, trace->resources[id].life.to - 1))
          == TDM_ACTIVITY_IDLE)
        n_idle++;
      if (use == TDM_USE_SEEN)
        {
          earliest = MIN (earliest, tdm_uses_get_last (&trace->uses, id));
          latest = MAX (latest, tdm_uses_get_last (&trace->uses, id));
        }
    }

  uint32_t n_seen = counts[TDM_USE_SEEN];
  uint32_t n_never = counts[TDM_USE_NEVER];
  uint32_t n_unknown = counts[TDM_USE_UNKNOWN];

  if (n_seen + n_never + n_unknown == 1)
    {
      if (n_seen == 1)
        tdm_finding_say (finding, _ ("It was last used at %s."), TIME_TEXT (trace->instants[latest]));
      else if (n_never == 1)
        tdm_finding_say (finding, "%s", _ ("It is never used."));
      return;
    }
  if (earliest == latest)
    tdm_finding_say (finding,
                     ngettext ("%s of them was last used at %s.", "%s of them were last used at %s.", n_seen),
                     COUNT_TEXT (n_seen), TIME_TEXT (trace->instants[latest]));
  else if (n_seen > 0)
    tdm_finding_say (finding,
                     ngettext ("%s of them was last used between %s and %s.",
                               "%s of them were last used between %s and %s.", n_seen),
                     COUNT_TEXT (n_seen), TIME_TEXT (trace->instants[earliest]),
                     TIME_TEXT (trace->instants[latest]));
  if (n_never > 0)
    tdm_finding_say (finding, ngettext ("%s of them is never used.", "%s of them are never used.", n_never),
                     COUNT_TEXT (n_never));
  if (n_idle > 0)
    tdm_finding_say (finding, ngettext ("%s of them ends up idle.", "%s of them end up idle.", n_idle),
                     COUNT_TEXT (n_idle));
  if (n_unknown > 0)
    tdm_finding_say (finding, _ ("The use of %s of them is unknown."), COUNT_TEXT (n_unknown));
}
