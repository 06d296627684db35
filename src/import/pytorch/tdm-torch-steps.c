/* SPDX-License-Identifier: MIT */

/* Only over several steps can a leak be told from weights and activations. */

#include "tdm-torch-training.h"

#include "time/tdm-rounds.h"

/* Adds the last tensor of each @closing phase. An optimizer's step can be interrupted by the script's own
 * tensors, so a phase that no forward or backward pass precedes only extends the step before it. */
static void
list_phase_ends (const TdmTorchTraining *self, TdmTorchPhase closing, GArray *lasts)
{
  bool has_new_pass = true;

  for (uint32_t first = self->n_earlier, end; first < self->trace->n_resources; first = end)
    {
      TdmTorchPhase phase = self->tensors[first].phase;

      end = tdm_torch_training_find_phase_end (self, first);
      if (phase == TDM_TORCH_PHASE_FORWARD || phase == TDM_TORCH_PHASE_BACKWARD)
        has_new_pass = true;
      if (phase != closing)
        continue;
      if (has_new_pass)
        g_array_set_size (lasts, lasts->len + 1);
      g_array_index (lasts, uint32_t, lasts->len - 1) = end - 1;
      has_new_pass = false;
    }
}

static bool
trains (const TdmTorchTraining *self)
{
  for (uint32_t id = 0; id < self->trace->n_resources; id++)
    if (self->tensors[id].phase == TDM_TORCH_PHASE_BACKWARD
        || self->tensors[id].phase == TDM_TORCH_PHASE_OPTIMIZER)
      return true;
  return false;
}

/* An optimizer's steps count where there are enough, since gradients may be accumulated over several backward
 * passes. Some optimizers allocate nothing, or only the first time. */
static bool
list_last_tensors (const TdmTorchTraining *self, GArray *lasts)
{
  if (!self->stacks->file->has_event_stacks)
    return true;
  /* The forward pass of a training piles tensors up by design, however often it calls a model. */
  if (!trains (self))
    return tdm_torch_find_loop (self, lasts);
  list_phase_ends (self, TDM_TORCH_PHASE_OPTIMIZER, lasts);
  if (lasts->len >= TDM_LEAST_TRAINING_STEPS)
    return true;

  g_autoptr (GArray) passes = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  list_phase_ends (self, TDM_TORCH_PHASE_BACKWARD, passes);
  if (passes->len > lasts->len)
    g_array_append_vals (g_array_set_size (lasts, 0), passes->data, passes->len);
  return true;
}

static bool
add_step (TdmTrace *trace, TdmQueueEvent end)
{
  TdmQueueEvent *step = tdm_vector_push (&trace->presents, TdmQueueEvent);

  if (step != NULL)
    *step = end;
  return step != NULL;
}

bool
tdm_torch_find_steps (const TdmTorchTraining *self, const GArray *marks)
{
  g_autoptr (GArray) lasts = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  bool has_room = marks->len >= TDM_LEAST_TRAINING_STEPS || list_last_tensors (self, lasts);

  if (marks->len >= lasts->len)
    for (guint i = 0; i < marks->len && has_room; i++)
      has_room = add_step (self->trace, g_array_index (marks, TdmQueueEvent, i));
  else
    for (guint i = 0; i < lasts->len && has_room; i++)
      {
        const TdmResource *last = &self->trace->resources[g_array_index (lasts, uint32_t, i)];

        has_room = add_step (self->trace,
                             (TdmQueueEvent){ .instant = last->life.from, .event = last->created_event });
      }
  return has_room;
}
