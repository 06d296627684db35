/* SPDX-License-Identifier: MIT */

#pragma once

/* The flat lists of what lies inside a frame, or in the whole trace. */

#include "tdm-frames.h"

typedef enum
{
  TDM_LIST_FRAMES,
  TDM_LIST_SUBMITS,
  TDM_LIST_WORK, /* a recording's command buffers, labels and render passes */
  TDM_LIST_QUEUE_LABELS,
  TDM_LIST_GPU_TIMES, /* summed up by name */
} TdmFrameList;

typedef struct
{
  TdmFrameList list;
  uint32_t frame;    /* its place from 0, or TDM_NONE for the whole trace */
  TdmViewport range; /* of GPU times without a frame */
} TdmFrameQuery;

/* @frames are those of @trace. */
TdmTable *tdm_list_in_frames (const TdmTrace *trace, const TdmFrames *frames, const TdmFrameQuery *query);
