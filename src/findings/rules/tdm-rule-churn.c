/* SPDX-License-Identifier: MIT */

#include "rules/tdm-rules.h"

#include "tdm-key-set.h"
#include "tdm-rise.h"

/* Churn is this many allocations that each last a small part of the run, all over the run, and add up to this
 * much. */
#define LEAST_COUNT 32
#define LEAST_BYTES (64 * TDM_MIB)
#define SHORT_LIFE_PARTS 32
#define LEAST_SPREAD 3

static bool
is_brief (const TdmInquiry *self, const TdmAllocation *allocation)
{
  const uint64_t *instants = self->trace->instants;

  return !allocation->resized && allocation->life.from > self->run.edges[0]
         && allocation->life.to <= self->run.teardown && allocation->heap != TDM_HEAP_UNSPECIFIED
         && instants[allocation->life.to] - instants[allocation->life.from]
                <= (self->to - self->from) / SHORT_LIFE_PARTS;
}

/* A resource of the family that has the most bytes in brief allocations, or TDM_NONE if none has half of
 * @total. */
static uint32_t
find_cause (const TdmInquiry *self, uint64_t total)
{
  const TdmTrace *trace = self->trace;
  TdmGrouper grouper = tdm_grouper_new (trace, TDM_GROUP_BY_FAMILY, 0);
  g_autoptr (GArray) sums = g_array_new (FALSE, TRUE, sizeof (uint64_t));
  g_auto (TdmKeySet) keys = { 0 };

  for (const TdmBinding *binding = trace->bindings; binding < trace->bindings + trace->n_bindings; binding++)
    {
      if (binding->allocation == TDM_NONE || binding->usage == TDM_USAGE_HEAP || binding->hidden
          || binding->continued || !is_brief (self, &trace->allocations[binding->allocation]))
        continue;

      uint32_t family = tdm_key_set_add (
          &keys, tdm_grouper_get_key (&grouper, tdm_trace_get_member (trace, binding->resource, self->to)));

      if (family == sums->len)
        g_array_set_size (sums, family + 1);
      if ((g_array_index (sums, uint64_t, family) += binding->size) >= total / 2)
        return binding->resource;
    }
  return TDM_NONE;
}

static void
report (TdmInquiry *self, uint32_t first, uint64_t count, uint64_t total)
{
  const TdmTrace *trace = self->trace;
  uint32_t cause = find_cause (self, total);
  TdmSpan life = cause != TDM_NONE ? trace->resources[cause].life : trace->allocations[first].life;
  TdmFinding *finding = tdm_inquiry_add (self, TDM_FINDING_CHURN,
                                         tdm_trace_clamp_to_life (trace, life, self->to), count, total);
  g_autofree char *family = cause != TDM_NONE ? tdm_inquiry_blame_family (self, finding, cause) : NULL;

  finding->title =
      family != NULL ? g_strdup_printf (_ ("Memory for %s is allocated and freed again and again, %s in all"),
                                        family, SIZE_TEXT (total))
                     : g_strdup_printf (_ ("Memory is allocated and freed again and again, %s in all"),
                                        SIZE_TEXT (total));
  tdm_finding_say (finding, _ ("There are %s such allocations, one every %s."), COUNT_TEXT (count),
                   TIME_TEXT ((self->to - self->from) / count));
  if (trace->ticks_per_second != 0)
    tdm_finding_say (
        finding, _ ("That is %s a second."),
        SIZE_TEXT ((uint64_t) ((TdmWide) total * trace->ticks_per_second / (self->to - self->from))));
  tdm_finding_say (
      finding, "%s",
      trace->origin.dialect == TDM_DIALECT_TENSORS
          ? _ ("Each segment that is released must be reserved again. Look for empty_cache() in the loop.")
          : _ ("Each costs a call into the kernel, and cleared pages. Keep the memory and reuse it."));
}

void
tdm_find_churn (TdmInquiry *self)
{
  const TdmTrace *trace = self->trace;
  uint32_t first = TDM_NONE;
  uint64_t count = 0;
  uint64_t total = 0;
  uint64_t parts = 0;

  for (uint32_t id = 0; id < trace->n_allocations; id++)
    if (is_brief (self, &trace->allocations[id]))
      {
        first = MIN (first, id);
        count++;
        total += trace->allocations[id].range.size;
        parts |= tdm_run_get_part_bit (&self->run, trace->allocations[id].life.from);
      }
  if (count >= LEAST_COUNT && total >= LEAST_BYTES && total >= (uint64_t) trace->ledger.peak.bytes
      && self->to > self->from && (uint32_t) __builtin_popcountll (parts) * LEAST_SPREAD >= self->run.n_parts)
    report (self, first, count, total);
}
