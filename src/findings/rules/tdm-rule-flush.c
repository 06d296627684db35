/* SPDX-License-Identifier: MIT */

/* A cache that is emptied and filled again pays the driver twice, and waits for the GPU each time. */

#include "rules/tdm-cache-rules.h"

/* So many flushes must be undone, by at least so much in all. */
#define LEAST_REFILLS 2
#define LEAST_BYTES (64 * TDM_MIB)

typedef struct
{
  uint32_t n_flushes;
  uint32_t n_asked_for;
  uint32_t n_refills;
  uint64_t refilled;
  const TdmFlush *largest;
} Flushes;

static int64_t
get_reserved (const TdmTrace *trace, uint64_t ticks)
{
  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, ticks);

  return tdm_totals_sum (&totals).virtual;
}

/* Compilers and graph captures flush several times while a training starts, so its first step is left out. */
static uint64_t
get_start (const TdmAnalysis *self)
{
  return self->rounds->is_too_short ? self->from : tdm_analysis_get_round_ticks (self, 0);
}

static Flushes
measure (const TdmAnalysis *self)
{
  const TdmCache *cache = &self->trace->cache;
  Flushes found = { 0 };

  for (size_t i = 0; i < cache->flushes.length; i++)
    {
      const TdmFlush *flush = &cache->flushes.items[i];

      if (flush->ticks < get_start (self) || flush->ticks > self->to)
        continue;

      uint64_t until = i + 1 < cache->flushes.length ? MIN (flush[1].ticks - 1, self->to) : self->to;
      int64_t emptied = get_reserved (self->trace, flush->ticks - 1) - (int64_t) flush->size;
      int64_t refilled = CLAMP (get_reserved (self->trace, until) - emptied, 0, (int64_t) flush->size);

      found.n_flushes++;
      found.refilled += refilled;
      if (flush->was_asked_for)
        found.n_asked_for++;
      if (2 * (uint64_t) refilled >= flush->size)
        found.n_refills++;
      if (found.largest == NULL || flush->size > found.largest->size)
        found.largest = flush;
    }
  return found;
}

void
tdm_find_flushes (TdmAnalysis *self)
{
  Flushes found = measure (self);

  if (found.n_refills < LEAST_REFILLS || found.refilled < LEAST_BYTES)
    return;

  TdmFinding *finding =
      tdm_analysis_add (self, &tdm_kind_churn, found.largest->ticks, found.n_flushes, found.refilled);

  finding->stack = found.largest->stack;
  finding->call_site = tdm_stacks_name_site (&self->trace->stacks, finding->stack);
  finding->title =
      g_strdup_printf (ngettext ("The cache is flushed %s time, and %s is reserved again",
                                 "The cache is flushed %s times, and %s is reserved again", found.n_flushes),
                       COUNT_TEXT (found.n_flushes), SIZE_TEXT (found.refilled));
  tdm_finding_say (finding, "%s",
                   _ ("Each flush waits for the GPU, which costs time and gives tensors no more room."));
  if (2 * found.n_asked_for >= found.n_flushes)
    tdm_finding_say (finding, "%s", _ ("Take empty_cache() out of the loop."));
  else
    tdm_finding_say (
        finding, "%s",
        _ ("Look for empty_cache() in the loop. If there is none, the GPU is nearly full, and PyTorch flushes to make a request fit."));
}
