/* SPDX-License-Identifier: MIT */

#include "tdm-frame-lists.h"

#include "tdm-gpu-summary.h"
#include "tdm-queue-labels.h"
#include "tdm-work-table.h"

static TdmViewport
get_span (const TdmFrames *frames, uint32_t frame, TdmViewport without_frame)
{
  g_autoptr (TdmTable) table = tdm_frame_table_new (frames);

  return frame != TDM_NONE ? tdm_frames_table_get_span (table, frame) : without_frame;
}

static TdmTable *
list_work (const TdmTrace *trace, const TdmFrames *frames, uint32_t frame)
{
  uint32_t first;
  uint32_t n_submits;

  tdm_frames_get_submits (frames, frame, &first, &n_submits);
  return tdm_work_table_new (trace, first, n_submits, true);
}

static TdmTable *
list_queue_labels (const TdmTrace *trace, const TdmFrames *frames, uint32_t frame)
{
  g_autoptr (TdmQueueLabels) labels = tdm_queue_labels_new (trace);

  return tdm_queue_label_table_new (labels, get_span (frames, frame, (TdmViewport){ .to = UINT64_MAX }));
}

TdmTable *
tdm_list_in_frames (const TdmTrace *trace, const TdmFrames *frames, const TdmFrameQuery *query)
{
  switch (query->list)
    {
    case TDM_LIST_SUBMITS:
      return tdm_submit_table_new (frames, query->frame);
    case TDM_LIST_WORK:
      return list_work (trace, frames, query->frame);
    case TDM_LIST_QUEUE_LABELS:
      return list_queue_labels (trace, frames, query->frame);
    case TDM_LIST_GPU_TIMES:
      return tdm_gpu_summary_new (trace, get_span (frames, query->frame, query->range));
    default:
      return tdm_frame_table_new (frames);
    }
}
