/* SPDX-License-Identifier: MIT */

#pragma once

/* What a tensor is for. A reader guesses it; docs/pytorch.md says how. */

#include "tdm-cell.h"

/* From the longest-lived to the briefest, which is how a graph stacks them. */
typedef enum
{
  TDM_ROLE_EARLIER,
  TDM_ROLE_PARAMETER,
  TDM_ROLE_OPTIMIZER_STATE,
  TDM_ROLE_OTHER,
  TDM_ROLE_GRADIENT,
  TDM_ROLE_AUTOCAST_COPY,
  TDM_ROLE_ACTIVATION,
  TDM_ROLE_TEMPORARY,
  TDM_N_ROLES
} TdmRole;

extern const TdmWord tdm_role_words[TDM_N_ROLES];
