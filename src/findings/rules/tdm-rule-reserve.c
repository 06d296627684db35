/* SPDX-License-Identifier: MIT */

/* A cache is idle between steps by design. What matters is the part that is idle even at their height. */

#include "rules/tdm-cache-rules.h"

#include "summary/tdm-reserve.h"

/* Worth a word is a good share of what is reserved, or a lesser share that is much in itself. */
#define LEAST_BYTES (32 * TDM_MIB)
#define LEAST_PERCENT 25
#define MANY_BYTES (512 * TDM_MIB)
#define LEAST_PERCENT_OF_MANY 10

static bool
is_worth_a_word (uint64_t size, uint64_t reserved)
{
  return size >= MAX (LEAST_BYTES, reserved / 100 * LEAST_PERCENT)
         || size >= MAX (MANY_BYTES, reserved / 100 * LEAST_PERCENT_OF_MANY);
}

static TdmFinding *
add_finding (TdmAnalysis *self, const TdmState *state, const TdmReserve *reserve, TdmReserveCause cause,
             uint64_t size)
{
  TdmFinding *finding =
      tdm_analysis_add (self, &tdm_kind_idle_memory, state->time.ticks, reserve->counts[cause], size);

  finding->cause = &tdm_reserve_words[cause];
  return finding;
}

static void
report_waiting (TdmAnalysis *self)
{
  g_autoptr (TdmState) state =
      tdm_state_new (self->trace, tdm_trace_find_main_peak (self->trace, self->from, self->to).ticks);
  TdmReserve reserve = tdm_reserve_measure (state);
  uint64_t size = reserve.sizes[TDM_RESERVE_WAITING];

  if (!is_worth_a_word (size, tdm_totals_sum (&state->totals).virtual))
    return;

  TdmFinding *finding = add_finding (self, state, &reserve, TDM_RESERVE_WAITING, size);

  finding->evidence = TDM_EVIDENCE_RESOURCES;
  finding->ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  for (uint32_t row = 0; row < state->n_resources; row++)
    if (tdm_state_is_waiting (state, &state->resources[row]))
      g_array_append_val (finding->ids, state->resources[row].id);
  finding->saving = (TdmSaving){ .resources = g_array_ref (finding->ids), .percent = 100 };
  finding->title =
      g_strdup_printf (_ ("%s of the peak is freed, but waits for another stream"), SIZE_TEXT (size));
  tdm_finding_say (
      finding, "%s",
      _ ("A tensor that record_stream() was called on is reused only once that stream has caught up. Wait for the stream before freeing the tensor, and leave record_stream() out."));
}

static void
report_pools (TdmAnalysis *self, const TdmState *state, const TdmReserve *reserve, uint64_t size)
{
  TdmFinding *finding = add_finding (self, state, reserve, TDM_RESERVE_POOLS, size);

  finding->title = g_strdup_printf (_ ("%s is set aside in private pools, such as those of CUDA graphs"),
                                    SIZE_TEXT (size));
  tdm_finding_say (
      finding, "%s",
      _ ("A graph uses that memory whenever it is replayed, and nothing else can. Graphs that run one after the other can share a pool, with torch.cuda.graph(…, pool=…)."));
}

static void
report_gap (TdmAnalysis *self, const TdmState *state, const TdmReserve *reserve, uint64_t size,
            uint64_t most_bound)
{
  const uint64_t *sizes = reserve->sizes;
  bool is_in_pieces = sizes[TDM_RESERVE_FRAGMENTS] > sizes[TDM_RESERVE_FREE_SEGMENTS];
  TdmFinding *finding = add_finding (self, state, reserve,
                                     is_in_pieces ? TDM_RESERVE_FRAGMENTS : TDM_RESERVE_FREE_SEGMENTS, size);

  finding->saving.unbound = size;
  finding->title =
      g_strdup_printf (is_in_pieces ? _ ("%s more is reserved than tensors need, mostly in fragments")
                                    : _ ("%s more is reserved than tensors need, mostly in free segments"),
                       SIZE_TEXT (size));
  tdm_finding_say (finding, _ ("PyTorch reserves up to %s, and at most %s is allocated."),
                   SIZE_TEXT (tdm_totals_sum (&state->totals).virtual), SIZE_TEXT (most_bound));
  tdm_finding_say (
      finding,
      _ ("When the most is reserved, %s is in free blocks beside live tensors, and %s is in wholly free segments."),
      SIZE_TEXT (sizes[TDM_RESERVE_FRAGMENTS]), SIZE_TEXT (sizes[TDM_RESERVE_FREE_SEGMENTS]));
  if (!is_in_pieces)
    tdm_finding_say (
        finding, "%s",
        _ ("Those are left from other sizes or from an earlier peak. PyTorch releases them before it runs out, but other processes get them only after empty_cache()."));
  if (!tdm_trace_has (self->trace, TDM_HAS_EXPANDABLE_ALLOCATIONS))
    tdm_finding_say (
        finding, "%s",
        _ ("If sizes vary from step to step, try PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True."));
}

static bool
has_run_out (const TdmAnalysis *self)
{
  for (guint i = 0; i < self->findings->len; i++)
    if (((const TdmFinding *) self->findings->pdata[i])->kind == &tdm_kind_out_of_memory)
      return true;
  return false;
}

void
tdm_find_unused_reserve (TdmAnalysis *self)
{
  const TdmState *state = tdm_analysis_get_peak (self);
  TdmReserve reserve = tdm_reserve_measure (state);
  uint64_t reserved = tdm_totals_sum (&state->totals).virtual;
  uint64_t most_bound = tdm_trace_find_main_peak (self->trace, self->from, self->to).bytes;
  uint64_t gap = reserved - MIN (reserved, most_bound + reserve.sizes[TDM_RESERVE_ROUNDING]);
  uint64_t in_pools = MIN (gap, reserve.sizes[TDM_RESERVE_POOLS]);

  if (is_worth_a_word (in_pools, reserved))
    report_pools (self, state, &reserve, in_pools);
  /* A refusal has said what part fragmentation had. */
  if (is_worth_a_word (gap - in_pools, reserved) && !has_run_out (self))
    report_gap (self, state, &reserve, gap - in_pools, most_bound);
  report_waiting (self);
}
