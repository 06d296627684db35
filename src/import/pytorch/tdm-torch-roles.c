/* SPDX-License-Identifier: MIT */

#include "tdm-torch-training.h"

/* When a phase made its last tensor, and when the next one made its first. */
typedef struct
{
  TdmInstant last;
  TdmInstant next;
} Ending;

static bool
outlives_phase (const TdmTorchTraining *self, uint32_t id, Ending ending)
{
  const TdmTorchTensor *tensor = &self->tensors[id];
  TdmInstant freed = self->trace->resources[id].life.to;

  if (freed >= ending.next)
    return true;
  if (freed <= ending.last)
    return false;
  /* In between, an optimizer drops its temporaries, and zero_grad() drops the gradients. */
  if (self->frees_have_stacks && tensor->freed_in != TDM_TORCH_PHASE_UNKNOWN)
    return tensor->freed_in != tensor->phase;
  return tensor->phase == TDM_TORCH_PHASE_BACKWARD;
}

static TdmRole
find_role (const TdmTorchTraining *self, uint32_t id, bool outlives)
{
  TdmTorchTraits traits = tdm_torch_stacks_get (self->stacks, self->tensors[id].stack)->traits;

  if (traits & TDM_TORCH_IN_WORKSPACE)
    return TDM_ROLE_OTHER;
  switch (self->tensors[id].phase)
    {
    case TDM_TORCH_PHASE_BACKWARD:
      return outlives ? TDM_ROLE_GRADIENT : TDM_ROLE_TEMPORARY;
    case TDM_TORCH_PHASE_OPTIMIZER:
      return outlives ? TDM_ROLE_OPTIMIZER_STATE : TDM_ROLE_TEMPORARY;
    case TDM_TORCH_PHASE_FORWARD:
      return traits & TDM_TORCH_IN_CAST ? TDM_ROLE_AUTOCAST_COPY : TDM_ROLE_ACTIVATION;
    case TDM_TORCH_PHASE_LOADING:
      return TDM_ROLE_PARAMETER;
    default:
      return TDM_ROLE_OTHER;
    }
}

bool
tdm_torch_find_roles (const TdmTorchTraining *self)
{
  TdmTrace *trace = self->trace;

  trace->roles = tdm_try_new (uint8_t, trace->n_resources);
  if (trace->roles == NULL)
    return false;
  /* An earlier tensor has a stack only if it is still there at the end. */
  for (uint32_t id = 0; id < self->n_earlier; id++)
    trace->roles[id] = self->tensors[id].stack != TDM_NONE ? find_role (self, id, true) : TDM_ROLE_EARLIER;
  for (uint32_t id = self->n_earlier; id < trace->n_resources;)
    {
      uint32_t end = tdm_torch_training_find_phase_end (self, id);
      Ending ending = { .last = trace->resources[end - 1].life.from,
                        .next = end < trace->n_resources ? trace->resources[end].life.from : TDM_NEVER };

      for (; id < end; id++)
        trace->roles[id] = find_role (self, id, outlives_phase (self, id, ending));
    }
  return true;
}
