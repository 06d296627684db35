/* SPDX-License-Identifier: MIT */

#pragma once

/* Round values for the time ruler and the value axis. */

#include "tdm-units.h"
#include "tdm-viewport.h"

typedef struct
{
  double share; /* of the view's width */
  TdmShortText label;
} TdmRulerMark;

/* At most @most + 1 marks (TdmRulerMark). */
GArray *tdm_ruler_get_marks (TdmViewport view, const TdmUnits *units, unsigned most);

/* The smallest round step of which @most reach @highest: a power of two for binary sizes. */
uint64_t tdm_axis_get_step (uint64_t highest, unsigned most, bool binary);
