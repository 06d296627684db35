/* SPDX-License-Identifier: MIT */

#include "index/tdm-ledger-writer.h"

#include "tdm-memory.h"
#include "tdm-parallel.h"
#include "tdm-span-index.h"

/* Each costs four bytes an instant. */
#define N_THREADS 2
#define INSTANTS_PER_SLICE 1024

typedef struct
{
  TdmLedger *ledger;
  TdmEnterFunc enter;
  const void *data;
  GCancellable *cancellable;
  uint32_t *places[N_THREADS];
  size_t n_counted[N_THREADS];
} Filling;

static void
count_queued (TdmLedgerWriter *self)
{
  for (size_t i = 0; i < self->n_queued; i++)
    self->places[self->instants[i]]++;
  self->n_counted += self->n_queued;
}

static void
place_queued (TdmLedgerWriter *self)
{
  uint32_t places[TDM_LEDGER_WRITER_QUEUE];

  for (size_t i = 0; i < self->n_queued; i++)
    {
      places[i] = self->places[self->instants[i]]++;
      __builtin_prefetch (&self->changes[places[i]]);
    }
  for (size_t i = 0; i < self->n_queued; i++)
    self->changes[places[i]] = self->queue[i];
}

void
tdm_ledger_writer_flush (TdmLedgerWriter *self)
{
  if (self->changes == NULL)
    count_queued (self);
  else
    place_queued (self);
  self->n_queued = 0;
}

static void
enter_slices (size_t thread, void *data)
{
  Filling *self = data;
  size_t length = self->ledger->n_instants / INSTANTS_PER_SLICE / N_THREADS + 1;
  TdmLedgerWriter writer = {
    .slice = thread * length,
    .n_slices = N_THREADS * length,
    .places = self->places[thread],
    .changes = self->ledger->changes,
  };

  for (; writer.slice < (thread + 1) * length && !g_cancellable_is_cancelled (self->cancellable);
       writer.slice++)
    self->enter (&writer, self->data);
  tdm_ledger_writer_flush (&writer);
  self->n_counted[thread] = writer.n_counted;
}

/* Turns the counts into places. A page of counts that are all zero is left untouched, and costs nothing. */
static void
assign_places (const Filling *self)
{
  TdmLedger *ledger = self->ledger;
  size_t length = 0;
  size_t n_blocks = 0;
  uint64_t ends = 0; /* of the last block */

  for (TdmInstant instant = 0; instant < ledger->n_instants; instant++)
    {
      size_t start = length;

      for (size_t thread = 0; thread < N_THREADS; thread++)
        {
          uint32_t count = self->places[thread][instant];

          if (thread == 0 || count > 0)
            self->places[thread][instant] = (uint32_t) length;
          length += count;
        }
      /* An instant without a change gets an empty one. */
      length = MAX (length, start + 1);
      for (; n_blocks * TDM_LEDGER_BLOCK < length; n_blocks++)
        {
          ledger->block_instants[n_blocks] = instant;
          ends = 0;
        }
      ends |= UINT64_C (1) << (length - 1) % TDM_LEDGER_BLOCK;
      ledger->ends[n_blocks - 1] = ends;
    }
  /* Each is a cache miss, and in a loop of their own those overlap. */
  for (size_t block = 0; block < n_blocks; block++)
    ledger->block_ticks[block] = ledger->instants[ledger->block_instants[block]];
  ledger->block_ticks[n_blocks] = UINT64_MAX;
  ledger->length = length;
  ledger->n_blocks = length / TDM_LEDGER_BLOCK + 1;
}

bool
tdm_ledger_fill (TdmLedger *ledger, TdmEnterFunc enter, const void *data, GCancellable *cancellable)
{
  tdm_autodiscard uint32_t *places = tdm_try_new (uint32_t, N_THREADS * (size_t) ledger->n_instants);
  Filling filling = { .ledger = ledger, .enter = enter, .data = data, .cancellable = cancellable };
  size_t most = ledger->n_instants;

  if (places == NULL)
    return false;
  for (size_t thread = 0; thread < N_THREADS; thread++)
    filling.places[thread] = places + thread * ledger->n_instants;
  tdm_parallel_run (N_THREADS, enter_slices, &filling);
  for (size_t thread = 0; thread < N_THREADS; thread++)
    most += filling.n_counted[thread];

  ledger->ends = tdm_try_new (uint64_t, most / TDM_LEDGER_BLOCK + 2);
  ledger->block_ticks = tdm_try_new (uint64_t, most / TDM_LEDGER_BLOCK + 2);
  ledger->block_instants = tdm_try_new (TdmInstant, most / TDM_LEDGER_BLOCK + 2);
  if (most >= UINT32_MAX || ledger->ends == NULL || ledger->block_ticks == NULL
      || ledger->block_instants == NULL)
    return false;
  assign_places (&filling);
  ledger->changes = tdm_try_new (TdmChange, ledger->length);
  if (ledger->changes != NULL)
    tdm_parallel_run (N_THREADS, enter_slices, &filling);
  return ledger->changes != NULL;
}
