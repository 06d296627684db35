/* SPDX-License-Identifier: MIT */

#include "read/tdm-merge.h"

void
tdm_merge_reorder (TdmMerge *self, uint32_t from)
{
  TdmLane *lanes = self->lanes;

  for (uint32_t child; (child = 2 * from + 1) < self->n_lanes; from = child)
    {
      if (child + 1 < self->n_lanes && tdm_lane_precedes (&lanes[child + 1], &lanes[child]))
        child++;
      if (!tdm_lane_precedes (&lanes[child], &lanes[from]))
        return;

      TdmLane later = lanes[from];
      lanes[from] = lanes[child];
      lanes[child] = later;
    }
}

void
tdm_merge_start (TdmMerge *self, const TdmContainer *container)
{
  self->n_lanes = 0;
  for (uint32_t i = 0; i < container->streams->len; i++)
    {
      const TdmStream *stream = &g_array_index (container->streams, TdmStream, i);
      const uint8_t *first = container->tokens + stream->offset;
      TdmLane lane = { .token = first,
                       .end = first + stream->length,
                       .stream = i,
                       .narrow = stream->version < TDM_VERSION_1_6 };

      if (tdm_lane_settle (&lane))
        self->lanes[self->n_lanes++] = lane;
    }
  for (uint32_t i = self->n_lanes / 2; i-- > 0;)
    tdm_merge_reorder (self, i);
}
