/* SPDX-License-Identifier: MIT */

#include "index/tdm-clerk.h"

#include "tdm-memory.h"
#include "tdm-parallel.h"
#include "tdm-span-index.h"

/* Each costs four bytes an instant. */
#define N_SHARES 2
#define INSTANTS_PER_SLICE 1024

typedef struct
{
  TdmLedger *ledger;
  TdmEnterFunc enter;
  const void *data;
  GCancellable *cancellable;
  uint32_t *places[N_SHARES];
  size_t n_counted[N_SHARES];
} Filling;

void
tdm_clerk_flush (TdmClerk *self)
{
  uint32_t places[TDM_CLERK_QUEUE];

  for (size_t i = 0; i < self->n_queued; i++)
    {
      places[i] = self->places[self->instants[i]]++;
      __builtin_prefetch (&self->changes[places[i]]);
    }
  for (size_t i = 0; i < self->n_queued; i++)
    self->changes[places[i]] = self->queue[i];
  self->n_queued = 0;
}

static void
enter_share (size_t share, void *data)
{
  Filling *self = data;
  size_t length = self->ledger->n_instants / INSTANTS_PER_SLICE / N_SHARES + 1;
  TdmClerk clerk = { share * length, N_SHARES * length, self->places[share], self->ledger->changes };

  for (; clerk.slice < (share + 1) * length && !g_cancellable_is_cancelled (self->cancellable); clerk.slice++)
    self->enter (&clerk, self->data);
  tdm_clerk_flush (&clerk);
  self->n_counted[share] = clerk.n_counted;
}

/* Turns the counts into places. A page of counts that are all zero is left untouched, and costs nothing. */
static void
assign_places (const Filling *self)
{
  TdmLedger *ledger = self->ledger;
  size_t length = 0;
  size_t n_steps = 0;

  for (TdmInstant instant = 0; instant < ledger->n_instants; instant++)
    {
      size_t start = length;

      for (size_t share = 0; share < N_SHARES; share++)
        {
          uint32_t count = self->places[share][instant];

          if (share == 0 || count > 0)
            self->places[share][instant] = (uint32_t) length;
          length += count;
        }
      length += length == start;
      ledger->ends[(length - 1) / TDM_LEDGER_STEP] |= UINT64_C (1) << (length - 1) % TDM_LEDGER_STEP;
      for (; n_steps * TDM_LEDGER_STEP < length; n_steps++)
        {
          ledger->step_instants[n_steps] = instant;
          ledger->step_ticks[n_steps] = ledger->instants[instant];
        }
    }
  ledger->step_ticks[n_steps] = UINT64_MAX;
  ledger->length = length;
  ledger->n_steps = length / TDM_LEDGER_STEP + 1;
}

bool
tdm_clerk_fill (TdmLedger *ledger, TdmEnterFunc enter, const void *data, GCancellable *cancellable)
{
  tdm_autodiscard uint32_t *places = tdm_try_new (uint32_t, N_SHARES * (size_t) ledger->n_instants);
  Filling filling = { ledger, enter, data, cancellable };
  size_t most = ledger->n_instants;

  if (places == NULL)
    return false;
  for (size_t share = 0; share < N_SHARES; share++)
    filling.places[share] = places + share * ledger->n_instants;
  tdm_parallel_run (N_SHARES, enter_share, &filling);
  for (size_t share = 0; share < N_SHARES; share++)
    most += filling.n_counted[share];

  ledger->ends = tdm_try_new (uint64_t, most / TDM_LEDGER_STEP + 2);
  ledger->step_ticks = tdm_try_new (uint64_t, most / TDM_LEDGER_STEP + 2);
  ledger->step_instants = tdm_try_new (TdmInstant, most / TDM_LEDGER_STEP + 2);
  if (most >= UINT32_MAX || ledger->ends == NULL || ledger->step_ticks == NULL
      || ledger->step_instants == NULL)
    return false;
  assign_places (&filling);
  ledger->changes = tdm_try_new (TdmChange, ledger->length);
  if (ledger->changes != NULL)
    tdm_parallel_run (N_SHARES, enter_share, &filling);
  return ledger->changes != NULL;
}
