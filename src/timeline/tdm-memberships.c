/* SPDX-License-Identifier: MIT */

#include "tdm-memberships.h"

#include "groups/tdm-matcher.h"
#include "index/tdm-overlaps.h"
#include "tdm-sort.h"

#define RECORDS_BETWEEN_CHECKS 65536
#define LOG2_KNOWN 12
/* Up to this many levels times ranges, an allocation's overlaps are resolved exactly. */
#define EXACT_WORK (1u << 22)
#define LEFT_OUT TDM_MAX_SERIES

/* Members that agree in all of this are in one group. */
typedef struct
{
  uint32_t name;
  uint32_t description;
  uint32_t stack;
  uint32_t usage;
  uint32_t activity;
  uint32_t group;
} Known;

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
  Known known[1 << LOG2_KNOWN];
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

static inline uint32_t
find_group (Finder *self, TdmMember member)
{
  const TdmTrace *trace = self->grouper.trace;
  bool by_pattern = self->matcher == NULL && self->query->only == NULL
                    && self->grouper.grouping != TDM_GROUP_BY_NAME && member.name != TDM_NONE;
  Known key = {
    .name = by_pattern ? self->grouper.families->of_names[member.name] : member.name,
    .description = trace->resources[member.id].description,
    .stack = tdm_stacks_get_of_resource (&trace->stacks, member.id),
    .usage = member.usage + 1,
    .activity = member.activity,
  };
  Known *known = &self->known[(key.name + key.description * 31 + key.stack * 61) * UINT32_C (0x9e3779b9)
                              >> (32 - LOG2_KNOWN)];

  /* Groups by name or call site can go by a size too. */
  if (self->query->only != NULL)
    return look_up_group (self, member);
  if (memcmp (known, &key, offsetof (Known, group)) != 0)
    {
      key.group = look_up_group (self, member);
      *known = key;
    }
  return known->group;
}

static inline void
add_membership (Finder *self, TdmVector *memberships, TdmMembership membership, TdmMember member,
                double weight)
{
  const uint64_t *instants = self->grouper.trace->instants;
  TdmViewport focus = self->query->focus;

  membership.group = find_group (self, member);
  if (membership.group == TDM_NONE && memberships == &self->memberships->plain.vector)
    return;

  TdmMembership *added = tdm_vector_push (memberships, TdmMembership);

  tdm_need_memory (added != NULL);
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

static inline void
add_record (Finder *self, TdmVector *memberships, TdmMembership membership, TdmMember member, double weight)
{
  const TdmTrace *trace = self->grouper.trace;
  const TdmResource *resource = &trace->resources[member.id];

  if (G_LIKELY (!resource->renamed && !resource->updated && !self->goes_by_use))
    {
      add_membership (self, memberships, membership, member, weight);
      return;
    }
  for (TdmInstant start = membership.span.from; membership.span.to > start;
       membership.span.to = membership.span.from)
    {
      TdmSpan rest = { .from = start, .to = membership.span.to };

      membership.span.from = MAX (find_last_cut (trace, &trace->resource_names, member.id, rest),
                                  find_last_cut (trace, &trace->buffer_usage_flags, member.id, rest));
      if (self->goes_by_use)
        membership.span.from =
            MAX (membership.span.from, tdm_uses_find_activity_start (&trace->uses, member.id, rest.to - 1));
      add_membership (self, memberships, membership,
                      tdm_trace_get_member (trace, member.id, trace->instants[membership.span.from]), weight);
    }
}

static void
add_binding (Finder *self, uint32_t number)
{
  const TdmTrace *trace = self->grouper.trace;
  const TdmBinding *binding = &trace->bindings[number];
  TdmSpan span = tdm_trace_get_held_span (trace, binding);

  if (tdm_binding_holds_bytes (trace, binding))
    add_record (self,
                binding->may_overlap ? &self->memberships->overlapping.vector
                                     : &self->memberships->plain.vector,
                (TdmMembership){ .span = span, .record = number },
                (TdmMember){
                    .id = binding->resource,
                    .name = trace->resources[binding->resource].name,
                    .usage = binding->usage,
                    .size = binding->size,
                },
                (double) (int64_t) tdm_trace_get_held_range (trace, binding).size);
}

static void
add_resource (Finder *self, uint32_t id)
{
  const TdmTrace *trace = self->grouper.trace;
  const TdmResource *resource = &trace->resources[id];

  if (resource->life.from < resource->life.to && tdm_resource_is_counted (resource))
    add_record (self, &self->memberships->plain.vector,
                (TdmMembership){ .span = resource->life, .record = id }, tdm_trace_get_member (trace, id, 0),
                1);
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
  bool is_whole = query->focus.from == 0 && query->focus.to >= trace->duration;
  TdmPeak peak = is_whole ? trace->ledger.peak
                          : tdm_ledger_find_peak (&trace->ledger, TDM_PEAK_OF_REQUESTED, TDM_ALL_HEAPS,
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
assign_levels (TdmOverlaps *overlaps, TdmLiveRange *ranges, const TdmPair *order, const uint8_t *tags)
{
  size_t n_runs = 1;
  uint32_t levels[TDM_N_USAGES][LEFT_OUT + 1] = { 0 }; /* each plus one */

  for (size_t i = 1; i < overlaps->n_ranges; i++)
    if (tags[i] != tags[i - 1])
      n_runs++;

  bool is_exact = n_runs <= TDM_MAX_OVERLAP_LEVELS && n_runs * overlaps->n_ranges <= EXACT_WORK;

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

static void
resolve_allocation (const TdmMemberships *self, const TdmTrace *trace, const uint8_t *series, TdmPair *order,
                    size_t length, TdmVector *changes, GCancellable *cancellable)
{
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
      tags[i] = membership->group != TDM_NONE ? series[membership->group] : LEFT_OUT;
    }
  assign_levels (&overlaps, ranked, order, tags);
  for (size_t i = 0; i < length; i++)
    order[i] = (TdmPair){ .key = ranked[i].span.from, .value = i };
  tdm_sort_pairs (order, length);
  for (size_t i = 0; i < length; i++)
    ranked[length + i] = ranked[order[i].value];
  tdm_need_memory (tdm_overlaps_resolve (&overlaps, changes, cancellable));
}

void
tdm_memberships_resolve (const TdmMemberships *self, const TdmTrace *trace, const uint8_t *series,
                         TdmVector *changes, GCancellable *cancellable)
{
  size_t length = self->overlapping.length;
  g_autofree TdmPair *order = g_new (TdmPair, length + 1);

  for (size_t i = 0; i < length; i++)
    order[i] = (TdmPair){ .key = trace->bindings[self->overlapping.items[i].record].allocation, .value = i };
  tdm_sort_pairs (order, length);
  for (size_t first = 0, end = 1; first < length && !g_cancellable_is_cancelled (cancellable); first = end++)
    {
      while (end < length && order[end].key == order[first].key)
        end++;
      resolve_allocation (self, trace, series, order + first, end - first, changes, cancellable);
    }
}

void
tdm_memberships_clear (TdmMemberships *self)
{
  tdm_vector_clear (&self->plain.vector);
  tdm_vector_clear (&self->overlapping.vector);
  tdm_vector_clear (&self->groups.vector);
}
