/* SPDX-License-Identifier: MIT */

#include "rules/tdm-cache-rules.h"

/* Churn is so many brief allocations, which add up to so much and to more than the peak. */
#define LEAST_COUNT 32
#define LEAST_BYTES (64 * TDM_MIB)
/* An allocation is brief if it lasts through at most one of so many parts of the rounds, or a few rounds. */
#define PARTS 16
#define FEW_ROUNDS 2
/* Such allocations must be made in so many of the parts. In fewer they are a load. */
#define LEAST_PARTS 6

typedef struct
{
  GArray *ids;
  uint64_t bytes;
  uint32_t first_round;
  uint32_t last_round;
  uint32_t n_parts;
} Churn;

/* Memory that is shared with another process or API is not the program's to keep. */
static bool
is_brief (const TdmAnalysis *self, const TdmAllocation *allocation)
{
  const TdmRounds *rounds = self->rounds;

  if (allocation->life.to == TDM_NEVER || allocation->resized || allocation->external
      || allocation->for_shared_image || allocation->heap == TDM_HEAP_UNSPECIFIED
      || self->trace->instants[allocation->life.from] < self->from
      || allocation->life.from > tdm_rounds_get_end_of_play (rounds))
    return false;

  uint32_t n_rounds =
      tdm_rounds_find (rounds, allocation->life.to) - tdm_rounds_find (rounds, allocation->life.from);

  return n_rounds <= MAX (rounds->count / PARTS, MIN (FEW_ROUNDS, rounds->count / LEAST_PARTS));
}

static Churn
measure (const TdmAnalysis *self, GArray *ids)
{
  const TdmTrace *trace = self->trace;
  Churn churn = { .ids = ids, .first_round = TDM_NONE };
  uint64_t last_part = UINT64_MAX;

  for (uint32_t id = 0; id < trace->n_allocations; id++)
    {
      if (!is_brief (self, &trace->allocations[id]))
        continue;

      uint32_t round = tdm_rounds_find (self->rounds, trace->allocations[id].life.from);
      uint64_t part = (uint64_t) round * PARTS / self->rounds->count;

      g_array_append_val (ids, id);
      churn.bytes += trace->allocations[id].range.size;
      churn.first_round = MIN (churn.first_round, round);
      churn.last_round = round;
      if (part != last_part)
        churn.n_parts++;
      last_part = part;
    }
  return churn;
}

/* A resource of the family that has half of those bytes, or TDM_NONE. */
static uint32_t
find_cause (const TdmAnalysis *self, const Churn *churn)
{
  const TdmTrace *trace = self->trace;
  TdmGrouper grouper = tdm_grouper_new (trace, TDM_GROUP_BY_FAMILY, 0);
  g_autoptr (GArray) sums = g_array_new (FALSE, TRUE, sizeof (uint64_t));
  g_auto (TdmKeySet) keys = { 0 };

  for (guint i = 0; i < churn->ids->len; i++)
    {
      TdmBindingList list = tdm_trace_get_bindings_in (trace, g_array_index (churn->ids, uint32_t, i));

      for (const uint32_t *number = list.first; number < list.end; number++)
        {
          const TdmBinding *binding = &trace->bindings[*number];

          if (!tdm_binding_is_counted (binding) || binding->continued)
            continue;

          TdmMember member = tdm_trace_get_member (trace, binding->resource, self->to);
          uint32_t family = tdm_key_set_add (&keys, tdm_grouper_get_key (&grouper, member));

          if (family == sums->len)
            g_array_set_size (sums, family + 1);
          g_array_index (sums, uint64_t, family) += binding->size;
          if (g_array_index (sums, uint64_t, family) >= churn->bytes / 2)
            return binding->resource;
        }
    }
  return TDM_NONE;
}

/* The bytes of those allocations that held a member of the family that @finding blames. */
static uint64_t
sum_blamed (const TdmAnalysis *self, const Churn *churn, const TdmFinding *finding)
{
  const TdmTrace *trace = self->trace;
  TdmGrouper grouper = tdm_grouper_new (trace, TDM_GROUP_BY_FAMILY, 0);
  uint64_t bytes = 0;

  for (guint i = 0; i < churn->ids->len; i++)
    {
      uint32_t id = g_array_index (churn->ids, uint32_t, i);
      TdmBindingList list = tdm_trace_get_bindings_in (trace, id);
      bool is_blamed = false;

      for (const uint32_t *number = list.first; number < list.end && !is_blamed; number++)
        is_blamed = tdm_grouper_get_key (
                        &grouper, tdm_trace_get_member (trace, trace->bindings[*number].resource, self->to))
                    == finding->group.key;
      if (is_blamed)
        bytes += trace->allocations[id].range.size;
    }
  return bytes;
}

static void
blame (const TdmAnalysis *self, TdmFinding *finding, const Churn *churn, uint32_t cause)
{
  g_autofree char *family = tdm_finding_blame_family (finding, cause);
  uint64_t blamed = sum_blamed (self, churn, finding);

  if (blamed == churn->bytes)
    finding->title = g_strdup_printf (_ ("Memory for %s is allocated and freed again and again, %s in all"),
                                      family, SIZE_TEXT (churn->bytes));
  else
    /* Translators: two sizes and a name */
    finding->title =
        g_strdup_printf (_ ("Memory is allocated and freed again and again, %s in all and %s for %s"),
                         SIZE_TEXT (churn->bytes), SIZE_TEXT (blamed), family);
}

static void
say_rate (const TdmAnalysis *self, TdmFinding *finding, const Churn *churn)
{
  double n_rounds = churn->last_round - churn->first_round + 1;
  uint64_t pace = MAX ((uint64_t) (n_rounds / churn->ids->len + 0.5), 1);
  g_autofree char *rate = tdm_analysis_describe_rate (
      self, SIZE_TEXT ((uint64_t) ((double) churn->bytes * (double) pace / n_rounds)), (double) pace);

  /* Translators: a count, and a rate such as “64 KiB a frame” */
  tdm_finding_say (finding, _ ("There are %s such allocations, which makes %s."),
                   COUNT_TEXT (churn->ids->len), rate);
}

static void
report (TdmAnalysis *self, const Churn *churn)
{
  const TdmTrace *trace = self->trace;
  uint32_t cause = find_cause (self, churn);
  uint32_t typical = g_array_index (churn->ids, uint32_t, churn->ids->len / 2);
  TdmSpan life = cause != TDM_NONE ? trace->resources[cause].life : trace->allocations[typical].life;
  TdmFinding *finding = tdm_analysis_add (
      self, &tdm_kind_churn, tdm_trace_clamp_to_life (trace, life, self->to), churn->ids->len, churn->bytes);

  if (cause != TDM_NONE)
    blame (self, finding, churn, cause);
  else
    {
      tdm_finding_blame_allocations (finding, typical, g_array_ref (churn->ids));
      finding->title = g_strdup_printf (_ ("Memory is allocated and freed again and again, %s in all"),
                                        SIZE_TEXT (churn->bytes));
    }
  say_rate (self, finding, churn);
  tdm_finding_say (finding, "%s",
                   _ ("Each costs a call into the kernel, and cleared pages. Keep the memory and reuse it."));
}

static void
find (TdmAnalysis *self)
{
  if (tdm_trace_has (self->trace, TDM_HAS_CACHING_ALLOCATOR))
    {
      tdm_find_flushes (self);
      return;
    }
  if (self->rounds->is_too_short)
    return;

  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  Churn churn = measure (self, ids);

  if (ids->len >= LEAST_COUNT && churn.bytes >= LEAST_BYTES
      && churn.bytes > (uint64_t) self->trace->ledger.peak.bytes
      && churn.n_parts >= MIN (LEAST_PARTS, self->rounds->count - 1))
    report (self, &churn);
}

const TdmFindingKind tdm_kind_churn = {
  .word = { .key = "churn",
            .title = N_ ("Churn"),
            .explanation = N_ ("Memory is freed and allocated again and again, which costs time."),
            .needs = TDM_HAS_TIME },
  .severity = TDM_FINDING_ADVICE,
  .get_obstacle = tdm_analysis_check_length,
  .find = find,
};
