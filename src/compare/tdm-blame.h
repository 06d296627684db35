/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-group-table.h"

/* Short lists of the groups behind a figure. Their counted bytes add up to it, with a row for all the rest.
 */

#define TDM_BLAMED_GROUPS 10

/* The largest groups in those @heaps (a bit for each); with @with_unbound, their unbound bytes too. */
TdmTable *tdm_blame_total (const TdmState *state, uint32_t heaps, TdmGrouping grouping, bool with_unbound);
/* The groups behind the rise of bound bytes from one trace's state to another's. */
TdmTable *tdm_blame_rise (const TdmState *base, const TdmState *diff, TdmGrouping grouping,
                          bool with_unbound);
