/* SPDX-License-Identifier: MIT */

#include "tdm-memberships.h"

#include "groups/tdm-classes.h"
#include "groups/tdm-matcher.h"
#include "index/tdm-overlaps.h"
#include "tdm-parallel.h"
#include "tdm-sort.h"

#define RECORDS_BETWEEN_CHECKS 65536
#define PREFETCH_DISTANCE 24
/* Overlaps are resolved in batches of at least this many, whose sorting stays in the cache. */
#define LEAST_BATCH 2048
/* Up to this many levels times ranges, an allocation's overlaps are resolved exactly. */
#define EXACT_WORK (1u << 22)
#define LEFT_OUT TDM_MAX_SERIES

typedef struct
{
  TdmMemberships *memberships;
  const TdmStackingQuery *query;
  TdmGrouper grouper;
  TdmGrouper only;
  TdmMatcher *matcher;
  TdmKeySet keys;
  bool goes_by_use;
  TdmInstant peak;
  TdmInstant end;
  TdmClassMemo groups;
} Finder;

static uint32_t
look_up_group (Finder *self, TdmMember member)
{
  if ((self->matcher != NULL && !tdm_matcher_has_member (self->matcher, member))
      || (self->query->only != NULL && tdm_grouper_get_key (&self->only, member) != self->query->only->key))
    return TDM_NONE;

  uint32_t group = tdm_key_set_add (&self->keys, tdm_grouper_get_title_key (&self->grouper, member));

  if (group == self->memberships->groups.length)
    {
      tdm_need_memory (tdm_vector_reserve (&self->memberships->groups.vector, 1, sizeof (TdmGroupWeight)));
      self->memberships->groups.items[self->memberships->groups.length++] =
          (TdmGroupWeight){ .first = member };
    }
  return group;
}

static inline void
add_membership (Finder *self, TdmVector *memberships, TdmMembership membership, double weight)
{
  const uint64_t *instants = self->grouper.trace->instants;
  TdmViewport focus = self->query->focus;

  if (membership.group == TDM_NONE && memberships == &self->memberships->plain.vector)
    return;

  TdmMembership *added = tdm_vector_push (memberships, TdmMembership);

  if (added == NULL)
    tdm_abort_no_memory ();
  *added = membership;
  if (membership.group == TDM_NONE)
    return;

  TdmGroupWeight *group = &self->memberships->groups.items[membership.group];
  uint64_t from = MAX (instants[membership.span.from], focus.from);
  uint64_t to = membership.span.to <= self->end ? instants[membership.span.to] : focus.to;

  if (to > from)
    group->mean += weight * (double) (int64_t) (to - from);
  if (membership.span.from <= self->peak && self->peak < membership.span.to)
    group->at_peak += weight;
  if (membership.span.from <= self->end && self->end < membership.span.to)
    group->at_end += weight;
}

/* The start of the last part of @span in which @revisions have nothing new of the resource. */
static TdmInstant
find_last_cut (const TdmTrace *trace, const TdmRevisions *revisions, uint32_t id, TdmSpan span)
{
  const TdmRevision *revision =
      tdm_revisions_find (revisions, id, span.to != TDM_NEVER ? trace->instants[span.to] - 1 : UINT64_MAX);
  /* A name can be given between two events, and then shows from the later one. */
  TdmInstant cut = revision != NULL && revision->ticks > 0
                       ? tdm_trace_get_time (trace, revision->ticks - 1).instant + 1
                       : 0;

  return cut < MIN (span.to, trace->n_instants) ? MAX (cut, span.from) : span.from;
}

/* Adds a membership for each part of the span in which the resource stays as it is. */
static void
add_changing (Finder *self, TdmVector *memberships, TdmMembership membership, uint32_t id, double weight)
{
  const TdmTrace *trace = self->grouper.trace;

  for (TdmInstant start = membership.span.from; membership.span.to > start;
       membership.span.to = membership.span.from)
    {
      TdmSpan rest = { .from = start, .to = membership.span.to };

      membership.span.from = MAX (find_last_cut (trace, &trace->resource_names, id, rest),
                                  find_last_cut (trace, &trace->buffer_usage_flags, id, rest));
      if (self->goes_by_use)
        membership.span.from =
            MAX (membership.span.from, tdm_uses_find_activity_start (&trace->uses, id, rest.to - 1));
      membership.group =
          look_up_group (self, tdm_trace_get_member (trace, id, trace->instants[membership.span.from]));
      add_membership (self, memberships, membership, weight);
    }
}

static inline void
add_record (Finder *self, TdmVector *memberships, TdmMembership membership, uint32_t id, double weight)
{
  const TdmTrace *trace = self->grouper.trace;
  uint32_t *group = tdm_class_memo_find (&self->groups, id);

  if (*group == TDM_NOT_YET_KNOWN)
    {
      if (trace->resources[id].renamed || trace->resources[id].updated || self->goes_by_use)
        {
          add_changing (self, memberships, membership, id, weight);
          return;
        }
      *group = look_up_group (self, tdm_trace_get_member (trace, id, trace->instants[membership.span.from]));
    }
  membership.group = *group;
  add_membership (self, memberships, membership, weight);
}

static inline void
prefetch_end (const TdmTrace *trace, TdmSpan life)
{
  __builtin_prefetch (&trace->instants[MIN (life.to, trace->n_instants - 1)]);
}

static void
add_binding (Finder *self, uint32_t number)
{
  const TdmTrace *trace = self->grouper.trace;
  const TdmBinding *binding = &trace->bindings[number];
  TdmSpan span = tdm_trace_get_held_span (trace, binding);

  prefetch_end (trace, trace->bindings[MIN (number + PREFETCH_DISTANCE, trace->n_bindings - 1)].life);
  if (tdm_binding_holds_bytes (trace, binding))
    add_record (self,
                binding->may_overlap ? &self->memberships->overlapping.vector
                                     : &self->memberships->plain.vector,
                (TdmMembership){ .span = span, .record = number }, binding->resource,
                (double) (int64_t) tdm_trace_get_held_range (trace, binding).size);
}

static void
add_resource (Finder *self, uint32_t id)
{
  const TdmTrace *trace = self->grouper.trace;
  const TdmResource *resource = &trace->resources[id];

  prefetch_end (trace, trace->resources[MIN (id + PREFETCH_DISTANCE, tdm_trace_count_ids (trace) - 1)].life);
  if (resource->life.from < resource->life.to && tdm_resource_is_counted (resource))
    add_record (self, &self->memberships->plain.vector,
                (TdmMembership){ .span = resource->life, .record = id }, id, 1);
}

/* A search goes by exact names. Call sites go by sizes too, but their titles do not. */
static bool
goes_by_class (const Finder *self)
{
  const TdmStackingQuery *query = self->query;

  return self->matcher == NULL && (query->only == NULL || tdm_grouping_goes_by_class (query->only->grouping))
         && (tdm_grouping_goes_by_class (query->grouping) || query->grouping == TDM_GROUP_BY_CALL_SITE);
}

void
tdm_memberships_find (TdmMemberships *self, const TdmTrace *trace, const TdmStackingQuery *query,
                      GCancellable *cancellable)
{
  g_autoptr (TdmMatcher) matcher =
      query->search != NULL && *query->search != '\0' ? tdm_matcher_new (trace, query->search) : NULL;
  g_autofree Finder *finder = g_new0 (Finder, 1);
  uint32_t n_ids = query->with_objects ? tdm_trace_count_ids (trace) : trace->n_resources;
  uint32_t length = query->mode == TDM_MODE_SIZE ? trace->n_bindings : n_ids;
  TdmPeak peak = tdm_ledger_find_peak (&trace->ledger, TDM_PEAK_OF_REQUESTED, TDM_ALL_HEAPS,
                                       query->focus.from, query->focus.to);

  finder->memberships = self;
  finder->query = query;
  finder->grouper = finder->only = tdm_grouper_new (trace, query->grouping, 0);
  finder->matcher = matcher;
  finder->goes_by_use = query->grouping == TDM_GROUP_BY_USE
                        || (query->only != NULL && query->only->grouping == TDM_GROUP_BY_USE);
  finder->peak = tdm_trace_get_time (trace, peak.ticks).instant;
  finder->end = tdm_trace_get_time (trace, query->focus.to).instant;
  if (query->only != NULL)
    finder->only = tdm_grouper_new (trace, query->only->grouping, query->only->depth);
  if (goes_by_class (finder))
    finder->groups = tdm_class_memo_new (trace);
  tdm_need_memory (tdm_vector_reserve (&self->plain.vector, length + 1, sizeof (TdmMembership)));
  for (uint32_t i = 0;
       i < length && (i % RECORDS_BETWEEN_CHECKS != 0 || !g_cancellable_is_cancelled (cancellable)); i++)
    if (query->mode == TDM_MODE_SIZE)
      add_binding (finder, i);
    else
      add_resource (finder, i);
  for (size_t i = 0; i < self->groups.length; i++)
    self->groups.items[i].mean /= (double) (query->focus.to - query->focus.from) + 1;
  tdm_key_set_clear (&finder->keys);
  tdm_class_memo_clear (&finder->groups);
}

/* Puts @order in the order in which bytes are given out: by usage, then the smaller, then the later. */
static void
sort_by_priority (const TdmMembership *memberships, const TdmTrace *trace, TdmPair *order, size_t length)
{
  for (size_t i = 0; i < length; i++)
    order[i].key = ~trace->bindings[memberships[order[i].value].record].resource;
  tdm_sort_pairs (order, length);
  for (size_t i = 0; i < length; i++)
    {
      const TdmBinding *binding = &trace->bindings[memberships[order[i].value].record];

      order[i].key = tdm_get_alias_rank (binding->usage, binding->size);
    }
  tdm_sort_pairs (order, length);
}

/* Neighbours in priority that are of one series share a level. Where that makes too many, each series of a
 * usage has one, so that only the bytes which two series of one usage share can go to the wrong one. */
static void
assign_levels (TdmOverlaps *overlaps, TdmLiveRange *ranges, const TdmPair *order, const uint8_t *tags,
               size_t n_in_allocation)
{
  size_t n_runs = 1;
  uint32_t levels[TDM_N_USAGES][LEFT_OUT + 1] = { 0 }; /* each plus one */

  for (size_t i = 1; i < overlaps->n_ranges; i++)
    if (tags[i] != tags[i - 1])
      n_runs++;

  bool is_exact = n_runs <= TDM_MAX_OVERLAP_LEVELS && n_runs * n_in_allocation <= EXACT_WORK;

  for (size_t i = 0; i < overlaps->n_ranges; i++)
    {
      uint32_t *level = &levels[tdm_alias_rank_get_usage (order[i].key)][tags[i]];
      bool starts_run = i == 0 || tags[i] != tags[i - 1];

      if (is_exact ? starts_run : *level == 0)
        {
          overlaps->tags[overlaps->n_levels++] = tags[i];
          *level = overlaps->n_levels;
        }
      ranges[i].level = (is_exact ? overlaps->n_levels : *level) - 1;
    }
}

/* Memberships of one allocation that overlap no others. */
typedef struct
{
  TdmPair *order;
  size_t length;
  size_t n_in_allocation;
} Batch;

typedef struct
{
  const TdmMemberships *memberships;
  const TdmTrace *trace;
  const uint8_t *series;
  const GArray *batches;
  TdmVector *changes; /* one for each share */
  GCancellable *cancellable;
} Resolving;

static void
resolve_batch (const Resolving *resolving, const Batch *batch, TdmVector *changes)
{
  const TdmMemberships *self = resolving->memberships;
  const TdmTrace *trace = resolving->trace;
  TdmPair *order = batch->order;
  size_t length = batch->length;
  g_autofree TdmLiveRange *ranked = g_new (TdmLiveRange, 2 * length);
  g_autofree uint8_t *tags = g_new (uint8_t, length);
  TdmOverlaps overlaps = { .allocation = 0, .ranges = ranked + length, .n_ranges = length };

  sort_by_priority (self->overlapping.items, trace, order, length);
  for (size_t i = 0; i < length; i++)
    {
      const TdmMembership *membership = &self->overlapping.items[order[i].value];

      ranked[i] =
          (TdmLiveRange){ .range = tdm_trace_get_held_range (trace, &trace->bindings[membership->record]),
                          .span = membership->span };
      tags[i] = membership->group != TDM_NONE ? resolving->series[membership->group] : LEFT_OUT;
    }
  assign_levels (&overlaps, ranked, order, tags, batch->n_in_allocation);
  for (size_t i = 0; i < length; i++)
    order[i] = (TdmPair){ .key = ranked[i].span.from, .value = i };
  tdm_sort_pairs (order, length);
  for (size_t i = 0; i < length; i++)
    ranked[length + i] = ranked[order[i].value];
  tdm_need_memory (tdm_overlaps_resolve (&overlaps, changes, resolving->cancellable));
}

static void
resolve_share (size_t share, void *data)
{
  const Resolving *self = data;
  size_t end = self->batches->len * (share + 1) / TDM_OVERLAP_SHARES;
  TdmVector changes = { 0 };

  for (size_t i = self->batches->len * share / TDM_OVERLAP_SHARES;
       i < end && !g_cancellable_is_cancelled (self->cancellable); i++)
    resolve_batch (self, &g_array_index (self->batches, Batch, i), &changes);
  self->changes[share] = changes;
}

/* Cuts one allocation's memberships, which are in the order of their bindings, where none is alive. */
static void
add_batches (const TdmMemberships *self, const TdmTrace *trace, TdmPair *order, size_t length,
             GArray *batches)
{
  Batch batch = { .order = order, .n_in_allocation = length };
  TdmInstant last_end = 0;

  for (size_t i = 0; i < length; i++)
    {
      const TdmMembership *membership = &self->overlapping.items[order[i].value];

      if (batch.length >= LEAST_BATCH && trace->bindings[membership->record].life.from >= last_end)
        {
          g_array_append_val (batches, batch);
          batch = (Batch){ .order = order + i, .n_in_allocation = length };
        }
      batch.length++;
      last_end = MAX (last_end, membership->span.to);
    }
  g_array_append_val (batches, batch);
}

void
tdm_memberships_resolve (const TdmMemberships *self, const TdmTrace *trace, const uint8_t *series,
                         TdmVector changes[TDM_OVERLAP_SHARES], GCancellable *cancellable)
{
  size_t length = self->overlapping.length;
  g_autoptr (GArray) batches = g_array_new (FALSE, FALSE, sizeof (Batch));
  g_autofree TdmPair *order = g_new (TdmPair, length + 1);

  for (size_t i = 0; i < length; i++)
    order[i] = (TdmPair){ .key = trace->bindings[self->overlapping.items[i].record].allocation, .value = i };
  tdm_sort_pairs (order, length);
  for (size_t first = 0, end = 1; first < length; first = end++)
    {
      while (end < length && order[end].key == order[first].key)
        end++;
      add_batches (self, trace, order + first, end - first, batches);
    }

  Resolving resolving = { .memberships = self,
                          .trace = trace,
                          .series = series,
                          .batches = batches,
                          .changes = changes,
                          .cancellable = cancellable };

  tdm_parallel_run (TDM_OVERLAP_SHARES, resolve_share, &resolving);
}

void
tdm_memberships_clear (TdmMemberships *self)
{
  tdm_vector_clear (&self->plain.vector);
  tdm_vector_clear (&self->overlapping.vector);
  tdm_vector_clear (&self->groups.vector);
}
