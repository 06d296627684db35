/* SPDX-License-Identifier: MIT */

#include "rules/tdm-rules.h"

#include "tdm-key-set.h"
#include "tdm-state.h"

/* Idle memory is at least this much, and a quarter of all memory, through a quarter of the run. */
#define LEAST_IDLE (32 * TDM_MIB)
#define SHARE 4
/* An allocation is pinned by resources that fill less than this part of it. */
#define PINNED_FILL 8

/* The least unbound bytes in each part of the run. */
static void
find_lows (const TdmInquiry *self, int64_t lows[TDM_RUN_PARTS])
{
  const TdmLedger *ledger = &self->trace->ledger;
  size_t position = tdm_ledger_count_up_to (ledger, self->from);
  TdmTotals totals = tdm_ledger_get_totals (ledger, position);
  int64_t unbound = tdm_totals_sum (&totals).unbound;

  for (uint32_t part = 0; part < self->run.n_parts; part++)
    {
      lows[part] = unbound;
      for (size_t end = tdm_ledger_count_up_to (ledger, self->run.ticks[part + 1]); position < end;
           position++)
        {
          const TdmChange *change = &ledger->changes[position];

          unbound += change->account == TDM_ACCOUNT_REQUESTED ? change->bytes
                     : change->account < TDM_N_USAGES         ? -change->bytes
                                                              : 0;
          lows[part] = tdm_ledger_ends_instant (ledger, position) ? MIN (lows[part], unbound) : lows[part];
        }
    }
}

typedef struct
{
  uint32_t id; /* of one of its resources */
  uint32_t n_allocations;
  uint32_t last_allocation;
  uint64_t held;
  uint64_t pinned;
} Pin;

/* The family that is in nearly empty allocations with the most unbound bytes. */
static Pin
find_pin (const TdmState *state, GArray *idle)
{
  TdmGrouper grouper = tdm_grouper_new (state->trace, TDM_GROUP_BY_FAMILY, 0);
  g_autoptr (GArray) pins = g_array_new (FALSE, TRUE, sizeof (Pin));
  g_auto (TdmKeySet) keys = { 0 };
  Pin best = { 0 };

  for (uint32_t i = 0; i < state->n_allocations; i++)
    {
      const TdmLiveAllocation *allocation = &state->allocations[i];

      g_array_append_vals (idle, &allocation->id, allocation->bound <= allocation->range.size / 2);
      for (uint32_t j = 0;
           j < allocation->n_members && allocation->bound < allocation->range.size / PINNED_FILL; j++)
        {
          const TdmLiveResource *member = tdm_state_get_member (state, allocation, j);
          uint32_t family =
              tdm_key_set_add (&keys, tdm_grouper_get_key (&grouper, tdm_live_resource_get_member (member)));
          Pin *pin = &g_array_index (g_array_set_size (pins, keys.keys.length), Pin, family);
          bool is_new = pin->n_allocations == 0 || pin->last_allocation != i;

          *pin = (Pin){ member->id, pin->n_allocations + is_new, i, pin->held + member->counted,
                        pin->pinned + (is_new ? allocation->range.size - allocation->bound : 0) };
          best = pin->pinned >= best.pinned ? *pin : best;
        }
    }
  return best;
}

static void
report (TdmInquiry *self, uint64_t from, uint64_t to, uint64_t size)
{
  g_autoptr (TdmState) state = tdm_state_new (self->trace, from + (to - from) / 2);
  GArray *idle = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  Pin pin = find_pin (state, idle);
  TdmFinding *finding = tdm_inquiry_add (self, TDM_FINDING_IDLE_MEMORY, state->time.ticks, idle->len, size);

  finding->ids = idle;
  finding->evidence = TDM_EVIDENCE_ALLOCATIONS;
  if (to > from)
    tdm_finding_say (finding, _ ("At least that much is unbound from %s to %s."), TIME_TEXT (from),
                     TIME_TEXT (to));
  if (pin.n_allocations < 2 || pin.pinned < size / 2)
    {
      finding->title = g_strdup_printf (_ ("%s stays allocated with nothing bound in it"), SIZE_TEXT (size));
      tdm_finding_say (finding, "%s",
                       _ ("Make the allocator’s blocks smaller, and free any that are empty."));
      return;
    }

  g_autofree char *family = tdm_inquiry_blame_family (self, finding, pin.id);

  finding->count = pin.n_allocations;
  finding->title = g_strdup_printf (_ ("%s of %s keeps %s of unbound memory from being freed"),
                                    SIZE_TEXT (pin.held), family, SIZE_TEXT (size));
  tdm_finding_say (finding, _ ("It is spread over %s nearly empty allocations. Give it a pool of its own."),
                   COUNT_TEXT (pin.n_allocations));
}

/* A cache is idle between steps by design. What matters is the part that is idle even at their height. */
static void
find_unused_reserve (TdmInquiry *self)
{
  const TdmLedger *ledger = &self->trace->ledger;
  TdmPeak reserved =
      tdm_ledger_find_peak (ledger, TDM_PEAK_OF_REQUESTED, TDM_ALL_HEAPS, self->from, self->to);
  TdmPeak allocated = tdm_ledger_find_peak (ledger, TDM_PEAK_OF_BOUND, TDM_ALL_HEAPS, self->from, self->to);
  int64_t unused = reserved.bytes - allocated.bytes;

  if (tdm_run_is_too_short (&self->run) || unused < MAX (reserved.bytes / SHARE, (int64_t) LEAST_IDLE))
    return;

  TdmFinding *finding = tdm_inquiry_add (self, TDM_FINDING_IDLE_MEMORY, reserved.ticks, 1, unused);

  finding->title = g_strdup_printf (_ ("%s more is reserved than tensors ever hold"), SIZE_TEXT (unused));
  tdm_finding_say (
      finding,
      _ ("PyTorch reserves up to %s, and at most %s is allocated. If sizes vary from step to step, try expandable segments."),
      SIZE_TEXT (reserved.bytes), SIZE_TEXT (allocated.bytes));
}

void
tdm_find_idle_memory (TdmInquiry *self)
{
  const TdmRun *run = &self->run;
  uint32_t length = MAX (run->n_parts / SHARE, 1);
  int64_t lows[TDM_RUN_PARTS] = { 0 };
  int64_t most = 0;
  uint32_t first = 0;

  /* Without resources, the trace cannot tell what is in use. */
  if (self->allocations_leak || self->trace->n_bindings == 0)
    return;
  if (self->trace->origin.dialect == TDM_DIALECT_TENSORS)
    {
      find_unused_reserve (self);
      return;
    }
  find_lows (self, lows);
  for (uint32_t start = 0; start + length <= run->n_parts; start++)
    {
      TdmTotals totals = tdm_ledger_get_totals_at (&self->trace->ledger, run->ticks[start + length / 2]);
      int64_t least = INT64_MAX;

      for (uint32_t part = start; part < start + length; part++)
        least = MIN (least, lows[part]);
      if (least >= most && least >= tdm_totals_sum (&totals).virtual / SHARE)
        {
          most = least;
          first = start;
        }
    }
  if (most >= (int64_t) LEAST_IDLE)
    report (self, run->ticks[first], run->ticks[first + length], most);
}
