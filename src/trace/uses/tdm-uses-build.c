/* SPDX-License-Identifier: MIT */

#include "uses/tdm-uses-build.h"

#include "time/tdm-rounds.h"

/* Overlaps are found pair by pair. Past this many pairs, whatever may overlap is unknown. */
#define MOST_PAIRS (UINT64_C (1) << 27)

#define DOUBT_BIT(doubt) ((uint16_t) (1u << (doubt)))

static bool
is_about_resource (const TdmUses *self, const TdmUseChange *change)
{
  return change->resource < self->n_resources;
}

static bool
make_room_for_runs (TdmUses *self)
{
  uint32_t n_runs = 0;

  for (size_t i = 0; i < self->changes.length; i++)
    if (self->changes.items[i].kind == TDM_USE_RUN_BEGINS
        && is_about_resource (self, &self->changes.items[i]))
      self->resources[self->changes.items[i].resource].n_runs++;
  for (uint32_t id = 0; id < self->n_resources; id++)
    {
      uint32_t first = n_runs;

      n_runs += self->resources[id].n_runs;
      self->resources[id] =
          (TdmResourceUses){ .first_run = first, .doubts = DOUBT_BIT (TDM_DOUBT_NOT_FOLLOWED) };
    }
  self->runs = tdm_try_new (TdmUseRun, (size_t) n_runs + 1);
  return self->runs != NULL;
}

/* A run that has not ended has TDM_NEVER as its last. Whatever a file says, runs stay in order. */
static void
apply_change (TdmUses *self, const TdmUseChange *change, TdmInstant instant)
{
  TdmResourceUses *uses = &self->resources[change->resource];
  TdmUseRun *runs = &self->runs[uses->first_run];
  uint32_t n_runs = uses->n_runs;

  switch (change->kind)
    {
    case TDM_USE_IS_FOLLOWED:
      uses->doubts &= ~DOUBT_BIT (TDM_DOUBT_NOT_FOLLOWED);
      break;
    case TDM_USE_RUN_BEGINS:
      if (n_runs > 0 && runs[n_runs - 1].last >= instant)
        runs[n_runs - 1].last = TDM_NEVER;
      else
        runs[uses->n_runs++] = (TdmUseRun){ .first = instant, .last = TDM_NEVER };
      break;
    case TDM_USE_RUN_ENDS:
      if (n_runs > 0 && runs[n_runs - 1].last == TDM_NEVER)
        runs[n_runs - 1].last = MAX (instant, runs[n_runs - 1].first);
      break;
    case TDM_USE_DOES_MORE_THAN_FILL:
      uses->does_more_than_fill = true;
      break;
    case TDM_USE_KEPT_CONTENTS:
      uses->last_kept = MAX (uses->last_kept, instant);
      break;
    case TDM_USE_IS_LENT:
      uses->is_lent = true;
      break;
    case TDM_USE_IS_DOUBTED:
      uses->doubts |= DOUBT_BIT (change->doubt);
      break;
    default:
      break;
    }
}

/* A resource that is alive at any such doubt is so at the first since it was followed. */
static void
doubt_all_alive (TdmUses *self, const TdmTrace *trace)
{
  const TdmUseChange *earlier = self->changes.items;

  for (const TdmUseChange *change = earlier; change < self->changes.items + self->changes.length; change++)
    {
      if (change->kind != TDM_USES_ARE_DOUBTED)
        continue;

      TdmInstant now = tdm_trace_get_time (trace, change->ticks).instant;

      for (; earlier < change; earlier++)
        if (earlier->kind == TDM_USE_IS_FOLLOWED && is_about_resource (self, earlier)
            && trace->resources[earlier->resource].life.to >= now)
          self->resources[earlier->resource].doubts |= DOUBT_BIT (change->doubt);
    }
}

static TdmInstant
get_last_instant (const TdmVector *work)
{
  return work->length > 0 ? ((const TdmQueueEvent *) work->items)[work->length - 1].instant : 0;
}

/* The instant after the rounds in which a use at @instant is a late one. */
static TdmInstant
find_end_of_lately (const TdmRounds *rounds, TdmInstant instant)
{
  uint64_t round = (uint64_t) tdm_rounds_find (rounds, instant) + TDM_LATELY_ROUNDS;

  return round + 1 < rounds->count ? rounds->ends[round] + 1 : TDM_NEVER;
}

static void
finish_runs (TdmUses *self, const TdmTrace *trace)
{
  g_autoptr (TdmRounds) rounds = tdm_rounds_new (trace, 0, UINT64_MAX);
  TdmInstant last_work = MAX (get_last_instant (&trace->submits), get_last_instant (&trace->presents));

  for (uint32_t id = 0; id < self->n_resources; id++)
    {
      TdmSpan life = trace->resources[id].life;
      TdmUseRun *runs = self->runs + self->resources[id].first_run;

      for (uint32_t i = 0; i < self->resources[id].n_runs; i++)
        {
          if (runs[i].last == TDM_NEVER)
            runs[i].last = MAX (MIN (last_work, life.to), runs[i].first);
          runs[i].lately =
              (TdmSpan){ .from = runs[i].first, .to = find_end_of_lately (rounds, runs[i].last) };
          if (i > 0)
            runs[i - 1].lately.to = MIN (runs[i - 1].lately.to, runs[i].first);
          /* What is made for use at once is not idle until then. */
          else if (runs[i].first < find_end_of_lately (rounds, life.from))
            runs[i].lately.from = MIN (life.from, runs[i].first);
        }
    }
}

/* Whether the bytes of @id may be in use through @other after @id has stopped counting as in use. */
static bool
is_outlasted (const TdmUses *self, uint32_t id, uint32_t other)
{
  TdmResourceUses uses = self->resources[id];
  TdmInstant last = tdm_uses_get_last (self, other);

  if ((self->resources[other].doubts & ~DOUBT_BIT (TDM_DOUBT_SHARED_BYTES)) != 0)
    return true;
  return last != TDM_NEVER
         && (uses.n_runs == 0 || last >= self->runs[uses.first_run + uses.n_runs - 1].lately.to);
}

/* DXVK and vkd3d-proton use a chunk's buffer only where no image lies. Any other program may use all of it.
 */
static bool
keeps_off_images (const TdmTrace *trace, const TdmResourceUses *buffer)
{
  return (buffer->doubts & DOUBT_BIT (TDM_DOUBT_OPAQUE_CHUNK)) != 0
         && (tdm_system_has_engine (&trace->system, "dxvk")
             || tdm_system_has_engine (&trace->system, "vkd3d"));
}

/* What the bytes that it shares with @other mean for the resource of @binding. */
static void
share (TdmUses *self, const TdmTrace *trace, const TdmBinding *binding, const TdmBinding *other)
{
  TdmResourceUses *uses = &self->resources[binding->resource];
  const TdmResourceUses *others = &self->resources[other->resource];
  TdmResourceType type = tdm_trace_get_description (trace, binding->resource)->type;
  bool is_twin = binding->address == other->address && binding->size == other->size
                 && type == TDM_RESOURCE_BUFFER
                 && tdm_trace_get_description (trace, other->resource)->type == type;

  if (type == TDM_RESOURCE_IMAGE && keeps_off_images (trace, others))
    return;
  uses->shares_bytes = true;
  if (others->n_runs > 0)
    uses->last_shared = MAX (uses->last_shared, tdm_uses_get_last (self, other->resource));
  /* Zink makes each buffer twice, for different usages, and either may be charged with the bytes. */
  if (is_twin && uses->n_runs == 0)
    {
      uses->first_run = others->first_run;
      uses->n_runs = others->n_runs;
      uses->does_more_than_fill = others->does_more_than_fill;
    }
  if (is_outlasted (self, binding->resource, other->resource))
    uses->doubts |= DOUBT_BIT (TDM_DOUBT_SHARED_BYTES);
}

/* Compares a binding with the earlier ones of its allocation in @live, and drops those that have ended. */
static void
meet_live (TdmUses *self, const TdmTrace *trace, const TdmBinding *binding, uint32_t *live, size_t *n_live)
{
  size_t n_kept = 0;

  for (size_t i = 0; i < *n_live; i++)
    {
      const TdmBinding *earlier = &trace->bindings[live[i]];

      if (earlier->life.to <= binding->life.from)
        continue;
      live[n_kept++] = live[i];
      if (earlier->resource != binding->resource
          && tdm_range_intersect (tdm_binding_get_range (earlier), tdm_binding_get_range (binding)).size > 0)
        {
          share (self, trace, binding, earlier);
          share (self, trace, earlier, binding);
        }
    }
  *n_live = n_kept;
}

static bool
share_overlapping (TdmUses *self, const TdmTrace *trace)
{
  g_autofree uint32_t *live = tdm_try_new (uint32_t, (size_t) trace->n_bindings + 1);
  uint64_t n_pairs = 0;

  for (uint32_t allocation = 0; live != NULL && allocation < trace->n_allocations; allocation++)
    {
      TdmBindingList list = tdm_trace_get_bindings_in (trace, allocation);
      size_t n_live = 0;

      for (const uint32_t *number = list.first; number < list.end && n_pairs <= MOST_PAIRS; number++)
        if (trace->bindings[*number].may_overlap
            && tdm_binding_holds_bytes (trace, &trace->bindings[*number]))
          {
            n_pairs += n_live;
            meet_live (self, trace, &trace->bindings[*number], live, &n_live);
            live[n_live++] = *number;
          }
      for (const uint32_t *number = list.first; number < list.end && n_pairs > MOST_PAIRS; number++)
        if (trace->bindings[*number].may_overlap)
          self->resources[trace->bindings[*number].resource].doubts |= DOUBT_BIT (TDM_DOUBT_SHARED_BYTES);
    }
  return live != NULL;
}

bool
tdm_trace_seal_uses (TdmTrace *trace)
{
  TdmUses *self = &trace->uses;

  if (self->changes.length == 0)
    return true;
  self->resources = tdm_try_new (TdmResourceUses, (size_t) trace->n_resources + 1);
  if (self->resources == NULL)
    return false;
  self->n_resources = trace->n_resources;
  if (!make_room_for_runs (self))
    return false;
  for (size_t i = 0; i < self->changes.length; i++)
    if (is_about_resource (self, &self->changes.items[i]))
      apply_change (self, &self->changes.items[i],
                    tdm_trace_get_time (trace, self->changes.items[i].ticks).instant);
  doubt_all_alive (self, trace);
  tdm_vector_clear (&self->changes.vector);
  finish_runs (self, trace);
  return share_overlapping (self, trace);
}
