/* SPDX-License-Identifier: MIT */

#pragma once

/* What can be learnt about a resource's use. The recorder writes these numbers to its files, so new ones go
 * at the end. */

/* A run of uses bridges gaps of up to this many rounds, so that a resource which takes turns with others, as
 * a swapchain's images do, is in use throughout. */
#define TDM_LATELY_ROUNDS 30

typedef enum
{
  TDM_USES_ARE_RECORDED, /* of no one resource */
  TDM_USE_IS_FOLLOWED,   /* without this, a resource's use is unknown */
  TDM_USE_RUN_BEGINS,
  TDM_USE_RUN_ENDS,
  TDM_USE_DOES_MORE_THAN_FILL,
  TDM_USE_IS_DOUBTED,
  TDM_USES_ARE_DOUBTED,  /* of all that are alive */
  TDM_USE_IS_LENT,       /* by a swapchain, so the program cannot free it */
  TDM_USE_KEPT_CONTENTS, /* a target was used in a round that did not give it up */
  TDM_N_USE_CHANGES
} TdmUseChangeKind;

/* Why a resource could be reached unseen. */
typedef enum
{
  TDM_DOUBT_NOT_FOLLOWED,
  TDM_DOUBT_OPAQUE_CHUNK,
  TDM_DOUBT_ADDRESS,
  TDM_DOUBT_RAW_DESCRIPTOR,
  TDM_DOUBT_EXTERNAL,
  TDM_DOUBT_HOST_COPY,
  TDM_DOUBT_UNKNOWN_COMMAND,
  TDM_DOUBT_SHARED_BYTES,
  TDM_DOUBT_DAMAGE,
  TDM_N_DOUBTS
} TdmDoubt;
