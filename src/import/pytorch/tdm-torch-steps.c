/* SPDX-License-Identifier: MIT */

#include "tdm-torch-steps.h"

#include "tdm-sort.h"

/* How often something must repeat to be taken for a step. The less a stack says of the loop, the more it
 * takes: a line of the script's own, a pass with layers inside it, or a bare call that could be one layer. */
#define LEAST_STEPS 3
#define LEAST_PASSES 10
#define LEAST_BARE_STEPS 50
/* A step's memory rises and falls by at least this part of the span between the least and the most. */
#define SWING_PARTS 4

/* The annotation that ends a step, by the start of its name. Returns how many steps it ends. */
static size_t
mark_by_annotations (const TdmTorchHistory *history, const char *prefix, bool by_whole_name)
{
  const TdmTorchFile *file = history->file;
  TdmPickleList list = tdm_pickle_get_list (&file->pickle, file->annotation_list);
  uint32_t name = TDM_NONE;
  size_t place = 0;
  size_t n_steps = 0;

  for (size_t i = 0; i < list.length; i++)
    {
      uint32_t number = tdm_pickle_get (list.items[i], TDM_TORCH_ANNOTATION);
      const TdmTorchAnnotation *end = number != TDM_NONE ? &file->annotations.items[number] : NULL;
      size_t before = place;
      TdmTorchEvent *event = NULL;

      if (end == NULL || end->starts || end->device != history->device
          || !g_str_has_prefix (tdm_torch_file_get_text (file, end->name), prefix)
          || (by_whole_name && name != TDM_NONE && end->name != name))
        continue;
      name = end->name;
      while (place < history->refs.length
             && ((event = tdm_torch_history_get (history, place)) == NULL
                 || event->microseconds <= end->microseconds))
        place++;
      if (place > before && place < history->refs.length)
        {
          event->begins_step = true;
          n_steps++;
        }
    }
  return n_steps;
}

/* Where one stack allocates, counted in the allocations outside setting up. */
typedef struct
{
  uint32_t count;
  uint32_t first;
  uint32_t last;
} Uses;

static TdmTorchEvent *
get_allocation (const TdmTorchHistory *history, size_t place)
{
  TdmTorchEvent *event = tdm_torch_history_get (history, place);

  return event != NULL && event->action == TDM_TORCH_ALLOC && !event->misfits ? event : NULL;
}

/* Of the loop's own lines that allocate all through the run, most do so once a step. The first of those
 * begins it. */
static uint32_t
choose_stack (const TdmTorchStacks *stacks, const Uses *uses, uint32_t total, TdmPair *order)
{
  size_t length = 0;
  size_t most = 0;
  uint32_t best = TDM_NONE;

  for (uint32_t stack = 0; stack < stacks->file->stacks.length; stack++)
    if (uses[stack].count >= LEAST_STEPS && stacks->facts[stack].role == TDM_TORCH_IN_LOOP
        && uses[stack].last - uses[stack].first >= total / 2 && uses[stack].last >= total - total / 3)
      order[length++] =
          (TdmPair){ .key = (uint64_t) uses[stack].count << 32 | uses[stack].first, .value = stack };
  tdm_sort_pairs (order, length);
  for (size_t first = 0, end = 0; first < length; first = end)
    {
      while (end < length && order[end].key >> 32 == order[first].key >> 32)
        end++;
      best = end - first > most ? order[first].value : best;
      most = MAX (most, end - first);
    }
  return best;
}

/* A loop that only calls a model has no such line. It shows as forward passes that keep about one tensor
 * each, and in which nothing happens only once, as the first layer of a single pass would. The rarest stack
 * is once a round. Training has backward passes without stacks, and a key-value cache keeps something of
 * every layer. */
static uint32_t
choose_in_pass (const TdmTorchStacks *stacks, const Uses *uses, uint32_t total, uint32_t n_frees)
{
  uint32_t kept = total - MIN (total, n_frees);
  uint32_t best = TDM_NONE;
  uint32_t most = 0;
  uint32_t with_stacks = 0;

  for (uint32_t stack = 0; stack < stacks->file->stacks.length; stack++)
    {
      Uses own = uses[stack];
      bool made_weights = own.count >= LEAST_STEPS && own.last < total / 2;

      with_stacks += own.count;
      if (own.count == 0 || made_weights)
        continue;
      most = MAX (most, own.count);
      if (best == TDM_NONE || own.count < uses[best].count
          || (own.count == uses[best].count && own.first < uses[best].first))
        best = stack;
    }

  Uses rounds = best != TDM_NONE ? uses[best] : (Uses){ 0 };
  bool has_layers = most >= 2 * rounds.count;
  bool has_enough_rounds = rounds.count >= (has_layers ? LEAST_PASSES : LEAST_BARE_STEPS);
  bool fills_the_run = rounds.last - rounds.first >= total / 4 * 3;
  bool keeps_one_a_round = kept <= n_frees && kept >= rounds.count / 2 && kept < 2 * rounds.count;

  return with_stacks == total && has_enough_rounds && fills_the_run && keeps_one_a_round ? best : TDM_NONE;
}

static bool
mark_by_stacks (const TdmTorchHistory *history, TdmTorchStacks *stacks, Uses *uses, TdmPair *order)
{
  uint32_t total = 0;
  uint32_t n_frees = 0;

  for (size_t i = 0; i < history->refs.length; i++)
    {
      const TdmTorchEvent *event = get_allocation (history, i);
      const TdmTorchEvent *any = tdm_torch_history_get (history, i);

      if (any != NULL && any->action == TDM_TORCH_FREE)
        n_frees++;
      if (event == NULL || tdm_torch_stacks_get (stacks, event->stack).role == TDM_TORCH_IN_SETUP)
        continue;
      if (event->stack != TDM_NONE)
        uses[event->stack] = (Uses){
          .count = uses[event->stack].count + 1,
          .first = uses[event->stack].count > 0 ? uses[event->stack].first : total,
          .last = total,
        };
      total++;
    }

  uint32_t chosen = choose_stack (stacks, uses, total, order);

  if (chosen == TDM_NONE)
    chosen = choose_in_pass (stacks, uses, total, n_frees);

  /* A few tensors from one line, with nothing freed between them, may well be weights. */
  if (chosen != TDM_NONE && uses[chosen].count < LEAST_BARE_STEPS && n_frees + 1 < uses[chosen].count)
    return false;

  for (size_t i = 0, seen = 0; chosen != TDM_NONE && i < history->refs.length; i++)
    {
      TdmTorchEvent *event = get_allocation (history, i);

      if (event != NULL && event->stack == chosen)
        event->begins_step = seen++ > 0;
    }
  return chosen != TDM_NONE;
}

static double
get_change (const TdmTorchEvent *event)
{
  if (event == NULL || event->misfits || event->action > TDM_TORCH_FREE)
    return 0;
  return event->action == TDM_TORCH_ALLOC ? (double) event->size : -(double) event->size;
}

/* A step begins at each low between two such swings. Returns how many do. */
static size_t
follow_swings (const TdmTorchHistory *history, double swing, bool marks)
{
  TdmTorchEvent *lowest = NULL;
  double level = 0;
  double extreme = 0;
  bool is_falling = false;
  size_t n_steps = 0;

  for (size_t i = 0; i < history->refs.length; i++)
    {
      TdmTorchEvent *event = tdm_torch_history_get (history, i);

      if (get_change (event) > 0 && is_falling && level == extreme)
        lowest = event;
      level += get_change (event);
      extreme = is_falling ? MIN (extreme, level) : MAX (extreme, level);
      if (ABS (level - extreme) < swing)
        continue;
      if (is_falling && lowest != NULL)
        {
          lowest->begins_step = marks;
          n_steps++;
        }
      is_falling = !is_falling;
      extreme = level;
    }
  return n_steps;
}

static void
mark_by_swings (const TdmTorchHistory *history)
{
  double level = 0;
  double highest = 0;
  double deepest_fall = 0;
  double lowest = 0;

  for (size_t i = 0; i < history->refs.length; i++)
    {
      level += get_change (tdm_torch_history_get (history, i));
      highest = MAX (highest, level);
      lowest = MIN (lowest, level);
      deepest_fall = MAX (deepest_fall, highest - level);
    }

  double swing = MAX (MAX (deepest_fall / 2, (highest - lowest) / (SWING_PARTS * SWING_PARTS)), 1);

  if (deepest_fall * SWING_PARTS >= highest - lowest
      && follow_swings (history, swing, false) + 1 >= LEAST_STEPS)
    follow_swings (history, swing, true);
}

bool
tdm_torch_find_steps (const TdmTorchHistory *history, TdmTorchStacks *stacks)
{
  g_autofree Uses *uses = tdm_try_new (Uses, history->file->stacks.length);
  g_autofree TdmPair *order = tdm_try_new (TdmPair, history->file->stacks.length);

  if (uses == NULL || order == NULL)
    return false;
  if (mark_by_annotations (history, "Optimizer.step#", true) == 0
      && mark_by_annotations (history, "ProfilerStep#", false) == 0
      && !mark_by_stacks (history, stacks, uses, order))
    mark_by_swings (history);
  return true;
}
