/* SPDX-License-Identifier: MIT */

#include "rules/tdm-analysis.h"

#include "summary/tdm-reserve.h"
#include "tdm-process.h"
#include "tdm-segment.h"

typedef enum
{
  REASON_TOO_LARGE,
  REASON_TOO_MANY,
  REASON_FULL,
  REASON_OVER_BUDGET,
  REASON_IN_PIECES,
  REASON_ELSEWHERE,
  N_REASONS
} Reason;

/* A heap counts as full a little early, since the driver and the desktop have some of it. */
#define USABLE_PERCENT 90
/* Measuring a cache walks all its tensors, so later refusals go by the last measure. */
#define MOST_MEASURES 64

static const TdmWord causes[N_REASONS] = {
  [REASON_TOO_LARGE] = { .key = "over_limit", .title = N_ ("Over the limit") },
  [REASON_TOO_MANY] = { .key = "over_limit", .title = N_ ("Over the limit") },
  [REASON_FULL] = { .key = "full", .title = N_ ("Full") },
  [REASON_OVER_BUDGET] = { .key = "full", .title = N_ ("Full") },
  [REASON_IN_PIECES] = { .key = "fragmented", .title = N_ ("In pieces") },
  [REASON_ELSEWHERE] = { .key = "unknown", .title = N_ ("Unknown") },
};

static uint64_t
get_limit (const TdmTrace *trace, TdmHeap heap)
{
  uint64_t size = tdm_heaps_get_size (&trace->heaps, heap);
  uint64_t limit = trace->system.max_allocation_bytes;

  return size != 0 && (limit == 0 || size < limit) ? size : limit;
}

/* What the driver said of the heap as it refused, or zeros. A recording whose calls lack the heap's index
 * has no such reading, only an older one. */
static TdmHeapBudget
get_budget (const TdmTrace *trace, const TdmFailure *failure)
{
  const TdmSample *sample = tdm_trace_get_sample (trace, failure->ticks);
  uint64_t index;

  if (sample == NULL || !tdm_journal_find_number (&trace->journal, failure->event, "heapIndex", &index)
      || index >= sample->n_budgets)
    return (TdmHeapBudget){ 0 };
  return trace->journal.budgets.items[sample->first_budget + index];
}

/* The bytes that look free in a cache, and that no request could have had. */
static uint64_t
measure_unusable (const TdmTrace *trace, uint64_t ticks)
{
  g_autoptr (TdmState) state = tdm_state_new (trace, ticks);
  TdmReserve reserve = tdm_reserve_measure (state);

  return reserve.sizes[TDM_RESERVE_POOLS] + reserve.sizes[TDM_RESERVE_ROUNDING];
}

static Reason
find_reason_in_cache (const TdmTrace *trace, const TdmFailure *failure, uint64_t unusable)
{
  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, failure->ticks);
  uint64_t unbound = tdm_totals_sum (&totals).unbound;
  uint64_t usable = unbound - MIN (unbound, unusable);

  if (failure->needed <= failure->device_free)
    return REASON_ELSEWHERE;
  /* The cache could have served the request as it is, or given back enough for a new segment. */
  if (failure->size <= usable || failure->needed <= usable + failure->device_free)
    return REASON_IN_PIECES;
  return REASON_FULL;
}

static Reason
find_reason (const TdmTrace *trace, const TdmFailure *failure)
{
  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, failure->ticks);
  uint64_t usable = tdm_heaps_get_size (&trace->heaps, failure->heap) / 100 * USABLE_PERCENT;
  uint64_t requested = totals.heaps[failure->heap].requested;
  uint64_t bound = totals.heaps[failure->heap].bound;

  if (get_limit (trace, failure->heap) != 0 && failure->size > get_limit (trace, failure->heap))
    return REASON_TOO_LARGE;

  /* The driver's own allocations have no heap, and the limit is not about them. */
  uint64_t count = tdm_totals_sum (&totals).allocations - totals.heaps[TDM_HEAP_UNSPECIFIED].allocations;
  TdmHeapBudget said = get_budget (trace, failure);

  if (trace->system.max_allocations != 0 && count >= trace->system.max_allocations)
    return REASON_TOO_MANY;
  if (usable == 0 || requested + failure->size <= usable)
    return said.budget != 0 && said.usage + failure->size > said.budget ? REASON_OVER_BUDGET
                                                                        : REASON_ELSEWHERE;
  return bound > 0 && requested - bound >= failure->size && bound + failure->size <= usable ? REASON_IN_PIECES
                                                                                            : REASON_FULL;
}

static bool
is_physically_in_pieces (const TdmTrace *trace, const TdmFailure *failure)
{
  if (!tdm_trace_has (trace, TDM_HAS_PHYSICAL_MEMORY) || failure->heap >= TDM_HEAP_HOST)
    return false;

  g_autoptr (TdmState) state = tdm_state_new (trace, failure->ticks);
  g_autoptr (TdmSegmentEvents) events = tdm_segment_events_new (trace, failure->heap);
  g_autoptr (TdmSegment) segment = tdm_segment_new (state, events);

  return segment->physical && segment->largest_free_or_marked < failure->size;
}

static void
blame (TdmAnalysis *self, TdmFinding *finding, const TdmFailure *failure)
{
  tdm_finding_blame_heaps (finding, 1u << failure->heap, &self->units);
  if (tdm_stacks_name_site (&self->trace->stacks, failure->stack) == NULL)
    return;
  finding->stack = failure->stack;
  finding->call_site = tdm_stacks_name_site (&self->trace->stacks, failure->stack);
}

static const char *
advise_on_cache (const TdmTrace *trace, Reason reason, bool had_large_block)
{
  if (reason == REASON_FULL)
    return _ ("Fragmentation was not the cause: all that was free would not have been enough.");
  if (reason == REASON_ELSEWHERE)
    return _ ("Look for a limit such as set_per_process_memory_fraction.");
  if (had_large_block)
    return _ ("That block belonged to another stream, or to the pool of another size.");
  if (tdm_trace_has (trace, TDM_HAS_EXPANDABLE_ALLOCATIONS))
    return _ ("Enough was free, but not in one piece, although expandable segments are on. Use less memory.");
  return _ ("Enough was free, but not in one piece. Try PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.");
}

static TdmFinding *
report_for_cache (TdmAnalysis *self, const TdmFailure *failure, Reason reason)
{
  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_out_of_memory, failure->ticks, 0, failure->size);
  g_autoptr (TdmState) state = tdm_state_new (self->trace, failure->ticks);
  TdmSums sums = tdm_totals_sum (&state->totals);
  TdmShortText size = tdm_format_size (&self->units, failure->size);
  uint64_t in_pools = tdm_reserve_measure (state).sizes[TDM_RESERVE_POOLS];
  uint64_t largest = 0;

  for (uint32_t i = 0; i < state->n_allocations; i++)
    if (!self->trace->allocations[state->allocations[i].id].is_private)
      largest = MAX (largest, state->allocations[i].largest_gap);
  finding->heap = &tdm_heap_words[failure->heap];
  finding->cause = &causes[reason];
  if (reason == REASON_IN_PIECES)
    finding->title = g_strdup_printf (_ ("Out of memory for %s, because of fragmentation"), size.text);
  else if (failure->size > (uint64_t) sums.virtual + failure->device_free)
    finding->title =
        g_strdup_printf (_ ("Out of memory for %s: that alone is more than PyTorch can have"), size.text);
  else if (reason == REASON_FULL)
    finding->title = g_strdup_printf (_ ("Out of memory for %s: the GPU was full"), size.text);
  else
    finding->title = g_strdup_printf (_ ("Out of memory for %s, though the GPU had room"), size.text);
  tdm_finding_say (
      finding,
      _ ("PyTorch had %s reserved, and tensors held %s of it. The largest free block was %s, and the GPU had %s free."),
      SIZE_TEXT (sums.virtual), SIZE_TEXT (sums.bound), SIZE_TEXT (largest),
      SIZE_TEXT (failure->device_free));
  if (in_pools > 0)
    tdm_finding_say (finding, _ ("Another %s was free only in private pools, such as those of CUDA graphs."),
                     SIZE_TEXT (in_pools));
  if (failure->needed > failure->size && failure->size <= failure->device_free && reason != REASON_ELSEWHERE)
    tdm_finding_say (finding, _ ("The request needed a new segment of %s."), SIZE_TEXT (failure->needed));
  tdm_finding_say (finding, "%s", advise_on_cache (self->trace, reason, largest >= failure->size));
  blame (self, finding, failure);
  return finding;
}

static TdmFinding *
report (TdmAnalysis *self, const TdmFailure *failure, Reason reason)
{
  const TdmTrace *trace = self->trace;
  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_out_of_memory, failure->ticks, 0, failure->size);
  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, failure->ticks);
  uint64_t heap_size = tdm_heaps_get_size (&trace->heaps, failure->heap);
  TdmHeapBudget said = get_budget (trace, failure);
  const char *heap = _ (tdm_heap_words[failure->heap].title);
  TdmShortText size = tdm_format_size (&self->units, failure->size);

  if (reason == REASON_ELSEWHERE && is_physically_in_pieces (trace, failure))
    reason = REASON_IN_PIECES;
  finding->heap = &tdm_heap_words[failure->heap];
  finding->cause = &causes[reason];
  if (reason == REASON_TOO_LARGE)
    finding->title = g_strdup_printf (_ ("%s was refused: the device gives at most %s in one allocation"),
                                      size.text, SIZE_TEXT (get_limit (trace, failure->heap)));
  else if (reason == REASON_TOO_MANY)
    finding->title =
        g_strdup_printf (_ ("%s was refused: the device’s limit on allocations, %s, was reached"), size.text,
                         COUNT_TEXT (trace->system.max_allocations));
  else if (reason == REASON_FULL)
    finding->title = g_strdup_printf (_ ("%s was refused: the heap “%s” was full"), size.text, heap);
  else if (reason == REASON_OVER_BUDGET)
    finding->title =
        g_strdup_printf (_ ("%s was refused: the budget for the heap “%s” was used up"), size.text, heap);
  else if (reason == REASON_IN_PIECES)
    finding->title = g_strdup_printf (_ ("%s was refused: the heap “%s” had that much unused, but in pieces"),
                                      size.text, heap);
  else
    finding->title = g_strdup_printf (_ ("%s was refused in the heap “%s”"), size.text, heap);

  tdm_finding_say (finding, _ ("The program had %s in that heap, of which %s was unbound."),
                   SIZE_TEXT (totals.heaps[failure->heap].requested),
                   SIZE_TEXT (totals.heaps[failure->heap].requested - totals.heaps[failure->heap].bound));
  if (heap_size != 0)
    tdm_finding_say (finding, _ ("The heap has %s."), SIZE_TEXT (heap_size));
  if (said.budget != 0)
    tdm_finding_say (finding, _ ("The driver counted %s in use, of a budget of %s."), SIZE_TEXT (said.usage),
                     SIZE_TEXT (said.budget));
  if (reason == REASON_OVER_BUDGET && said.budget < heap_size / 100 * USABLE_PERCENT)
    tdm_finding_say (finding, "%s", _ ("A budget shrinks when other programs use the heap."));
  else if (reason == REASON_ELSEWHERE && said.budget != 0)
    tdm_finding_say (finding, "%s", _ ("That leaves room, so the driver or the system has a lower limit."));
  else if (reason == REASON_ELSEWHERE && heap_size != 0)
    tdm_finding_say (
        finding, "%s",
        _ ("That leaves room, so other programs held the rest, or the driver has a lower limit."));
  blame (self, finding, failure);
  return finding;
}

static bool
records_refusals (const TdmTrace *trace)
{
  return trace->failures.length > 0 || trace->system.recording_version > 0
         || tdm_trace_has (trace, TDM_HAS_CACHING_ALLOCATOR);
}

/* A snapshot of only the state keeps no event, or one. */
static const char *
get_obstacle (const TdmAnalysis *self)
{
  if (!tdm_trace_has (self->trace, TDM_HAS_CACHING_ALLOCATOR) || self->trace->n_instants > 2)
    return NULL;
  return _ ("The snapshot has no history. Call torch.cuda.memory._record_memory_history() before the run.");
}

/* A program that is refused tries again, so all refusals for one reason in one heap are one finding. */
static void
find (TdmAnalysis *self)
{
  TdmFinding *findings[TDM_N_HEAPS][N_REASONS] = { 0 };
  bool is_cache = tdm_trace_has (self->trace, TDM_HAS_CACHING_ALLOCATOR);
  uint32_t n_measures = 0;
  uint64_t unusable = 0;

  for (size_t i = 0; i < self->trace->failures.length; i++)
    {
      const TdmFailure *failure = &self->trace->failures.items[i];

      if (failure->ticks < self->from || failure->ticks > self->to)
        continue;
      if (is_cache && n_measures++ < MOST_MEASURES)
        unusable = measure_unusable (self->trace, failure->ticks);

      Reason reason = is_cache ? find_reason_in_cache (self->trace, failure, unusable)
                               : find_reason (self->trace, failure);
      TdmFinding **finding = &findings[failure->heap][reason];

      if (*finding == NULL && is_cache)
        *finding = report_for_cache (self, failure, reason);
      else if (*finding == NULL)
        *finding = report (self, failure, reason);
      if (++(*finding)->count == 2)
        tdm_finding_say (*finding, "%s", _ ("More requests were refused later."));
    }
}

const TdmFindingKind tdm_kind_out_of_memory = {
  .word = { .key = "out_of_memory",
            .title = N_ ("Out of memory"),
            .explanation = N_ ("An allocation was refused.") },
  .severity = TDM_FINDING_ERROR,
  .help_page = "shrink-the-peak#if-an-allocation-was-refused",
  .applies = records_refusals,
  .get_obstacle = get_obstacle,
  .find = find,
};
