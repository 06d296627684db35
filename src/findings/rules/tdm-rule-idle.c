/* SPDX-License-Identifier: MIT */

#include "rules/tdm-cache-rules.h"

#include "growth/tdm-growing-sets.h"

/* Idle memory is at least this much, and this share of all memory, beyond the allocator's margin. */
#define LEAST_IDLE ((int64_t) (32 * TDM_MIB))
#define LEAST_IDLE_PERCENT 10
/* It stays unbound through one of so many parts of the rounds. */
#define RUN_PARTS 4
/* Which is long only if the run lasts a second, or has this many frames or submits. */
#define MANY_ROUNDS 100
/* An allocation is pinned by resources that fill less than one of so many parts of it. */
#define PINNED_PARTS 8

/* A stretch of rounds, and the least that is unbound in it. */
typedef struct
{
  uint32_t first;
  uint32_t last;
  int64_t unbound;
} Stretch;

/* The stretch of @length rounds in which that is the most. Of equal ones it is the latest. */
static Stretch
find_idlest_stretch (const TdmRoundTotals *totals, uint32_t n_rounds, uint32_t length)
{
  /* The rounds of the stretch that no later one undercuts, so that the first has the least. */
  g_autofree uint32_t *queue = g_new (uint32_t, n_rounds);
  uint32_t head = 0;
  uint32_t tail = 0;
  Stretch best = { 0 };

  for (uint32_t round = 0; round < n_rounds; round++)
    {
      while (tail > head && totals[queue[tail - 1]].least_unbound >= totals[round].least_unbound)
        tail--;
      queue[tail++] = round;
      if (queue[head] + length <= round)
        head++;
      if (round + 1 >= length && totals[queue[head]].least_unbound >= best.unbound)
        best = (Stretch){ .first = round + 1 - length,
                          .last = round,
                          .unbound = totals[queue[head]].least_unbound };
    }
  return best;
}

/* An allocator needs room to place the next resource, and takes that a block at a time. */
static int64_t
find_margin (const TdmState *state)
{
  uint64_t largest = 0;

  for (uint32_t i = 0; i < state->n_allocations; i++)
    if (state->allocations[i].bound < state->allocations[i].range.size)
      largest = MAX (largest, state->allocations[i].range.size);
  return (int64_t) largest;
}

/* A family that is in nearly empty allocations. */
typedef struct
{
  uint32_t id; /* of one of its resources */
  uint32_t n_allocations;
  uint32_t last_allocation; /* its row */
  uint64_t held;
  uint64_t pinned; /* the unbound bytes of those allocations */
} Pin;

/* The one that pins the most. */
static Pin
find_pin (const TdmState *state)
{
  TdmGrouper grouper = tdm_grouper_new (state->trace, TDM_GROUP_BY_FAMILY, 0);
  g_autoptr (GArray) pins = g_array_new (FALSE, FALSE, sizeof (Pin));
  g_auto (TdmKeySet) keys = { 0 };
  Pin best = { 0 };

  for (uint32_t row = 0; row < state->n_allocations; row++)
    {
      const TdmLiveAllocation *allocation = &state->allocations[row];

      if (allocation->bound >= allocation->range.size / PINNED_PARTS)
        continue;
      for (uint32_t i = 0; i < allocation->n_members; i++)
        {
          const TdmLiveResource *member = tdm_state_get_member (state, allocation, i);
          uint32_t family =
              tdm_key_set_add (&keys, tdm_grouper_get_key (&grouper, tdm_live_resource_get_member (member)));

          if (family == pins->len)
            g_array_append_vals (pins, &(Pin){ .id = member->id, .last_allocation = TDM_NONE }, 1);

          Pin *pin = &g_array_index (pins, Pin, family);

          pin->held += member->counted;
          if (pin->last_allocation != row)
            {
              pin->last_allocation = row;
              pin->n_allocations++;
              pin->pinned += allocation->range.size - allocation->bound;
            }
          if (pin->pinned >= best.pinned)
            best = *pin;
        }
    }
  return best;
}

/* Makes the finding one about the allocations that are at most half full, and returns the emptiest. */
static uint32_t
blame_allocations (TdmFinding *finding, const TdmState *state)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  const TdmLiveAllocation *emptiest = &state->allocations[0];

  for (uint32_t row = 0; row < state->n_allocations; row++)
    {
      const TdmLiveAllocation *allocation = &state->allocations[row];

      if (allocation->bound <= allocation->range.size / 2)
        g_array_append_val (ids, allocation->id);
      if (allocation->range.size - allocation->bound > emptiest->range.size - emptiest->bound)
        emptiest = allocation;
    }
  finding->count = ids->len;
  tdm_finding_blame_allocations (finding, emptiest->id, ids);
  return emptiest->id;
}

static void
say_last_user (TdmFinding *finding, uint32_t allocation)
{
  const TdmTrace *trace = finding->trace;
  TdmBindingList list = tdm_trace_get_bindings_in (trace, allocation);
  TdmGrouper grouper = tdm_grouper_new (trace, TDM_GROUP_BY_FAMILY, 0);

  for (const uint32_t *number = list.end; number-- > list.first;)
    {
      const TdmBinding *binding = &trace->bindings[*number];

      if (!tdm_binding_is_counted (binding) || trace->instants[binding->life.from] > finding->ticks)
        continue;

      g_autofree char *title =
          tdm_grouper_make_title (&grouper, tdm_trace_get_member (trace, binding->resource, finding->ticks));
      g_autofree char *quoted = tdm_quote (title);

      tdm_finding_say (finding, _ ("The emptiest block was last used for %s."), quoted);
      return;
    }
}

static void
report (TdmAnalysis *self, const TdmState *state, Stretch stretch, int64_t margin)
{
  uint64_t size = stretch.unbound - margin;
  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_idle_memory, state->time.ticks, 0, size);
  uint32_t emptiest = blame_allocations (finding, state);
  Pin pin = find_pin (state);

  finding->saving.unbound = size;
  if (stretch.last > stretch.first)
    tdm_finding_say (finding, _ ("At least %s is unbound from %s to %s."), SIZE_TEXT (stretch.unbound),
                     TIME_TEXT (tdm_analysis_get_round_ticks (self, stretch.first)),
                     TIME_TEXT (tdm_analysis_get_round_ticks (self, stretch.last)));
  tdm_finding_say (finding, _ ("One block of %s is not counted, as the allocator’s working margin."),
                   SIZE_TEXT (margin));
  if (pin.n_allocations < 2 || pin.pinned < size / 2)
    {
      finding->title = g_strdup_printf (_ ("%s stays allocated with nothing bound in it"), SIZE_TEXT (size));
      say_last_user (finding, emptiest);
      if (tdm_trace_has_driver_objects (self->trace))
        tdm_finding_say (finding, "%s",
                         _ ("The OpenGL driver keeps these blocks, and a program cannot free them."));
      else
        tdm_finding_say (finding, "%s",
                         _ ("Make the allocator’s blocks smaller, and free any that are empty."));
      return;
    }

  g_autofree char *family = tdm_finding_blame_family (finding, pin.id);

  finding->count = pin.n_allocations;
  finding->title = g_strdup_printf (_ ("%s of %s keeps %s of unbound memory from being freed"),
                                    SIZE_TEXT (pin.held), family, SIZE_TEXT (size));
  tdm_finding_say (finding, _ ("It is spread over %s nearly empty allocations. Give it a pool of its own."),
                   COUNT_TEXT (pin.n_allocations));
}

static const char *
get_obstacle (const TdmAnalysis *self)
{
  const TdmRounds *rounds = self->rounds;

  if (self->trace->n_bindings == 0)
    return _ ("The trace has no resources, so it cannot tell what is in use.");
  if (!tdm_trace_has (self->trace, TDM_HAS_TIME) || tdm_trace_has (self->trace, TDM_HAS_CACHING_ALLOCATOR))
    return NULL;
  if (!rounds->is_brief)
    return tdm_analysis_check_length (self);
  if (rounds->source == TDM_ROUNDS_TIME || rounds->count < MANY_ROUNDS)
    return _ ("The run is too brief to tell what stays idle.");
  return NULL;
}

static void
find (TdmAnalysis *self)
{
  if (self->allocations_grow || get_obstacle (self) != NULL)
    return;
  if (tdm_trace_has (self->trace, TDM_HAS_CACHING_ALLOCATOR))
    {
      tdm_find_unused_reserve (self);
      return;
    }

  uint32_t n_rounds = self->rounds->count;
  Stretch stretch =
      find_idlest_stretch (tdm_analysis_get_round_totals (self), n_rounds, MAX (n_rounds / RUN_PARTS, 1));

  if (stretch.unbound < LEAST_IDLE)
    return;

  g_autoptr (TdmState) state = tdm_state_new (
      self->trace, tdm_analysis_get_round_ticks (self, stretch.first + (stretch.last - stretch.first) / 2));
  int64_t margin = find_margin (state);

  if (stretch.unbound - margin
      >= MAX (LEAST_IDLE, tdm_totals_sum (&state->totals).virtual / 100 * LEAST_IDLE_PERCENT))
    report (self, state, stretch, margin);
}

const TdmFindingKind tdm_kind_idle_memory = {
  .word = { .key = "idle_memory",
            .title = N_ ("Idle memory"),
            .explanation = N_ ("Much memory stays allocated for long with nothing bound in it.") },
  .severity = TDM_FINDING_ADVICE,
  .help_page = "shrink-the-peak#find-memory-that-holds-nothing",
  .get_obstacle = get_obstacle,
  .find = find,
};
