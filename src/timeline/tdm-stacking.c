/* SPDX-License-Identifier: MIT */

#include "tdm-stacking.h"

#include <glib/gi18n.h>

#include "index/tdm-contest.h"
#include "tdm-parallel.h"
#include "tdm-stays.h"

#define PREFETCH_DISTANCE 16
#define MAX_TITLE_CHARACTERS 1024
#define N_SHARES 2

/* The changes are put in order by a counting sort on their instant: entered once to count, and again to place
 * them. Each thread takes the instants of one share, so they write apart. */
typedef struct
{
  TdmStacking *stacking;
  const TdmStays *stays;
  const uint8_t *series; /* of each group */
  const TdmVector *alias_changes;
  uint32_t *places;
} Filling;

static double
get_rank (const TdmStayGroup *group)
{
  return MAX (group->mean, MAX (group->at_peak, group->at_end));
}

static bool
is_taken (const TdmStacking *self, const char *key)
{
  for (size_t i = 0; i < self->n_series; i++)
    if (g_str_equal (self->series[i].key, key))
      return true;
  return g_str_equal (key, "other") || g_str_equal (key, tdm_unbound_word.key);
}

static void
add_series (TdmStacking *self, TdmMember first)
{
  TdmGrouper grouper = tdm_grouper_new (self->trace, self->grouping, 0);
  g_autofree char *whole = tdm_grouper_make_title (&grouper, first);
  g_autofree char *title = tdm_text_shorten (whole, MAX_TITLE_CHARACTERS);
  g_autoptr (GString) unique = g_string_new (title);

  for (unsigned n = 2; is_taken (self, unique->str); n++)
    g_string_printf (unique, "%s (%u)", title, n);

  const char *key = g_string_chunk_insert (self->titles, unique->str);

  self->series[self->n_series] = self->grouping == TDM_GROUP_BY_KIND && first.usage != TDM_USAGE_OBJECT
                                     ? tdm_mode_get_series (self->mode, first.usage)
                                     : (TdmSeries){ TDM_SERIES_OF_GROUP, self->n_series, key, key };
  self->n_series++;
}

/* Gives the largest groups a series each. Returns every group's. */
static uint8_t *
choose_series (TdmStacking *self, const TdmStays *stays)
{
  uint8_t *series =
      memset (g_new (uint8_t, stays->groups.length + 1), TDM_STACKED_GROUPS, stays->groups.length);

  while (self->n_series < MIN (stays->groups.length, TDM_STACKED_GROUPS))
    {
      size_t best = SIZE_MAX;

      for (size_t i = 0; i < stays->groups.length; i++)
        if (series[i] == TDM_STACKED_GROUPS
            && (best == SIZE_MAX
                || get_rank (&stays->groups.items[i]) > get_rank (&stays->groups.items[best])))
          best = i;
      series[best] = self->n_series;
      add_series (self, stays->groups.items[best].first);
    }
  if (stays->groups.length > TDM_STACKED_GROUPS)
    self->series[self->n_series++] = (TdmSeries){ TDM_SERIES_OF_OTHERS, 0, "other", _ ("Other") };
  if (self->mode == TDM_MODE_SIZE && !self->is_narrowed)
    self->series[self->n_series++] = tdm_trace_get_series (self->trace, TDM_MODE_SIZE, TDM_SERIES_UNBOUND);
  return series;
}

static inline void
enter (const Filling *self, TdmSpan share, TdmInstant instant, TdmChange change)
{
  if (instant - share.from >= share.to - share.from)
    return;
  if (self->stacking->ledger.changes == NULL)
    {
      self->places[instant]++;
      return;
    }
  change.ticks = self->stacking->trace->instants[instant];
  self->stacking->ledger.changes[self->places[instant]++] = change;
}

static inline void
enter_span (const Filling *self, TdmSpan share, TdmSpan span, size_t account, int64_t bytes)
{
  enter (self, share, span.from, (TdmChange){ .account = account, .count = 1, .bytes = bytes });
  enter (self, share, span.to, (TdmChange){ .account = account, .count = -1, .bytes = -bytes });
}

static void
enter_share (size_t number, void *data)
{
  const Filling *self = data;
  const TdmTrace *trace = self->stacking->trace;
  const TdmStay *stays = self->stays->plain.items;
  const TdmAliasChange *changes = self->alias_changes->items;
  TdmSpan share = { trace->n_instants * number / N_SHARES, trace->n_instants * (number + 1) / N_SHARES };
  bool needs_bytes = self->stacking->mode == TDM_MODE_SIZE && self->stacking->ledger.changes != NULL;

  for (size_t i = 0, length = self->stays->plain.length; i < length; i++)
    {
      __builtin_prefetch (
          &self->places[MIN (stays[MIN (i + PREFETCH_DISTANCE, length - 1)].span.to, share.to)]);
      if (stays[i].span.to >= share.from && stays[i].span.from < share.to)
        enter_span (self, share, stays[i].span, TDM_ACCOUNT_OF_SERIES (self->series[stays[i].group]),
                    needs_bytes
                        ? (int64_t) tdm_trace_get_held_range (trace, &trace->bindings[stays[i].record]).size
                        : 0);
    }
  for (size_t i = 0; i < self->alias_changes->length; i++)
    if (changes[i].tag < TDM_MAX_SERIES)
      enter (self, share, changes[i].instant,
             (TdmChange){ .account = TDM_ACCOUNT_OF_SERIES (changes[i].tag), .bytes = changes[i].bytes });
  if (self->stacking->mode != TDM_MODE_SIZE || self->stacking->is_narrowed)
    return;
  for (uint32_t i = 0; i < trace->n_allocations; i++)
    enter_span (self, share, trace->allocations[i].life, TDM_ACCOUNT_REQUESTED,
                (int64_t) tdm_trace_get_allocation_size (trace, i, false));
  for (size_t i = 0; i < trace->resizes.length; i++)
    {
      const TdmResize *resize = &trace->resizes.items[i];

      enter_span (self, share, (TdmSpan){ resize->instant, trace->allocations[resize->allocation].life.to },
                  TDM_ACCOUNT_REQUESTED, resize->growth);
    }
}

static void
fill_ledger (Filling *self)
{
  TdmLedger *ledger = &self->stacking->ledger;
  TdmInstant n_instants = self->stacking->trace->n_instants;
  tdm_autodiscard uint32_t *places = self->places = tdm_try_new (uint32_t, (size_t) n_instants + 1);

  tdm_need_memory (places != NULL);
  tdm_parallel_run (N_SHARES, enter_share, self);
  for (TdmInstant instant = 0; instant < n_instants; instant++)
    {
      uint32_t count = places[instant];

      places[instant] = (uint32_t) ledger->length;
      ledger->length += count;
    }
  ledger->changes = ledger->length < UINT32_MAX ? tdm_try_new (TdmChange, ledger->length + 1) : NULL;
  tdm_need_memory (ledger->changes != NULL);
  tdm_parallel_run (N_SHARES, enter_share, self);
  ledger->changes[ledger->length].ticks = UINT64_MAX;
}

/* While changes are applied, the last place holds the requested bytes. */
static inline void
apply (const TdmStacking *self, size_t first, size_t end, int64_t values[TDM_MAX_SERIES])
{
  for (const TdmChange *change = self->ledger.changes + first; change < self->ledger.changes + end; change++)
    values[change->account == TDM_ACCOUNT_REQUESTED ? TDM_MAX_SERIES - 1
                                                    : change->account - TDM_ACCOUNT_OF_SERIES (0)] +=
        self->mode == TDM_MODE_COUNT ? change->count : change->bytes;
}

static void
write_steps (TdmStacking *self)
{
  TdmLedger *ledger = &self->ledger;
  int64_t running[TDM_MAX_SERIES] = { 0 };

  ledger->n_steps = ledger->length / TDM_LEDGER_STEP + 1;
  ledger->step_ticks = tdm_try_new (uint64_t, ledger->n_steps);
  self->values = tdm_try_alloc (ledger->n_steps, sizeof running);
  tdm_need_memory (ledger->step_ticks != NULL && self->values != NULL);
  for (size_t step = 0; step < ledger->n_steps; step++)
    {
      memcpy (self->values[step], running, sizeof running);
      ledger->step_ticks[step] = ledger->changes[step * TDM_LEDGER_STEP].ticks;
      apply (self, step * TDM_LEDGER_STEP, MIN ((step + 1) * TDM_LEDGER_STEP, ledger->length), running);
    }
}

TdmStacking *
tdm_stacking_new (const TdmTrace *trace, const TdmStackingQuery *query, GCancellable *cancellable)
{
  g_autoptr (TdmStacking) self = g_atomic_rc_box_new (TdmStacking);
  g_auto (TdmStays) stays = { 0 };
  g_auto (TdmVector) alias_changes = { 0 };

  *self = (TdmStacking){ tdm_trace_ref (trace), query->mode, query->grouping,
                         query->only != NULL || (query->search != NULL && *query->search != '\0'),
                         .titles = g_string_chunk_new (1024) };
  tdm_stays_find (&stays, trace, query, cancellable);

  g_autofree uint8_t *series = choose_series (self, &stays);

  tdm_stays_resolve (&stays, trace, series, &alias_changes, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  fill_ledger (&(Filling){ self, &stays, series, &alias_changes });
  write_steps (self);
  return g_steal_pointer (&self);
}

TdmStacking *
tdm_stacking_ref (const TdmStacking *self)
{
  return g_atomic_rc_box_acquire ((TdmStacking *) self);
}

static void
stacking_clear (void *data)
{
  TdmStacking *self = data;

  tdm_ledger_clear (&self->ledger);
  g_string_chunk_free (self->titles);
  g_free (self->values);
  tdm_trace_unref (self->trace);
}

void
tdm_stacking_unref (TdmStacking *self)
{
  g_atomic_rc_box_release_full (self, stacking_clear);
}

void
tdm_stacking_get_values (const TdmStacking *self, size_t position, int64_t values[TDM_MAX_SERIES])
{
  memcpy (values, self->values[position / TDM_LEDGER_STEP], sizeof *self->values);
  apply (self, position - position % TDM_LEDGER_STEP, position, values);

  int64_t unbound = values[TDM_MAX_SERIES - 1];

  values[TDM_MAX_SERIES - 1] = 0;
  for (size_t i = 0; i < self->n_series; i++)
    if (self->series[i].kind == TDM_SERIES_OF_UNBOUND)
      values[i] = unbound;
    else
      unbound -= values[i];
}
