/* SPDX-License-Identifier: MIT */

#include "groups/tdm-roles.h"

#include <glib/gi18n.h>

const TdmWord tdm_role_words[TDM_N_ROLES] = {
  [TDM_ROLE_EARLIER] = { .key = "earlier",
                         .title = N_ ("From before the recording"),
                         .explanation = N_ ("Mostly weights and optimizer state") },
  [TDM_ROLE_PARAMETER] = { .key = "parameter",
                           .title = N_ ("Parameters"),
                           .explanation = N_ ("Made while the model was built or loaded") },
  [TDM_ROLE_OPTIMIZER_STATE] = { .key = "optimizer_state",
                                 .title = N_ ("Optimizer state"),
                                 .explanation = N_ ("Kept by the optimizer from step to step") },
  [TDM_ROLE_OTHER] = { .key = "other",
                       .title = N_ ("Other tensors"),
                       .explanation = N_ ("Made outside the model, as batches and losses are") },
  [TDM_ROLE_GRADIENT] = { .key = "gradient",
                          .title = N_ ("Gradients"),
                          .explanation = N_ ("Left by a backward pass") },
  [TDM_ROLE_AUTOCAST_COPY] = { .key = "autocast_copy",
                               .title = N_ ("Autocast copies"),
                               .explanation = N_ ("Weights and inputs in another precision") },
  [TDM_ROLE_ACTIVATION] = { .key = "activation",
                            .title = N_ ("Activations"),
                            .explanation = N_ ("Made in a forward pass") },
  [TDM_ROLE_TEMPORARY] = { .key = "temporary",
                           .title = N_ ("Temporaries"),
                           .explanation = N_ ("Used within one backward pass or optimizer step") },
};
