/* SPDX-License-Identifier: MIT */

#pragma once

#include "widgets/tdm-pane.h"

/* Adds the actions that write a whole trace to a file: for Perfetto, and as a report. */
void tdm_add_export_actions (TdmPane *pane, GActionMap *actions);
