/* SPDX-License-Identifier: MIT */

#pragma once

/* Everything that was ever bound in one allocation, as rectangles of time and address. */

#include <gio/gio.h>

#include "tdm-trace.h"

#define TDM_BIND_HISTORY_COLUMNS 720
#define TDM_BIND_HISTORY_ROWS 180

/* All are shares: of the allocation's life, and of its size. */
typedef struct
{
  float from;
  float to;
  float base;
  float end;
  uint32_t binding;
} TdmPastBinding;

typedef struct
{
  float share;    /* of it that is bound */
  TdmUsage usage; /* the highest that touches it */
} TdmBindCell;

typedef struct
{
  uint32_t allocation;
  uint64_t from_ticks;
  uint64_t to_ticks;
  GArray *occupants; /* TdmPastBinding, the lowest priority first */
  TdmBindCell *grid; /* by row and column, where occupants are too many or too small to draw; else NULL */
} TdmBindHistory;

TdmBindHistory *tdm_bind_history_new (const TdmTrace *trace, uint32_t allocation);
void tdm_bind_history_free (TdmBindHistory *self);
/* The topmost occupant within reach of a point, or NULL. */
const TdmPastBinding *tdm_bind_history_find (const TdmBindHistory *self, double time, double address,
                                             double time_reach, double address_reach);
