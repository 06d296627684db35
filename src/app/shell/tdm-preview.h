/* SPDX-License-Identifier: MIT */

#pragma once

/* The graph of a trace that is still loading. */

#include <adwaita.h>

#include "tdm-timeline.h"

#define TDM_TYPE_PREVIEW (tdm_preview_get_type ())
G_DECLARE_FINAL_TYPE (TdmPreview, tdm_preview, TDM, PREVIEW, AdwBin)

/* Takes @timeline. With NULL the widget hides. */
void tdm_preview_set_timeline (TdmPreview *self, TdmTimeline *timeline);
