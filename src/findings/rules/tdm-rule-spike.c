/* SPDX-License-Identifier: MIT */

#include "rules/tdm-analysis.h"

#include "summary/tdm-account.h"

/* A spike is this far above the usual level. */
#define LEAST_EXCESS ((int64_t) (32 * TDM_MIB))
#define LEAST_EXCESS_PERCENT 25
/* And memory is nearer to it than to the usual level in at most this share of the rounds. */
#define MOST_ROUNDS_PERCENT 15
/* A folder is named unless one of its families has this much of it. */
#define DOMINANT_PERCENT 75
#define NAMED_PARTS 3

typedef struct
{
  TdmPeakKind kind;
  TdmPeak peak;
  int64_t usual;
  uint32_t n_high; /* rounds */
  /* The nearest rounds around the peak that are not high. There may be none before it. */
  uint32_t before;
  uint32_t after;
} Spike;

/* The median of the highs of the rounds of play. */
static int64_t
find_usual_level (const TdmRounds *rounds, const TdmRoundTotals *totals, TdmPeakKind kind)
{
  uint32_t n_play = rounds->count - rounds->n_loading;
  g_autofree TdmPair *highs = g_new (TdmPair, n_play);

  for (uint32_t i = 0; i < n_play; i++)
    highs[i] = (TdmPair){ .key = totals[rounds->n_loading + i].most[kind] };
  tdm_sort_pairs (highs, n_play);
  return (int64_t) highs[n_play / 2].key;
}

static bool
is_far_above (int64_t peak, int64_t level)
{
  return peak - level >= MAX (LEAST_EXCESS, level / 100 * LEAST_EXCESS_PERCENT);
}

/* When memory is highest in a round. */
static uint64_t
find_high (const TdmAnalysis *self, TdmPeakKind kind, uint32_t round)
{
  uint64_t from = round > 0 ? tdm_analysis_get_round_ticks (self, round - 1) : self->from;

  return tdm_ledger_find_peak (&self->trace->ledger, kind, TDM_ALL_HEAPS, from,
                               tdm_analysis_get_round_ticks (self, round))
      .ticks;
}

/* Whether much of the @peak gives way to as much that is new, between the instants @before and @after. */
static bool
is_handover (const TdmState *peak, TdmInstant before, TdmInstant after, uint64_t excess)
{
  uint64_t outgoing = 0;
  uint64_t incoming = 0;

  for (uint32_t row = 0; row < peak->n_resources; row++)
    {
      TdmSpan life = peak->trace->resources[peak->resources[row].id].life;

      if (life.from <= before && life.to <= after)
        outgoing += peak->resources[row].counted;
      else if (life.from > before && life.to > after)
        incoming += peak->resources[row].counted;
    }
  return 2 * MIN (outgoing, incoming) >= excess;
}

/* The ids of the resources of the @peak that have gone by the instant @after. */
static GArray *
list_passing (const TdmState *peak, TdmInstant after)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t row = 0; row < peak->n_resources; row++)
    if (peak->trace->resources[peak->resources[row].id].life.to <= after)
      g_array_append_val (ids, peak->resources[row].id);
  return ids;
}

static void
say_parts (const TdmAnalysis *self, TdmFinding *finding, const TdmAccount *account)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_named = 0;

  for (guint i = 0; i < account->parts->len && n_named < NAMED_PARTS; i++)
    {
      const TdmPart *part = tdm_account_get_part (account, i);
      g_autofree char *name = tdm_quote (part->name);

      if (part->size > 0 && part->kind != TDM_PART_REST)
        g_string_append_printf (text, "%s%s (%s)", n_named++ > 0 ? ", " : "", name, SIZE_TEXT (part->size));
    }
  if (n_named > 0)
    tdm_finding_say (finding, _ ("The difference is mostly %s."), text->str);
}

/* The largest group that is there in greater measure at the peak, or NULL. */
static const TdmPart *
find_culprit (const TdmAccount *account)
{
  for (guint i = 0; i < account->parts->len; i++)
    {
      const TdmPart *part = tdm_account_get_part (account, i);

      if (part->size > 0 && tdm_part_is_group (part))
        return part;
    }
  return NULL;
}

static void
report (TdmAnalysis *self, const Spike *spike)
{
  g_autoptr (TdmState) peak = tdm_state_new (self->trace, spike->peak.ticks);
  g_autoptr (TdmState) calm = tdm_state_new (self->trace, find_high (self, spike->kind, spike->after));
  g_auto (TdmAccount) account = tdm_account_new (calm, peak, DOMINANT_PERCENT);
  const TdmPart *culprit = find_culprit (&account);
  int64_t excess = spike->peak.bytes - spike->usual;
  bool hands_over = culprit != NULL && spike->before != TDM_NONE
                    && is_handover (peak, self->rounds->ends[spike->before], calm->time.instant, excess);

  if (culprit != NULL && tdm_analysis_is_explained (self, culprit->member.id))
    return;
  /* A pool may be there to take bursts, but hardly to hold two levels at once. */
  if (spike->kind == TDM_PEAK_OF_BOUND && !hands_over)
    return;

  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_spike, peak->time.ticks, 1, excess);
  g_autofree char *what = g_strdup (_ ("Memory with nothing bound in it"));

  if (culprit != NULL)
    {
      g_free (what);
      what = tdm_finding_blame_group (finding, culprit->member.id, culprit->group);
      finding->count = MAX (culprit->count, 1);
    }
  finding->saving = (TdmSaving){ .resources = list_passing (peak, calm->time.instant), .percent = 100 };
  tdm_finding_say (
      finding,
      spike->kind == TDM_PEAK_OF_BOUND
          ? _ ("The allocator keeps room for the %s that is bound then, and would otherwise need about %s.")
          : _ ("The peak is %s, and without the spike it would be about %s."),
      SIZE_TEXT (spike->peak.bytes), SIZE_TEXT (spike->usual));
  tdm_finding_say (finding, _ ("Memory is near the peak in %s of %s rounds."), COUNT_TEXT (spike->n_high),
                   COUNT_TEXT (self->rounds->count));
  say_parts (self, finding, &account);
  if (hands_over)
    {
      finding->title =
          g_strdup_printf (_ ("%s is still alive when what replaces it is loaded, which adds %s"), what,
                           SIZE_TEXT (finding->size));
      tdm_finding_say (finding, "%s", _ ("Two sets are there at once. Free the old before loading the new."));
    }
  else
    finding->title = g_strdup_printf (_ ("%s briefly lifts the peak by %s"), what, SIZE_TEXT (finding->size));
}

static bool
find_spike (TdmAnalysis *self, TdmPeakKind kind, Spike *spike)
{
  const TdmRounds *rounds = self->rounds;
  const TdmRoundTotals *totals = tdm_analysis_get_round_totals (self);
  TdmPeak peak = tdm_ledger_find_peak (&self->trace->ledger, kind, TDM_ALL_HEAPS, self->from, self->to);
  int64_t usual = find_usual_level (rounds, totals, kind);
  int64_t excess = peak.bytes - usual;
  uint32_t peak_round = tdm_rounds_find (rounds, tdm_trace_get_time (self->trace, peak.ticks).instant);
  uint32_t n_high = 0;
  uint32_t before = TDM_NONE;
  uint32_t after = TDM_NONE;

  if (!is_far_above (peak.bytes, usual))
    return false;
  for (uint32_t round = 0; round < rounds->count; round++)
    if (totals[round].most[kind] > usual + excess / 2)
      n_high++;
    else if (round < peak_round)
      before = round;
    else if (after == TDM_NONE)
      after = round;

  /* A peak that memory never comes down from is growth. */
  if (after == TDM_NONE || (uint64_t) n_high * 100 > (uint64_t) rounds->count * MOST_ROUNDS_PERCENT)
    return false;

  /* A load or an unload can take several rounds. */
  while (after + 1 < rounds->count && totals[after + 1].most[kind] < totals[after].most[kind]
         && totals[after].most[kind] > usual)
    after++;
  while (before != TDM_NONE && before > 0 && totals[before - 1].most[kind] < totals[before].most[kind]
         && totals[before].most[kind] > usual)
    before--;

  /* On top of a level that is itself higher than usual, only the top is the spike. */
  usual = MAX (usual, totals[after].most[kind]);
  *spike = (Spike){
    .kind = kind, .peak = peak, .usual = usual, .n_high = n_high, .before = before, .after = after
  };
  return is_far_above (peak.bytes, usual);
}

/* An allocator that keeps its blocks stays at the peak, so that only the bound bytes come down again. */
static void
find (TdmAnalysis *self)
{
  Spike spike;

  if (!self->rounds->is_too_short
      && (find_spike (self, TDM_PEAK_OF_REQUESTED, &spike) || find_spike (self, TDM_PEAK_OF_BOUND, &spike)))
    report (self, &spike);
}

const TdmFindingKind tdm_kind_spike = {
  .word = { .key = "spike",
            .title = N_ ("Spike"),
            .explanation = N_ ("The peak is brief, and far above the usual level."),
            .needs = TDM_HAS_TIME },
  .severity = TDM_FINDING_ADVICE,
  .help_page = "shrink-the-peak",
  .get_obstacle = tdm_analysis_check_length,
  .find = find,
};
