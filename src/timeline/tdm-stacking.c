/* SPDX-License-Identifier: MIT */

#include "tdm-stacking.h"

#include <glib/gi18n.h>

#include "index/tdm-clerk.h"
#include "index/tdm-contest.h"
#include "tdm-stays.h"

#define MAX_TITLE_CHARACTERS 1024

typedef struct
{
  TdmStacking *stacking;
  const TdmStays *stays;
  const uint8_t *series; /* of each group */
  const TdmVector *alias_changes;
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
add_series (TdmStacking *self, const TdmStackingQuery *query, TdmMember first)
{
  TdmGrouper grouper = tdm_grouper_new (self->trace, self->grouping, 0);
  g_autofree char *whole = tdm_grouper_make_title (&grouper, first);
  g_autofree char *rewritten = query->rewrite_title != NULL ? query->rewrite_title (whole) : g_strdup (whole);
  g_autofree char *title = tdm_text_shorten (rewritten, MAX_TITLE_CHARACTERS);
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
choose_series (TdmStacking *self, const TdmStackingQuery *query, const TdmStays *stays)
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
      add_series (self, query, stays->groups.items[best].first);
    }
  if (stays->groups.length > TDM_STACKED_GROUPS)
    self->series[self->n_series++] = (TdmSeries){ TDM_SERIES_OF_OTHERS, 0, "other", _ ("Other") };
  if (self->mode == TDM_MODE_SIZE && !self->is_narrowed)
    self->series[self->n_series++] = tdm_trace_get_series (self->trace, TDM_MODE_SIZE, TDM_SERIES_UNBOUND);
  return series;
}

static void
enter_allocations (TdmClerk *clerk, const TdmTrace *trace)
{
  for (TdmCut cut = tdm_clerk_cut (clerk, trace->n_allocations); cut.first < cut.end; cut.first++)
    tdm_clerk_enter_span (
        clerk, trace->allocations[cut.first].life,
        (TdmChange){ TDM_ACCOUNT_REQUESTED,
                     .bytes = (int64_t) tdm_trace_get_allocation_size (trace, cut.first, false) });
  for (TdmCut cut = tdm_clerk_cut (clerk, trace->resizes.length); cut.first < cut.end; cut.first++)
    {
      const TdmResize *resize = &trace->resizes.items[cut.first];

      tdm_clerk_enter_span (clerk,
                            (TdmSpan){ resize->instant, trace->allocations[resize->allocation].life.to },
                            (TdmChange){ TDM_ACCOUNT_REQUESTED, .bytes = resize->growth });
    }
}

static void
enter_slice (TdmClerk *clerk, const void *data)
{
  const Filling *self = data;
  const TdmTrace *trace = self->stacking->trace;
  const TdmAliasChange *changes = self->alias_changes->items;
  bool by_size = self->stacking->mode == TDM_MODE_SIZE;

  for (TdmCut cut = tdm_clerk_cut (clerk, self->stays->plain.length); cut.first < cut.end; cut.first++)
    {
      const TdmStay *stay = &self->stays->plain.items[cut.first];

      tdm_clerk_enter_span (
          clerk, stay->span,
          (TdmChange){
              TDM_ACCOUNT_OF_SERIES (self->series[stay->group]), .count = 1,
              .bytes = by_size && clerk->changes != NULL
                           ? (int64_t) tdm_trace_get_held_range (trace, &trace->bindings[stay->record]).size
                           : 0 });
    }
  for (TdmCut cut = tdm_clerk_cut (clerk, self->alias_changes->length); cut.first < cut.end; cut.first++)
    if (changes[cut.first].tag < TDM_MAX_SERIES)
      tdm_clerk_enter (
          clerk, changes[cut.first].instant,
          (TdmChange){ TDM_ACCOUNT_OF_SERIES (changes[cut.first].tag), .bytes = changes[cut.first].bytes });
  if (by_size && !self->stacking->is_narrowed)
    enter_allocations (clerk, trace);
}

/* An empty change has the account 0. While changes are applied, the last place holds the requested bytes. */
static inline void
apply (const TdmStacking *self, size_t first, size_t end, int64_t values[TDM_MAX_SERIES])
{
  for (const TdmChange *change = self->ledger.changes + first; change < self->ledger.changes + end; change++)
    values[change->account < TDM_ACCOUNT_OF_SERIES (0) ? TDM_MAX_SERIES - 1
                                                       : change->account - TDM_ACCOUNT_OF_SERIES (0)] +=
        self->mode == TDM_MODE_COUNT ? change->count : change->bytes;
}

static void
write_steps (TdmStacking *self)
{
  TdmLedger *ledger = &self->ledger;
  int64_t running[TDM_MAX_SERIES] = { 0 };

  self->values = tdm_try_alloc (ledger->n_steps, sizeof running);
  tdm_need_memory (self->values != NULL);
  for (size_t step = 0; step < ledger->n_steps; step++)
    {
      memcpy (self->values[step], running, sizeof running);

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

  g_autofree uint8_t *series = choose_series (self, query, &stays);

  tdm_stays_resolve (&stays, trace, series, &alias_changes, cancellable);
  self->ledger = (TdmLedger){ trace->instants, trace->n_instants };
  tdm_need_memory (tdm_clerk_fill (&self->ledger, enter_slice,
                                   &(Filling){ self, &stays, series, &alias_changes }, cancellable));
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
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
