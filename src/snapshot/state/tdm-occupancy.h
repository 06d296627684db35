/* SPDX-License-Identifier: MIT */

#pragma once

/* Who holds each byte of an allocation. */

#include "tdm-state.h"

/* For tdm_state_new(): fills in the resources' counted bytes and the allocations' gaps. */
void tdm_state_count_bytes (TdmState *self);

/* The unbound ranges (TdmRange) of an allocation, ascending. */
GArray *tdm_state_get_gaps (const TdmState *self, const TdmLiveAllocation *allocation);
/* The rows (uint32_t) of the resources that share bytes with the one in @row. */
GArray *tdm_state_get_overlaps (const TdmState *self, uint32_t row);
/* A lane for each of the allocation's members, from 0, so that none overlaps another in its lane.
 * Those that find no room in @max_lanes share the last. */
uint8_t *tdm_state_assign_lanes (const TdmState *self, const TdmLiveAllocation *allocation, uint8_t max_lanes,
                                 uint8_t *n_lanes);
