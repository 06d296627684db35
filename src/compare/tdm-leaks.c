/* SPDX-License-Identifier: MIT */

#include "tdm-leaks.h"

/* So many leaking families of one stack or folder have one cause, whatever else it holds. */
#define MANY_FAMILIES 4
#define IDS_BETWEEN_CHECKS 65536

/* What outlives the run, in one set. */
typedef struct
{
  uint64_t parts;   /* in which those were born that no leak has yet */
  uint32_t n_leaks; /* how many of the leaks so far lie in it */
} Candidate;

typedef struct
{
  const TdmRun *run;
  const TdmTrace *trace;
  GCancellable *cancellable;
  GArray *leaks;
  GArray *survivors; /* ids */
  uint32_t *owners;  /* the leak that has each of them, or TDM_NONE */
} Search;

static bool
takes_part (const TdmResource *resource)
{
  return !resource->hidden && resource->usage != TDM_USAGE_HEAP && resource->life.from < resource->life.to;
}

static int
compare_births (const void *a, const void *b)
{
  return TDM_COMPARE (((const TdmLife *) a)->span.from, ((const TdmLife *) b)->span.from);
}

GPtrArray *
tdm_grouper_list_lives (const TdmGrouper *self, const TdmKeySet *groups, TdmInstant last,
                        GCancellable *cancellable)
{
  const TdmTrace *trace = self->trace;
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (size_t i = 0; i < groups->keys.length; i++)
    g_ptr_array_add (lists, g_array_new (FALSE, FALSE, sizeof (TdmLife)));
  for (uint32_t id = 0; lists->len > 0 && id < trace->n_resources + trace->n_objects
                        && (id % IDS_BETWEEN_CHECKS != 0 || !g_cancellable_is_cancelled (cancellable));
       id++)
    {
      if (!takes_part (&trace->resources[id]) || trace->resources[id].life.from > last)
        continue;

      TdmMember member = tdm_trace_get_member (trace, id, trace->instants[last]);
      uint32_t group = tdm_key_set_find (groups, tdm_grouper_get_key (self, member));

      if (group != TDM_NONE)
        g_array_append_vals (lists->pdata[group], &(TdmLife){ trace->resources[id].life, id, member.size },
                             1);
    }
  return lists;
}

static void
list_survivors (Search *self)
{
  const TdmTrace *trace = self->trace;

  for (uint32_t id = 0; id < trace->n_resources + trace->n_objects; id++)
    {
      const TdmResource *resource = &trace->resources[id];

      if (resource->life.to > self->run->teardown && resource->life.from <= tdm_run_get_end (self->run)
          && takes_part (resource))
        g_array_append_val (self->survivors, id);
    }
  self->owners =
      memset (g_new (uint32_t, self->survivors->len + 1), 0xff, self->survivors->len * sizeof *self->owners);
}

/* The set that each survivor is in, or TDM_NONE. Those without a stack or a folder form none. */
static uint32_t *
sort_survivors (const Search *self, const TdmGrouper *grouper, TdmKeySet *keys, GArray *candidates)
{
  uint32_t *sets = g_new (uint32_t, self->survivors->len + 1);
  g_auto (TdmKeySet) pairs = { 0 };

  for (guint i = 0; i < self->survivors->len; i++)
    {
      uint32_t id = g_array_index (self->survivors, uint32_t, i);
      TdmMember member = tdm_trace_get_member (self->trace, id, self->run->ticks[self->run->n_parts]);
      bool is_in_one =
          grouper->grouping == TDM_GROUP_BY_STACK
              ? tdm_stacks_get_of_resource (&self->trace->stacks, id) != TDM_NONE
              : grouper->grouping == TDM_GROUP_BY_FAMILY || tdm_grouper_get_name (grouper, member) != NULL;

      sets[i] = is_in_one ? tdm_key_set_add (keys, tdm_grouper_get_key (grouper, member)) : TDM_NONE;
      if (!is_in_one)
        continue;

      Candidate *candidate =
          &g_array_index (g_array_set_size (candidates, keys->keys.length), Candidate, sets[i]);
      size_t n_pairs = pairs.keys.length;

      if (self->owners[i] == TDM_NONE)
        candidate->parts |= tdm_run_get_part_bit (self->run, self->trace->resources[id].life.from);
      else
        candidate->n_leaks += tdm_key_set_add (&pairs, (uint64_t) sets[i] << 32 | self->owners[i]) == n_pairs;
    }
  return sets;
}

/* A wider set takes the place of the leaks in it if it has more to say than they do, or says it once. */
static bool
is_worth_judging (const Search *self, const Candidate *candidate)
{
  return tdm_run_may_show_rise (self->run, candidate->parts) || candidate->n_leaks >= MANY_FAMILIES
         || (candidate->n_leaks >= 2 && candidate->parts == 0);
}

/* Whether the members that no leak has yet leak too. Both lists are in order of id. */
static bool
rest_leaks (const Search *self, const GArray *lives)
{
  g_autoptr (GArray) rest = g_array_new (FALSE, FALSE, sizeof (TdmLife));
  const uint32_t *ids = (const uint32_t *) self->survivors->data;
  TdmRise rise;

  for (guint i = 0; i < lives->len; i++)
    {
      const TdmLife *life = &g_array_index (lives, TdmLife, i);

      if (life->span.to <= self->run->teardown
          || self->owners[TDM_BISECT (at, self->survivors->len, ids[at] < life->id)] == TDM_NONE)
        g_array_append_vals (rest, life, 1);
    }
  return tdm_lives_leak ((const TdmLife *) rest->data, rest->len, self->run, &rise);
}

static uint32_t
judge (Search *self, TdmGroupId group, const GArray *lives, const Candidate *candidate)
{
  bool merges = candidate->n_leaks >= MANY_FAMILIES || (candidate->n_leaks >= 2 && candidate->parts == 0);
  TdmLeak leak = { false, group };

  if ((candidate->n_leaks > 0 && !merges && !rest_leaks (self, lives))
      || !tdm_lives_leak ((const TdmLife *) lives->data, lives->len, self->run, &leak.rise))
    return TDM_NONE;
  leak.high = tdm_lives_find_high ((const TdmLife *) lives->data, lives->len, tdm_run_get_end (self->run));
  g_array_append_val (self->leaks, leak);
  return self->leaks->len - 1;
}

static void
search_by (Search *self, TdmGrouping grouping, uint32_t depth)
{
  TdmGrouper grouper = tdm_grouper_new (self->trace, grouping, depth);
  g_autoptr (GArray) candidates = g_array_new (FALSE, TRUE, sizeof (Candidate));
  g_auto (TdmKeySet) keys = { 0 };
  g_auto (TdmKeySet) chosen = { 0 };
  g_autofree uint32_t *sets = sort_survivors (self, &grouper, &keys, candidates);
  g_autofree uint32_t *leaks = g_new (uint32_t, candidates->len + 1);

  for (guint set = 0; set < candidates->len; set++)
    leaks[set] = is_worth_judging (self, &g_array_index (candidates, Candidate, set))
                     ? tdm_key_set_add (&chosen, keys.keys.items[set])
                     : TDM_NONE;

  g_autoptr (GPtrArray) lives =
      tdm_grouper_list_lives (&grouper, &chosen, tdm_run_get_end (self->run), self->cancellable);

  for (guint set = 0; set < candidates->len; set++)
    if (leaks[set] != TDM_NONE)
      leaks[set] = judge (self, (TdmGroupId){ grouping, depth, keys.keys.items[set] },
                          lives->pdata[leaks[set]], &g_array_index (candidates, Candidate, set));
  for (guint i = 0; i < self->survivors->len; i++)
    if (sets[i] != TDM_NONE && leaks[sets[i]] != TDM_NONE)
      self->owners[i] = leaks[sets[i]];
}

/* Those whose typical member a wider leak has taken. */
static void
drop_merged (Search *self)
{
  const uint32_t *ids = (const uint32_t *) self->survivors->data;
  guint kept = 0;

  for (guint i = 0; i < self->leaks->len; i++)
    {
      TdmLeak leak = g_array_index (self->leaks, TdmLeak, i);

      if (self->owners[TDM_BISECT (at, self->survivors->len, ids[at] < leak.rise.typical)] == i)
        g_array_index (self->leaks, TdmLeak, kept++) = leak;
    }
  g_array_set_size (self->leaks, kept);
}

/* The instant from which nothing is bound in each allocation any more. */
static TdmInstant *
find_emptyings (const TdmTrace *trace, TdmInstant last)
{
  TdmInstant *emptied = g_new (TdmInstant, trace->n_allocations + 1);

  for (uint32_t i = 0; i < trace->n_allocations; i++)
    emptied[i] = trace->allocations[i].life.from;
  for (const TdmBinding *binding = trace->bindings;
       binding < trace->bindings + trace->n_bindings && binding->life.from <= last; binding++)
    if (binding->allocation != TDM_NONE && binding->usage != TDM_USAGE_HEAP && !binding->hidden)
      emptied[binding->allocation] = MAX (emptied[binding->allocation], binding->life.to);
  return emptied;
}

/* An allocator that keeps and reuses its blocks made them at the start, or emptied them at the end. */
static void
judge_empty (Search *self, GArray *lives, const TdmInstant *emptied)
{
  TdmLife *items = (TdmLife *) lives->data;
  TdmLeak leak = { true };
  TdmRise by_emptying;

  if (!tdm_lives_leak (items, lives->len, self->run, &leak.rise))
    return;
  leak.high = tdm_lives_find_high (items, lives->len, tdm_run_get_end (self->run));
  for (guint i = 0; i < lives->len; i++)
    items[i].span.from = emptied[items[i].id];
  g_array_sort (lives, compare_births);
  if (!tdm_lives_leak (items, lives->len, self->run, &by_emptying))
    return;
  leak.allocations = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  for (guint i = 0; i < lives->len; i++)
    g_array_append_val (leak.allocations, items[i].id);
  g_array_append_val (self->leaks, leak);
}

static void
search_allocations (Search *self)
{
  const TdmTrace *trace = self->trace;
  const TdmRun *run = self->run;
  g_autofree TdmInstant *emptied = find_emptyings (trace, tdm_run_get_end (run));
  g_autoptr (GPtrArray) sets = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_auto (TdmKeySet) keys = { 0 };

  for (uint32_t id = 0;
       id < trace->n_allocations && trace->allocations[id].life.from <= tdm_run_get_end (run); id++)
    {
      const TdmAllocation *allocation = &trace->allocations[id];

      /* The moment between a resource's end and its memory's is not being empty. */
      if (emptied[id] > tdm_run_get_end (run) || emptied[id] >= allocation->life.to
          || allocation->heap == TDM_HEAP_UNSPECIFIED
          || (allocation->life.to != TDM_NEVER
              && tdm_run_locate (run, emptied[id]) + (emptied[id] > run->teardown)
                     >= tdm_run_locate (run, allocation->life.to)))
        continue;

      uint32_t site = tdm_stacks_get_site (&trace->stacks, tdm_stacks_get_of_allocation (&trace->stacks, id));
      uint32_t set = tdm_key_set_add (&keys, (uint64_t) allocation->heap << 32 | site);

      if (set == sets->len)
        g_ptr_array_add (sets, g_array_new (FALSE, FALSE, sizeof (TdmLife)));
      g_array_append_vals (
          sets->pdata[set],
          &(TdmLife){ allocation->life, id, tdm_trace_get_allocation_size (trace, id, true) }, 1);
    }
  for (guint set = 0; set < sets->len; set++)
    judge_empty (self, sets->pdata[set], emptied);
}

static void
leak_clear (void *data)
{
  g_clear_pointer (&((TdmLeak *) data)->allocations, g_array_unref);
}

GArray *
tdm_run_find_leaks (const TdmRun *run, GCancellable *cancellable)
{
  g_autoptr (GArray) survivors = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  Search self = { run, run->trace, cancellable, g_array_new (FALSE, FALSE, sizeof (TdmLeak)), survivors };

  /* A tensor's folder is only where its file lies, and PyTorch keeps its empty segments on purpose. */
  bool is_of_tensors = run->trace->origin.dialect == TDM_DIALECT_TENSORS;

  g_array_set_clear_func (self.leaks, leak_clear);
  if (is_of_tensors && tdm_run_is_too_short (run))
    return self.leaks;
  list_survivors (&self);
  search_by (&self, TDM_GROUP_BY_FAMILY, 0);
  if (tdm_trace_has (run->trace, TDM_HAS_STACKS))
    search_by (&self, TDM_GROUP_BY_STACK, 0);
  for (uint32_t depth = tdm_trace_get_families (run->trace)->deepest; depth > 0 && !is_of_tensors; depth--)
    search_by (&self, TDM_GROUP_BY_FOLDER, depth);
  drop_merged (&self);
  if (!is_of_tensors)
    search_allocations (&self);
  g_free (self.owners);
  return self.leaks;
}
