/* SPDX-License-Identifier: MIT */

#include "tdm-stays.h"

#include "groups/tdm-matcher.h"
#include "index/tdm-contest.h"
#include "tdm-sort.h"

#define RECORDS_BETWEEN_CHECKS 65536
#define LOG2_KNOWN 12
/* Up to this many levels times contenders, an allocation's overlaps are resolved exactly. */
#define EXACT_WORK (1u << 22)
#define LEFT_OUT TDM_MAX_SERIES

/* Members that agree in all of this are in one group. */
typedef struct
{
  uint32_t name;
  uint32_t description;
  uint32_t stack;
  uint32_t usage;
  uint32_t group;
} Known;

typedef struct
{
  TdmStays *stays;
  const TdmStackingQuery *query;
  TdmGrouper grouper;
  TdmGrouper only;
  TdmMatcher *matcher;
  TdmKeySet keys;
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

  if (group == self->stays->groups.length)
    {
      tdm_need_memory (tdm_vector_reserve (&self->stays->groups.vector, 1, sizeof (TdmStayGroup)));
      self->stays->groups.items[self->stays->groups.length++] = (TdmStayGroup){ member };
    }
  return group;
}

static inline uint32_t
find_group (Finder *self, TdmMember member)
{
  const TdmTrace *trace = self->grouper.trace;
  bool by_pattern = self->matcher == NULL && self->query->only == NULL
                    && self->grouper.grouping != TDM_GROUP_BY_NAME && member.name != TDM_NONE;
  Known key = { by_pattern ? self->grouper.families->of_names[member.name] : member.name,
                trace->resources[member.id].description,
                tdm_stacks_get_of_resource (&trace->stacks, member.id), member.usage + 1 };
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
add_stay (Finder *self, TdmVector *stays, TdmStay stay, TdmMember member, double weight)
{
  const uint64_t *instants = self->grouper.trace->instants;
  TdmViewport focus = self->query->focus;

  stay.group = find_group (self, member);
  if (stay.group == TDM_NONE && stays == &self->stays->plain.vector)
    return;

  TdmStay *added = tdm_vector_push (stays, TdmStay);

  tdm_need_memory (added != NULL);
  *added = stay;
  if (stay.group == TDM_NONE)
    return;

  TdmStayGroup *group = &self->stays->groups.items[stay.group];
  uint64_t from = MAX (instants[stay.span.from], focus.from);
  uint64_t to = stay.span.to <= self->end ? instants[stay.span.to] : focus.to;

  group->mean += to > from ? weight * (double) (int64_t) (to - from) : 0;
  group->at_peak += stay.span.from <= self->peak && self->peak < stay.span.to ? weight : 0;
  group->at_end += stay.span.from <= self->end && self->end < stay.span.to ? weight : 0;
}

/* Cuts @stay wherever @revisions has one of the resource, from the last backwards. Returns the start of the
 * last part. */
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
add_record (Finder *self, TdmVector *stays, TdmStay stay, TdmMember member, double weight)
{
  const TdmTrace *trace = self->grouper.trace;
  const TdmResource *resource = &trace->resources[member.id];

  if (G_LIKELY (!resource->renamed && !resource->updated))
    {
      add_stay (self, stays, stay, member, weight);
      return;
    }
  for (TdmInstant start = stay.span.from; stay.span.to > start; stay.span.to = stay.span.from)
    {
      TdmSpan rest = { start, stay.span.to };

      stay.span.from = MAX (find_last_cut (trace, &trace->resource_names, member.id, rest),
                            find_last_cut (trace, &trace->buffer_usage_flags, member.id, rest));
      add_stay (self, stays, stay, tdm_trace_get_member (trace, member.id, trace->instants[stay.span.from]),
                weight);
    }
}

static void
add_binding (Finder *self, uint32_t number)
{
  const TdmTrace *trace = self->grouper.trace;
  const TdmBinding *binding = &trace->bindings[number];
  TdmSpan span = tdm_trace_get_held_span (trace, binding);

  if (tdm_binding_holds_bytes (trace, binding))
    add_record (self, binding->contested ? &self->stays->contested.vector : &self->stays->plain.vector,
                (TdmStay){ span, number },
                (TdmMember){ binding->resource, trace->resources[binding->resource].name, binding->usage,
                             binding->size },
                (double) (int64_t) tdm_trace_get_held_range (trace, binding).size);
}

static void
add_resource (Finder *self, uint32_t id)
{
  const TdmTrace *trace = self->grouper.trace;
  const TdmResource *resource = &trace->resources[id];

  if (resource->life.from < resource->life.to && tdm_resource_is_counted (resource))
    add_record (self, &self->stays->plain.vector, (TdmStay){ resource->life, id },
                tdm_trace_get_member (trace, id, 0), 1);
}

void
tdm_stays_find (TdmStays *self, const TdmTrace *trace, const TdmStackingQuery *query,
                GCancellable *cancellable)
{
  g_autoptr (TdmMatcher) matcher =
      query->search != NULL && *query->search != '\0' ? tdm_matcher_new (trace, query->search) : NULL;
  g_autofree Finder *finder = g_new0 (Finder, 1);
  uint32_t length = query->mode == TDM_MODE_SIZE
                        ? trace->n_bindings
                        : trace->n_resources + (query->with_objects ? trace->n_objects : 0);
  bool is_whole = query->focus.from == 0 && query->focus.to >= trace->duration;
  TdmPeak peak = is_whole ? trace->ledger.peak
                          : tdm_ledger_find_peak (&trace->ledger, TDM_PEAK_OF_REQUESTED, TDM_ALL_HEAPS,
                                                  query->focus.from, query->focus.to);

  finder->stays = self;
  finder->query = query;
  finder->grouper = finder->only = tdm_grouper_new (trace, query->grouping, 0);
  finder->matcher = matcher;
  finder->peak = tdm_trace_get_time (trace, peak.ticks).instant;
  finder->end = tdm_trace_get_time (trace, query->focus.to).instant;
  if (query->only != NULL)
    finder->only = tdm_grouper_new (trace, query->only->grouping, query->only->depth);
  tdm_need_memory (tdm_vector_reserve (&self->plain.vector, length + 1, sizeof (TdmStay)));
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
sort_by_priority (const TdmStay *stays, const TdmTrace *trace, TdmPair *order, size_t length)
{
  for (size_t i = 0; i < length; i++)
    order[i].key = ~trace->bindings[stays[order[i].value].record].resource;
  tdm_sort_pairs (order, length);
  for (size_t i = 0; i < length; i++)
    {
      const TdmBinding *binding = &trace->bindings[stays[order[i].value].record];

      order[i].key = tdm_get_alias_rank (binding->usage, binding->size);
    }
  tdm_sort_pairs (order, length);
}

/* Neighbours in priority that are of one series share a level. Where that makes too many, each series of a
 * usage has one, so that only the bytes which two series of one usage share can go to the wrong one. */
static void
assign_levels (TdmContest *contest, TdmContender *contenders, const TdmPair *order, const uint8_t *tags)
{
  size_t n_runs = 0;
  uint32_t levels[TDM_N_USAGES][LEFT_OUT + 1] = { 0 };

  for (size_t i = 0; i < contest->n_contenders; i++)
    n_runs += i == 0 || tags[i] != tags[i - 1];

  bool is_exact = n_runs <= TDM_MAX_CONTEST_LEVELS && n_runs * contest->n_contenders <= EXACT_WORK;

  for (size_t i = 0; i < contest->n_contenders; i++)
    {
      uint32_t *level = &levels[order[i].key >> 56][tags[i]];

      if (is_exact ? i == 0 || tags[i] != tags[i - 1] : *level == 0)
        {
          contest->tags[contest->n_levels++] = tags[i];
          *level = contest->n_levels;
        }
      contenders[i].level = (is_exact ? contest->n_levels : *level) - 1;
    }
}

static void
resolve_allocation (const TdmStays *self, const TdmTrace *trace, const uint8_t *series, TdmPair *order,
                    size_t length, TdmVector *changes, GCancellable *cancellable)
{
  g_autofree TdmContender *ranked = g_new (TdmContender, 2 * length);
  g_autofree uint8_t *tags = g_new (uint8_t, length);
  TdmContest contest = { 0, ranked + length, length };

  sort_by_priority (self->contested.items, trace, order, length);
  for (size_t i = 0; i < length; i++)
    {
      const TdmStay *stay = &self->contested.items[order[i].value];

      ranked[i] =
          (TdmContender){ tdm_trace_get_held_range (trace, &trace->bindings[stay->record]), stay->span };
      tags[i] = stay->group != TDM_NONE ? series[stay->group] : LEFT_OUT;
    }
  assign_levels (&contest, ranked, order, tags);
  for (size_t i = 0; i < length; i++)
    order[i] = (TdmPair){ ranked[i].span.from, i };
  tdm_sort_pairs (order, length);
  for (size_t i = 0; i < length; i++)
    ranked[length + i] = ranked[order[i].value];
  tdm_need_memory (tdm_contest_run (&contest, changes, cancellable));
}

void
tdm_stays_resolve (const TdmStays *self, const TdmTrace *trace, const uint8_t *series, TdmVector *changes,
                   GCancellable *cancellable)
{
  size_t length = self->contested.length;
  g_autofree TdmPair *order = g_new (TdmPair, length + 1);

  for (size_t i = 0; i < length; i++)
    order[i] = (TdmPair){ trace->bindings[self->contested.items[i].record].allocation, i };
  tdm_sort_pairs (order, length);
  for (size_t first = 0, end = 1; first < length && !g_cancellable_is_cancelled (cancellable); first = end++)
    {
      while (end < length && order[end].key == order[first].key)
        end++;
      resolve_allocation (self, trace, series, order + first, end - first, changes, cancellable);
    }
}

void
tdm_stays_clear (TdmStays *self)
{
  tdm_vector_clear (&self->plain.vector);
  tdm_vector_clear (&self->contested.vector);
  tdm_vector_clear (&self->groups.vector);
}
