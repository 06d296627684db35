/* SPDX-License-Identifier: MIT */

#include "tdm-stacking.h"

#include <glib/gi18n.h>

#include "index/tdm-ledger-writer.h"
#include "index/tdm-overlaps.h"
#include "tdm-memberships.h"

#define MAX_TITLE_CHARACTERS 1024

typedef struct
{
  TdmStacking *stacking;
  const TdmMemberships *memberships;
  const uint8_t *series; /* of each group */
  TdmVector alias_changes[TDM_OVERLAP_SHARES];
} Filling;

static double
get_rank (const TdmGroupWeight *group)
{
  return MAX (group->mean, MAX (group->at_peak, group->at_end));
}

/* Roles keep one order, with what lasts at the bottom. So do activities, with the working set there. */
static bool
comes_before (const TdmStacking *self, const TdmGroupWeight *group, const TdmGroupWeight *other)
{
  if (self->grouping == TDM_GROUP_BY_ROLE)
    return tdm_trace_get_role (self->trace, group->first.id)
           < tdm_trace_get_role (self->trace, other->first.id);
  if (self->grouping == TDM_GROUP_BY_USE)
    return group->first.activity < other->first.activity;
  return get_rank (group) > get_rank (other);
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

  self->series[self->n_series] =
      self->grouping == TDM_GROUP_BY_KIND && first.usage != TDM_USAGE_OBJECT
          ? tdm_mode_get_series (self->mode, first.usage)
          : (TdmSeries){ .kind = TDM_SERIES_OF_GROUP, .number = self->n_series, .key = key, .title = key };
  if (self->grouping == TDM_GROUP_BY_ROLE)
    self->series[self->n_series].key = tdm_grouper_get_name (&grouper, first);
  if (self->grouping == TDM_GROUP_BY_USE)
    self->series[self->n_series] = (TdmSeries){ .kind = TDM_SERIES_OF_ACTIVITY,
                                                .number = first.activity,
                                                .key = tdm_activity_words[first.activity].key,
                                                .title = key };
  self->n_series++;
}

/* Gives the largest groups a series each. Returns every group's. */
static uint8_t *
choose_series (TdmStacking *self, const TdmStackingQuery *query, const TdmMemberships *memberships)
{
  uint8_t *series = memset (g_new (uint8_t, memberships->groups.length + 1), TDM_STACKED_GROUPS,
                            memberships->groups.length);

  while (self->n_series < MIN (memberships->groups.length, TDM_STACKED_GROUPS))
    {
      size_t best = SIZE_MAX;

      for (size_t i = 0; i < memberships->groups.length; i++)
        if (series[i] == TDM_STACKED_GROUPS
            && (best == SIZE_MAX
                || comes_before (self, &memberships->groups.items[i], &memberships->groups.items[best])))
          best = i;
      series[best] = self->n_series;
      add_series (self, query, memberships->groups.items[best].first);
    }
  /* A running recording's tail needs it too. */
  if (memberships->groups.length > TDM_STACKED_GROUPS
      || (self->trace->system.is_being_recorded && !self->is_narrowed))
    self->series[self->n_series++] =
        (TdmSeries){ .kind = TDM_SERIES_OF_OTHERS, .number = 0, .key = "other", .title = _ ("Other") };
  if (self->mode == TDM_MODE_SIZE && !self->is_narrowed)
    self->series[self->n_series++] = tdm_trace_get_series (self->trace, TDM_MODE_SIZE, TDM_SERIES_UNBOUND);
  return series;
}

static void
enter_allocations (TdmLedgerWriter *writer, const TdmTrace *trace)
{
  TdmRecordRange allocations = tdm_ledger_writer_get_slice (writer, trace->n_allocations);
  TdmRecordRange resizes = tdm_ledger_writer_get_slice (writer, trace->resizes.length);

  for (size_t i = allocations.first; i < allocations.end; i++)
    tdm_ledger_writer_enter_span (
        writer, trace->allocations[i].life,
        (TdmChange){ .account = TDM_ACCOUNT_REQUESTED,
                     .bytes = (int64_t) tdm_trace_get_allocation_size (trace, i, false) });
  for (size_t i = resizes.first; i < resizes.end; i++)
    {
      const TdmResize *resize = &trace->resizes.items[i];

      tdm_ledger_writer_enter_span (
          writer, (TdmSpan){ .from = resize->instant, .to = trace->allocations[resize->allocation].life.to },
          (TdmChange){ .account = TDM_ACCOUNT_REQUESTED, .bytes = resize->growth });
    }
}

static void
enter_alias_changes (TdmLedgerWriter *writer, const TdmVector *vector)
{
  const TdmAliasChange *changes = vector->items;
  TdmRecordRange slice = tdm_ledger_writer_get_slice (writer, vector->length);

  for (size_t i = slice.first; i < slice.end; i++)
    if (changes[i].tag < TDM_MAX_SERIES)
      tdm_ledger_writer_enter (
          writer, changes[i].instant,
          (TdmChange){ .account = TDM_ACCOUNT_OF_SERIES (changes[i].tag), .bytes = changes[i].bytes });
}

static void
enter_slice (TdmLedgerWriter *writer, const void *data)
{
  const Filling *self = data;
  const TdmTrace *trace = self->stacking->trace;
  bool by_size = self->stacking->mode == TDM_MODE_SIZE;
  TdmRecordRange slice = tdm_ledger_writer_get_slice (writer, self->memberships->plain.length);

  for (size_t i = slice.first; i < slice.end; i++)
    {
      const TdmMembership *membership = &self->memberships->plain.items[i];

      tdm_ledger_writer_enter_span (
          writer, membership->span,
          (TdmChange){
              .account = TDM_ACCOUNT_OF_SERIES (self->series[membership->group]),
              .count = 1,
              .bytes =
                  by_size && writer->changes != NULL
                      ? (int64_t) tdm_trace_get_held_range (trace, &trace->bindings[membership->record]).size
                      : 0,
          });
    }
  for (size_t i = 0; i < TDM_OVERLAP_SHARES; i++)
    enter_alias_changes (writer, &self->alias_changes[i]);
  if (by_size && !self->stacking->is_narrowed)
    enter_allocations (writer, trace);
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
write_checkpoints (TdmStacking *self)
{
  TdmLedger *ledger = &self->ledger;
  int64_t running[TDM_MAX_SERIES] = { 0 };

  self->values = tdm_try_alloc (ledger->n_blocks, sizeof running);
  tdm_need_memory (self->values != NULL);
  for (size_t block = 0; block < ledger->n_blocks; block++)
    {
      memcpy (self->values[block], running, sizeof running);

      apply (self, block * TDM_LEDGER_BLOCK, MIN ((block + 1) * TDM_LEDGER_BLOCK, ledger->length), running);
    }
}

TdmStacking *
tdm_stacking_new (const TdmTrace *trace, const TdmStackingQuery *query, GCancellable *cancellable)
{
  g_autoptr (TdmStacking) self = g_atomic_rc_box_new (TdmStacking);
  g_auto (TdmMemberships) memberships = { 0 };

  *self = (TdmStacking){
    .trace = tdm_trace_ref (trace),
    .mode = query->mode,
    .grouping = query->grouping,
    .is_narrowed = query->only != NULL || (query->search != NULL && *query->search != '\0'),
    .with_objects = query->with_objects,
    .titles = g_string_chunk_new (1024),
  };
  tdm_memberships_find (&memberships, trace, query, cancellable);

  g_autofree uint8_t *series = choose_series (self, query, &memberships);
  Filling filling = { .stacking = self, .memberships = &memberships, .series = series };

  tdm_memberships_resolve (&memberships, trace, series, filling.alias_changes, cancellable);
  self->ledger = (TdmLedger){ .instants = trace->instants, .n_instants = trace->n_instants };
  tdm_need_memory (tdm_ledger_fill (&self->ledger, enter_slice, &filling, cancellable));
  for (size_t i = 0; i < TDM_OVERLAP_SHARES; i++)
    tdm_vector_clear (&filling.alias_changes[i]);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  write_checkpoints (self);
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
  memcpy (values, self->values[position / TDM_LEDGER_BLOCK], sizeof *self->values);
  apply (self, position - position % TDM_LEDGER_BLOCK, position, values);

  int64_t unbound = values[TDM_MAX_SERIES - 1];

  values[TDM_MAX_SERIES - 1] = 0;
  for (size_t i = 0; i < self->n_series; i++)
    if (self->series[i].kind == TDM_SERIES_OF_UNBOUND)
      values[i] = unbound;
    else
      unbound -= values[i];
}

void
tdm_stacking_get_tail_values (const TdmStacking *self, const TdmTailState *state,
                              int64_t values[TDM_MAX_SERIES])
{
  int64_t by_usage[TDM_MAX_SERIES];
  int64_t rest = tdm_series_get_values (self->mode, 0, &state->totals, by_usage);

  if (self->with_objects)
    rest += state->n_objects;
  memset (values, 0, sizeof by_usage);
  for (size_t i = 0; i < self->n_series; i++)
    if (self->series[i].kind == TDM_SERIES_OF_USAGE || self->series[i].kind == TDM_SERIES_OF_UNBOUND)
      {
        values[i] = by_usage[self->series[i].number];
        rest -= values[i];
      }
  for (size_t i = 0; i < self->n_series; i++)
    if (self->series[i].kind == TDM_SERIES_OF_OTHERS)
      values[i] = rest;
}
