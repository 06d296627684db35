/* SPDX-License-Identifier: MIT */

#include "growth/tdm-growing-sets.h"

#include "groups/tdm-classes.h"
#include "growth/tdm-empty-allocations.h"
#include "tdm-parallel.h"

/* A rise gains TDM_LEAST_RISE, and this share of the most that is ever bound. */
#define LEAST_RISE_PERCENT 5
/* Every set is compared with each lead, so only the largest can have followers. */
#define MOST_LEADS 64
#define IDS_BETWEEN_CHECKS 65536
/* Sets differ much in size, so there are more jobs than cores. */
#define JOBS 64

typedef struct
{
  const TdmTrace *trace;
  const TdmRounds *rounds;
  uint64_t ticks;
  uint64_t least_rise;
  GCancellable *cancellable;
  GArray *left; /* the ids (uint32_t) that no set has claimed */
  GArray *found;
  bool is_undecided;
} Search;

/* What one pass over the members tells of a set, before its floor is worth measuring. */
typedef struct
{
  uint32_t n_members;
  TdmInstant last_start; /* up to the end of play */
  TdmInstant first_end;
  TdmInstant last_end;
  GArray *lifetimes; /* NULL unless it may have grown */
  TdmGrowthVerdict verdict;
  bool is_claimed;
} Candidate;

static GArray *
list_all_members (const TdmTrace *trace, TdmInstant last)
{
  uint32_t n_ids = tdm_trace_count_ids (trace);
  GArray *ids = g_array_sized_new (FALSE, FALSE, sizeof (uint32_t), n_ids);

  for (uint32_t id = 0; id < n_ids; id++)
    {
      const TdmResource *resource = &trace->resources[id];

      if (tdm_resource_is_counted (resource) && resource->life.from < resource->life.to
          && resource->life.from <= last)
        ((uint32_t *) ids->data)[ids->len++] = id;
    }
  return ids;
}

/* False if the member is in no set of that kind. */
static bool
get_key (const TdmGrouper *grouper, TdmSetKind kind, TdmMember member, uint64_t *key)
{
  if (kind == TDM_SET_FAMILY || kind == TDM_SET_FOLDER)
    {
      *key = tdm_grouper_get_key (grouper, member);
      return kind == TDM_SET_FAMILY || tdm_grouper_get_name (grouper, member) != NULL;
    }

  const TdmDescription *description = tdm_trace_get_description (grouper->trace, member.id);
  uint32_t stack = tdm_stacks_get_of_resource (&grouper->trace->stacks, member.id);

  if (kind == TDM_SET_KIND)
    {
      *key = tdm_key_join (tdm_description_get_kind_key (description), member.usage);
      return true;
    }
  *key = tdm_key_join (tdm_key_join (stack, member.usage), (uintptr_t) description->object);
  return stack != TDM_NONE;
}

/* The number of the candidate that a member is in, or TDM_NONE. */
static uint32_t
find_candidate (const TdmGrouper *grouper, TdmSetKind kind, TdmMember member, TdmKeySet *keys,
                GArray *candidates)
{
  uint64_t key;

  if (!get_key (grouper, kind, member, &key))
    return TDM_NONE;

  uint32_t number = tdm_key_set_add (keys, key);

  if (number == candidates->len)
    g_array_append_vals (candidates,
                         &(Candidate){ .first_end = TDM_NEVER, .verdict.reason = TDM_REASON_FEW_STEPS }, 1);
  return number;
}

/* Returns the number of the candidate that each of the members that are left is in, or TDM_NONE. */
static uint32_t *
sort_members (const Search *self, const TdmGrouper *grouper, TdmSetKind kind, TdmKeySet *keys,
              GArray *candidates)
{
  uint32_t *numbers = g_new0 (uint32_t, self->left->len + 1);
  TdmInstant end_of_play = tdm_rounds_get_end_of_play (self->rounds);
  g_auto (TdmClassMemo) memo = tdm_class_memo_new (self->trace);
  bool is_cancelled = false;

  for (guint i = 0; i < self->left->len; i++)
    {
      uint32_t id = g_array_index (self->left, uint32_t, i);
      TdmSpan life = self->trace->resources[id].life;
      uint32_t *known = tdm_class_memo_find (&memo, id);

      if (i % IDS_BETWEEN_CHECKS == 0)
        is_cancelled = g_cancellable_is_cancelled (self->cancellable);
      if (*known == TDM_NOT_YET_KNOWN && !is_cancelled)
        *known = find_candidate (grouper, kind, tdm_trace_get_member (self->trace, id, self->ticks), keys,
                                 candidates);
      numbers[i] = is_cancelled ? TDM_NONE : *known;
      if (numbers[i] == TDM_NONE)
        continue;

      Candidate *candidate = &g_array_index (candidates, Candidate, numbers[i]);

      candidate->n_members++;
      candidate->first_end = MIN (candidate->first_end, life.to);
      candidate->last_end = MAX (candidate->last_end, life.to);
      if (life.from <= end_of_play)
        candidate->last_start = MAX (candidate->last_start, life.from);
    }
  return numbers;
}

static bool
may_have_grown (const Candidate *candidate, const TdmRounds *rounds)
{
  return candidate->n_members > 1 && candidate->last_start > tdm_rounds_get_end_of_loading (rounds)
         && candidate->last_end > rounds->ends[tdm_floor_count_rounds (rounds) - 1];
}

static uint64_t
get_size (const Search *self, uint32_t id)
{
  const TdmResource *resource = &self->trace->resources[id];

  if (resource->rebound || resource->binding == TDM_NONE)
    return tdm_trace_get_member (self->trace, id, self->ticks).size;
  return self->trace->bindings[resource->binding].size;
}

static void
gather_lifetimes (const Search *self, const uint32_t *numbers, GArray *candidates)
{
  for (guint i = 0; i < candidates->len; i++)
    {
      Candidate *candidate = &g_array_index (candidates, Candidate, i);

      if (!may_have_grown (candidate, self->rounds))
        continue;
      candidate->lifetimes = g_array_sized_new (FALSE, FALSE, sizeof (TdmLifetime), candidate->n_members);
      tdm_prefer_huge_pages (candidate->lifetimes->data, candidate->n_members * sizeof (TdmLifetime));
    }
  for (guint i = 0; i < self->left->len; i++)
    {
      GArray *lifetimes =
          numbers[i] != TDM_NONE ? g_array_index (candidates, Candidate, numbers[i]).lifetimes : NULL;
      uint32_t id = g_array_index (self->left, uint32_t, i);

      if (lifetimes != NULL)
        g_array_index (lifetimes, TdmLifetime, lifetimes->len++) =
            (TdmLifetime){ .span = self->trace->resources[id].life, .size = get_size (self, id), .id = id };
    }
}

/* The first that stay are often a load, and the last a level that has not ended. */
static uint32_t
choose_typical (const TdmGrowingSet *set, const TdmRounds *rounds)
{
  const GArray *steps = set->verdict.step_rounds;
  TdmInstant middle = rounds->ends[g_array_index (steps, uint32_t, (steps->len - 1) / 2)];
  const TdmLifetime *members = (const TdmLifetime *) set->members->data;
  const TdmLifetime *best = &members[0];
  TdmInstant end = rounds->ends[tdm_floor_count_rounds (rounds) - 1];

  for (guint i = 0; i < set->members->len && members[i].span.from <= middle; i++)
    if (members[i].span.to > end || best->span.to <= end)
      best = &members[i];
  return best->id;
}

/* Takes what @set holds. */
static void
add_set (Search *self, TdmGrowingSet set)
{
  set.typical = choose_typical (&set, self->rounds);
  g_array_append_val (self->found, set);
}

typedef struct
{
  const Search *search;
  GArray *candidates;
} Judging;

static void
judge_share (size_t job, void *data)
{
  const Judging *judging = data;
  const Search *search = judging->search;

  for (size_t i = job; i < judging->candidates->len && !g_cancellable_is_cancelled (search->cancellable);
       i += JOBS)
    {
      Candidate *candidate = &g_array_index (judging->candidates, Candidate, i);

      if (candidate->lifetimes != NULL)
        candidate->verdict = tdm_judge_growth (candidate->lifetimes, search->rounds, search->least_rise);
    }
}

/* What is older than the recording has no stack, so it is in no set with the members that take its place.
 * Whether such things, of the sizes that the set has, end in play and make up for half of its gain, and are
 * not needed to make up for what other sets gain in those sizes. */
static bool
replaces_earlier (const Search *self, const Candidate *candidate)
{
  const TdmTrace *trace = self->trace;
  TdmInstant loaded = tdm_rounds_get_end_of_loading (self->rounds);
  TdmInstant played = tdm_rounds_get_end_of_play (self->rounds);
  int64_t gain = candidate->verdict.gain.bytes;
  g_auto (TdmKeySet) sizes = { 0 };
  int64_t ended = 0;
  int64_t net_gain = 0;

  if (!tdm_trace_has (trace, TDM_HAS_ROLES))
    return false;
  for (guint i = 0; i < candidate->lifetimes->len; i++)
    tdm_key_set_add (&sizes, g_array_index (candidate->lifetimes, TdmLifetime, i).size);
  for (uint32_t id = 0; id < trace->n_resources && (ended > 0 || trace->resources[id].life.from == 0); id++)
    {
      TdmSpan life = trace->resources[id].life;
      bool goes = life.from <= loaded && life.to > loaded && life.to <= played;
      bool comes = life.from > loaded && life.from <= played && life.to > played;
      int64_t size = goes || comes ? (int64_t) get_size (self, id) : 0;

      if (size == 0 || tdm_key_set_find (&sizes, size) == TDM_NONE)
        continue;
      net_gain += comes ? size : -size;
      if (life.from == 0)
        ended += size;
    }
  return ended > 0 && 2 * ended >= gain && 2 * net_gain < gain;
}

static void
settle_candidate (Search *self, Candidate *candidate, TdmSetKind kind, TdmGroupId group)
{
  if (candidate->verdict.growth != TDM_GROWTH_QUIET && replaces_earlier (self, candidate))
    {
      tdm_growth_verdict_clear (&candidate->verdict);
      candidate->verdict = (TdmGrowthVerdict){ .reason = TDM_REASON_STOPPED };
    }

  g_autoptr (GArray) lifetimes = g_steal_pointer (&candidate->lifetimes);
  TdmGrowthVerdict verdict = candidate->verdict;

  if (verdict.reason == TDM_REASON_LOADING && !self->rounds->is_brief)
    self->is_undecided = true;
  if (verdict.growth != TDM_GROWTH_QUIET)
    add_set (self,
             (TdmGrowingSet){
                 .kind = kind, .group = group, .members = g_steal_pointer (&lifetimes), .verdict = verdict });

  /* A family that turns over, or has steps enough, has had its say. In a wider set it would only hide a leak
   * or feign one. */
  bool turns_over = candidate->first_end <= candidate->last_start;

  candidate->is_claimed =
      verdict.growth != TDM_GROWTH_QUIET
      || (kind == TDM_SET_FAMILY && (turns_over || verdict.reason != TDM_REASON_FEW_STEPS));
}

static void
search_by (Search *self, TdmSetKind kind, uint32_t depth)
{
  TdmGrouping grouping = kind == TDM_SET_FOLDER ? TDM_GROUP_BY_FOLDER : TDM_GROUP_BY_FAMILY;
  TdmGrouper grouper = tdm_grouper_new (self->trace, grouping, depth);
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  g_auto (TdmKeySet) keys = { 0 };
  g_autofree uint32_t *numbers = sort_members (self, &grouper, kind, &keys, candidates);
  guint n_left = 0;

  gather_lifetimes (self, numbers, candidates);
  tdm_parallel_run (MIN (candidates->len, JOBS), judge_share,
                    &(Judging){ .search = self, .candidates = candidates });
  for (guint i = 0; i < candidates->len; i++)
    settle_candidate (self, &g_array_index (candidates, Candidate, i), kind,
                      (TdmGroupId){ .grouping = grouping, .depth = depth, .key = keys.keys.items[i] });
  for (guint i = 0; i < self->left->len; i++)
    if (numbers[i] == TDM_NONE || !g_array_index (candidates, Candidate, numbers[i]).is_claimed)
      g_array_index (self->left, uint32_t, n_left++) = g_array_index (self->left, uint32_t, i);
  g_array_set_size (self->left, n_left);
}

static void
search_allocations (Search *self, TdmInstant last)
{
  g_autoptr (GPtrArray) sets = tdm_list_empty_allocations (self->trace, self->rounds, last);

  for (guint i = 0; i < sets->len; i++)
    {
      const TdmEmptyAllocations *empty = sets->pdata[i];
      /* An allocator that keeps its blocks made them at the start, or emptied them at the end. */
      g_auto (TdmGrowthVerdict) by_emptying =
          tdm_judge_growth (empty->since_emptied, self->rounds, self->least_rise);

      if (by_emptying.growth == TDM_GROWTH_QUIET)
        continue;

      TdmGrowingSet set = { .kind = TDM_SET_EMPTY_ALLOCATIONS,
                            .verdict = tdm_judge_growth (empty->since_made, self->rounds, self->least_rise) };

      if (set.verdict.growth == TDM_GROWTH_QUIET)
        continue;
      if (by_emptying.growth == TDM_GROWTH_RISE)
        {
          set.verdict.growth = TDM_GROWTH_RISE;
          set.verdict.reason = by_emptying.reason;
        }
      set.members = g_array_ref (empty->since_made);
      add_set (self, set);
    }
}

static int
compare_sizes (const void *a, const void *b)
{
  const TdmGrowthVerdict *left = &((const TdmGrowingSet *) a)->verdict;
  const TdmGrowthVerdict *right = &((const TdmGrowingSet *) b)->verdict;

  if (left->growth != right->growth)
    return TDM_COMPARE (right->growth, left->growth);
  if (left->gain.bytes != right->gain.bytes)
    return TDM_COMPARE (right->gain.bytes, left->gain.bytes);
  return TDM_COMPARE (right->gain.count, left->gain.count);
}

/* Whether each shares at least half of its steps with the other. */
static bool
gain_together (const TdmGrowingSet *a, const TdmGrowingSet *b)
{
  const GArray *left = a->verdict.step_rounds;
  const GArray *right = b->verdict.step_rounds;
  guint n_shared = 0;

  for (guint i = 0, j = 0; i < left->len && j < right->len;)
    {
      uint32_t left_round = g_array_index (left, uint32_t, i);
      uint32_t right_round = g_array_index (right, uint32_t, j);

      if (left_round == right_round)
        n_shared++;
      if (left_round <= right_round)
        i++;
      if (right_round <= left_round)
        j++;
    }
  return 2 * n_shared >= MAX (left->len, right->len);
}

/* Whatever a driver loses, there is one thing to be done about it. */
static bool
have_one_cause (const TdmTrace *trace, const TdmGrowingSet *lead, const TdmGrowingSet *set)
{
  return (tdm_growing_set_is_drivers (lead, trace) && tdm_growing_set_is_drivers (set, trace))
         || gain_together (lead, set);
}

static void
find_leads (const Search *self)
{
  TdmGrowingSet *sets = (TdmGrowingSet *) self->found->data;
  uint32_t leads[MOST_LEADS];
  size_t n_leads = 0;

  for (guint i = 0; i < self->found->len; i++)
    {
      sets[i].lead = i;
      for (size_t j = 0; j < n_leads && sets[i].lead == i; j++)
        if (have_one_cause (self->trace, &sets[leads[j]], &sets[i]))
          sets[i].lead = leads[j];
      if (sets[i].lead == i && n_leads < MOST_LEADS)
        leads[n_leads++] = i;
    }
}

static void
growing_set_clear (void *data)
{
  TdmGrowingSet *self = data;

  g_array_unref (self->members);
  tdm_growth_verdict_clear (&self->verdict);
}

GArray *
tdm_find_growing_sets (const TdmTrace *trace, const TdmRounds *rounds, uint64_t ticks, bool *is_undecided,
                       GCancellable *cancellable)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (TdmGrowingSet));

  g_array_set_clear_func (found, growing_set_clear);
  if (rounds->is_too_short && rounds->source == TDM_ROUNDS_STEPS)
    return found;

  TdmInstant last = tdm_trace_get_time (trace, ticks).instant;
  TdmPeak most_bound = tdm_ledger_find_peak (&trace->ledger, TDM_PEAK_OF_BOUND, TDM_ALL_HEAPS, 0, ticks);
  g_autoptr (GArray) left = list_all_members (trace, last);
  Search self = { .trace = trace,
                  .rounds = rounds,
                  .ticks = ticks,
                  .least_rise = MAX (TDM_LEAST_RISE, most_bound.bytes / 100 * LEAST_RISE_PERCENT),
                  .cancellable = cancellable,
                  .left = left,
                  .found = found };

  search_by (&self, TDM_SET_FAMILY, 0);
  /* The folders of a call site are only where its file lies. */
  if (!tdm_trace_has (trace, TDM_HAS_SITE_NAMES))
    for (uint32_t depth = tdm_trace_get_families (trace)->deepest; depth > 0; depth--)
      search_by (&self, TDM_SET_FOLDER, depth);
  if (tdm_trace_has (trace, TDM_HAS_STACKS))
    search_by (&self, TDM_SET_STACK, 0);
  if (tdm_trace_has (trace, TDM_HAS_USAGES))
    search_by (&self, TDM_SET_KIND, 0);
  if (!tdm_trace_has (trace, TDM_HAS_CACHING_ALLOCATOR))
    search_allocations (&self, last);
  g_array_sort (found, compare_sizes);
  find_leads (&self);
  if (is_undecided != NULL)
    *is_undecided = self.is_undecided;
  return found;
}

bool
tdm_trace_has_driver_objects (const TdmTrace *trace)
{
  return tdm_system_has_engine (&trace->system, "zink");
}

bool
tdm_growing_set_is_drivers (const TdmGrowingSet *self, const TdmTrace *trace)
{
  if (self->kind == TDM_SET_EMPTY_ALLOCATIONS)
    return false;
  if (self->verdict.gain.bytes > 0)
    return tdm_trace_get_description (trace, self->typical)->is_drivers;
  return tdm_trace_has_driver_objects (trace);
}
