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

static uint64_t
sum_resident (const TdmKernelFigures *figures)
{
  return figures->in_video_memory + figures->in_system_memory;
}

/* The sample in which the kernel had evicted the most; NULL if it says nothing. Without evictions it is the
 * one with the most resident memory. */
static const TdmSample *
find_worst_eviction (const TdmAnalysis *self)
{
  const TdmJournal *journal = &self->trace->journal;
  const TdmSample *worst = NULL;

  for (size_t i = 0; journal->has_kernel_figures && i < journal->samples.length; i++)
    {
      const TdmSample *sample = &journal->samples.items[i];
      const TdmKernelFigures *now = &sample->kernel;

      if (!now->is_known || sample->ticks < self->from || sample->ticks > self->to)
        continue;
      if (worst == NULL || now->evicted > worst->kernel.evicted
          || (now->evicted == worst->kernel.evicted && sum_resident (now) > sum_resident (&worst->kernel)))
        worst = sample;
    }
  return worst;
}

static void
quote_kernel (const TdmAnalysis *self, TdmFinding *finding)
{
  const TdmSample *sample =
      finding->heap != &tdm_heap_words[TDM_HEAP_HOST] ? find_worst_eviction (self) : NULL;

  if (sample == NULL)
    return;
  tdm_finding_say (finding,
                   _ ("At %s the kernel kept %s for the process in video memory, and %s in system memory."),
                   TIME_TEXT (sample->ticks), SIZE_TEXT (sample->kernel.in_video_memory),
                   SIZE_TEXT (sample->kernel.in_system_memory));
  if (sample->kernel.evicted > 0)
    tdm_finding_say (finding, _ ("It had evicted %s from video memory."), SIZE_TEXT (sample->kernel.evicted));
}

static bool
is_large_spill (uint64_t spilled, uint64_t wanted)
{
  return spilled >= MAX (LEAST_SPILL, wanted / 100 * LEAST_SPILL_PERCENT);
}

/* The heap that has the most of the program's video memory. */
static const TdmWord *
get_main_heap (const TdmTotals *totals)
{
  bool is_invisible = totals->heaps[TDM_HEAP_INVISIBLE].requested > totals->heaps[TDM_HEAP_LOCAL].requested;

  return &tdm_heap_words[is_invisible ? TDM_HEAP_INVISIBLE : TDM_HEAP_LOCAL];
}

static void
find_eviction (TdmAnalysis *self)
{
  const TdmSample *sample = find_worst_eviction (self);

  if (sample == NULL
      || !is_large_spill (sample->kernel.evicted, sample->kernel.evicted + sample->kernel.in_video_memory))
    return;

  TdmTotals totals = tdm_ledger_get_totals_at (&self->trace->ledger, sample->ticks);
  TdmFinding *finding =
      tdm_analysis_add (self, &tdm_kind_over_heap, sample->ticks, 1, sample->kernel.evicted);

  finding->heap = get_main_heap (&totals);
  finding->title = g_strdup_printf (_ ("The kernel evicted %s from video memory"), SIZE_TEXT (finding->size));
  tdm_finding_say (finding, _ ("It left the process %s there. Other programs may have needed the rest."),
                   SIZE_TEXT (sample->kernel.in_video_memory));
  tdm_finding_say (finding, "%s",
                   _ ("The GPU reads what was evicted over the bus, which is many times slower."));
  tdm_finding_blame_heaps (finding, VIDEO_HEAPS, &self->units);
}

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
  quote_kernel (self, finding);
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
  quote_kernel (self, finding);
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
  if (!is_large_spill (spilled, wanted))
    return;

  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_over_heap, ticks, rows->len, spilled);
  g_autoptr (TdmTable) resources = tdm_resource_table_new (state, rows);
  g_autoptr (TdmTable) groups = tdm_group_table_new (resources, TDM_GROUP_BY_FAMILY);

  finding->heap = get_main_heap (&state->totals);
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
  /* The host memory of an integrated GPU is no slower than its own. */
  if (is_told || find_over_budget (self) || tdm_system_is_integrated (&self->trace->system))
    return;
  if (self->trace->system.recording_version > 0)
    find_eviction (self);
  else if (tdm_trace_has (self->trace, TDM_HAS_PHYSICAL_MEMORY))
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
