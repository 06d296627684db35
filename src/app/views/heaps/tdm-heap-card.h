/* SPDX-License-Identifier: MIT */

#pragma once

/* One heap at the cursor. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_HEAP_CARD (tdm_heap_card_get_type ())
G_DECLARE_FINAL_TYPE (TdmHeapCard, tdm_heap_card, TDM, HEAP_CARD, TdmPane)

GtkWidget *tdm_heap_card_new (TdmHeap heap);
