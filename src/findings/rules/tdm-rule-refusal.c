/* SPDX-License-Identifier: MIT */

#include "rules/tdm-rules.h"

#include "tdm-segment.h"

typedef enum
{
  REASON_TOO_LARGE,
  REASON_TOO_MANY,
  REASON_FULL,
  REASON_IN_PIECES,
  REASON_ELSEWHERE,
  N_REASONS
} Reason;

/* A heap counts as full a little early, since the driver and the desktop have some of it. */
#define USABLE_PERCENT 90

static const TdmWord causes[N_REASONS] = { { "over_limit", N_ ("Over the limit") },
                                           { "over_limit", N_ ("Over the limit") },
                                           { "full", N_ ("Full") },
                                           { "fragmented", N_ ("In pieces") },
                                           { "unknown", N_ ("Unknown") } };

static uint64_t
get_limit (const TdmTrace *trace, TdmHeap heap)
{
  uint64_t size = tdm_heaps_get_size (&trace->heaps, heap);
  uint64_t limit = trace->system.max_allocation_bytes;

  return size != 0 && (limit == 0 || size < limit) ? size : limit;
}

static Reason
find_reason (const TdmTrace *trace, const TdmFailure *failure)
{
  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, failure->ticks);
  uint64_t usable = tdm_heaps_get_size (&trace->heaps, failure->heap) / 100 * USABLE_PERCENT;
  uint64_t requested = totals.heaps[failure->heap].requested;
  uint64_t bound = totals.heaps[failure->heap].bound;

  if (trace->origin.dialect == TDM_DIALECT_TENSORS)
    return failure->size <= failure->device_free                       ? REASON_ELSEWHERE
           : failure->size <= requested - bound + failure->device_free ? REASON_IN_PIECES
                                                                       : REASON_FULL;
  if (get_limit (trace, failure->heap) != 0 && failure->size > get_limit (trace, failure->heap))
    return REASON_TOO_LARGE;
  if (trace->system.max_allocations != 0
      && (uint64_t) tdm_totals_sum (&totals).allocations >= trace->system.max_allocations)
    return REASON_TOO_MANY;
  if (usable == 0 || requested + failure->size <= usable)
    return REASON_ELSEWHERE;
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
blame (TdmInquiry *self, TdmFinding *finding, const TdmFailure *failure)
{
  tdm_inquiry_blame_heaps (self, finding, 1u << failure->heap);
  if (tdm_stacks_name_site (&self->trace->stacks, failure->stack) == NULL)
    return;
  finding->stack = failure->stack;
  finding->call_site = tdm_stacks_name_site (&self->trace->stacks, failure->stack);
  tdm_finding_say (finding, _ ("It was asked for by %s."), finding->call_site);
}

static TdmFinding *
report_for_tensors (TdmInquiry *self, const TdmFailure *failure, Reason reason)
{
  TdmFinding *finding = tdm_inquiry_add (self, TDM_FINDING_OUT_OF_MEMORY, failure->ticks, 0, failure->size);
  g_autoptr (TdmState) state = tdm_state_new (self->trace, failure->ticks);
  TdmSums sums = tdm_totals_sum (&state->totals);
  uint64_t largest = 0;

  for (uint32_t i = 0; i < state->n_allocations; i++)
    largest = MAX (largest, state->allocations[i].largest_gap);
  finding->heap = &tdm_heap_words[failure->heap];
  finding->cause = &causes[reason];
  finding->title =
      g_strdup_printf (reason == REASON_IN_PIECES ? _ ("Out of memory for %s, because of fragmentation")
                       : failure->size > (uint64_t) sums.virtual + failure->device_free
                           ? _ ("Out of memory for %s: that alone is more than PyTorch can have")
                       : reason == REASON_FULL ? _ ("Out of memory for %s: the GPU was full")
                                               : _ ("Out of memory for %s, though the GPU had room"),
                       SIZE_TEXT (failure->size));
  tdm_finding_say (
      finding,
      _ ("PyTorch had %s reserved, and tensors held %s of it. The largest free block was %s, and the GPU had %s free."),
      SIZE_TEXT (sums.virtual), SIZE_TEXT (sums.bound), SIZE_TEXT (largest),
      SIZE_TEXT (failure->device_free));
  if (reason == REASON_IN_PIECES)
    tdm_finding_say (
        finding, "%s",
        largest >= failure->size
            ? _ ("That block belonged to another stream or pool.")
            : _ (
                "Enough was free, but not in one piece. Try PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True."));
  else
    tdm_finding_say (finding, "%s",
                     reason == REASON_FULL ? _ (
                         "Fragmentation was not the cause: all that was free would not have been enough.")
                                           : _ ("Look for a limit such as set_per_process_memory_fraction."));
  blame (self, finding, failure);
  return finding;
}

static TdmFinding *
report (TdmInquiry *self, const TdmFailure *failure, Reason reason)
{

  const TdmTrace *trace = self->trace;
  TdmFinding *finding = tdm_inquiry_add (self, TDM_FINDING_OUT_OF_MEMORY, failure->ticks, 0, failure->size);
  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, failure->ticks);
  uint64_t heap_size = tdm_heaps_get_size (&trace->heaps, failure->heap);
  const char *heap = _ (tdm_heap_words[failure->heap].title);
  TdmShortText size = tdm_format_size (self->units, failure->size);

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
  if (reason == REASON_ELSEWHERE && heap_size != 0)
    tdm_finding_say (
        finding, "%s",
        _ ("That leaves room, so other programs held the rest, or the driver has a lower limit."));
  blame (self, finding, failure);
  return finding;
}

/* A program that is refused tries again, so all refusals for one reason in one heap are one finding. */
void
tdm_find_refusals (TdmInquiry *self)
{
  TdmFinding *findings[TDM_N_HEAPS][N_REASONS] = { 0 };

  for (size_t i = 0; i < self->trace->failures.length; i++)
    {
      const TdmFailure *failure = &self->trace->failures.items[i];

      if (failure->ticks < self->from || failure->ticks > self->to)
        continue;

      Reason reason = find_reason (self->trace, failure);
      TdmFinding **finding = &findings[failure->heap][reason];

      if (*finding == NULL)
        *finding = (self->trace->origin.dialect == TDM_DIALECT_TENSORS ? report_for_tensors
                                                                       : report) (self, failure, reason);
      if (++(*finding)->count == 2)
        tdm_finding_say (*finding, "%s", _ ("More requests were refused later."));
    }
}
