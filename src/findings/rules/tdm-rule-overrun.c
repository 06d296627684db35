/* SPDX-License-Identifier: MIT */

#include "rules/tdm-analysis.h"

#include "tdm-group-table.h"
#include "tdm-residency.h"
#include "tdm-resource-table.h"

#define VIDEO_HEAPS (1u << TDM_HEAP_LOCAL | 1u << TDM_HEAP_INVISIBLE)
/* Drivers put some small things in host memory by choice. */
#define LEAST_SPILL (16 * TDM_MIB)
#define LEAST_SPILL_PERCENT 5
#define SPILL_SAMPLES 64

static bool
find_overfull (TdmAnalysis *self, TdmHeap heap)
{
  uint64_t size = tdm_heaps_get_size (&self->trace->heaps, heap);

  if (size == 0 || (uint64_t) self->trace->ledger.peak.bytes <= size)
    return false;

  TdmPeak peak =
      tdm_ledger_find_peak (&self->trace->ledger, TDM_PEAK_OF_REQUESTED, 1u << heap, self->from, self->to);

  if ((uint64_t) peak.bytes <= size)
    return false;

  TdmTotals totals = tdm_ledger_get_totals_at (&self->trace->ledger, peak.ticks);
  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_over_heap, peak.ticks,
                                          totals.heaps[heap].allocations, peak.bytes - size);

  finding->heap = &tdm_heap_words[heap];
  finding->title = g_strdup_printf (_ ("The program asks for %s of the heap “%s”, which has %s"),
                                    SIZE_TEXT (peak.bytes), _ (finding->heap->title), SIZE_TEXT (size));
  tdm_finding_say (finding, "%s", _ ("What does not fit goes to slower memory, or is refused."));
  tdm_finding_blame_heaps (finding, 1u << heap, &self->units);
  return true;
}

static bool
find_over_budget (TdmAnalysis *self)
{
  const TdmJournal *journal = &self->trace->journal;
  TdmHeapBudget worst = { 0 };
  uint32_t worst_index = 0;
  uint64_t ticks = 0;

  for (size_t i = 0; i < journal->samples.length; i++)
    {
      const TdmSample *sample = &journal->samples.items[i];

      for (uint32_t heap = 0;
           heap < sample->n_budgets && sample->ticks >= self->from && sample->ticks <= self->to; heap++)
        {
          TdmHeapBudget now = journal->budgets.items[sample->first_budget + heap];

          if (now.budget != 0 && now.usage > now.budget
              && now.usage - now.budget > worst.usage - worst.budget)
            {
              worst = now;
              worst_index = heap;
              ticks = sample->ticks;
            }
        }
    }
  if (worst.usage == 0)
    return false;

  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_over_heap, ticks, 1, worst.usage - worst.budget);
  const TdmMemoryTypes *memory = &self->trace->system.memory;
  g_autofree char *name = tdm_memory_types_name_heap (memory, worst_index);

  finding->heap = tdm_memory_types_get_heap_word (memory, worst_index);
  finding->title = g_strdup_printf (_ ("The program uses %s of the heap “%s”, whose budget is %s"),
                                    SIZE_TEXT (worst.usage), name, SIZE_TEXT (worst.budget));
  tdm_finding_say (finding, "%s", _ ("What does not fit goes to slower memory, or is refused."));
  tdm_finding_blame_heaps (finding, finding->heap != NULL ? 1u << memory->heaps[worst_index] : TDM_ALL_HEAPS,
                           &self->units);
  return true;
}

/* When the most pages of allocations that prefer video memory are in host memory, by the page table alone. */
static uint64_t
find_likeliest_spill (const TdmAnalysis *self, uint64_t *excess)
{
  uint64_t ticks = self->to;

  for (uint32_t sample = 0; sample <= SPILL_SAMPLES; sample++)
    {
      uint64_t time = self->from + (uint64_t) ((TdmWide) (self->to - self->from) * sample / SPILL_SAMPLES);
      TdmTotals totals = tdm_ledger_get_totals_at (&self->trace->ledger, time);
      int64_t missing = 0;

      for (TdmHeap heap = 0; heap < TDM_HEAP_HOST; heap++)
        missing += totals.heaps[heap].requested - totals.heaps[heap].committed;
      missing = MIN (missing, totals.heaps[TDM_HEAP_HOST].committed);
      if (missing > (int64_t) *excess)
        {
          *excess = missing;
          ticks = time;
        }
    }
  return ticks;
}

static void
find_spill (TdmAnalysis *self)
{
  uint64_t excess = 0;
  uint64_t ticks = find_likeliest_spill (self, &excess);

  if (excess < LEAST_SPILL)
    return;

  g_autoptr (TdmState) state = tdm_state_new (self->trace, ticks);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  uint64_t wanted =
      state->totals.heaps[TDM_HEAP_LOCAL].requested + state->totals.heaps[TDM_HEAP_INVISIBLE].requested;
  uint64_t spilled = 0;

  for (uint32_t i = 0; i < state->n_allocations; i++)
    {
      const TdmLiveAllocation *allocation = &state->allocations[i];
      uint64_t bytes = VIDEO_HEAPS >> allocation->heap & 1
                           ? tdm_state_get_placement (state, allocation->range).heaps[TDM_HEAP_HOST]
                           : 0;

      spilled += bytes;
      if (bytes > 0)
        g_array_append_vals (rows, state->members + allocation->first_member, allocation->n_members);
    }
  if (spilled < MAX (LEAST_SPILL, wanted / 100 * LEAST_SPILL_PERCENT))
    return;

  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_over_heap, ticks, rows->len, spilled);
  g_autoptr (TdmTable) resources = tdm_resource_table_new (state, rows);
  g_autoptr (TdmTable) groups = tdm_group_table_new (resources, TDM_GROUP_BY_FAMILY);

  finding->heap = &tdm_heap_words[state->totals.heaps[TDM_HEAP_INVISIBLE].requested
                                          > state->totals.heaps[TDM_HEAP_LOCAL].requested
                                      ? TDM_HEAP_INVISIBLE
                                      : TDM_HEAP_LOCAL];
  finding->title =
      g_strdup_printf (_ ("%s that was meant for video memory landed in host memory"), SIZE_TEXT (spilled));
  tdm_finding_say (finding, "%s", _ ("The GPU reads it over the bus, which is many times slower."));
  if (groups->n_rows == 0)
    return;

  g_autofree char *family = tdm_finding_blame_family (finding, tdm_group_table_get (groups, 0)->first.id);

  tdm_finding_say (finding, _ ("The most was held by %s."), family);
}

static const char *
get_obstacle (const TdmAnalysis *self)
{
  for (TdmHeap heap = 0; heap < TDM_N_SEGMENTS; heap++)
    if (tdm_heaps_get_size (&self->trace->heaps, heap) != 0)
      return NULL;
  return _ ("The file does not say how large the heaps are.");
}

/* A spill or a passed budget is the same trouble as a full heap, so only the plainest is told. */
static void
find (TdmAnalysis *self)
{
  bool is_told = false;

  for (TdmHeap heap = 0; heap < TDM_N_SEGMENTS; heap++)
    is_told |= find_overfull (self, heap);
  if (!is_told && !find_over_budget (self) && tdm_trace_has (self->trace, TDM_HAS_PHYSICAL_MEMORY)
      && self->trace->system.recording_version == 0 && !tdm_system_is_integrated (&self->trace->system))
    find_spill (self);
}

const TdmFindingKind tdm_kind_over_heap = {
  .word = { .key = "over_heap",
            .title = N_ ("Heap overrun"),
            .explanation = N_ ("A heap’s size or budget was passed, or video memory landed in host memory."),
            .needs = TDM_HAS_HEAPS },
  .severity = TDM_FINDING_WARNING,
  .get_obstacle = get_obstacle,
  .find = find,
};
